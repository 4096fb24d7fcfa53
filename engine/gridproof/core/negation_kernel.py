# mypy: allow-untyped-decorators, no-warn-return-any
"""Negated cells, for kernels that only count mines.

A negated cell, written `~cell`, counts if the cell is safe. A constraint on negated cells alone is turned
round, to count their mines. Where a constraint has both kinds, those of one kind give way to *shadows*: a
cell's shadow is a new cell, and the two hold exactly one mine. So the layouts stay the same, one for one.

Shadows would disturb a total or a density. Where either applies, each shadow gets a shadow of its own. Those
two always hold one mine, which is added to the total.
"""

from array import array
from typing import Any

import cython

from gridproof.core.rules_kernel import Ints


def with_shadows(size: cython.int, sums: Ints, weighed: bool) -> tuple[Any, list[int]]:
    """Constraints without negation, on cells below `size` and then shadows; and the cell behind each shadow.

    The constraints that tie the shadows come last, in their order, and go on with the labels.
    A formula states "exactly" as two bounds on the same cells. Those become one constraint again.

    >>> constraints, behind = with_shadows(2, array("i", [0, 1, 1, 2, 0, ~1]), weighed=False)
    >>> constraints.tolist()[:6], behind
    ([0, 1, 1, 2, 0, 2], [1])
    """
    shadows: dict[int, int] = {}
    places: dict[tuple[int, ...], int] = {}
    numbers, label = array("i"), -1
    at: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    while at < len(sums):
        label = sums[at]
        low: cython.int = sums[at + 1]
        high: cython.int = sums[at + 2]
        count: cython.int = sums[at + 3]
        at += 4 + count
        scope = [sums[index] for index in range(at - count, at) if sums[index] >= 0]
        negated = [~sums[index] for index in range(at - count, at) if sums[index] < 0]
        scope.sort()
        negated.sort()
        if len(negated) > len(scope) or (negated and len(negated) == len(scope) and negated[0] < scope[0]):
            scope, negated, low, high = negated, scope, count - high, count - low
        if negated:
            scope += sorted([shadows.setdefault(each, size + len(shadows)) for each in reversed(negated)])
        end: cython.Py_ssize_t = len(numbers)
        start = places.setdefault(tuple(scope), end) if low < high and low < count and high > 0 else end
        both = (max(low, numbers[start + 1]), min(high, numbers[start + 2])) if start < end else None
        if both and both[0] <= both[1]:
            numbers[start + 1], numbers[start + 2] = both
        else:
            numbers.fromlist([label, low, high, count, *scope])
    behind = list(shadows)
    ties = [*behind, *shadows.values()] if weighed else behind
    for index, cell in enumerate(ties):
        numbers.fromlist([label + 1 + index, 1, 1, 2, cell, size + index])
    return numbers, behind * (2 if weighed else 1)
