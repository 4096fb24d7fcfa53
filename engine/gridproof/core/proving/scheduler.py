"""The scheduler: each method gets a slice of effort in turn, and the slices grow until one has the answer.

No size says which method suits a system. Nine pigeons in eight holes defeat a solver and not a linear bound,
and a sudoku does the reverse. So none is chosen: each keeps what it has learned on the one marking, where
the others use it. Effort is counted in conflicts and rows of tables, so the same input takes the same course.

The constraints are settled first and the total after them, so that it is known which verdicts need it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import count

from gridproof.core.components_kernel import Components
from gridproof.core.counting.circuits import Effort
from gridproof.core.counting.feasible import quick_megabytes
from gridproof.core.marking import Clash, Marking
from gridproof.core.proving.bounds import Relaxation, relaxed
from gridproof.core.proving.clues import solve_clues
from gridproof.core.proving.forecast import forced_by_count, settle
from gridproof.core.proving.options import Options, names_solver
from gridproof.core.proving.part import Layout
from gridproof.core.proving.sat import SatProblem, SatSearch
from gridproof.core.proving.solvers import TooHard
from gridproof.core.proving.tight import TightTotal
from gridproof.core.proving.windows import Windows
from gridproof.core.rules_kernel import Frontier
from gridproof.support.deadlines import Deadline

_FIRST_STEPS, _GROWTH = 50_000, 4  # the counter's slice, for each component
_MEGABYTES = 250
_SOLVER_WORK, _BATCH_CELLS = 400_000, 400
_FEW_CONFLICTS, _MORE_CONFLICTS = 150, 2000


class _Sliced(SatProblem):
    """Each question gets a budget of conflicts. A linear bound takes the hard ones, until it fails on one."""

    _bound_helps = True

    def search(self, low: int | None = None, high: int | None = None) -> SatSearch:
        search = super().search(low, high)
        search.find = partial(self._find, search.find)  # type: ignore[method-assign]
        return search

    def _find(self, find: Callable[..., Layout | None], literal: int | None = None) -> Layout | None:
        if self._bound_helps:
            with suppress(TooHard):
                return find(literal, _FEW_CONFLICTS)
            refuted = self._bound.ask(literal)[1] if self._bound else []
            if refuted is None or literal in refuted:
                return None
            self._bound_helps = False
        return find(literal, _MORE_CONFLICTS)

    @cached_property
    def _bound(self) -> Relaxation | None:
        return relaxed(self._part, [0] * self._size, self._deadline)


class Scheduler:
    """For one marking, on which the rules have run. Its methods raise `Clash` or `Unfinished`."""

    def __init__(self, marking: Marking, frontier: Frontier, options: Options, deadline: Deadline) -> None:
        self._marking, self._frontier, self._options, self._deadline = marking, frontier, options, deadline
        self._levels = count()
        self._windows: Windows | None = None
        self._total: TightTotal | None = None
        self._by_total: dict[int, bool] | None = None  # once all is counted

    @property
    def met(self) -> bool:
        """Whether some layout is known to fit, with the total."""
        return any(method and method.met for method in (self._windows, self._total))

    def undecided(self) -> set[int]:
        """The cells that are known to go either way."""
        return (
            self._total.undecided() if self._total else self._windows.undecided() if self._windows else set()
        )

    def settle_constraints(self) -> None:
        """The user who names a solver or an encoding wants it used, so it then has the first turn."""
        first = (self._counted, self._solved)[:: -1 if names_solver(self._options) else 1]
        if not any(method() for method in first):
            self._windows = Windows(self._marking, self._frontier, self._options, self._deadline)
            self._in_turn(self._windows.slices())

    def settle_total(self) -> None:
        if self._by_total is None and self._marking.mines is not None:
            assert self._windows
            if not self._windows.finished:
                known = self._windows.undecided()
                self._total = TightTotal(self._marking, self._frontier, known, self._options, self._deadline)
                self._levels = count(2)  # level with the new methods, which may also shrink its work
                try:
                    self._in_turn(self._total.slices())
                except Clash as clash:  # the constraints alone have a layout
                    raise clash if clash.cause in ("low", "high") else Clash("gap") from None
        settle(self._frontier, self._by_total or {})

    def find_layout(self) -> None:
        """Only show that the constraints have one."""
        if not self._counted():
            self._in_turn(
                Windows(self._marking, self._frontier, self._options, self._deadline).slices_for_layout()
            )

    def _in_turn(self, slices: Iterator[object]) -> None:
        """The other methods pause after each of their slices, and the counter gets one."""
        for _ in slices:
            if self._counted():
                return

    def _solved(self) -> bool:
        """Whether the solver answers everything in one slice, with each component whole."""
        parts = Components(self._frontier)
        if parts.largest() ** 2 > _SOLVER_WORK:  # it may take a model of every cell for each cell
            return False
        backend = partial(_Sliced, options=self._options, deadline=self._deadline)
        with suppress(TooHard):
            solve_clues(self._marking, self._frontier, backend, _BATCH_CELLS, [])
            if self._marking.mines is None:
                return True
        self._frontier.presolve()
        return False

    def _counted(self) -> bool:
        """Whether the counter's next slice answers everything."""
        level, found = min(next(self._levels), 10), None
        effort = Effort(len(self._marking.marks), _FIRST_STEPS * _GROWTH**level)
        megabytes = max(quick_megabytes(len(self._marking.marks)), _MEGABYTES if level else 0)
        with suppress(MemoryError):
            found = forced_by_count(self._marking, effort, megabytes, self._deadline.check)
        if found:
            settle(self._frontier, found[0])
            self._by_total = found[1]
        return bool(found)
