"""The residual total: what is left of a bound on the number of mines once clues are subtracted from it.

A SAT solver is slow on a total because it must rediscover sums of clues by resolution, so they are done here.
With exact clues `A x = b`, a whole scale `s` above 0 and whole multipliers `y`, these two say the same:

    low <= 1 x <= high                s low - y b <= (s - y A) x <= s high - y b

That holds for any `y`, so a linear program (HiGHS) may suggest it in floating point. Its duals for the fewest
mines leave the least upper bound, and those for the most mines the greatest lower bound.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from math import gcd, isfinite
from typing import NamedTuple

from gridproof.core.marking import Sum
from gridproof.support.deadlines import Deadline

_SCALES = (1, 2, 3, 4, 6)
_MARGIN = 0.05
_PIVOTS, _SLICES = 2000, 50


class Residual(NamedTuple):
    """The `weights` of the true literals add up to `low` or more, and `high` or less. Each is above 0."""

    weights: dict[int, int]
    low: int
    high: int


def residual(clues: Sequence[Sum], size: int, low: int, high: int, deadline: Deadline) -> Residual:
    """Given the clues, the same as "from `low` to `high` of the variables 1 to `size` are true".

    Clues may have negative literals. One with a range gets no multiplier. Raises `Unfinished`.

    >>> residual([([1, 2], 1, 1), ([2, 3], 1, 1)], 3, 1, 1, Deadline(None))
    Residual(weights={3: 1}, low=0, high=0)
    """
    exact = [clue for clue in clues if clue[0] and clue[1] == clue[2]]
    found = [subtracted([], size, low, high, 1, [])]
    for duals in _duals(exact, size, deadline) if exact else ():
        found += (
            subtracted(exact, size, low, high, scale, [round(scale * each) for each in duals])
            for scale in _SCALES
        )
    return min(found, key=_cost)


def subtracted(
    clues: Sequence[Sum], size: int, low: int, high: int, scale: int, multipliers: Sequence[int]
) -> Residual:
    """The bound times the `scale`, less each exact clue times its multiplier."""
    signed, taken = [0] + [scale] * size, 0
    for (literals, mines, _), multiplier in zip(clues, multipliers, strict=True):
        taken += multiplier * (mines - sum(each < 0 for each in literals))
        for each in literals:
            signed[abs(each)] -= multiplier if each > 0 else -multiplier
    taken += sum(each for each in signed if each < 0)
    unit = gcd(*signed) or 1
    weights = {at if each > 0 else -at: abs(each) // unit for at, each in enumerate(signed) if each}
    return Residual(weights, -((taken - scale * low) // unit), (scale * high - taken) // unit)


def _cost(found: Residual) -> int:
    whole = sum(found.weights.values())
    return (min(found.high, whole - found.low) + 1) * whole


def _duals(clues: Sequence[Sum], size: int, deadline: Deadline) -> Iterator[list[float]]:
    import highspy  # slow to import

    highs = highspy.Highs()
    highs.silent()
    for option, value in ("presolve", "off"), ("threads", 1), ("simplex_iteration_limit", _PIVOTS):
        highs.setOptionValue(option, value)
    highs.addCols(size, [1] * size, [-_MARGIN] * size, [1 + _MARGIN] * size, 0, [], [], [])
    members = [each for literals, _, _ in clues for each in literals]
    sides = [mines - sum(each < 0 for each in literals) for literals, mines, _ in clues]
    starts = [0, *accumulate(len(clue[0]) for clue in clues[:-1])]
    columns, signs = [abs(each) - 1 for each in members], [1 if each > 0 else -1 for each in members]
    highs.addRows(len(clues), sides, sides, len(members), starts, columns, signs)
    for sense in highspy.ObjSense.kMinimize, highspy.ObjSense.kMaximize:
        highs.changeObjectiveSense(sense)
        for _ in range(_SLICES):
            deadline.check()
            # HiGHS fixes its number of threads once for each calling thread, which the user's code may share.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(highs.run).result()
            if highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
                break
        if len(duals := highs.getSolution().row_dual) == len(clues) and all(map(isfinite, duals)):
            yield duals
