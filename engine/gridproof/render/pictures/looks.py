"""How each kind of cell looks: the one source for SVG, PNG and the web page.

Every kind has a shape or a text of its own, so that nothing depends on colour. Safe and mined cells are also
darker than all others, and mined ones the darkest, for when a cell is too small to show a shape.
"""

from collections.abc import Callable
from itertools import pairwise
from math import cos, hypot, pi, sin
from typing import NamedTuple

from gridproof.core.jobs.odds import Odds
from gridproof.render.kinds import Kinds
from gridproof.support.english import whole_percent
from gridproof.support.rectangles import Cell

Point = tuple[float, float]

INK, FAINT, PAPER, GRID, ACCENT = "#1b2430", "#5b6675", "#ffffff", "#9aa5b4", "#0b57d0"
UNSURE = "#c400c4"


class Shape(NamedTuple):
    """A filled polygon in a cell that is 100 wide."""

    colour: str
    points: tuple[Point, ...]


class Look(NamedTuple):
    meaning: str
    """For the legend; empty if it needs none."""
    fill: str | None
    """None for a frame, which is drawn over another look."""
    shapes: tuple[Shape, ...] = ()
    text: str = ""
    ink: str = INK
    size: int = 66
    """Of the text, in a cell that is 100 wide."""


def _disc(colour: str, radius: float) -> Shape:
    angles = (pi * step / 16 for step in range(32))
    return Shape(
        colour, tuple((round(50 + radius * cos(a), 1), round(50 + radius * sin(a), 1)) for a in angles)
    )


def _bar(colour: str, start: Point, end: Point, width: float) -> Shape:
    (x, y), (u, v) = start, end
    scale = width / 2 / hypot(u - x, v - y)
    dx, dy = (y - v) * scale, (u - x) * scale
    corners = (x + dx, y + dy), (u + dx, v + dy), (u - dx, v - dy), (x - dx, y - dy)
    return Shape(colour, tuple((round(a, 1), round(b, 1)) for a, b in corners))


def _cross(colour: str, reach: float, width: float) -> tuple[Shape, ...]:
    low, high = 50 - reach, 50 + reach
    return _bar(colour, (low, low), (high, high), width), _bar(colour, (low, high), (high, low), width)


def _mine(colour: str) -> tuple[Shape, ...]:
    spikes = _bar(colour, (50, 19), (50, 81), 7), _bar(colour, (19, 50), (81, 50), 7)
    return *spikes, *_cross(colour, 21, 7), _disc(colour, 21)


def _tick(colour: str) -> tuple[Shape, ...]:
    return (Shape(colour, ((22, 54), (31, 45), (43, 57), (70, 27), (79, 36), (43, 75))),)


def _flag(cloth: str, pole: str, at: int = 58) -> tuple[Shape, ...]:
    stand = _bar(pole, (at, 20), (at, 76), 7), _bar(pole, (at - 24, 78), (at + 18, 78), 7)
    return Shape(cloth, ((at, 18), (at, 58), (at - 38, 38))), *stand


def _question(colour: str) -> tuple[Shape, ...]:
    """A question mark in the right half of the cell."""
    hook = (60, 36), (63, 26), (74, 21), (85, 26), (88, 37), (83, 46), (74, 52), (74, 62)
    return *(_bar(colour, *ends, 9) for ends in pairwise(hook)), _bar(colour, (74, 70), (74, 81), 11)


def _frame(colour: str, *dashes: tuple[int, int], inset: float = 5, width: float = 10) -> tuple[Shape, ...]:
    """The same dashes along each of the four sides."""
    sides = inset, 100 - inset
    across = (_bar(colour, (start, side), (end, side), width) for side in sides for start, end in dashes)
    down = (_bar(colour, (side, start), (side, end), width) for side in sides for start, end in dashes)
    return *across, *down


_OPEN, _HIDDEN, _GREEN, _RED, _ORANGE = "#fbfcfd", "#c9d2de", "#17905a", "#8f1420", "#c2410c"
_CLUES = "#1456c8", "#157a33", "#c8201f", "#3b1d8f", "#7d2413", "#0b7479", "#1b2430", "#5b6675"

HEAT = (
    (0.05, "#f3fbe4"),
    (0.12, "#fbf6c3"),
    (0.2, "#fdeaa2"),
    (0.3, "#fdd683"),
    (0.45, "#fbbb6e"),
    (0.65, "#f89f66"),
    (1.0, "#f28468"),
)
"""The fill for chances below each bound. Most chances are below one half."""

