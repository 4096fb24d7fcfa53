"""The files of two other programs: Metasweeper's `.board`, and the `pzprv3` files of puzz.link's editor."""

import re

from gridproof.formats.entry import Line, Table, check_promise, several_boards
from gridproof.formats.layouts import not_a_position
from gridproof.formats.prose import check_stated_size, stated_total
from gridproof.formats.symbols import CLUES, translated
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import with_marks
from gridproof.support.rectangles_kernel import cells_marked
from gridproof.support.regexes import regex

_MARKS = {"U⬜?❓": "H", "F🚩": "F", "X💥@💣": "M", "#❌": "S"}
_VIEW = CLUES | {symbol: meaning for symbols, meaning in _MARKS.items() for symbol in symbols}
"""After a loss, the view also shows the mines, and `#` for a flag that was wrong."""
_SECTION = regex(r"^\[(\w+)\][ \t]*$", re.MULTILINE)
METASWEEPER = regex(r"\[(?<![^\n]\[)(?:view|real)\][ \t]*$", re.MULTILINE)
_PZPRV3 = regex(r"\s*pzprv3[.0-9]*\s+(\w+)\s+([0-9]{1,9})\s+([0-9]{1,9})[ \t]*\n")


def read_metasweeper(text: str) -> Table:
    r"""Only the player's view is read.

    >>> read_metasweeper("mines: 1\n[real]\n1*\n[view]\n1U").rows
    ['1H']
    """
    sections = _sections(text)
    if "view" not in sections:
        raise not_a_position() if "real" in sections else BoardError("a .board file needs a [view] section")
    table = Table([line.replace(" ", "") for _, line in sections["view"]], lines=list(dict(sections["view"])))
    rows = translated(table, _VIEW, "0 to 8, U, F, ?, X, @ or #, or their emoji")
    check_stated_size(sections[""], rows)
    return Table(rows, stated_total(sections[""], []), fixed=True)


def real_section(text: str) -> str:
    """The rows of a `.board` file that show the mines. Any other text has none."""
    return "".join(f"{line}\n" for _, line in _sections(text).get("real", []))


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {(name := ""): []}
    for number, line in enumerate(text.split("\n"), 1):
        if (heading := _SECTION.match(line)) and sections.setdefault(name := heading[1], []):
            raise several_boards(f"line {number} starts a second [{name}]")
        if line.strip() and not (heading or re.match(r"# +[A-Za-z]{2}", line)):
            sections[name].append((number, line.strip()))
    return sections


def read_pzprv3(text: str) -> Table:
    r"""The clues come first, and then the solver's marks. A shaded cell is a flag, and a dot proves nothing.

    >>> read_pzprv3("pzprv3\nmines\n1\n3\n. 1 . \n# . + \n").rows
    ['F1H']
    """
    head = _PZPRV3.match(text)
    if head is None or head[1] != "mines":
        raise BoardError("not a Minesweeper file of puzz.link: expected pzprv3, mines, rows and columns")
    height, width, first = int(head[2]), int(head[3]), head[0].count("\n") + 1
    lines = {
        at: cells for at, line in enumerate(text[head.end() :].split("\n"), first) if (cells := line.split())
    }
    table = Table(list(lines.values())[:height], lines=list(lines))
    rows = translated(table, CLUES | {".": "H", "-": "S"}, "0 to 8, . or -")
    check_promise("the header", rows, height, width)
    marks = list(map("".join, lines.values()))[height : 2 * height]
    shaded = cells_marked(marks, "#") if list(map(len, marks)) == [width] * height else []
    flags = {(row, column): "F" for row, column in shaded if rows[row][column] == "H"}
    return Table(with_marks(rows, flags), fixed=True)
