"""The CSP back end: each constraint is a bounded sum for python-constraint's backtracking search.

It asks for one solution at a time, as listing them all stalls near 80 cells. The search learns nothing from
a dead end, so cells are tried outward from the one in question: a local conflict is then met early.
"""

from collections.abc import Sequence
from typing import Any

import constraint

from gridproof.core.marking import Sum
from gridproof.core.proving.part import Layout, Part
from gridproof.support.deadlines import Deadline


class _SumBetween(constraint.Constraint):  # type: ignore[misc]
    """Bounds on a sum of 0/1 variables. Unlike the library's sums, it prunes both ways and keeps time."""

    def __init__(self, low: int, high: int, deadline: Deadline) -> None:
        self._low, self._high, self._deadline = low, high, deadline

    def __call__(
        self,
        variables: Sequence[int],
        domains: dict[int, Any],
        assignments: dict[int, int],
        forwardcheck: object = False,
    ) -> bool:
        self._deadline.check()
        least, free = 0, []
        for variable in variables:
            if variable in assignments:
                least += assignments[variable]
            elif len(domains[variable]) == 1:
                least += domains[variable][0]
            else:
                free.append(variable)
        greatest = least + len(free)
        if least > self._high or greatest < self._low:
            return False
        if forwardcheck and (least == self._high or greatest == self._low):
            for variable in free:
                domains[variable].hideValue(int(least == self._high))
        return True


class _InOrder(constraint.OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's search, trying variables in the order in which they were added."""

    def getSortedVariables(self, domains: dict[int, Any], vconstraints: object) -> list[int]:
        return list(domains)


class CspSearch:
    def __init__(self, part: Part, bounds: list[Sum], deadline: Deadline) -> None:
        self._size = len(part.cells)
        self._sums = part.clues + bounds
        self._deadline = deadline
        self._fixed: dict[int, int] = {}
        self._preferred: set[int] = set()
        self._near: dict[int, list[int]] = {variable: [] for variable in range(1, self._size + 1)}
        for variables, _, _ in part.clues:
            for variable in variables:
                self._near[variable] += variables

    def prefer(self, literals: list[int]) -> None:
        self._preferred = set(literals)

    def close(self) -> None:
        """There is nothing to release."""

    def find(self, literal: int | None = None) -> Layout | None:
        given = {abs(literal): int(literal > 0)} if literal else {}
        solution = self._solve(given)
        if solution is not None:
            return bytes(solution[variable] for variable in range(1, self._size + 1))
        for variable, value in given.items():
            self._fixed.setdefault(variable, 1 - value)
        return None

    def _solve(self, given: dict[int, int]) -> dict[int, int] | None:
        if not self._size:  # to the library, a problem without variables has no solution
            return {} if all(low <= 0 <= high for _, low, high in self._sums) else None
        fixed = self._fixed | given
        problem = constraint.Problem(_InOrder())
        for variable in self._outward(next(iter(given), 1)):
            values = [0, 1] if variable in self._preferred else [1, 0]  # the last is tried first
            problem.addVariable(variable, [fixed[variable]] if variable in fixed else values)
        for variables, low, high in self._sums:
            if variables:  # to the library, no variables means all of them
                problem.addConstraint(_SumBetween(low, high, self._deadline), variables)
            elif not low <= 0 <= high:
                return None
        solution: dict[int, int] | None = problem.getSolution()
        return solution

    def _outward(self, start: int) -> list[int]:
        """All variables, breadth first from `start`."""
        order, reached = [start], {start}
        for variable in order:
            for other in self._near[variable]:
                if other not in reached:
                    reached.add(other)
                    order.append(other)
        return order + [variable for variable in self._near if variable not in reached]


class CspProblem:
    def __init__(self, part: Part, deadline: Deadline) -> None:
        self._part = part
        self._deadline = deadline

    def search(self, low: int | None = None, high: int | None = None) -> CspSearch:
        if low is None and high is None:
            return CspSearch(self._part, [], self._deadline)
        known, variables = self._part.packed()
        bound = (
            variables,
            0 if low is None else low - known,
            len(variables) if high is None else high - known,
        )
        return CspSearch(self._part, [bound], self._deadline)

    def search_exactly(self, mines: int) -> CspSearch:
        everything = list(range(1, len(self._part.cells) + 1))
        return CspSearch(self._part, [(everything, mines, mines)], self._deadline)

    def extreme(self, most: bool) -> Layout:
        best = self.search().find()
        assert best is not None
        while True:
            mines = best.count(1)
            better = (self.search(low=mines + 1) if most else self.search(high=mines - 1)).find()
            if better is None:
                return best
            best = better
