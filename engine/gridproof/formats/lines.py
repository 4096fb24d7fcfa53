"""The lines of a plain grid: which are rows and which are prose, and how a row divides into cells.

Dropping a row would give another board without a word, while keeping a title only gives an error. So every
doubt goes to the row: a line is prose only if it has a word or a comment mark, and is unlike the rows.
"""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gridproof.formats.entry import Line
from gridproof.formats.labels import ruler_of
from gridproof.formats.prose import has_word, is_cells, is_comment, states_a_number
from gridproof.formats.text import plain
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_CELLS, check_size
from gridproof.support.regexes import regex

_SAMPLE = 25  # Rows enough to tell the spacing and the width.
_DELIMITERS = "\t;|,"  # The comma is last, for it may be a decimal comma between the others.
_ONE_CELL = regex(r"""["'`]?(?:.?|-?[0-9](?:[.,]0+)?)["']?""")
_SPACED = regex(r"[ \t]|[0-9]e[+-][0-9]")
_REMARK = regex(r"[ \t](?:#|//|%) ?[^\W\d_]{2}")
_TITLE = regex(r"[A-Z].{3,}|[^#\d]{4,}")
_BARS = str.maketrans(dict.fromkeys("│┃║┆┊╎¦｜", "|"))  # noqa: RUF001
_STROKES = regex("[-_=+|: \t\u2500-\u257f\u2014\u2015\u203e]*")  # box drawing, long dashes, overline
_NO_CELLS = regex(r"==|-\+|\+-|[\u2500-\u257f\u203e]|[\u2014\u2015]{2}|\|.*(?:---|___).*\|.*\||:-")
_BOXED = regex(r"(?:\[[^][\n]\] ?){2,}")
_SPOILER = regex(r"\|\|[^|\n]{1,60}\|\|")
_NAMES = "zero one two three four five six seven eight bomb boom collision triangular_flag_on_post question"
_SQUARES = "grey_question white_large_square black_large_square blue_square green_square"
_EMOJI = dict(zip(f"{_NAMES} {_SQUARES}".split(), "012345678💣💥💥🚩❓❔⬜⬛🟦🟩", strict=True))
_SHORTCODE = regex(f":({'|'.join(_EMOJI)}):")


class Spacing(NamedTuple):
    """A `separator` (a space for any run of blanks, empty for none) and what to trim off a row's ends."""

    separator: str
    trim: str
    framed: bool
    width: int = 0

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Spacing":
        """The spacing and the width that most of these rows have.

        >>> Spacing.of([(1, "1,,")]).split("1,,"), Spacing.of([(1, "12H,")]).split("12H")
        (['1', '', ''], '12H')
        """
        sample = [row.strip(" ") for _, row in lines[-_SAMPLE:] if row.strip()] or [""]
        framed = all(len(row) > 1 and row[0] == row[-1] == "|" for row in sample)
        inner, trim = [row[1:-1] for row in sample] if framed else sample, " \t"
        for mark in (mark for mark in _DELIMITERS if 2 * sum(mark in row for row in inner) >= len(inner)):
            cores = [row.strip(" " + mark) for row in inner]
            single = sum(map(bool, map(_ONE_CELL.fullmatch, cores)))
            if any(mark in core for core in cores) or 2 * single >= len(cores):
                spacing = cls(mark, trim.replace(mark, ""), framed)
                break
            trim += mark  # It only ends or indents the rows.
        else:
            cores = [row.strip(trim) for row in inner]
            trim += '"' * all(re.fullmatch('"[^"]*"', core) for core in cores)
            spacing = cls(" " * (2 * sum(map(bool, map(_SPACED.search, cores))) >= len(cores)), trim, framed)
        return spacing._replace(width=Counter(len(spacing.split(row)) for row in sample).most_common(1)[0][0])

    @property
    def delimited(self) -> bool:
        """Whether a cell can be empty."""
        return self.separator not in ("", " ")

    def split(self, line: str) -> Sequence[str]:
        line = line.strip(self.trim)
        if self.framed:
            line = line.removeprefix("|").removesuffix("|").strip(self.trim)
        if self.delimited:
            cells = line.split(self.separator)
            padded = " " in line or '"' in line or ("\t" in line and self.separator != "\t")
            return [cell.strip(' \t"') for cell in cells] if padded else cells
        return line.split() if self.separator else line


def undecorated(text: str, notes: list[str]) -> str:
    """The text with plain bars, also for `[1][2]`, emoji for their names, and an H for each spoiler.

    >>> undecorated(":one:||:bomb:||", [])
    '1H'
    """
    text = text if text.isascii() else plain(text).translate(_BARS)
    if "[" in text:
        text = _BOXED.sub(lambda row: "|" + "|".join(re.findall(r"\[(.)\]", row[0])) + "|", text)
    # Cells between bars may be empty, which also makes pairs of bars.
    chat = "||" in text and (not text.isascii() or _SHORTCODE.search(text) or re.search(r"(?m)^\|\|", text))
    if chat and "|" not in (covered := _SPOILER.sub("H", text)):
        notes.append("read each spoiler as a hidden cell, without looking under it")
        text = covered
    return _SHORTCODE.sub(lambda name: _EMOJI[name[1]], text) if ":" in text else text


