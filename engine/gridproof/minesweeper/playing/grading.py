"""Whether a move was provable, and if not, whether another was."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from gridproof.core.explaining.steps import facts_of
from gridproof.core.jobs.chances import PROVING_SHARE
from gridproof.core.jobs.explanation import Reasons, explained, first_steps
from gridproof.core.jobs.options import DEFAULT_MEGABYTES, CountOptions, resolve_counting
from gridproof.core.proving.options import Options, resolve
from gridproof.minesweeper.explanation import Explanation
from gridproof.minesweeper.odds import Odds, count_after
from gridproof.minesweeper.position import Position, check_position
from gridproof.minesweeper.verdicts import Verdicts, prove_with
from gridproof.support.deadlines import Allowance, Partial, Stop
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
    _verdicts: Verdicts = field(repr=False)
    _time: Allowance = field(repr=False, compare=False)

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
        with self._time.running() as deadline:
            if self.grade == "needless":
                steps = first_steps(self._verdicts, 1, deadline, whole=True).steps
            elif self._verdicts.rows[self.cell[0]][self.cell[1]] in "SM":
                whole = explained(Explanation(self._verdicts, self.cell), resolve_counting(), deadline)
                steps = () if whole.message else whole.steps
            else:
                steps = ()
        skipped = steps[:-_FEW]
        earlier = {cell: mined for step in skipped for cell, mined in facts_of(step).items()}
        return Reasons(steps[-_FEW:], len(skipped), earlier)


def grade(
    position: Position,
    cell: Cell,
    *,
    density: float | None = None,
    memory_limit: float = DEFAULT_MEGABYTES,
    **options: Any,
) -> Grade:
    """Grade opening the cell. The options are those of `probabilities`.

    Raises `BoardError` if the cell is off the board or already open.

    >>> grade(Position.from_rows(["1HH", "HHH"], mines=1), (0, 1)).text
    '(0, 1) was a needless guess, a mine with a chance of 33.3%, while 2 cells were proved safe.'
    """
    return Grader(position, resolve(**options), resolve_counting(density, False, memory_limit)).grade(cell)


class Grader:
    """Grades the cells of one position, which it counts only if a grade needs that."""

    def __init__(self, position: Position, proving: Options, counting: CountOptions) -> None:
        self._position, self._proving, self._counting = check_position(position), proving, counting
        self._time = Allowance(proving.time_limit)

    @cached_property
    def _verdicts(self) -> Verdicts:
        with self._time.running() as deadline:
            return prove_with(self._position, self._proving, deadline.part(PROVING_SHARE))

    @cached_property
    def _odds(self) -> Odds:
        verdicts = self._verdicts
        with self._time.running() as deadline:
            return count_after(verdicts, self._counting, None, deadline)

    def grade(self, move: Any) -> Grade:
        row, column = cell = checked_cell(move, self._position.height, self._position.width)
        if (given := self._position.rows[row][column]).isdigit():
            raise BoardError(f"the cell {cell} is already open")
        verdicts = self._verdicts
        verdict, safe_cells = verdicts.rows[row][column], "".join(verdicts.rows).count("S")
        if verdict == "S" or given == "S":
            return Grade(
                cell,
                "safe",
                0.0,
                0.0,
                safe_cells,
                True,
                verdicts.message,
                verdicts.stop,
                verdicts,
                self._time,
            )
        mark: Mark = "mine"
        if verdict in "?~":
            unsettled = verdict == "~" or (verdicts.message and not safe_cells)
            mark = "unresolved" if unsettled else "needless" if safe_cells else "guess"
        odds = self._odds
        chance = 1.0 if mark == "mine" else None if odds.grid is None else float(odds.grid[cell])
        best = 0.0 if safe_cells else next((level[0] for level in odds._safest(1, 0)), chance)
        exact = odds.exact or odds.grid is None
        return Grade(
            cell, mark, chance, best, safe_cells, exact, odds.message, odds.stop, verdicts, self._time
        )
