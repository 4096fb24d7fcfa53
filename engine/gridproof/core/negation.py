"""Negated cells, for kernels that only count mines.

A negated cell, written `~cell`, counts if the cell is safe. A constraint on negated cells alone is turned
round, to count their mines. Where a constraint has both kinds, those of one kind give way to *shadows*: a
cell's shadow is a new cell, and the two hold exactly one mine. So the layouts stay the same, one for one.

Shadows would disturb a total or a density. Where either applies, each shadow gets a shadow of its own. Those
two always hold one mine, which is added to the total.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable

from gridproof.core.marking import Sum


def with_shadows(size: int, sums: Iterable[tuple[int, Sum]], weighed: bool) -> tuple["array[int]", list[int]]:
    """Constraints without negation, on cells below `size` and then shadows; and the cell behind each shadow.

    The constraints that tie the shadows come last, in their order, and go on with the labels.
    A formula states "exactly" as two bounds on the same cells. Those become one constraint again.

    >>> constraints, behind = with_shadows(2, [(0, ([0, ~1], 1, 1))], weighed=False)
    >>> constraints.tolist()[:6], behind
    ([0, 1, 1, 2, 0, 2], [1])
    """
    shadows: dict[int, int] = {}
    places: dict[tuple[int, ...], int] = {}
    numbers, label = array("i"), -1
    for label, (literals, low, high) in sums:
        scope, count = sorted(literals), len(literals)
        if negated := bisect_left(scope, 0):
            if 2 * negated > count or (2 * negated == count and ~scope[negated - 1] < scope[negated]):
                scope, low, high = [~each for each in scope[::-1]], count - high, count - low
                negated = count - negated
            scope = scope[negated:] + sorted(
                [shadows.setdefault(~each, size + len(shadows)) for each in scope[:negated]]
            )
        end = len(numbers)
        start = places.setdefault(tuple(scope), end) if low < high and low < count and high > 0 else end
        if (
            start < end
            and (both := (max(low, numbers[start + 1]), min(high, numbers[start + 2])))[0] <= both[1]
        ):
            numbers[start + 1], numbers[start + 2] = both
        else:
            numbers.fromlist([label, low, high, count, *scope])
    behind = list(shadows)
    ties = [*behind, *shadows.values()] if weighed else behind
    for index, cell in enumerate(ties):
        numbers.fromlist([label + 1 + index, 1, 1, 2, cell, size + index])
    return numbers, behind * (2 if weighed else 1)
