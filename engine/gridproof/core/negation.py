"""Negated cells, for kernels that only count mines.

A negated cell, written `~cell`, counts if the cell is safe. A constraint on negated cells alone is turned
round, to count their mines. Where a constraint has both kinds, those of one kind give way to *shadows*: a
cell's shadow is a new cell, and the two hold exactly one mine. So the layouts stay the same, one for one.

Shadows would disturb a total or a density. Where either applies, each shadow gets a shadow of its own. Those
two always hold one mine, which is added to the total.
"""

from array import array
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
        if literals and min(literals) < 0:
            if (2 * sum(each < 0 for each in literals), min(literals, key=_cell) < 0) > (
                len(literals),
                False,
            ):
                literals, low, high = [~each for each in literals], len(literals) - high, len(literals) - low
            literals = [
                each if each >= 0 else shadows.setdefault(~each, size + len(shadows)) for each in literals
            ]
        scope = sorted(literals)
        start = (
            places.setdefault(tuple(scope), len(numbers))
            if max(low, 0) < min(high, len(scope))
            else len(numbers)
        )
        if start < len(numbers) and max(low, numbers[start + 1]) <= min(high, numbers[start + 2]):
            numbers[start + 1], numbers[start + 2] = (
                max(low, numbers[start + 1]),
                min(high, numbers[start + 2]),
            )
        else:
            numbers.fromlist([label, low, high, len(scope), *scope])
    behind = list(shadows)
    ties = [*behind, *shadows.values()] if weighed else behind
    for index, cell in enumerate(ties):
        numbers.fromlist([label + 1 + index, 1, 1, 2, cell, size + index])
    return numbers, behind * (2 if weighed else 1)


def _cell(literal: int) -> int:
    return max(literal, ~literal)
