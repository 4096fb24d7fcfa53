"""Whether a move was provable, and if not, whether another was."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from gridproof.core.explaining.steps import facts_of
from gridproof.core.jobs.explanation import Reasons, explained, first_steps
from gridproof.core.jobs.inquiry import PROVING_SHARE, Inquiry
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position, check_position
from gridproof.support.deadlines import Partial, Stop
from gridproof.support.english import counted, percent
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, checked_cell

Mark = Literal["first", "safe", "guess", "unresolved", "needless", "mine"]
MARKS: tuple[Mark, ...] = ("first", "safe", "guess", "unresolved", "needless", "mine")
"""From the best to the worst."""

_FEW = 3  # steps


@dataclass(frozen=True)
class Grade(Partial):
    """What could be known of a move before it was made."""

    cell: Cell
    grade: Mark
    chance: float | None
    """Of a mine in the cell. None if that takes a total or a density, and there is neither."""
    best_chance: float | None
    """The lowest that any hidden cell has."""
    safe_cells: int
    """How many cells were proved safe."""
    exact: bool
    """Whether the two chances were counted. If not, they are estimates."""
    message: str | None
    stop: Stop | None
    _inquiry: Inquiry = field(repr=False, compare=False)

    @property
    def _verdicts(self) -> Verdicts:
        return self._inquiry.verdicts()

    @property
    def text(self) -> str:
        """The grade in words."""
        return self._verdicts._qualified(self._sentence())

    def _sentence(self) -> str:
        about = "" if self.exact else "about "
        risk = "" if self.chance is None else f", a mine with a chance of {about}{percent(self.chance)}"
        others = f"{counted(self.safe_cells, 'cell')} {'was' if self.safe_cells == 1 else 'were'} proved safe"
        if self.grade == "guess":
            safer = self.chance and self.best_chance and percent(self.best_chance) != percent(self.chance)
            best = f" The safest had {about}{percent(self.best_chance or 0)}." if safer else ""
            return f"{self.cell} was a guess{risk}. No cell was proved safe.{best}"
        return {
            "first": f"{self.cell} was the first click.",
            "safe": f"{self.cell} was proved safe.",
            "needless": f"{self.cell} was a needless guess{risk}, while {others}.",
            "mine": f"{self.cell} was proved to be a mine"
            + (f", while {others}." if self.safe_cells else "."),
            "unresolved": f"{self.cell} could not be graded: {self.message}.",
        }[self.grade]

    @cached_property
    def reasons(self) -> Reasons:
        """The last steps to the cell's verdict or, for a needless guess, to the easiest safe cell."""
        with (deadline := self._inquiry.deadline):
            if self.grade == "needless":
                steps = first_steps(self._verdicts, 1, deadline, whole=True).steps
            elif self._verdicts.rows[self.cell[0]][self.cell[1]] in "SM":
                whole = explained(self._inquiry, self.cell)
                steps = () if whole.message else whole.steps
            else:
                steps = ()
        skipped = steps[:-_FEW]
        earlier = {cell: mined for step in skipped for cell, mined in facts_of(step).items()}
        return Reasons(steps[-_FEW:], len(skipped), earlier)


def grade(position: Position, cell: Cell, **options: Any) -> Grade:
    """Grade opening the cell. The options are those of `probabilities`.

    Raises `BoardError` if the cell is off the board or already open.

    >>> grade(Position.from_rows(["1HH", "HHH"], mines=1), (0, 1)).text
    '(0, 1) was a needless guess, a mine with a chance of 33.3%, while 2 cells were proved safe.'
    """
    return next(grades(position, [cell], resolve(**options)))


def grades(position: Position, moves: Iterable[Any], options: Options) -> Iterator[Grade]:
    """Of several cells of one position, which is counted only if a grade needs that."""
    inquiry, odds = Inquiry(check_position(position), options), None
    for move in moves:
        row, column = cell = checked_cell(move, position.height, position.width)
        if (given := position.rows[row][column]).isdigit():
            raise BoardError(f"the cell {cell} is already open")
        with inquiry.deadline:
            verdicts = inquiry.verdicts(PROVING_SHARE)
            safe = "S" in (verdict := verdicts.rows[row][column], given)
            odds = odds or (None if safe else inquiry.odds())
        safe_cells = "".join(verdicts.rows).count("S")
        if safe or odds is None:
            yield Grade(cell, "safe", 0.0, 0.0, safe_cells, True, verdicts.message, verdicts.stop, inquiry)
            continue
        mark: Mark = "mine"
        if verdict in "?~":
            unsettled = verdict == "~" or (verdicts.message and not safe_cells)
            mark = "unresolved" if unsettled else "needless" if safe_cells else "guess"
        chance = 1.0 if mark == "mine" else None if odds.grid is None else float(odds.grid[cell])
        best = 0.0 if safe_cells else next((level[0] for level in odds._safest(1, 0)), chance)
        exact = odds.exact or odds.grid is None
        yield Grade(cell, mark, chance, best, safe_cells, exact, odds.message, odds.stop, inquiry)
