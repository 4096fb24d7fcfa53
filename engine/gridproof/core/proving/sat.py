"""The SAT back end: each constraint becomes clauses, or stays whole for a solver that takes it so.

A plain bound on a part's mines is hard for a solver when it is nearly tight, as it has to rediscover why
the constraints need that many. So the bound is stated in its residual form: see `residual.py`.
"""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from math import inf

from gridproof.core.proving.encoder import require, require_clues
from gridproof.core.proving.layouts_kernel import to_layout
from gridproof.core.proving.meter import encoding
from gridproof.core.proving.options import Options
from gridproof.core.proving.part import Layout, Part, mines_first, twins
from gridproof.core.proving.residual import restated, with_copies
from gridproof.core.proving.solvers import NEW_SOLVER, Solver, TooHard
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof_encodings import Formula

_SMALL = 150  # cells
_PATIENCE = 300  # conflicts in one call


class SatSearch:
    """It turns to the `better` solver, which is dearer to make, if a call proves hard for the first."""

    def __init__(
        self, solver: Solver, size: int, groups: dict[int, list[int]], better: Callable[[], Solver] | None
    ) -> None:
        self._solver, self._better = solver, better
        self._size = size
        self._groups = groups

    def prefer(self, literals: list[int]) -> None:
        self._solver.prefer(literals)

    def close(self) -> None:
        self._solver.close()

    def find(
        self, literal: int | None = None, conflicts: float = inf, held: Sequence[int] = ()
    ) -> Layout | None:
        """As `Search.find`, with the `held` literals true too. Raises `TooHard` past the `conflicts`."""
        asked = literal  # a group of twins has its mines first, so its first or last stands for all
        if literal and (group := self._groups.get(abs(literal))):
            asked = group[0] if literal > 0 else -group[-1]
        model = self._solve([asked, *held] if asked else [*held], conflicts)
        if model is None:
            if asked and (not held or self._solver.core() in ([], [asked])):
                self._solver.fix(-asked)
            return None
        if literal and asked and asked != literal:
            one, other = abs(literal) - 1, abs(asked) - 1
            model[one], model[other] = model[other], model[one]
        return to_layout(model, self._size)

    def _solve(self, assumptions: list[int], conflicts: float) -> list[int] | None:
        if self._better and conflicts > _PATIENCE:
            with suppress(TooHard):
                return self._solver.solve(assumptions, _PATIENCE)
            first, self._solver, self._better = self._solver, self._better(), None
            first.close()
            conflicts -= _PATIENCE
        return self._solver.solve(assumptions, conflicts)


class SatProblem:
    @encoding
    def __init__(self, part: Part, options: Options, deadline: Deadline) -> None:
        self._part, self._size, self._options, self._deadline = part, len(part.cells), options, deadline
        groups = twins([clue[0] for clue in part.clues]) if options.presolve else []
        self._groups = {variable: group for group in groups for variable in group}
        self._formula = Formula(self._size, mines_first(groups))
        require_clues(self._formula, part.clues, options, deadline)

    def search(self, low: int | None = None, high: int | None = None) -> SatSearch:
        """A small part, as ordinary positions have, gets a linear program only once it has proved hard."""
        start = partial(self._start, low or 0, self._size if high is None else high)
        bounded = low is not None or high is not None
        if bounded and self._options.total_form == "residual" and self._size <= _SMALL:
            return SatSearch(start(linear=False), self._size, self._groups, start)
        return SatSearch(start(), self._size, self._groups, None)

    def search_exactly(self, mines: int) -> SatSearch:
        return SatSearch(self._start(mines, mines), self._size, self._groups, None)

    def extreme(self, most: bool) -> Layout:
        """By bisection on the number of mines, or for the `most` on that of the safe cells."""
        least, best, bound = 0, None, self._size
        while best is None or least < best.count(not most):
            with closing(self.search(self._size - bound) if most else self.search(high=bound)) as search:
                found = search.find()
            if found is None:
                least = bound + 1
            if (best := best if found is None else found) is None or (
                found and found.count(not most) > bound
            ):
                raise Unfinished(f"the answers of the solver {self._options.solver} contradict one another")
            bound = (least + best.count(not most) - 1) // 2
        return best

    @encoding
    def _start(self, low: int, high: int, linear: bool = True) -> Solver:
        """A solver with the constraints, and with these bounds on the mines in the total's encoding."""
        formula, options, deadline = self._formula, self._options, self._deadline
        if low > 0 or high < self._size:
            formula = Formula(formula.variables, formula.clauses.copy(), formula.at_mosts.copy())
            total = self._part.ordered(range(1, self._size + 1), str(options.order)), low, high
            if options.total_form == "residual":
                variables, short, total = restated(
                    self._part.clues, total, formula.variables, deadline, linear
                )
                formula.variables, ties, total = with_copies(variables, total)
                require_clues(formula, short + ties, options, deadline)
            require(formula, str(options.total_encoding), *total, deadline)
        solver = NEW_SOLVER.get()(str(options.solver), deadline)
        solver.add(formula)
        return solver
