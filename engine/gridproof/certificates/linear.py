"""Linear programs (HiGHS) suggest which facts to add up. The sums themselves are made in integers."""

from collections.abc import Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from math import inf, isfinite

from gridproof.certificates.facts import Fact, added
from gridproof.support.deadlines import Deadline

_SCALES = 1, 2, 6, 12, 60, 840, 720720, 720720 << 10
_MOST_SECONDS = 5.0  # for one program, which Ctrl-C cannot stop


class Program:
    """Some facts, on cells that may hold any fraction of a mine."""

    def __init__(self, facts: Sequence[Fact], deadline: Deadline) -> None:
        import highspy  # slow to import

        self._facts, self._deadline, self._highs = facts, deadline, highspy.Highs()
        self._cells = list(dict.fromkeys(abs(each) for fact in facts for each in fact.weights))
        self._highs.silent()
        self._highs.setOptionValue("presolve", "off")  # which would hide why there is no solution
        self._highs.setOptionValue("threads", 1)
        size, columns = len(self._cells), {cell: index for index, cell in enumerate(self._cells)}
        self._highs.addCols(size, [0] * size, [0] * size, [1] * size, 0, [], [], [])
        terms = [term for fact in facts for term in fact.weights.items()]
        self._highs.addRows(
            len(facts),
            [fact.degree - sum([w for each, w in fact.weights.items() if each < 0]) for fact in facts],
            [inf] * len(facts),
            len(terms),
            [0, *accumulate(len(fact.weights) for fact in facts)][:-1],
            [columns[abs(each)] for each, _ in terms],
            [weight if each > 0 else -weight for each, weight in terms],
        )

    def duals(self, sign: int) -> tuple[float, dict[Fact, float]]:
        """The least that `sign` times the mines can be, and the factors of the facts that show it."""
        size = len(self._cells)
        self._highs.changeColsCost(size, list(range(size)), [sign] * size)
        if self._run() != "kOptimal":
            return -inf, {}
        duals = zip(self._facts, self._highs.getSolution().row_dual, strict=True)
        return self._highs.getObjectiveValue(), {fact: dual for fact, dual in duals if 1e-9 < dual < inf}

    def judge(self, true: Container[int]) -> Fact | int:
        """A sum of the facts that these literals break; or else the literal most in doubt, or 0."""
        cells, highs = self._cells, self._highs
        low, high = [cell in true for cell in cells], [-cell not in true for cell in cells]
        highs.changeColsBounds(len(cells), list(range(len(cells))), low, high)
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

    def _run(self) -> str:
        self._deadline.check()
        highs = self._highs
        highs.setOptionValue(
            "time_limit", highs.getRunTime() + min(self._deadline.seconds_left(), _MOST_SECONDS)
        )
        # HiGHS fixes its number of threads once for each calling thread, which the user's own code may share.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(highs.run).result()
        return str(highs.getModelStatus().name)


def whole(facts: Sequence[Fact], factors: dict[Fact, float]) -> tuple[list[tuple[Fact, int]], int]:
    """The facts' factors times the least scale that makes them whole, or else rounded; and that scale."""
    duals = [(fact, factors[fact]) for fact in facts if fact in factors]
    for scale in _SCALES[:-1]:
        if all(abs(scale * dual - round(scale * dual)) < 1e-5 for _, dual in duals):
            break
    return [(fact, factor) for fact, dual in duals if (factor := round(scale * dual))], scale
