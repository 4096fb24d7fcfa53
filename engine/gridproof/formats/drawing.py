"""A board as gridproof draws it in a terminal. Its verdicts are left behind, to be proved again."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gridproof.formats.entry import Table, several_boards
from gridproof.formats.fit import GUESSED_ZERO, Fit
from gridproof.formats.prose import check_stated_size, stated_total
from gridproof.formats.symbols import CLUES, translated
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

_RULE = regex(r" +\+-+ *")
_ROW = regex(r" *([0-9]{1,7})\|(.*)")
_CHANCE = regex(r" (?:[0-9]{2}|[<>][0-9]{1,2})%?(?= |$)")


class Drawing(NamedTuple):
    legend: str
    """How the line under the board starts."""
    meanings: Mapping[str, str]
    verdicts: frozenset[str]
    """The marks that show a drawing to be gridproof's even without its legend."""

    def detect(self, text: str) -> bool:
        if "+-" not in text or not (cells := [row for band in _bands(text) for _, _, row in band[1]]):
            return False
        if f"\n{self.legend}" in text:
            return True
        present = set().union(*cells)
        if not (present <= self.meanings.keys() - {"0"} and present & self.verdicts):
            return False
        meanings = {**self.meanings, "S": "S", ".": GUESSED_ZERO}
        rows = ["".join(map(meanings.__getitem__, row)) for row in cells]
        return len(set(map(len, rows))) > 1 or not Fit("\n".join(rows)).guess_touches

    def read(self, text: str) -> Table:
        r"""A board that is wider than the screen comes in bands, which are joined again.

        >>> POSITION.read("   0 1 2\n +------\n0| . 1 M").rows
        ['01H']
        """
        drawn, *others = text.split(f"\n{self.legend}")
        if len(others) > 1:
            raise several_boards("more than one drawing")
        rows: list[list[str]] = []
        lines: list[int] = []
        for column, band in _bands(drawn):
            if not rows:
                rows, lines = [[] for _ in band], [line for line, _, _ in band]
            if column != len(rows[0]) or [label for _, label, _ in band] != list(range(len(rows))):
                raise BoardError("this drawing shows only a part of its board; draw it with --view all")
            for row, (_, _, cells) in zip(rows, band, strict=True):
                row += cells
        if not rows:
            raise BoardError("there is no drawing here: expected rows that start with 0|, 1| and so on")
        heading = list(enumerate(drawn.split("\n")[: lines[0]], 1))
        check_stated_size(heading, rows)
        notes = ["read the board that gridproof drew, without its verdicts"]
        cells = translated(Table(rows, lines=lines), self.meanings, "a mark that gridproof draws")
        return Table(cells, stated_total(heading, []), fixed=True, notes=notes)


POSITION = Drawing(
    "S safe   M mined",
    CLUES | dict.fromkeys("SM?~%", "H") | {".": "0", "-": "S"} | dict.fromkeys("FfX", "F"),
    frozenset("SM~"),
)
REGIONS = Drawing("* captured", {"X": "X", "O": "O", "*": "O"}, frozenset("*"))


def _bands(text: str) -> Iterator[tuple[int, list[tuple[int, int, list[str]]]]]:
    """For each band, the number of its first column; and for each of its rows, the line, number and cells."""
    lines = text.split("\n")
    for at in (at for at, line in enumerate(lines) if at and _RULE.fullmatch(line)):
        band: list[tuple[int, int, list[str]]] = []
        while (number := at + len(band) + 1) < len(lines) and (row := _ROW.fullmatch(lines[number])):
            band.append((number + 1, int(row[1]), _CHANCE.sub(" %", row[2]).split()))
        if band and (first := re.match(r" *[0-9]{1,7}", lines[at - 1])):
            above = [line for line in lines[max(at - 4, 0) : at] if re.fullmatch(r"[ 0-9]+", line)]
            yield int("".join(line[: first.end()].strip() for line in above)[-9:] or "0"), band
