"""Share links of puzz.link and JSMinesweeper. They hold the whole board, and are never visited."""

import re
import string
from itertools import groupby
from urllib.parse import unquote

from gridproof.formats.entry import Table, several_boards
from gridproof.formats.prose import is_cells, stated_total
from gridproof.formats.symbols import POSITION_SYMBOLS
from gridproof.minesweeper.position import bad_symbol
from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.rectangles import block
from gridproof.support.rectangles_kernel import cells_marked
from gridproof.support.regexes import regex

_TO_END = r"""([^\s<>()\[\]"'`&#]*+)"""
PUZZLINK = regex(rf"/p(?:\.html)?\?{_TO_END}")
ANALYSIS = regex(rf"analysis=(?<![^?&;\n]analysis=){_TO_END}")
TATHAM = regex(r"(?:\S*#)?(\d{1,9})x(\d{1,9})[a-z0-9]*+([:#]|%3[Aa]|%23)(\S++)")
"""A game of Simon Tatham's Mines, alone or in its address. `deals` reads it."""
OWN = regex(rf"#(position|regions)=([0-9]{{1,9}})\.{_TO_END}")
"""Those of gridproof's web page, which `addresses` reads."""
_PUZZLE = regex(r"mines(?:_edit|_play)?/([0-9]{1,18})/([0-9]{1,18})(?:/([^/]*?))?(\.*+)(?:/\.*+)?")
_CELLS = {letter: "H" * run for run, letter in enumerate("ghijklmnopqrstuvwxyz", 1)} | {".": "S"}

_DIGITS = string.ascii_lowercase + string.ascii_uppercase + string.digits
_SLICES = dict(zip("012345678IHFO", (10, 7, 5, 5, 4, 3, 3, 1, 1, 4, 10, 8, 1), strict=True))
_RUN_DIGITS = dict(
    zip(_DIGITS, ((symbol, digit) for symbol, base in _SLICES.items() for digit in range(base)), strict=True)
)
"""For each character, the symbol whose slice of the alphabet it is in, and its place in that slice."""


def is_link(source: str) -> bool:
    return bool(re.match(r"https?://", source)) or holds_board(source)


def holds_board(link: str) -> bool:
    found = any(kind.search(unquote(link)) for kind in (PUZZLINK, ANALYSIS, OWN))
    return found or bool(TATHAM.fullmatch(link))


def read_puzzlink(text: str) -> Table:
    """
    >>> read_puzzlink("https://puzz.link/p?mines/3/2/g2h.g.").rows
    ['H2H', 'HSH']
    """
    puzzle = _PUZZLE.fullmatch(_only_link(PUZZLINK, text).rstrip(",;:!?"))
    if puzzle is None:
        raise BoardError("not a Minesweeper link of puzz.link: expected p?mines/COLUMNS/ROWS/BODY")
    width, height = int(puzzle[1]), int(puzzle[2])
    check_size(height, width)
    body = puzzle[3] or ""
    if (count := sum(len(_CELLS.get(each, "?")) * body.count(each) for each in set(body))) > width * height:
        raise _wrong_count("more than", height, width)
    # A dot is a cell, but may end the sentence. puzz.link writes every cell, so a cell's dot fills the board.
    rest = "S" if len(puzzle[4]) >= width * height - count else "H"
    cells = body.translate(str.maketrans(_CELLS)).ljust(width * height, rest)
    if wrong := re.search("[^0-8g-z.]", body):
        place = divmod(len(body[: wrong.start()].translate(str.maketrans(_CELLS))), width)
        raise bad_symbol(wrong[0], *place, "0 to 8, g to z (hidden) or '.' in the link")
    table = Table(rows_of(cells, width), fixed=True)
    if puzzle[4] and rest == "H":
        table.notes.append("read the dot after the link as a full stop, and not as a safe cell")
    table.mines = stated_total(enumerate(text.split("\n"), 1), table.notes)
    return table


def read_jsminesweeper(text: str) -> Table:
    """
    >>> table = read_jsminesweeper("index.html?analysis=afadaaadb2lTclTclT")
    >>> table.rows, table.mines
    (['1F2HH', '112HH', '001HH'], 3)
    """
    code = _only_link(ANALYSIS, text).rstrip(".,;:!?")
    if len(code) < 8 or code.lstrip(_DIGITS):
        raise BoardError("analysis= needs a size, a total and cells, in letters and digits; copy it again")
    width, height, mines = (_base62(part) for part in (code[:2], code[2:4], code[4:8]))
    check_size(height, width)
    rows = _with_mines_counted(rows_of(_expanded(code[8:], height, width), width))
    return Table([row.replace("I", "H").replace("O", "F") for row in rows], mines, fixed=True)


def stands_alone(link: re.Pattern[str], text: str, symbols: str = POSITION_SYMBOLS) -> bool:
    """Whether the text has the link and no grid. Above a grid, a link only says where that came from."""
    rows = (line for line in text.split("\n") if line.strip(" \t#") and is_cells(line, symbols))
    return bool(link.search(text)) and len(list(rows)) < 2


def _only_link(link: re.Pattern[str], text: str) -> str:
    count = len({*PUZZLINK.findall(text), *ANALYSIS.findall(text)})
    if count > 1:
        raise several_boards(f"{count:,} links")
    match = link.search(text)
    if match and re.match(r"[ \t]*+\n[ \t]*+[0-9g-z.]++[ \t]*+(?:\n|\Z)", text[match.end() :]):
        raise BoardError("the link seems to go on in the next line; put it on one line")
    return match[1] if match else ""


def _base62(digits: str) -> int:
    return sum(_DIGITS.index(digit) * 62**power for power, digit in enumerate(reversed(digits)))


def _expanded(code: str, height: int, width: int) -> str:
    """Undo the run lengths, without ever building more cells than the board has."""
    runs, left = [], height * width
    for symbol, digits in groupby(map(_RUN_DIGITS.__getitem__, code), key=lambda pair: pair[0]):
        base, length = _SLICES[symbol], 0
        for _, digit in digits:
            length = length * base + digit if base > 1 else length + 1
            if length > left:
                raise _wrong_count("more than", height, width)
        runs.append(symbol * length)
        left -= length
    if left:
        raise _wrong_count(f"only {height * width - left:,} of", height, width)
    return "".join(runs)


def _with_mines_counted(rows: list[str]) -> list[str]:
    """The link stores each clue less the `F` and `I` cells around it. Add them again."""
    cells = [list(row) for row in rows]
    for row, column in cells_marked(rows, "F") + cells_marked(rows, "I"):
        for down, right in block((row, column), len(rows), len(rows[0])):
            if cells[down][right].isdigit():
                cells[down][right] = str(min(int(cells[down][right]) + 1, 9))
    return ["".join(row) for row in cells]


def rows_of(cells: str, width: int) -> list[str]:
    return [cells[at : at + width] for at in range(0, len(cells), width or 1)]


def _wrong_count(amount: str, height: int, width: int) -> BoardError:
    return BoardError(f"the link holds {amount} the {counted(height * width, 'cell')}; copy it again")
