"""Linear programs (HiGHS) suggest which facts to add up. The sums themselves are made in integers."""

from collections.abc import Container, Sequence
from math import inf, isfinite
from typing import Any

from gridproof.certificates.facts import Fact, added
from gridproof.core.proving.highs import arrays, linear_program, solve
from gridproof.support.deadlines import Deadline

_SCALES = 1, 2, 6, 12, 60, 840, 720720, 720720 << 10
_MOST_SECONDS = 5.0  # for one program


class Program:
    """Some facts, on cells that may hold any fraction of a mine."""

    def __init__(self, facts: Sequence[Fact], deadline: Deadline) -> None:
        self._facts, self._deadline = facts, deadline
        self._cells = list(dict.fromkeys(abs(each) for fact in facts for each in fact.weights))
        numbers = {sign * cell: sign * v for v, cell in enumerate(self._cells, 1) for sign in (1, -1)}
        sums: list[Any] = [([numbers[each] for each in fact.weights], fact.degree, inf) for fact in facts]
        weights = [weight for fact in facts for weight in fact.weights.values()]
        self._highs = linear_program([0] * len(self._cells), sums, weights)

    def duals(self, sign: int) -> tuple[float, dict[Fact, float]]:
        """The least that `sign` times the mines can be, and the factors of the facts that show it."""
        size = len(self._cells)
        self._highs.changeColsCost(size, *arrays(range(size), [sign] * size))
        if self._run() != "kOptimal":
            return -inf, {}
        duals = zip(self._facts, self._highs.getSolution().row_dual, strict=True)
        return self._highs.getObjectiveValue(), {fact: dual for fact, dual in duals if 1e-9 < dual < inf}

    def judge(self, true: Container[int]) -> Fact | int:
        """A sum of the facts that these literals break; or else the literal most in doubt, or 0."""
        cells, highs = self._cells, self._highs
        low, high = [cell in true for cell in cells], [-cell not in true for cell in cells]
        highs.changeColsBounds(len(cells), *arrays(range(len(cells)), low, high))
        if (status := self._run()) == "kOptimal":
            values = zip(cells, highs.getSolution().col_value, strict=True)
            free = [(abs(x - 0.5), v if x > 0.5 else -v) for v, x in values if not (v in true or -v in true)]
            return min(free)[1] if free else 0
        ray = highs.getDualRay()[2].tolist() if status == "kInfeasible" else []
        if all(map(isfinite, ray)) and (largest := max(map(abs, ray), default=0)):
            for scale in _SCALES:
                factors = [round(abs(each) / largest * scale) for each in ray]
                cut = added([term for term in zip(self._facts, factors, strict=True) if term[1]])
                if sum(weight for each, weight in cut.weights.items() if -each not in true) < cut.degree:
                    return cut
        return 0

    def _run(self) -> str | None:
        self._highs.setOptionValue("time_limit", self._highs.getRunTime() + _MOST_SECONDS)
        return solve(self._highs, self._deadline)


def whole(facts: Sequence[Fact], factors: dict[Fact, float]) -> tuple[list[tuple[Fact, int]], int]:
    """The facts' factors times the least scale that makes them whole, or else rounded; and that scale."""
    duals = [(fact, factors[fact]) for fact in facts if fact in factors]
    for scale in _SCALES[:-1]:
        if all(abs(scale * dual - round(scale * dual)) < 1e-5 for _, dual in duals):
            break
    return [(fact, factor) for fact, dual in duals if (factor := round(scale * dual))], scale
