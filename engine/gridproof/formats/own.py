"""gridproof's own text format: a line that names it, perhaps the total, and rows in the fixed alphabet."""

import re

from gridproof.formats.entry import Table, several_boards
from gridproof.formats.prose import is_comment
from gridproof.formats.symbols import translated
from gridproof.minesweeper.position import ALPHABET
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

POSITION_FORMAT = "gridproof position"
DEAL_FORMAT = "gridproof deal"
POSITION_VERSION = 1
"""Of saved positions, in text and in JSON."""

MARKER = regex(rf"^[ \t]*# {POSITION_FORMAT}, version ([0-9]{{1,9}})[ \t]*$", re.MULTILINE | re.IGNORECASE)
_TOTAL = regex(r"mines:\s*(-?[0-9]{1,18})", re.IGNORECASE)


def check_version(version: object) -> None:
    if str(version) != str(POSITION_VERSION):
        raise BoardError(f"this position is saved in version {version!r}; reading it needs a newer gridproof")


def read(text: str) -> Table:
    markers = list(MARKER.finditer(text))
    if not markers:
        raise BoardError(f"this format starts with the line '# {POSITION_FORMAT}, version 1'")
    if len(markers) > 1:
        raise several_boards(f"'# {POSITION_FORMAT}' comes more than once")
    check_version(int(markers[0][1]))
    rows, mines = {}, None
    first = text.count("\n", 0, markers[0].end()) + 1
    for number, line in enumerate(text[markers[0].end() :].split("\n"), first):
        if mines is None and (total := _TOTAL.fullmatch(line.strip())):
            mines = int(total[1])
        elif line.strip() and not is_comment(line):
            rows[number] = line.strip().upper().replace(" ", "")
    table = Table(list(rows.values()), lines=list(rows))
    return Table(
        translated(table, {each: each for each in ALPHABET}, "0 to 8, H, F, M or S"), mines, fixed=True
    )
