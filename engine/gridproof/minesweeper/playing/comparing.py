"""A forced guess beside the one that our own player would have made, and what the difference cost."""

from dataclasses import dataclass
from typing import Literal

from gridproof.minesweeper.playing import searching
from gridproof.minesweeper.playing.grading import Grade
from gridproof.minesweeper.playing.guessing import MOST_BOXES, choose
from gridproof.minesweeper.playing.lookahead import LookAhead
from gridproof.minesweeper.playing.moves import scouted
from gridproof.minesweeper.playing.strategies import STRATEGIES
from gridproof.support.deadlines import Unfinished
from gridproof.support.english import percent
from gridproof.support.rectangles import Cell

Measure = Literal["win", "estimate", "survival"]

_PLAYER = STRATEGIES["default"]
_CHANCE_OF = {
    "win": "chance of winning with the best play",
    "estimate": "estimated chance of surviving two moves",
    "survival": "chance of surviving this move",
}
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Advised:
    """The guess of the default strategy."""

    cell: Cell
    same: bool
    """Whether the move opened that cell and no other."""
    cost: float = 0.0
    """How much lower a chance the move had than that guess. It is negative if the move's was higher."""
    measure: Measure | None = None
    """Which chance that is, unless the move was the same."""
    baseline: float | None = None
    """That chance, for the strategy's guess."""

    @property
    def text(self) -> str:
        if self.measure is None or self.baseline is None:
            return "It is the guess that gridproof would make."
        instead, what = f"gridproof would guess {self.cell}", _CHANCE_OF[self.measure]
        advised, played = percent(self.baseline), percent(self.baseline - self.cost)
        if not self.cost:
            return f"{instead}, but the {what} is the same, {played}."
        if self.cost < 0:
            return f"{instead} for other reasons, though its {what} is lower: {advised} against {played}."
        change = f"from {advised} to {played}" if advised != played else "by less than 0.1 points"
        return f"{instead}. Choosing otherwise lowered the {what} {change}."


def compared(guess: Grade, risk: float, alone: bool) -> Advised | None:
    """For a move with this `risk`, which opened the guessed cell `alone` or with others.

    None if the position is too wide for the strategy to weigh, or the move's time runs out.
    """
    if not guess.exact:
        return None
    try:
        with guess._inquiry.deadline:
            return _compared(guess, risk, alone)
    except (Unfinished, MemoryError):
        return None


def _compared(guess: Grade, risk: float, alone: bool) -> Advised:
    """By the most telling chance that can be had for both moves."""
    scout, sheet, log_layouts = scouted(guess._verdicts, guess._inquiry.deadline)
    choice, played = choose(scout, sheet, log_layouts, _PLAYER), sheet.index(guess.cell)
    if alone and choice.at == played:
        return Advised(guess.cell, True)

    def advised(measure: Measure, ours: float, theirs: float) -> Advised:
        cost = ours - theirs if abs(ours - theirs) > _ROUNDING else 0.0
        return Advised(sheet.cell(choice.at), False, cost, measure, ours)

    scout.count(sheet)  # choosing has counted others
    if not alone or scout.circuits.boxes.boxes > MOST_BOXES:
        return advised("survival", scout.outlook.safety[choice.at], 1 - risk)
    if choice.solution and choice.why == "search":
        whole = searching.whole_board(sheet, scout.circuits, log_layouts, choice.solution.layouts)
        solution = whole and searching.solve(sheet, whole, searching.UNLIMITED, 1, scout.check, [played])
        if solution and played in (wins := dict(solution.moves)):
            return advised("win", max(wins.values()) / solution.layouts, wins[played] / solution.layouts)
    return advised("estimate", *LookAhead(scout, _PLAYER, sheet, log_layouts).outlooks([choice.at, played]))
