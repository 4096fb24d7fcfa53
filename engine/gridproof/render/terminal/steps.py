"""Steps, each beside the part of the board that it is about."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from gridproof.core.explaining.steps import Step, facts_of
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.render import kinds
from gridproof.render.terminal.screen import Glyph, Screen, painted
from gridproof.render.window import Window
from gridproof.support.english import counted
from gridproof.support.rectangles import Cell

CELL_WIDTH = 3
_MOST_ROWS = 30
CITED = Glyph("[2]", "bold black on bright_cyan", "clue used")
_MINE = Glyph("* ", "red", "known mine")
_EXPLAINED = {
    "safe": Glyph("<S>", "bold black on bright_green", "now safe"),
    "mined": Glyph("<M>", "bold bright_white on red", "now a mine"),
    "M": _MINE,
    "S": Glyph("- ", "green", "known safe"),
    "H": Glyph("? ", "yellow", "unknown"),
}
_CLUES = {clue: Glyph(f"{clue} ") for clue in "12345678"}
GLYPHS = {**_EXPLAINED, **_CLUES, "0": Glyph(". ", "dim"), "F": _MINE}


def show_steps(
    screen: Screen,
    verdicts: Verdicts,
    steps: Sequence[Step],
    earlier: Mapping[Cell, bool] | None = None,
    whole: bool = False,
) -> None:
    """In the steps to the `whole` board, those that only confirm flags are counted, not shown."""
    position, known = verdicts.position, dict(earlier or {})
    most = _MOST_ROWS, max(3, (screen.width - 5) // CELL_WIDTH)
    flagged = verdicts.flags.proved if whole and verdicts.flags else frozenset()
    shown = [not flagged.issuperset(facts_of(step)) for step in steps]
    if not all(shown):
        screen.prose(
            f"This leaves out {counted(shown.count(False), 'step')} to mines that are flagged already. "
            "For the proof of a flag, use explain --cell ROW,COLUMN.\n"
        )
    if any(shown):
        screen.legend([CITED, *_EXPLAINED.values()])
    for step, wanted, number in zip(steps, shown, accumulate(shown), strict=True):
        new = facts_of(step)
        if wanted:
            window = Window.about(list(new), step.clues, most, (position.height, position.width))
            glyph = painted(kinds.at_step(verdicts, known, new), GLYPHS, cited(position, step.clues))
            screen.beside(window, glyph, CELL_WIDTH, f"{number:d}. {step.text}")
        known |= new


def cited(position: Position, clues: Iterable[Cell]) -> dict[Cell, Glyph]:
    return {(row, column): CITED._replace(text=f"[{position.rows[row][column]}]") for row, column in clues}
