"""Constraints on hundreds of cells, and cells in dozens of constraints, against sums of binomials."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, log10, prod
from random import Random

import pytest

from gridproof import Inconsistent, System, at_least, at_most, exactly, explain, export, probabilities, prove


def blocks(seed):
    """Four blocks of cells, constraints on unions of blocks, and the blocks' counts that meet them all."""
    random = Random(seed)
    sizes = [random.choice((130, 450)), random.choice((9, 140)), random.randint(1, 12), random.randint(1, 4)]
    held = [random.choice((0, size, random.randint(0, size))) for size in sizes]
    cells = [[(block, index) for index in range(size)] for block, size in enumerate(sizes)]
    constraints, bounds = [], []
    for some in random.sample([*combinations(range(4), 2), *combinations(range(4), 3)], 4):
        mines = sum(held[block] for block in some)
        make, low, high = random.choice(
            ((exactly, mines, mines), (at_least, mines, 999), (at_most, 0, mines))
        )
        constraints.append(make(mines, [cell for block in some for cell in cells[block]]))
        bounds.append((some, low, high))
    ways = [
        counts
        for rest in product(*(range(size + 1) for size in sizes[1:]))
        if 0 <= (counts := (sum(held) - sum(rest), *rest))[0] <= sizes[0]
        and all(low <= sum(counts[block] for block in some) <= high for some, low, high in bounds)
    ]
    return System([cell for block in cells for cell in block], constraints, sum(held)), sizes, ways


@pytest.mark.parametrize("seed", range(24))
def test_unions_of_large_blocks(seed):
    system, sizes, ways = blocks(seed)
    weights = [prod(map(comb, sizes, counts)) for counts in ways]
    shares = [
        Fraction(
            sum(weight * counts[block] for weight, counts in zip(weights, ways, strict=True)),
            sum(weights) * size,
        )
        for block, size in enumerate(sizes)
    ]
    expected = {cell: shares[cell[0]] for cell in system.cells}
    odds, verdicts = probabilities(system), prove(system, solver=("minicard", "glucose4")[seed % 2])
    assert odds.exact
    assert odds.chances == pytest.approx(expected, abs=1e-9)
    assert odds.log10_layouts == pytest.approx(log10(sum(weights)))
    assert verdicts.status == "ok"
    assert verdicts.safe == {cell for cell, chance in expected.items() if chance == 0}
    assert verdicts.mined == {cell for cell, chance in expected.items() if chance == 1}


def test_fractions_of_a_large_box():
    odds = probabilities(System(range(300), [at_least(100, range(300))]), fractions=True)
    layouts = sum(comb(300, mines) for mines in range(100, 301))
    assert odds.layouts == layouts
    assert odds.fractions[7] == Fraction(sum(comb(299, mines) for mines in range(99, 300)), layouts)


def test_a_cell_in_a_hundred_constraints():
    system = System(range(201), [exactly(1, [0, 2 * each + 1, 2 * each + 2]) for each in range(100)])
    assert probabilities(system, fractions=True).fractions[0] == Fraction(1, 2**100 + 1)
    assert prove(System(system.cells, system.constraints, mines=1)).mined == {0}


def test_a_count_that_takes_three_wide_constraints_is_proved_and_explained():
    """Between them the halves need all that the whole allows, so the whole has none to spare."""
    left, right = range(1, 101), range(101, 201)
    parts = [
        at_least(40, left, name="left"),
        at_least(50, right, name="right"),
        at_most(90, range(201), name="all"),
    ]
    system = System(range(201), parts)
    assert prove(system).safe == {0}
    assert [step.clues for step in explain(system).steps] == [("left", "right", "all")]
    assert export(system, "dimacs").text.count("\n") < 50_000
    with pytest.raises(Inconsistent) as caught:
        prove(System(range(201), [*parts, exactly(1, [0], name="first")]))
    assert caught.value.conflict.clues == ("left", "right", "all", "first")


@pytest.mark.parametrize("far", [2**30, 2**31 - 1, 2**40])
def test_bounds_far_beyond_the_cells_bind_nothing(far):
    loose = [at_most(far, "abc"), at_least(-far, "bcd"), at_most(far, "ad"), exactly(1, "ab")]
    assert prove(System("abcd", loose, 1)).safe == {"c", "d"}


@pytest.mark.slow
def test_a_cell_in_thousands_of_constraints():
    verdicts = prove(System(range(3001), [exactly(1, [0, cell]) for cell in range(1, 3001)], 1))
    assert (verdicts.mined, len(verdicts.safe)) == ({0}, 3000)
