"""Steps, each beside the part of the board that it is about."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate

from gridproof.core.explaining.steps import Step, facts_of
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.render.terminal.screen import Glyph, Screen
from gridproof.render.window import Window
from gridproof.support.english import counted
from gridproof.support.rectangles import Cell

CELL_WIDTH = 3
CITED = "bold black on bright_cyan"
_NEW: dict[bool, Glyph] = {
    False: ("<S>", "bold black on bright_green"),
    True: ("<M>", "bold bright_white on red"),
}
_KNOWN: dict[str, Glyph] = {
    "M": ("* ", "red"),
    "S": ("- ", "green"),
    "H": ("? ", "yellow"),
    "0": (". ", "dim"),
}
_MOST_ROWS = 30
LEGEND = [
    ((_KNOWN[mark][0].strip(), _KNOWN[mark][1]), meaning)
    for mark, meaning in (("M", "known mine"), ("S", "known safe"), ("H", "unknown"))
]


def show_steps(
    screen: Screen,
    verdicts: Verdicts,
    steps: Sequence[Step],
    earlier: Mapping[Cell, bool] | None = None,
    whole: bool = False,
) -> None:
    """In the steps to the `whole` board, those that only confirm flags are counted, not shown."""
    position, trusted = verdicts.position, verdicts.options.flags == "trust"
    known = dict(earlier or {})
    most = _MOST_ROWS, max(3, (screen.width - 5) // CELL_WIDTH)
    flagged = verdicts.flags.proved if whole and verdicts.flags else frozenset()
    shown = [not flagged.issuperset(facts_of(step)) for step in steps]
    if not all(shown):
        screen.prose(
            f"This leaves out {counted(shown.count(False), 'step')} to mines that are flagged already. "
            "For the proof of a flag, use explain --cell ROW,COLUMN.\n"
        )
    if any(shown):
        used = (("[2]", CITED), "clue used")
        screen.legend([used, (_NEW[False], "now safe"), (_NEW[True], "now a mine"), *LEGEND])
    for step, wanted, number in zip(steps, shown, accumulate(shown), strict=True):
        new = facts_of(step)
        if wanted:
            window = Window.about(list(new), step.clues, most, (position.height, position.width))
            glyph = painter(position, trusted, known, step.clues, new)
            screen.beside(window, glyph, CELL_WIDTH, f"{number:d}. {step.text}")
        known |= new


def painter(
    position: Position,
    trusted: bool,
    known: Mapping[Cell, bool],
    cited: Collection[Cell],
    new: Mapping[Cell, bool],
) -> Callable[[int, int], Glyph]:
    """The glyphs of a board on which some clues are in use and some cells have just been settled."""
    clues = set(cited)

    def glyph(row: int, column: int) -> Glyph:
        cell, mark = (row, column), position.rows[row][column]
        if cell in new:
            return _NEW[new[cell]]
        if cell in clues:
            return f"[{mark}]", CITED
        if cell in known:
            mark = "M" if known[cell] else "S"
        elif mark == "F":
            mark = "M" if trusted else "H"
        return _KNOWN.get(mark, (f"{mark} ", "none"))

    return glyph
