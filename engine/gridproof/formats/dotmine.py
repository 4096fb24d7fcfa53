"""The `.mine` files of JSMinesweeper and its Java relatives: `WIDTHxHEIGHTxMINES`, then the rows."""

import re
from collections.abc import Iterator
from itertools import islice

from gridproof.formats.entry import Line, Table, check_promise, several_boards
from gridproof.formats.prose import has_word, is_cells, is_comment
from gridproof.formats.symbols import CLUES, POSITION_SYMBOLS, translated
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.regexes import regex

_HEADER = regex(r"([0-9]{1,18})[xX]([0-9]{1,18})[xX](-?[0-9]{1,18})")
_TELLING = 1000  # Characters enough to tell a title; a whole matrix may be on one line.
_MEANINGS = CLUES | dict.fromkeys("Hh?m", "H") | dict.fromkeys("FM", "F")
"""`?` and `m` are covered mines. The player cannot see them, so they must never enter a proof."""


def detect(text: str) -> bool:
    """Whether the text starts with the header. `1x2x1` may also be a row with `x` for hidden."""
    if (header := _header(lines := _lines(text))) is None:
        return False
    rows = list(islice((line for _, line in lines if is_cells(line, POSITION_SYMBOLS)), _TELLING))
    if not rows or len(rows[0]) != len(header[0]) or "9" in header[0]:
        return True
    agreeing = (int(header[1]) == len(rows[0])) + (int(header[2]) == len(rows))
    return agreeing + (set("".join(rows)) <= _MEANINGS.keys()) > 1


def read(text: str) -> Table:
    if (header := _header(lines := _lines(text))) is None:
        raise BoardError("a .mine file starts with WIDTHxHEIGHTxMINES, such as 30x16x99")
    width, height, mines = map(int, header.groups())
    check_size(height, width)
    body, rest = dict(islice(lines, height)), list(lines)
    if second := next((number for number, line in [*body.items(), *rest] if _HEADER.fullmatch(line)), None):
        raise several_boards(f"line {second} is a second header")
    if rest and rest[0][0] - 1 in body and len(rest[0][1]) == width and set(rest[0][1]) <= _MEANINGS.keys():
        body.update(rest[:1])
    expected = "0 to 8, H, h, ? or m (hidden), or F or M (flag) in a .mine file"
    rows = translated(Table(list(body.values()), lines=list(body)), _MEANINGS, expected)
    check_promise(f"the header {header[0]} (width x height x mines)", rows, height, width)
    return Table(rows, mines, fixed=True)


def _lines(text: str) -> Iterator[Line]:
    """The lines that are neither blank nor comments. The header's count of rows guards against losing one."""
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return ((number, line) for number, line in lines if line and not is_comment(line))


def _header(lines: Iterator[Line]) -> re.Match[str] | None:
    """Pass over any title, and match the line after it."""
    texts = (line[:_TELLING] for _, line in lines if line.strip("="))
    return _HEADER.fullmatch(next((line for line in texts if not has_word(line, POSITION_SYMBOLS)), ""))
