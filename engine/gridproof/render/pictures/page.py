"""Laying out a picture from top to bottom: text, boards with their rulers, and a legend."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import dist

from gridproof.minesweeper.sight import EDGES, Edge
from gridproof.render.pictures.drawing import Picture
from gridproof.render.pictures.items import Item, Line, Text, Tile
from gridproof.render.pictures.looks import FAINT, GRID, INK, LOOKS, UNSURE, Look, Point
from gridproof.render.window import Window
from gridproof.support.english import escaped, wrapped
from gridproof.support.rectangles import Cell

_MARGIN, _GAP = 16, 12
_SIZE, _LEADING, _RULER = 14, 20, 10  # of text
_LETTER = 0.53  # a generous mean width, as a share of the size: the viewer chooses the font
_LEAST_WIDTH, _BOARD_WIDTH, _LEAST_TEXT = 480, 1200, 380
_LARGEST_CELL, _USUAL_CELL, _KEY = 44, 28, 22
_LEAST_INDENT = 6 * _USUAL_CELL  # so that the texts of most steps line up


@dataclass(frozen=True)
class Panel:
    """A part of a board."""

    window: Window
    look: Callable[[Cell], Look]
    frames: Mapping[Cell, str] = field(default_factory=dict)
    """Names of looks to draw over cells."""
    open_edges: Sequence[Edge] = ()
    """The sides of the window past which the board may go on unseen."""


class Page:
    """Its width is that of its widest board, so text is laid out at the end."""

    def __init__(self) -> None:
        self._parts: list[Callable[[], None]] = []
        self._items: list[Item] = []
        self._meanings: set[str] = set()
        self._width, self._y = _LEAST_WIDTH, _MARGIN

    def say(self, text: str, *, bold: bool = False, faint: bool = False) -> None:
        def lay() -> None:
            self._y = self._paragraph(text, _MARGIN, FAINT if faint else INK, bold) + _GAP // 2

        self._parts.append(lay)

    def board(self, panel: Panel) -> None:
        longest = max(map(len, panel.window))
        side = max(2, min(_BOARD_WIDTH // longest, max(_USUAL_CELL, min(_LARGEST_CELL, 440 // longest))))
        self._width = max(self._width, _span(panel, side) + 2 * _MARGIN)

        def lay() -> None:
            self._y = self._panel(panel, side) + _GAP

        self._parts.append(lay)

    def beside(self, panel: Panel, text: str) -> None:
        """A small board with a paragraph on its right."""
        left = _MARGIN + max(_span(panel, _USUAL_CELL), _LEAST_INDENT) + 2 * _GAP
        self._width = max(self._width, left + _LEAST_TEXT + _MARGIN)

        def lay() -> None:
            bottom = self._panel(panel, _USUAL_CELL)
            self._y += _RULER
            self._y = max(bottom, self._paragraph(text, left, INK, False)) + _GAP

        self._parts.append(lay)

    def finish(self, description: str) -> Picture:
        for lay in self._parts:
            lay()
        self._legend(look for look in LOOKS.values() if look.meaning and look.meaning in self._meanings)
        return Picture(self._width, self._y + _MARGIN, escaped(description), tuple(self._items))

    def _paragraph(self, text: str, left: int, colour: str, bold: bool) -> int:
        letters = int((self._width - _MARGIN - left) / (_SIZE * _LETTER * (1.1 if bold else 1)))
        lines = wrapped("\n".join(map(escaped, text.split("\n"))), letters)
        for number, line in enumerate(lines):
            x = left + (len(line) - len(line.lstrip())) * _SIZE * _LETTER
            self._items.append(
                Text(x, self._y + (number + 0.5) * _LEADING, line.strip(), _SIZE, colour, bold)
            )
        return self._y + len(lines) * _LEADING

    def _panel(self, panel: Panel, side: int) -> int:
        rows, columns = panel.window
        left, top = _MARGIN + _ruler(rows), self._y + _RULER + 6
        for column in _ticks(columns, side, _ruler(columns)):
            x = left + (column - columns.start + 0.5) * side
            self._items.append(Text(x, top - 9, str(column), _RULER, FAINT, anchor="middle"))
        for row in _ticks(rows, side, _RULER + 4):
            y = top + (row - rows.start + 0.5) * side
            self._items.append(Text(left - 5, y, str(row), _RULER, FAINT, anchor="end"))
        looks = [((row, column), panel.look((row, column))) for row in rows for column in columns]
        looks += [(cell, LOOKS[name]) for cell, name in panel.frames.items()]
        for (row, column), look in looks:
            if row in rows and column in columns:
                self._meanings.add(look.meaning)
                x, y = left + (column - columns.start) * side, top + (row - rows.start) * side
                self._items.append(Tile(x, y, side, look))
        right, bottom = left + len(columns) * side, top + len(rows) * side
        corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
        for edge, ends in zip(EDGES, pairwise(corners), strict=True):
            if edge in panel.open_edges:
                self._meanings.add(LOOKS["open"].meaning)
                self._items += _dashes(*ends)
            else:
                self._items.append(Line(ends, 1, GRID))
        return bottom

    def _legend(self, looks: Iterable[Look]) -> None:
        x = _MARGIN
        for look in looks:
            span = _KEY + 8 + int(len(look.meaning) * (_SIZE - 1) * _LETTER)
            if x + span > self._width - _MARGIN:
                x, self._y = _MARGIN, self._y + _KEY + 6
            self._items.append(Tile(x, self._y, _KEY, look))
            self._items.append(Text(x + _KEY + 6, self._y + _KEY / 2, look.meaning, _SIZE - 1, FAINT))
            x += span + _GAP
        self._y += _KEY * (x > _MARGIN)


def _dashes(start: Point, end: Point) -> list[Line]:
    (x, y), (u, v) = start, end
    parts = 2 * int(dist(start, end) / _GAP) + 1
    points = [(x + (u - x) * at / parts, y + (v - y) * at / parts) for at in range(parts + 1)]
    return [Line(dash, 4, UNSURE) for dash in list(pairwise(points))[::2]]


def _span(panel: Panel, side: int) -> int:
    return _ruler(panel.window.rows) + len(panel.window.columns) * side


def _ruler(numbers: range) -> int:
    """The room for the longest of them."""
    return 8 + 6 * len(str(numbers[-1]))


def _ticks(numbers: range, side: int, room: int) -> Sequence[int]:
    step = next(each for each in (1, 2, 5, 10, 20, 50) if each * side >= room)
    return [number for number in numbers if number % step == 0] or numbers[:1]
