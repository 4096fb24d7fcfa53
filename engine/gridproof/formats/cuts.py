"""The ways to cut the lines of a plain grid into cells.

Each step takes one way and yields it with its alternatives: a first line is a row or the size, a first column
holds clues or labels, an empty row is zeros or a margin. No step decides; `grid` checks, and `judge` chooses.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd
from typing import Any, NamedTuple

from gridproof.formats import labels
from gridproof.formats.entry import Line
from gridproof.formats.lines import Spacing
from gridproof.formats.symbols import LIKE_HIDDEN, Dialect, canonical
from gridproof.support.limits import check_size
from gridproof.support.regexes import regex

_SIDE = "([1-9][0-9]{0,17})"
_HEADER = regex(rf"(?m){_SIDE}(?:[ \t,;]+{_SIDE}(?:[ \t,;]+(-?\d{{1,18}}))?|( ?[x\xd7] ?|\n){_SIDE})$")
_LONE_NUMBER = regex(r" *(0|[1-9][0-9]{0,6})[ \t,;]*")


class Cut(NamedTuple):
    """The lines that are still taken for rows, their cells, and what the rest was taken for."""

    lines: list[Line]
    spacing: Spacing
    rows: Sequence[Sequence[str]] = ()
    oddity: int = 0
    choices: tuple[str, ...] = ()
    header: re.Match[str] | None = None
    lone: Line | None = None  # a line with only a number
    columns: Sequence[int] = ()  # how many have a label: two answers, if the first label may be a corner
    labelled: tuple[int, ...] = ()  # the highest label of each edge that has any
    by_place: bool = False
    blank_zeros: bool = False

    def taking(self, choice: str, lines: list[Line], oddity: int, **changes: Any) -> "Cut":
        changes |= {"oddity": self.oddity + oddity, "choices": (*self.choices, choice)}
        return self._replace(lines=lines, spacing=Spacing.of(lines), **changes)


def cuts_of(lines: list[Line], texts: list[str], dialect: Dialect) -> Iterator[Cut]:
    """`lines` are those of `texts` that are no prose."""
    cuts = list(_sizes(Cut(lines, Spacing.of(lines)), dialect.headers))
    for step in (_totals, _tall_cells, _column_labels, _row_labels):
        cuts = [way for cut in cuts for way in step(cut)]
    for cut in (cut for cut in cuts if not cut.lone or _is_apart(cut.lone[1], cut)):
        spacing = cut.spacing
        if spacing.delimited or not dialect.blanks:
            kept = [line for line in cut.lines if cut.labelled or line[1].strip(spacing.trim)] or cut.lines
            split = cut._replace(lines=kept, rows=[spacing.split(line) for _, line in kept])
            for way in _margins(split) if spacing.delimited and not dialect.blanks else [split]:
                yield from [way] if dialect.meanings else _frames(way)
        if not spacing.delimited and (dialect.blanks or not any("0" in line for _, line in cut.lines)):
            yield from _by_places(cut, texts, dialect.blanks)


def _sizes(cut: Cut, told: bool | None) -> Iterator[Cut]:
    """Small numbers are also clues. Above dashes, as in janko's puzzles, they are the size."""
    header = _HEADER.match("\n".join(line.strip(" \t,;") for _, line in cut.lines[:2]))
    if header and (below := cut.lines[header[0].count("\n") + 1 :]):
        way = cut.taking(f"line {cut.lines[0][0]} as the size", below, -1, header=header)
        cells = way.spacing.split(cut.lines[0][1])
        words = set(re.findall(r"\d+|\S", " ".join(line[:200] for _, line in below[:200])))
        like_row = len(cells) == way.spacing.width and set(cells) <= {"", *words, *"012345678x"}
        janko = header[2] == "3" and header[3] and words - set("012345678") == {"-"}
        if told is not False or not like_row:
            yield way._replace(oddity=1) if like_row and not (told or janko or "x" in header[0]) else way
        if like_row and (told or (told is None and janko and len(below) != int(header[1]))):
            return
    yield cut


def _totals(cut: Cut) -> Iterator[Cut]:
    """A first or last line with one number. One of several digits may be a row that ends in blanks."""
    for line, rows in ((cut.lines[0], cut.lines[1:]), (cut.lines[-1], cut.lines[:-1])):
        if rows and (lone := _LONE_NUMBER.fullmatch(line[1])):
            yield cut.taking(f"line {line[0]} as no row", rows, 1 if lone[1][1:] else -1, lone=line)
    yield cut


def _is_apart(line: str, cut: Cut) -> bool:
    """Whether a lone number is too short to be a slip in a row, and no row whose hidden cells are empty."""
    digits, width, split = line.strip(" \t,;"), cut.spacing.width, cut.spacing.split
    small = len(split(digits)) <= width - 2 and int(digits) <= len(cut.lines) * width
    padded = len(split(line)) > len(split(digits))
    return small and not (padded and not _filled([split(row) for _, row in cut.lines]))


def _tall_cells(cut: Cut) -> Iterator[Cut]:
    """Cells that are drawn over several lines have lines of bars and blanks between their rows."""
    yield cut
    rows = [line for line in cut.lines if line[1].strip(" |")]
    if 1 < len(rows) < len(cut.lines) and all(b[0] - a[0] > 1 for a, b in pairwise(rows[len(rows) > 2 :])):
        wide = any(re.fullmatch(r"[ |]*\| {4,}\|", line) for _, line in cut.lines)
        if wide or rows[0] != cut.lines[0] or rows[-1] != cut.lines[-1]:
            yield cut.taking("each cell as several lines high", rows, -2 if wide else 1)


