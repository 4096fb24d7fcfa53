"""Inputs that defeat one method and are easy for another. The time limit only keeps a failure short."""

from itertools import product
from math import lgamma, log
from random import Random

import pytest

from gridproof import Inconsistent, Position, System, at_least, at_most, exactly, probabilities, prove
from gridproof_bench.generators.patterns import patterned
from methods import without

LIMIT = 60


def lines(rows, columns):
    cells = list(product(range(rows), range(columns)))
    across, down = (
        [[at for at in cells if at[axis] == line] for line in range(count)]
        for axis, count in enumerate((rows, columns))
    )
    return cells, across, down


def pigeons(count, holes):
    cells, across, down = lines(count, holes)
    return System(cells, [*(at_least(1, each) for each in across), *(at_most(1, each) for each in down)])


@pytest.mark.parametrize("holes", [8, 30])
def test_one_pigeon_too_many(holes):
    with pytest.raises(Inconsistent):
        prove(pigeons(holes + 1, holes), time_limit=LIMIT)


def test_the_minimal_conflict_of_pigeons_is_all_of_them():
    with pytest.raises(Inconsistent) as raised:
        prove(system := pigeons(10, 9), time_limit=LIMIT)
    conflict = raised.value.conflict
    assert conflict.minimal
    assert len(conflict.clues) == len(system.constraints)


@pytest.mark.parametrize("side", [7, 15])
def test_sums_of_rows_and_columns_that_are_off_by_one(side):
    cells, across, down = lines(side, side)
    sums = [exactly(side // 2 + (each is across[0]), each) for each in (*across, *down)]
    with pytest.raises(Inconsistent):
        prove(System(cells, sums), time_limit=LIMIT)


def test_half_of_very_many_cells():
    system = System(range(size := 100_000), [exactly(size // 2, range(size))])
    verdicts, odds = prove(system, time_limit=LIMIT), probabilities(system, time_limit=LIMIT)
    assert (verdicts.status, verdicts.safe, verdicts.mined) == ("ok", set(), set())
    assert odds.log10_layouts == pytest.approx((lgamma(size + 1) - 2 * lgamma(size // 2 + 1)) / log(10))


@pytest.mark.parametrize("step", [-1, 1])
def test_totals_out_to_an_extreme_agree_with_and_without_the_counter(step):
    puzzle = patterned(Random(13), 13, "bricks", 0.45, all_sites=True)
    possible = [len(puzzle.layout)]
    while True:
        try:
            prove(Position(puzzle.rows, possible[-1] + step), time_limit=LIMIT)
        except Inconsistent:
            break
        possible.append(possible[-1] + step)
    for total in possible[-2:]:
        counted = prove(position := Position(puzzle.rows, total), time_limit=LIMIT)
        with without("counter"):
            solved = prove(position, time_limit=LIMIT)
        assert (solved.status, solved.rows) == ("ok", counted.rows)
    with without("counter"), pytest.raises(Inconsistent):
        prove(Position(puzzle.rows, possible[-1] + step), time_limit=LIMIT)
