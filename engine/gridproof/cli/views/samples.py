"""The view of `sample`."""

from gridproof.analysis.sampling import Samples
from gridproof.cli.views.screen import Glyph, Screen
from gridproof.position import Position
from gridproof.shape import Cell

_MINE: Glyph = ("*", "bold bright_white on red")
_EMPTY: Glyph = ("-", "green")


def show(screen: Screen, name: str, samples: Samples, seconds: float) -> None:
    position = samples.position
    for number, layout in enumerate(samples.layouts, start=1):
        screen.heading(
            name, position.height, position.width, f"layout {number:,} of {len(samples.layouts):,}"
        )
        show_layout(screen, position, layout, (0, 0))
    screen.legend([(_MINE, "mine"), (_EMPTY, "hidden, no mine")])


def show_layout(screen: Screen, position: Position, layout: frozenset[Cell], focus: Cell) -> None:
    def glyph(row: int, column: int) -> Glyph:
        mark = position.rows[row][column]
        if (row, column) in layout:
            return _MINE
        return (".", "dim") if mark == "0" else (mark, "none") if mark.isdigit() else _EMPTY

    screen.board((position.height, position.width), glyph, 2, focus)
