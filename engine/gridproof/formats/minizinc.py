"""MiniZinc models and data: `r` and `c`, then `game = array2d(1..r, 1..c, [...])`."""

import re

from gridproof.formats.entry import Table, check_promise, several_boards
from gridproof.formats.prose import stated_total
from gridproof.formats.symbols import CLUES, translated
from gridproof.formats.text import line_at
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.regexes import regex

_COMMENT = regex(r"%[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_START = regex(r"=\s*+(?:array2d\s*+\(|\[\|)", re.IGNORECASE)
_RANGE = r"1\s*+\.\.\s*+(\w{1,18})\s*+,\s*+"
_ARRAY = regex(rf"=\s*+(?:array2d\s*+\(\s*+{_RANGE}{_RANGE})?\[([^\]]*+)\]", re.IGNORECASE)
_MEANINGS = CLUES | {"X": "H", "x": "H", "-1": "H"}


def detect(text: str) -> bool:
    return "=" in text and bool(_START.search(text)) and bool(_START.search(_code(text)))


def read(text: str) -> Table:
    code = _code(text)
    starts = [match.start() for match in _START.finditer(code)]
    if len(starts) > 1:
        raise several_boards(f"another array starts on line {line_at(code, starts[1])}")
    array = _ARRAY.match(code, starts[0]) if starts else None
    if array is None:
        raise BoardError("expected MiniZinc's game = array2d(1..r, 1..c, [...]); is the file cut short?")
    rest = code[: array.start()] + "\n" * array[0].count("\n") + code[array.end() :]
    table = Table(_rows(array, rest))
    lines = enumerate(rest.split("\n"), 1)
    statements = [(number, part.rpartition(":")[2]) for number, line in lines for part in line.split(";")]
    rows = translated(table, _MEANINGS, "0 to 8, or X or -1 (hidden)")
    return Table(rows, stated_total(statements, []), fixed=True)


def _code(text: str) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _rows(array: re.Match[str], rest: str) -> list[list[str]]:
    """They follow each other in one list, or stand between bars, as in `[| 1, X | X, X |]`."""
    height, width = _size(array[1] or "r", rest), _size(array[2] or "c", rest)
    check_size(height, width)
    rows = [
        "".join(row.split()).removesuffix(",").split(",") for row in array[3].strip().strip("|").split("|")
    ]
    rows = [rows[0][at : at + width] for at in range(0, len(rows[0]), width or 1)] if len(rows) == 1 else rows
    check_promise("the size of the array", rows, height, width)
    return rows


def _size(bound: str, code: str) -> int:
    match = re.fullmatch(r"(\d+)", bound) or re.search(rf"(?i)\b{bound}\s*+=\s*+([0-9]{{1,18}})\s*+;", code)
    if match is None:
        raise BoardError(f"the size {bound} has no value; add a line such as '{bound} = 8;'")
    return int(match[1])
