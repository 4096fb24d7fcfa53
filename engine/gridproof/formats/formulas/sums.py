"""The linear constraints of a file, as a system. Each must come down to a cardinality constraint."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from gridproof.core.marking import Sum, packed, unpacked
from gridproof.core.proving.part import WIDE
from gridproof.core.system import System
from gridproof.support import limits
from gridproof.support.errors import BoardError


class Sums:
    """A literal is a variable's number, or its negative. Constraints are named by their places, from 1."""

    def __init__(self, variables: int | None) -> None:
        """Without a declared number of `variables`, the highest that is used gives it."""
        if (variables or 0) > limits.MAX_CELLS:
            raise BoardError(f"there are {variables:,} variables; the limit is {limits.MAX_CELLS:,}")
        self._declared, self._variables, self._numbers = variables, variables or 0, array("i")
        self.count = 0

    def add(
        self, literals: list[int], low: int | None, high: int | None, weights: Sequence[int] = ()
    ) -> None:
        """The weights of the true literals, which are 1 by default, add up to from `low` to `high`."""
        size, variables = len(literals), set(map(abs, literals))
        if size and (highest := max(variables)) > self._variables:
            if self._declared is not None or highest > limits.MAX_CELLS:
                known = (
                    f"the limit is {limits.MAX_CELLS:,}"
                    if self._declared is None
                    else f"only {self._declared:,} are declared"
                )
                raise BoardError(f"this uses variable {highest:,}, but {known}")
            self._variables = highest
        if 0 in variables:
            raise BoardError("variables are numbered from 1, and this uses 0")
        if weights or len(variables) < size:
            literals, low, high = _unweighted(literals, weights or [1] * size, low, high)
            size = len(literals)
        low = 0 if low is None or low < 0 else low if low <= size else size + 1
        high = size if high is None or high > size else high if high >= 0 else -1
        self._numbers.fromlist([self.count, low, high, size])
        self._numbers.fromlist([each - 1 if each > 0 else each for each in literals])
        self.count += 1
        if not self.count % 4096 or size > WIDE:
            limits.check_members(len(self._numbers) - 4 * self.count)

    def system(self, total: int | None) -> System:
        """Unless a `total` is given, an exact bound on all of many variables becomes the total."""
        numbers, size, names = self._numbers, self._variables, list(range(1, self.count + 1))
        if total is None and size > WIDE and size in numbers:
            whole = {label: _upright(each) for label, each in unpacked(numbers) if len(each[0]) == size}
            bounds = [each for each in whole.values() if each]
            if bounds and (least := max(low for low, _ in bounds)) == min(high for _, high in bounds):
                total, names = least, [name for name in names if not whole.get(name - 1)]
                numbers = packed(each for label, each in unpacked(numbers) if not whole.get(label))
        return System._of_formula(size, numbers, names, total)


def _upright(given: Sum) -> tuple[int, int] | None:
    """The bounds on the true variables, if all have the same sign."""
    literals, low, high = given
    return (
        (low, high)
        if min(literals) >= 0
        else (len(literals) - high, len(literals) - low)
        if max(literals) < 0
        else None
    )


def _unweighted(
    literals: list[int], weights: Sequence[int], low: int | None, high: int | None
) -> tuple[list[int], int, int]:
    """The same constraint on distinct literals that each count once. Raises `BoardError` if there is none.

    >>> _unweighted([1, 2, 3], [3, 2, -2], 2, None)
    ([1, 2, -3], 2, 3)
    """
    factors, constant = Counter[int](), 0
    for literal, weight in zip(literals, weights, strict=True):
        factors[abs(literal)] += weight if literal > 0 else -weight
        constant += weight * (literal < 0)
    constant += sum(each for each in factors.values() if each < 0)
    kept = [variable if factor > 0 else -variable for variable, factor in factors.items() if factor]
    sizes = sorted(abs(factor) for factor in factors.values() if factor)
    least = 0 if low is None else _needed(sizes, low - constant)
    return kept, least, len(kept) - (0 if high is None else _needed(sizes, sum(sizes) - (high - constant)))


def _needed(weights: list[int], bound: int) -> int:
    """How many true literals reach the bound, whichever they are. The weights are in rising order."""
    heaviest, lightest = (bisect_left([0, *accumulate(each)], bound) for each in (weights[::-1], weights))
    if heaviest != lightest:
        raise BoardError(
            f"this constraint has weights from {weights[0]:,} to {weights[-1]:,}, and no bound on the number "
            "of true literals says the same; gridproof takes only such cardinality constraints"
        )
    return heaviest
