"""Drawing a board with its row and column numbers, and the lines around it."""

import errno
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from heapq import nsmallest
from itertools import zip_longest
from typing import NamedTuple

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from gridproof.render.kinds import Kinds
from gridproof.render.summaries import dimensions
from gridproof.render.window import Window
from gridproof.support.english import wrapped
from gridproof.support.rectangles import Cell

_MOST_BANDS = 2  # a board that is wider than this many screens is drawn in part, as is a taller one
_MOST_ROWS = 100
_PART_ROWS = 20
LISTED_CELLS = 5
_PICTURE_WIDTH, _LEAST_TEXT_WIDTH = 22, 40


class Glyph(NamedTuple):
    text: str
    style: str = "none"
    meaning: str = ""
    """For the legend."""


Painter = Callable[[Cell], Glyph]

ZERO = Glyph(".", "dim", "open, no mine near")


def painted(kinds: Kinds, glyphs: Mapping[str, Glyph], over: Mapping[Cell, Glyph] = {}) -> Painter:
    """The glyph of each cell: that of its kind, unless `over` has another. A clue stands for itself."""
    return lambda cell: over.get(cell) or glyphs.get(kind := kinds(cell)) or Glyph(kind)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))  # as any other failure to write


class Screen:
    def __init__(self, window: Window | None) -> None:
        self._console = _Console(highlight=False, markup=False, emoji=False)
        self._window, self._size = window, (0, 0)

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(text, style))

    @property
    def width(self) -> int:
        return self._console.width

    def beside(self, window: Window, glyph: Painter, cell_width: int, text: str) -> None:
        """A small part of the board with a paragraph on its right, or below it where there is no room."""
        picture = list(Segment.split_lines(_band(window, glyph, cell_width)))[:-1]
        indent = max(_PICTURE_WIDTH, max(map(Segment.get_line_length, picture)) + 3)
        if self.width - indent < _LEAST_TEXT_WIDTH:
            self._console.print(Segments(_band(window, glyph, cell_width)), crop=False)
            self.prose(f"{text}\n")
            return
        segments = []
        for drawn, words in zip_longest(picture, wrapped(text, self.width - indent)):
            gap = " " * (indent - Segment.get_line_length(drawn or []))
            segments += [*(drawn or []), Segment(gap + words if words else ""), Segment.line()]
        self._console.print(Segments([*segments, Segment.line()]), crop=False)

    def prose(self, text: str) -> None:
        """Like `say`, but it never breaks a line within a cell's name."""
        self._console.print("\n".join(wrapped(text, self.width)), soft_wrap=True)

    def heading(self, name: str, height: int, width: int, *more: str) -> None:
        """Name the board that is to be drawn."""
        self._size = height, width
        self.title(name, dimensions(height, width, *more))

    def title(self, name: str, facts: str) -> None:
        self._console.print(Text.assemble((name, "bold"), f": {facts}"), soft_wrap=True)

    def legend(self, glyphs: Iterable[Glyph]) -> None:
        """Explain the glyphs, never breaking a line within an entry."""
        line = Text()
        for text, style, meaning in glyphs:
            entry = Text.assemble((text.strip(), style), f" {meaning}")
            if line and len(line) + 3 + len(entry) > self._console.width:
                self._console.print(line)
                line = Text()
            line = Text.assemble(line, "   " if line else "", entry)
        self._console.print(line)
        self.say()

    def fits(self, cell_width: int) -> bool:
        """Whether what is to be drawn of the board fits across the screen."""
        width = len(self._window.within(*self._size).columns) if self._window else self._size[1]
        return width <= self._columns(cell_width)

    def _columns(self, cell_width: int) -> int:
        return max(1, (self._console.width - len(str(self._size[0] - 1)) - 1) // cell_width)

    def board(
        self, glyph: Painter, focus: Iterable[Cell] = (), cell_width: int = 2, hint: bool = True
    ) -> None:
        """Draw the window that was asked for, or else the board, or else its part around the `focus`."""
        (height, width), fit = self._size, self._columns(cell_width)
        whole = Window(range(height), range(width))
        if self._window:
            window = self._window.within(height, width)
        elif width <= fit * _MOST_BANDS and height <= _MOST_ROWS:
            window = whole
        else:
            window = Window.around(min(focus, default=(0, 0)), (_PART_ROWS, fit), self._size)
        self.say()
        if not (window.rows and window.columns):
            self.say("The view lies outside this board.\n")
            return
        bands = -(-len(window.columns) // fit)
        each = -(-len(window.columns) // bands)
        for start in range(0, len(window.columns), each):
            band = Window(window.rows, window.columns[start : start + each])
            self._console.print(Segments(_band(band, glyph, cell_width)), crop=False)
        if hint and window != whole:
            self.say(f"This is the part --view {window}. Name another, or use --view all.\n", "italic")


def _band(window: Window, glyph: Painter, cell_width: int) -> Iterator[Segment]:
    margin, dim = len(str(window.rows[-1])), Style(dim=True)
    digits = len(str(window.columns[-1]))
    # Numbers that are too wide for a cell are written downward.
    step = digits if digits < cell_width else 1
    for place in range(0, digits, step):
        numbers = (f"{column:>{digits}}"[place : place + step].rjust(cell_width) for column in window.columns)
        yield Segment(" " * (margin + 1) + "".join(numbers), dim)
        yield Segment.line()
    yield Segment(" " * margin + "+" + "-" * (cell_width * len(window.columns)), dim)
    yield Segment.line()
    for row in window.rows:
        yield Segment(f"{row:>{margin}}|", dim)
        for column in window.columns:
            text, style, _ = glyph((row, column))
            yield Segment(" " * (cell_width - len(text)))
            yield Segment(text, Style.parse(style))
        yield Segment.line()
    yield Segment.line()


def listed(cells: Collection[Cell], number: int | None = None) -> str:
    """The first few cells, in reading order. `number` says how many there are, if not all are given.

    >>> listed({(1, 0), (0, 2)})
    '(0,2) (1,0)'
    """
    shown = " ".join(f"({row},{column})" for row, column in nsmallest(LISTED_CELLS, cells))
    more = (number or len(cells)) - LISTED_CELLS
    return f"{shown} and {more:,} more" if more > 0 else shown


def duration(seconds: float) -> str:
    """
    >>> duration(0.00123), duration(0.25), duration(12.5)
    ('1.2 ms', '250 ms', '12.50 s')
    """
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
