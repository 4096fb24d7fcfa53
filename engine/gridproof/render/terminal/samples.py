"""The view of `sample`."""

from functools import partial

from gridproof.minesweeper.position import Position
from gridproof.render.records import Samples
from gridproof.render.terminal.screen import Glyph, Screen
from gridproof.support.rectangles import Cell

_MINE: Glyph = ("*", "bold bright_white on red")
_EMPTY: Glyph = ("-", "green")
LEGEND = [(_MINE, "mine"), (_EMPTY, "hidden, no mine")]


def show(screen: Screen, name: str, samples: Samples, seconds: float) -> None:
    position = samples.position
    size = position.height, position.width
    for number, layout in enumerate(samples.layouts, start=1):
        screen.heading(name, *size, f"layout {number:,} of {len(samples.layouts):,}")
        screen.board(size, partial(layout_glyph, position, layout), 2, (0, 0))
    screen.legend(LEGEND)
    for caveat in samples.caveats:
        screen.prose(caveat)


def layout_glyph(position: Position, layout: frozenset[Cell], row: int, column: int) -> Glyph:
    mark = position.rows[row][column]
    if (row, column) in layout:
        return _MINE
    return (".", "dim") if mark == "0" else (mark, "none") if mark.isdigit() else _EMPTY
