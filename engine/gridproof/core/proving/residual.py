"""The residual total: what is left of a bound on the number of mines once clues are subtracted from it.

A SAT solver is slow on a total because it must rediscover sums of clues by resolution, so they are done here.
With exact clues `A x = b`, a whole scale `s` above 0 and whole multipliers `y`, these two say the same:

    low <= 1 x <= high                s low - y b <= (s - y A) x <= s high - y b

That holds for any `y`, so a linear program (HiGHS) may suggest it in floating point. Its duals for the fewest
mines leave the least upper bound, and those for the most mines the greatest lower bound. Many duals do that
equally well. An interior point method ends in the middle of them, where every cell that any of them would
force is forced, so it needs fewer conflicts than the corner at which the simplex method ends.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import gcd, isfinite
from typing import NamedTuple

from gridproof.core.marking import Sum
from gridproof.core.proving.highs import linear_program, solve
from gridproof.core.proving.part import WIDE
from gridproof.support.deadlines import Deadline

_SCALES = (1, 2, 3, 4, 6, 12, 840)  # the last suits a bound so tight that all weights above 0 are too heavy
_MOST_STEPS = 100  # of the interior point method, which needs about 15
_SWEEPS = 2


class Residual(NamedTuple):
    """The `weights` of the true literals add up to `low` or more, and `high` or less. Each is above 0."""

    weights: dict[int, int]
    low: int
    high: int

    def turned(self) -> "Residual":
        """The same, said of the false literals if that makes `high` less."""
        whole = sum(self.weights.values())
        if self.high <= whole - self.low:
            return self
        return Residual(
            {-each: self.weights[each] for each in self.weights}, whole - self.high, whole - self.low
        )


def residual(
    clues: Sequence[Sum], size: int, low: int, high: int, deadline: Deadline, linear: bool = True
) -> Residual:
    """Given the clues, the same as "from `low` to `high` of the variables 1 to `size` are true".

    Clues may have negative literals, and variables above `size`. One with a range gets no multiplier.
    Unless `linear`, HiGHS is not imported, and the multipliers are greedy. Raises `Unfinished`.

    >>> residual([([1, 2], 1, 1), ([3, 4], 1, 1)], 5, 3, 3, Deadline(None))
    Residual(weights={-5: 1}, low=0, high=0)
    """
    exact = sorted((clue for clue in clues if clue[0] and clue[1] == clue[2]), key=lambda clue: -len(clue[0]))

    def left(choice: tuple[int, list[int]]) -> Residual:
        deadline.check()
        return subtracted(exact, size, low, high, *choice).turned()

    choices = [(1, _improved(exact, size, 1, [0] * len(exact)))]
    if linear and exact:
        rounded = (
            (scale, [round(scale * each) for each in duals])
            for duals, scale in product(
                _duals(exact, size, [False] * (high < size) + [True] * (low > 0), deadline), _SCALES
            )
        )
        scale, best = min([*choices, *rounded], key=lambda choice: _difficulty(left(choice)))
        choices = [(scale, best), (scale, _improved(exact, size, scale, best))]
    return min(map(left, choices), key=_difficulty)


def subtracted(
    clues: Sequence[Sum], size: int, low: int, high: int, scale: int, multipliers: Sequence[int]
) -> Residual:
    """The bound times the `scale`, less each exact clue times its multiplier."""
    signed = _signed(clues, size, scale, multipliers)
    taken = sum(multiplier * _side(clue) for clue, multiplier in zip(clues, multipliers, strict=True))
    taken += sum(each for each in signed if each < 0)
    unit = gcd(*signed) or 1
    weights = {at if each > 0 else -at: abs(each) // unit for at, each in enumerate(signed) if each}
    return Residual(
        weights,
        -((taken - scale * low) // unit) if low > 0 else 0,
        (scale * high - taken) // unit if high < size else sum(weights.values()),
    )


def restated(
    clues: Sequence[Sum], total: Sum, variables: int, deadline: Deadline, linear: bool = True
) -> tuple[int, list[Sum], Sum]:
    """The total in its residual form: the number of variables now, some short sums, and one long one.

    The total must be on the variables from 1 up, and gives them their order. A literal stands in the long sum
    as often as its weight. The short sums set the literals that are too heavy to be true, and define slack
    variables, which make a clue with a range exact. Each layout extends to those in just one way.
    """
    order, low, high = total
    exact, ties, top = [], [], len(order)
    for literals, least, most in _merged(clues):
        if 0 <= most - least < min(len(literals), WIDE):
            slack = [*range(top + 1, (top := top + most - least) + 1)]
            exact.append(([*literals, *slack], most, most))
            ties += [(literals, slack, most)] if slack else []
    weights, low, high = residual(exact, len(order), low, high, deadline, linear)
    names, short = {variable: variable for variable in order}, list[Sum]()
    for literals, slack, most in ties:
        if slack[0] in weights or -slack[0] in weights:
            own = [*range(variables + 1, (variables := variables + len(slack)) + 1)]
            names.update(zip(slack, own, strict=True))
            short += [
                ([*literals, *own], most, most),
                *(([one, -other], 1, 2) for one, other in pairwise(own)),
            ]
    long = []
    for variable, name in names.items():
        literal, weight = (
            (name, weights[variable]) if variable in weights else (-name, weights.get(-variable, 0))
        )
        if weight > max(high, 0):
            short.append(([literal], 0, 0))
        else:
            long += [literal] * weight
    return variables, short, (long, low, high)


def with_copies(variables: int, weighted: Sum) -> tuple[int, list[Sum], Sum]:
    """The same sum with a new variable for each repeat of a literal, as encodings need distinct ones.

    >>> with_copies(2, ([1, -2, -2], 2, 2))
    (3, [([-2, -3], 1, 1)], ([1, -2, 3], 2, 2))
    """
    literals, ties = [], list[Sum]()
    for literal, weight in Counter(weighted[0]).items():
        copies = range(variables + 1, (variables := variables + weight - 1) + 1)
        literals += [literal, *copies]
        ties += (([literal, -copy], 1, 1) for copy in copies)
    return variables, ties, (literals, *weighted[1:])


def _merged(clues: Sequence[Sum]) -> Iterator[Sum]:
    """One clue for each set of literals, as a formula may state "exactly" as two bounds."""
    bounds: dict[tuple[int, ...], tuple[int, int]] = {}
    for literals, low, high in clues:
        if min(literals, key=abs, default=0) < 0:
            literals, low, high = [-each for each in literals], len(literals) - high, len(literals) - low
        least, most = bounds.get(key := tuple(sorted(literals)), (0, len(literals)))
        bounds[key] = max(least, low), min(most, high)
    return (([*literals], low, high) for literals, (low, high) in bounds.items())


def _side(clue: Sum) -> int:
    """Its right side, once each negated literal is written as 1 less its variable."""
    return clue[1] - sum(each < 0 for each in clue[0])


def _signed(clues: Sequence[Sum], size: int, scale: int, multipliers: Sequence[int]) -> list[int]:
    """The coefficient of each variable, after one for no variable."""
    top = max((abs(each) for clue in clues for each in clue[0]), default=size)
    signed = [0] + [scale] * size + [0] * (top - size)
    for (literals, _, _), multiplier in zip(clues, multipliers, strict=True):
        for each in literals if multiplier else ():
            signed[abs(each)] -= multiplier if each > 0 else -multiplier
    return signed


def _difficulty(found: Residual) -> tuple[int, int]:
    """About the size of a counter for it. Among equals, it is better to set more literals."""
    if found.high < max(found.low, 0):
        return -1, 0
    counted = sum(weight for weight in found.weights.values() if weight <= found.high)
    return (found.high + 1) * counted, -len(found.weights)


def _improved(clues: Sequence[Sum], size: int, scale: int, multipliers: list[int]) -> list[int]:
    """Change a multiplier by 1 wherever that lessens the weights and loosens neither bound."""
    signed, multipliers = _signed(clues, size, scale, multipliers), multipliers.copy()
    for _, (index, (literals, mines, _)), step in product(range(_SWEEPS), enumerate(clues), (1, -1)):
        before = [signed[each] if each > 0 else -signed[-each] for each in literals]
        lighter = sum(abs(each) - abs(each - step) for each in before)
        tighter = step * mines + sum(min(each - step, 0) - min(each, 0) for each in before)
        if lighter > 0 and 0 <= tighter <= lighter:
            multipliers[index] += step
            for each in literals:
                signed[abs(each)] -= step if each > 0 else -step
    return multipliers


def _duals(clues: Sequence[Sum], size: int, sides: list[bool], deadline: Deadline) -> Iterator[list[float]]:
    """For the fewest mines (False) or the most (True). Whatever the solver ends with is sound."""
    counted = _signed(clues, size, 1, [0] * len(clues))[1:]
    for sign in (-1 if most else 1 for most in sides):
        costs = [sign * each for each in counted]
        highs = linear_program(
            costs, clues, solver="ipm", run_crossover="off", ipm_iteration_limit=_MOST_STEPS
        )
        if solve(highs, deadline) and len(duals := highs.getSolution().row_dual) == len(clues):
            yield [sign * each if isfinite(each) else 0 for each in duals]