LOOKS = {
    "0": Look("", _OPEN),
    **{str(number): Look("", _OPEN, (), str(number), ink) for number, ink in enumerate(_CLUES, start=1)},
    "H": Look("hidden", _HIDDEN),
    "F": Look("flag", _HIDDEN, _flag("#c8201f", INK)),
    "M": Look("known mine", _HIDDEN, _mine(INK)),
    "S": Look("known safe", _HIDDEN, _tick(INK)),
    "safe": Look("proved safe", _GREEN, _tick(PAPER)),
    "mined": Look("proved mine", _RED, _mine(PAPER)),
    "undecided": Look("can go either way", _HIDDEN, (), "?", FAINT, 54),
    "unresolved": Look("unresolved", "#ddd0ee", (), "~", INK),
    "chance": Look("chance of a mine", HEAT[3][1], (), "25%", INK, 38),
    "estimate": Look("estimated chance", HEAT[3][1], (), "~25", INK, 38),
    "right": Look("flag, proved right", _RED, _flag(PAPER, PAPER)),
    "wrong": Look("wrong flag", _GREEN, (*_flag(PAPER, PAPER), _bar(INK, (14, 86), (86, 14), 9))),
    "doubt": Look("flag, not proved", HEAT[3][1], (*_flag("#c8201f", INK, at=44), *_question(INK))),
    "laid": Look("mine", "#f3c9c4", _mine(INK)),
    "empty": Look("no mine", _HIDDEN, (_disc(FAINT, 6),)),
    "hit": Look("mine that was hit", "#ff5a3c", (*_frame(INK, (0, 100)), *_mine(INK))),
    "X": Look("X", "#46536a", _cross("#8e9bb1", 15, 7)),
    "O": Look("O", _OPEN, (_disc(FAINT, 27), _disc(_OPEN, 18))),
    "spared": Look("O, spared", "#e3f4ea", (_disc(_GREEN, 27), _disc("#e3f4ea", 18))),
    "captured": Look("O, captured", "#f79a4a", (_disc(INK, 27), _disc("#f79a4a", 18), *_cross(INK, 29, 8))),
    "cited": Look("clue used", None, _frame(ACCENT, (0, 100))),
    "fault": Look("clue at fault", None, _frame(_ORANGE, (0, 100), inset=7, width=14)),
    "suspect": Look("flag that may be wrong", None, _frame(_ORANGE, (0, 22), (39, 61), (78, 100))),
    "differs": Look("differs between the two", None, _frame(ACCENT, (0, 22), (39, 61), (78, 100))),
    "unsure": Look("unsure reading", None, _frame(UNSURE, (0, 26), (37, 63), (74, 100), inset=7, width=14)),
    "open": Look(
        "the board may go on", None, tuple(_bar(UNSURE, (x, 50), (x + 36, 50), 16) for x in (4, 60))
    ),
    "unused": Look("number not used", "#f6e9f6", (), "(2)", FAINT, 50),
    "best": Look("best move", None, _frame(_GREEN, (0, 42), (58, 100), inset=7, width=14)),
    "target": Look("the cell in question", None, _frame(INK, (0, 32), (68, 100))),
}
"""By name. The cells of a position go by their own letters."""


def heat(chance: float, exact: bool) -> Look:
    """A chance that is no certainty, never rounded to one.

    >>> [heat(chance, True).text for chance in (0.001, 0.0588, 0.999)], heat(0.5, False).text
    (['<1%', '6%', '99%'], '~50')
    """
    number = whole_percent(chance)
    text = f"{number}%" if exact else f"~{number.lstrip('<')}"
    fill = next((colour for bound, colour in HEAT if chance < bound), HEAT[-1][1])
    return LOOKS["chance" if exact else "estimate"]._replace(fill=fill, text=text)


def painter(kinds: Kinds, odds: Odds | None = None) -> Callable[[Cell], Look]:
    """The look of each cell. With `odds`, a cell that has no verdict shows its chance."""
    chances = odds.grid.tolist() if odds and odds.grid is not None else None

    def look(cell: Cell) -> Look:
        if (kind := kinds(cell)) in ("undecided", "unresolved") and odds and chances:
            return heat(chances[cell[0]][cell[1]], odds.exact)
        return LOOKS[kind]

    return look
