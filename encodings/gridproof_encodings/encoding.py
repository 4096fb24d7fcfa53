"""One interface for all encodings.

An encoding supplies only "at most k" for 0 < k < n - 1. The other bounds need no auxiliary variable, and
"at least k" is "at most n - k" of the negated literals.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gridproof_encodings.formula import Formula

MAX_CLAUSES = 20_000_000
"""For one constraint. A clause takes about 150 bytes until the solver has it."""

_NEVER_TOO_LARGE = 16  # literals


class FormulaTooLarge(ValueError):
    """A constraint would take more clauses than memory can be expected to hold."""


@dataclass(frozen=True)
class Encoding:
    """A way to bound how many of some literals are true. The literals must be of distinct variables.

    A bound that cannot be met makes the formula unsatisfiable; it is not an error.
    """

    name: str
    build: Callable[[Formula, list[int], int], None]
    """Adds "at most k of the literals" to the formula, for 0 < k < n - 1."""
    estimate: Callable[[int, int], float]
    """Roughly how many clauses `build` adds, given n and k."""
    native: bool = False
    """Whether it writes `Formula.at_mosts`, which only some solvers read."""

    def at_most(self, formula: Formula, literals: Sequence[int], bound: int) -> None:
        """Require that `bound` or fewer of the literals are true."""
        size = len(literals)
        if 0 < bound < size - 1:
            if size > _NEVER_TOO_LARGE:
                self._check_size(size, bound)
            self.build(formula, list(literals), bound)
        elif bound < 0:
            formula.clauses.append([])
        elif bound == 0:
            formula.clauses.extend([-literal] for literal in literals)
        elif bound == size - 1:
            formula.clauses.append([-literal for literal in literals])

    def at_least(self, formula: Formula, literals: Sequence[int], bound: int) -> None:
        """Require that `bound` or more of the literals are true."""
        self.at_most(formula, [-literal for literal in literals], len(literals) - bound)

    def between(self, formula: Formula, literals: Sequence[int], low: int, high: int) -> None:
        """Require that from `low` to `high` of the literals are true, both included."""
        size = len(literals)
        if size > _NEVER_TOO_LARGE:
            self._check_size(size, high, size - low)
        self.at_most(formula, literals, high)
        self.at_least(formula, literals, low)

    def exactly(self, formula: Formula, literals: Sequence[int], bound: int) -> None:
        """Require that exactly `bound` of the literals are true."""
        self.between(formula, literals, bound, bound)

    def _check_size(self, size: int, *bounds: int) -> None:
        if sum(self.estimate(size, bound) for bound in bounds if 0 < bound < size - 1) > MAX_CLAUSES:
            raise FormulaTooLarge(
                f"the {self.name} encoding of a bound on {size:,} literals would take "
                f"more than {MAX_CLAUSES:,} clauses"
            )
