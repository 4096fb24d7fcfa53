"""The symbols of grids and matrices: their spellings, the named dialects, and what each symbol may mean."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from gridproof.formats.entry import Table
from gridproof.formats.fit import GUESSED_ZERO
from gridproof.formats.text import plain
from gridproof.minesweeper.position import ALPHABET, bad_symbol
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.rectangles import check_rectangle
from gridproof.support.regexes import regex

_PALE_SQUARES, _SQUARES, FLAGS, _BOMBS = "·⬜□◻", "⬛■◼▢█▓▒░🔲🟦🟩❓❔", "F!🚩⚑", "💣💥"
POSITION_SYMBOLS = ".-_?#*xXhHfmMsS" + _PALE_SQUARES + _SQUARES + FLAGS + _BOMBS
"""With the digits, all that a cell of a position may be in a plain grid."""
REGION_SYMBOLS = "xXoO"

CLUES = {digit: digit for digit in "012345678"}
FIXED = {each: each for each in ALPHABET} | dict.fromkeys("*" + FLAGS, "F") | dict.fromkeys(_BOMBS, "M")
LIKE_ZERO = (".", "-", "_", "", *_PALE_SQUARES)
_ALL_HIDDEN = dict.fromkeys((*LIKE_ZERO, "?", "H", "#", "X", *_SQUARES), "H")
LIKE_HIDDEN = frozenset((*_ALL_HIDDEN, "-1", "-2"))
_NUMBER = regex(r"[+-]?[0-9]{1,9}(?:[.,][0-9]{0,30})?(?:E[+-]?[0-9]{1,2})?")


class Dialect(NamedTuple):
    """What symbols mean besides clues and flags."""

    meanings: Mapping[str, str]
    headers: bool | None = False
    """Whether first lines that would do as a size and as rows are the size. None leaves it to the judge."""
    blanks: bool = False
    """Whether every blank is a cell."""


DIALECTS = {
    "minesweepr": Dialect({"X": "H", ".": "0"}),
    "minesolver": Dialect({"#": "H", ".": "0"}),
    "tatham": Dialect({"?": "H", "-": "0"}),
    "codewars": Dialect({"?": "H", "X": "F"}),
    "codingame": Dialect({"?": "H", ".": "0"}),
    "typed": Dialect(_ALL_HIDDEN),
    "dot-zero": Dialect(_ALL_HIDDEN | {".": "0"}),
    "dash-zero": Dialect(_ALL_HIDDEN | {"-": "0"}),
    "hakank": Dialect({".": "H"}, headers=True),
    "janko": Dialect({"-": "H"}, headers=True),
    "digits": Dialect({"0": "H"}),
    "minus-one": Dialect({"-1": "H", "-2": "F", "": "H"}),
    "minus-two": Dialect({"-2": "H", "-1": "F", "": "H"}),
    "toollib": Dialect({"10": "H", "11": "F", "12": "S", "14": "S", "15": "M", "16": "M", "18": "H"}),
    "leetcode": Dialect({"B": "0", "E": "H", "M": "H", "X": "M"}),  # The player cannot see its M.
}


class Wanted(NamedTuple):
    """What the caller says of the board: its dialect, its field in an object, and its kind."""

    dialect: Dialect | None = None
    field: str | None = None
    regions: bool = False

    @property
    def symbols(self) -> str:
        named = "".join(self.dialect.meanings) if self.dialect else ""
        return REGION_SYMBOLS if self.regions else POSITION_SYMBOLS + named + named.lower()


def named_dialect(symbols: str) -> Dialect:
    """A dialect from pairs such as `u=H @=F`: a symbol of the file, and one of the fixed alphabet."""
    meanings = {}
    for pair in symbols.split() or [symbols]:
        symbol, equals, meaning = pair.rpartition("=")
        if not equals or meaning.upper() not in tuple(ALPHABET):
            raise OptionError(
                f"cannot read {pair!r} in {argument('symbols')}; write pairs such as 'u=H @=F .=0', "
                "with one of 0 to 8, H, F, M or S on the right"
            )
        meanings[canonical(symbol)] = meaning.upper()
    return Dialect(meanings, None, "" in meanings and max(map(len, meanings)) < 2)


def suggestion(meanings: Mapping[str, str]) -> str:
    """The option that gives these meanings."""
    pairs = (f"{symbol}={meaning.replace(GUESSED_ZERO, '0')}" for symbol, meaning in meanings.items())
    return argument("symbols", " ".join(pairs))


def canonical(cell: str) -> str:
    """One spelling for all the ways to write a cell. A missing value is the empty string.

    >>> [canonical(cell) for cell in ("h", "-1.000e+00", "None", "'?'")]
    ['H', '-1', '', '?']
    """
    cell = plain(cell).strip().upper()
    if len(cell) > 1 and cell[0] + cell[-1] in ('""', "''", "`'", "``"):
        cell = cell[1:-1]
    if _NUMBER.fullmatch(cell) and not re.match("0[0-9]", cell):
        number = float(cell.replace(",", "."))
        return str(int(number)) if number.is_integer() else cell
    return "" if cell in ("NULL", "NONE", "NAN", "NP.NAN", "NA") else cell


def spellings(table: Table) -> dict[str, str]:
    """The canonical form of each different cell."""
    return {cell: canonical(cell) for cell in set().union(*table.rows)}


def translated(table: Table, meanings: Mapping[str, str], expected: str) -> list[str]:
    """The rows with each cell replaced by its meaning. Refuses the first cell that has none."""
    codes: dict[int, str] = {ord(cell): to for cell, to in meanings.items() if len(cell) == 1}
    rows, known = [], dict.fromkeys(codes)
    for index, row in enumerate(table.rows):
        try:
            if isinstance(row, str) and not row.translate(known):  # several times as fast
                rows.append(row.translate(codes))
            else:
                rows.append("".join(map(meanings.__getitem__, row)))
        except KeyError as error:
            cell = error.args[0]
            shown = canonical(cell) if "." in cell and canonical(cell).isdigit() else cell
            raise bad_symbol(shown, index, row.index(cell), expected, table.lines) from None
    check_rectangle(rows, table.lines)
    return rows


def guesses(present: set[str]) -> Iterator[tuple[dict[str, str], int]]:
    """What these symbols may mean, each way with its oddity: 0 if it is usual, and more the rarer it is.

    >>> list(guesses({"1", ".", "?"}))
    [({'.': 'o', '?': 'H'}, 0), ({'.': 'H', '?': 'H'}, 3)]
    """
    hidden, marks = sorted(present & LIKE_HIDDEN), present - CLUES.keys()
    if marks & {"-1", "-2"} and len(hidden) > 1:  # Programs use each for a flag, a mine and a hidden cell.
        raise BoardError(
            f"-1 or -2 stands beside another mark for a hidden cell: give {argument('format', 'minus-one')} "
            f"or 'minus-two', or name each, as in {suggestion(dict.fromkeys(sorted(marks - {*FIXED}), 'H'))}"
        )
    if marks <= set("BEMX") and ("E" in marks or marks >= {"B", "M"}) and "0" not in present:
        yield {**DIALECTS["leetcode"].meanings, "B": GUESSED_ZERO}, 1
    elif marks & {"10", "15", "16", "18"} and not hidden:
        yield dict(DIALECTS["toollib"].meanings), 1
    elif "9" in marks and not hidden:
        yield from [({"9": "H"}, 1), ({"9": "H", "0": "H"}, 4)]
    else:
        zeros = [{zero: GUESSED_ZERO} for zero in hidden if zero in LIKE_ZERO]
        crosses = [{"X": "F"}] if "X" in marks else []
        for zero, cross in product([*zeros, {}], [{}, *crosses]):
            meanings = dict.fromkeys(hidden, "H") | zero | cross
            if "*" in marks:
                meanings["*"] = "F" if "H" in meanings.values() else "H"
            meant = [(FIXED | meanings).get(symbol, "").replace(GUESSED_ZERO, "0") for symbol in present]
            doubled = sum(max(meant.count(meaning) - 1, 0) for meaning in "H0F")
            if "H" in meant or not cross:
                yield meanings, 3 * doubled + (bool(cross) and "*" not in marks)
        if "0" in present and not hidden:
            yield {"0": "H"}, 1
