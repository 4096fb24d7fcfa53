"""The residual total has the models of the plain one."""

from itertools import product
from random import Random

import pytest

from gridproof.core.proving.residual import residual, subtracted
from gridproof.support.deadlines import Deadline


def drawn(rng, ranged):
    """Clues with both signs that some assignment fits, and any bound."""
    size = rng.randint(1, 7)
    planted, clues = {rng.choice((each, -each)) for each in range(1, size + 1)}, []
    for _ in range(rng.randint(0, 4)):
        literals = [rng.choice((v, v, -v)) for v in rng.sample(range(1, size + 1), rng.randint(0, size))]
        true = len(planted.intersection(literals))
        clues.append((literals, true - rng.randint(0, ranged), true + rng.randint(0, ranged)))
    low = rng.randint(-1, size)
    return clues, size, low, low + rng.choice((0, 0, 1, size))


def fitting(clues, size):
    rows = map(set, product(*((v, -v) for v in range(1, size + 1))))
    return [row for row in rows if all(a <= len(row.intersection(own)) <= b for own, a, b in clues)]


def assert_same(found, clues, size, low, high):
    for row in fitting(clues, size):
        weight = sum(found.weights.get(each, 0) for each in row)
        assert (found.low <= weight <= found.high) == (low <= sum(each > 0 for each in row) <= high)


def test_any_multipliers_keep_the_models():
    rng = Random(0)
    for _ in range(400):
        case = drawn(rng, 0)
        assert_same(subtracted(*case, rng.randint(1, 6), [rng.randint(-5, 5) for _ in case[0]]), *case)


@pytest.mark.parametrize("ranged", [0, 1])
def test_the_chosen_multipliers_keep_the_models(ranged):
    rng = Random(1)
    for _ in range(150):
        case = drawn(rng, ranged)
        assert_same(residual(*case, Deadline(None)), *case)