def is_rule(line: str) -> bool:
    """Whether the line underlines a title or rules a table, and cannot be a row."""
    return bool(_STROKES.fullmatch(line) and _NO_CELLS.search(line[:200]))


def sorted_lines(texts: list[str], symbols: str) -> tuple[list[Line], list[Line]]:
    """The lines that may be rows, a size or labels; and the prose, with the rules."""
    if len(texts) * len(middle := texts[len(texts) // 2]) > MAX_CELLS and is_cells(middle, symbols):
        width = Spacing.of([(0, middle)]).width  # Refuse a huge grid before every line is examined.
        check_size(sum(len(text) == len(middle) and is_cells(text[:50], symbols) for text in texts), width)
    lines, prose = list[Line](), list[Line]()
    for number, line in (each for each in enumerate(texts, 1) if each[1].strip(" ")):
        if not (cells := is_cells(line, symbols)) and not is_comment(line):
            cells = is_cells(row := _REMARK.split(line)[0], symbols)
            line = row if cells else line
        worded = not cells and (is_comment(line) or has_word(line, symbols) or states_a_number(line))
        (prose if worded or is_rule(line) else lines).append((number, line))
    lines = _without_strokes(lines, prose)
    if not any(line.strip() for _, line in lines):
        number, line = (prose or [(1, "")])[0]
        raise BoardError(f"no board found: no line is a row of cells (line {number} is {reprlib.repr(line)})")
    rows = [line for _, line in lines[:_SAMPLE] + lines[-_SAMPLE:]]
    spacing, step = Spacing.of(lines), min(lines[-1][0] - lines[len(lines) - 2][0], 2) or 1
    near = (line for line in prose if lines[0][0] - step <= line[0] <= lines[-1][0] + step)
    strays = {line for line in near if _is_like(line[1], rows, spacing, symbols, line < lines[0])}
    return sorted([*lines, *strays]), [line for line in prose if line not in strays]


def _without_strokes(lines: list[Line], prose: list[Line]) -> list[Line]:
    """A line of `#` among the comments is one of them, and dashes that cannot be a row are a rule."""
    strokes = {line for line in lines if re.fullmatch(r" *#+ *|[-_| \t]*(?:---|___)[-_| \t]*", line[1])}
    if not strokes or len(rows := [line for line in lines if line not in strokes]) < 2:
        return lines
    spacing, cells = Spacing.of(rows), "".join(row for _, row in rows)
    comments = [number for number, line in prose if is_comment(line)]
    top = max((number for number in comments if number < rows[0][0]), default=0)
    top = rows[0][0] if top and len(spacing.split(rows[0][1])) != spacing.width else top  # above a size

    def is_row(number: int, line: str) -> bool:
        if len(spacing.split(line)) == spacing.width and (spacing.width > 1 or len(line.strip()) == 1):
            return number > top
        return line.strip(" \t|")[0] in cells and not spacing.separator and not ("#" in line and comments)

    return [line for line in lines if line not in strokes or is_row(*line)]


def _is_like(line: str, rows: list[str], spacing: Spacing, symbols: str, above: bool) -> bool:
    """Whether a line with words in it is still a row, mistyped or annotated, or the labels of the columns."""
    cells, width = spacing.split(line), spacing.width
    commented = bool(re.match(r" *[#%/]+[ \t]", line))
    fits = len(cells) == width and " " not in cells and not has_word(line, symbols)
    if states_a_number(line) or is_rule(line) or (commented and "#" not in "".join(rows) and not fits):
        return False
    if fits or (above and len(cells) > 2 and spacing.separator and ruler_of(line)):
        return True
    wrong = [not is_cells(cell, symbols) or cell == " " for cell in cells if cell]
    if spacing.delimited and len(cells) >= width > 1 and not commented:
        marked = re.search(r"[-?Hh#_xX*]|(?<![0-9])\.", "".join(rows))
        sparse = not marked or any("" in spacing.split(row) for row in rows)  # An empty cell may be a cell.
        title = above and _TITLE.fullmatch("".join(cells[: width if marked else 1]))
        if (sparse and not title) or sum(wrong) == 1 < len(wrong):
            return True
    for part in (line, line.rpartition(":")[2]):  # a row with a remark after it, or a name before it
        start = spacing.split(part)[:width] if spacing.separator else part.strip().partition(" ")[0]
        start = [cell.partition(" ")[0] for cell in start]
        if len(start) == width > 1 and 0 < max(map(len, start)) < 3 and is_cells(" ".join(start), symbols):
            return True
    # A title starts with its word, and a comment with its mark; either tips the balance.
    against = 2 * sum(wrong) + (2 if commented else len(cells) != width or wrong[:1] == [True])
    against = 4 * sum(wrong) if " " in cells else against
    return abs(len(cells) - width) <= (" " not in cells) and any(wrong) and against <= len(wrong)
