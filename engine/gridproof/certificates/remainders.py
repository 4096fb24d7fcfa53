"""Arguments by remainders, such as: each component holds an even number of mines, so an odd total cannot fit.

Multiples of the exact constraints are added to the total until nearly every weight is a multiple of a prime.
Dividing one side of that equation by the prime and rounding leaves a bound on the few other cells.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from gridproof.certificates.facts import Fact, added, axiom
from gridproof.support.deadlines import Deadline

_PRIMES = 2, 3, 5

Row = dict[Any, int]
"""Modulo the prime: a weight for each cell, and a factor for each pair of facts that went into the row."""


def cuts(totals: Sequence[Fact], parts: Sequence[Sequence[Fact]], deadline: Deadline) -> Iterator[Fact]:
    """Those that settle a cell at once. The `totals` are the two sides of the total, "at least" first."""
    for prime in _PRIMES:
        factors = [each for facts in parts for each in _factors(facts, prime, deadline)]
        sides = [added([(totals[at], 1), *((pair[at], factor) for pair, factor in factors)]) for at in (0, 1)]
        for one, other in sides, sides[::-1]:
            down = [(axiom(-each), weight % prime) for each, weight in one.weights.items() if weight % prime]
            for rounded in added([(one, 1)], prime), added([(one, 1), *down], prime):
                cut = added([(other, 1), (rounded, prime)])
                if cut.slack < max(cut.weights.values(), default=0):
                    yield cut


def _factors(facts: Sequence[Fact], prime: int, deadline: Deadline) -> list[tuple[tuple[Fact, Fact], int]]:
    """By Gaussian elimination. An exact constraint is a pair of facts that are each other's mirror image."""
    earlier: dict[tuple[frozenset[int], int], Fact] = {}
    pivots: dict[int, Row] = {}
    for fact in facts:
        deadline.check()
        earlier[frozenset(fact.weights), fact.degree] = fact
        if mirror := earlier.get((frozenset(-each for each in fact.weights), fact.slack)):
            row: Row = {abs(each): 1 if each > 0 else prime - 1 for each in fact.weights}
            row = _eliminated(row | {(fact, mirror): 1}, pivots, prime)
            if cell := next((key for key in row if isinstance(key, int)), 0):
                pivots[cell] = {key: each * pow(row[cell], -1, prime) % prime for key, each in row.items()}
    total = _eliminated({abs(each): 1 for fact in facts for each in fact.weights}, pivots, prime)
    return [(key, factor) for key, factor in total.items() if isinstance(key, tuple)]


def _eliminated(row: Row, pivots: dict[int, Row], prime: int) -> Row:
    for cell, pivot in pivots.items():
        if factor := row.get(cell):
            for key, each in pivot.items():
                row[key] = (row.get(key, 0) - factor * each) % prime
    return {key: each for key, each in row.items() if each}