def _column_labels(cut: Cut) -> Iterator[Cut]:
    """They stand above the rows, perhaps under their tens and hundreds; or below them; or both."""
    yield cut
    lines = cut.lines
    under = labels.ruler_of(lines[-1][1]) if len(lines) > 2 else {}
    above = [(at, labels.ruler_of(line)) for at, (_, line) in enumerate(lines[: min(3, len(lines) - 2)])]
    for at, ruler in [*above, (-1, under)]:
        last = max(ruler.values(), default=0)
        if ruler and all(labels.are_tens(tens, last) for _, tens in lines[: max(at, 0)]):
            rows = lines[at + 1 : len(lines) - (under == ruler)]
            way = cut.taking(f"line {lines[at][0]} as labels", rows, 2 * (len(rows) - len(lines)) + 1)
            yield way._replace(columns=[*ruler], labelled=(last,))


def _row_labels(cut: Cut) -> Iterator[Cut]:
    ways = [cut]
    for side in ("last", "first"):
        for way in list(ways):
            rows, last = labels.without_labels(way.lines, left=side == "first")
            choice, labelled = f"the {side} column as labels", (*way.labelled, last)
            ways += [way.taking(choice, rows, -1, labelled=labelled)] if rows else []
    yield from ways[max(ways[-1].labelled[len(cut.labelled) :], default=0) > 3 :]  # Those cannot be clues.


def _margins(cut: Cut) -> Iterator[Cut]:
    """Where hidden cells have a mark, empty rows and columns are zeros, or else no part of the board."""
    if any("" in row for row in cut.rows) and (filled := _filled(cut.rows)):
        lines, rows = [cut.lines[index] for index in filled], list(filled.values())
        yield cut.taking("the empty rows or columns as a margin", lines, cut.spacing.framed, rows=rows)
        cut = cut._replace(blank_zeros=True)
    yield cut


def _filled(rows: Sequence[Sequence[str]]) -> dict[int, Sequence[str]]:
    """The rows by index, without empty outer rows and columns, if there is a mark and no lone empty cell."""
    filled = {index: row for index, row in enumerate(rows) if any(row)}
    used = {at for row in filled.values() for at, cell in enumerate(row) if cell}
    cells = {cell for row in filled.values() for at, cell in enumerate(row) if at in used}
    marked = "" not in cells and set(map(canonical, cells)) & {*LIKE_HIDDEN, "O", "*", "9", "10"}
    inner = range(min(filled), max(filled) + 1) if marked else ()
    return {index: rows[index][min(used) : max(used) + 1] for index in inner}


def _frames(cut: Cut) -> Iterator[Cut]:
    """A frame or an outer rule may be drawn in the symbol of a cell, which then occurs nowhere within."""
    yield cut
    rows = cut.rows
    for mark in "#*-_" if len(rows) > 2 and all(rows) else "":
        top, bottom = (int(set(row) == {mark}) for row in (rows[0], rows[-1]))
        sides = int(top and bottom and all(row[0] == row[-1] == mark for row in rows))
        if sides or (top + bottom and mark in "-_"):
            inner = [row[sides : len(row) - sides] for row in rows[top : len(rows) - bottom]]
            if mark not in (cells := set().union(*inner)) and LIKE_HIDDEN & set(map(canonical, cells)):
                lines = cut.lines[top : len(rows) - bottom]
                yield cut.taking(f"the outer {mark!r} as a frame", lines, 1, rows=inner)


def _by_places(cut: Cut, texts: list[str], certain: bool) -> Iterator[Cut]:
    """Games draw a zero as a blank. Cells are then as far apart as the columns that hold any.

    Blanks before or above all rows may be indentation, and those missing after a row may be lost cells.
    """
    lines = _with_blank_lines(cut.lines, texts)
    rows = [line.strip()[1:-1] if cut.spacing.framed else line for _, line in lines]
    if not certain and not any(" " in row or not row for row in rows):
        return
    check_size(len(rows), (length := max(map(len, rows))) // 8)
    columns = zip(*(row.ljust(length) for row in rows), strict=True)
    places = [at for at, column in enumerate(columns) if column.count(" ") < len(rows)] or [0]
    margin, start = divmod(places[0], pitch := gcd(*(at - places[0] for at in places)) or 1)
    cells = [row.ljust(length)[start::pitch] for row in rows]
    way = cut._replace(lines=lines, rows=cells, by_place=True, blank_zeros=not certain)
    shifted = not (cut.spacing.framed or (rows[0] and not margin))
    inner = any(" " in row[margin : places[-1] // pitch + 1] for row in cells if row.strip() or not shifted)
    ragged = len(set(map(len, rows))) > 1 and not any(" " in row.rstrip() for row in cells)
    if certain or (inner and not (shifted or ragged)):
        yield way._replace(oddity=cut.oddity - 1)
    elif not inner and (shifted or cut.spacing.framed):
        padded = shifted or all(row[:1] == row[-1:] == " " for row in rows)
        yield way._replace(oddity=cut.oddity + (1 if padded else -1))


def _with_blank_lines(lines: list[Line], texts: list[str]) -> list[Line]:
    """Blank lines are rows too: among the others, unless one follows each; and by an outer row of clues."""
    (first, top), (last, bottom) = lines[0], lines[-1]
    if len(lines) > 2 and last - first == 2 * len(lines) - 2 and not any(texts[first:last:2]):
        return lines
    if top.replace(" ", "").isdigit():
        while first > 1 and texts[first - 2] == " " * len(top):
            first -= 1
        first = first if any(texts[: first - 1]) else 1
    while bottom.replace(" ", "").isdigit() and texts[last : last + 1] == [" " * len(bottom)]:
        last += 1
    blank = ((at, texts[at - 1]) for at in range(first, last + 1) if not texts[at - 1].strip())
    return sorted([*lines, *blank])
