"""The residual total has the models of the plain one."""

import subprocess
import sys
from contextlib import closing
from itertools import product
from random import Random

import pytest

from gridproof import Inconsistent, Position, System, at_most, prove
from gridproof.core.jobs.exporting import problem_of
from gridproof.core.proving import sat
from gridproof.core.proving.meter import metered
from gridproof.core.proving.options import resolve
from gridproof.core.proving.part import Part
from gridproof.core.proving.residual import residual, restated, subtracted
from gridproof.support.deadlines import Deadline
from gridproof_bench.generators.patterns import patterned
from gridproof_encodings import ENCODINGS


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


def test_two_bounds_on_the_same_literals_count_as_one_exact_clue():
    clues = [([1, 2, 3], 1, 3), ([-1, -2, -3], 2, 3)]
    assert restated(clues, ([1, 2, 3, 4], 1, 1), 4, Deadline(None)) == (4, [([4], 0, 0)], ([], 0, 0))


def test_clues_with_a_range_are_subtracted_too():
    cells = list(product(range(10), range(9)))
    holes = [at_most(1, cells[hole::9]) for hole in range(9)]
    with metered() as meter, pytest.raises(Inconsistent):
        prove(System(cells, holes, 10), count="full", presolve=False, time_limit=10)
    assert meter.conflicts < 100


@pytest.mark.parametrize("encoding", [each for each in ENCODINGS if each != "direct"])
def test_each_encoding_proves_the_same_in_either_form(encoding):
    puzzle = patterned(Random(encoding), 8, "bricks", 0.45, all_sites=True)
    found = prove(puzzle.position, count="full", presolve=False, total_encoding=encoding)
    assert found.rows == prove(puzzle.position, count="full", total_form="plain").rows


def lattice(side):
    """A puzzle, and its least number of mines."""
    puzzle = patterned(Random(5), side, "lattice", 0.35, all_sites=True)
    problem = problem_of(puzzle.position._marking(), None, False, resolve(total_form="plain"))
    part = Part([*range(len(problem.cells))], problem.clues)
    return puzzle, sat.SatProblem(part, resolve(), Deadline(None)).extreme(most=False).count(1)


def test_the_least_total_takes_far_fewer_conflicts():
    (puzzle, least), found = lattice(12), {}
    for form in "plain", "residual":
        with metered() as meter:
            rows = prove(Position(puzzle.rows, least), count="full", presolve=False, total_form=form).rows
        found[form] = rows, meter.conflicts
    assert found["plain"][0] == found["residual"][0]
    assert found["plain"][1] > 20 * found["residual"][1]


@pytest.mark.parametrize("patience", [1, 300])
def test_bounded_searches_and_extremes_agree_with_brute_force(monkeypatch, patience):
    monkeypatch.setattr(sat, "_PATIENCE", patience)
    rng = Random(2)
    for _ in range(60):
        size = 9
        planted = set(rng.sample(range(1, size + 1), 4))
        scopes = [rng.sample(range(1, size + 1), 4) for _ in range(3)]
        clues = [(own, true := len(planted.intersection(own)), true) for own in scopes]
        counts = {sum(each > 0 for each in row) for row in fitting(clues, size)}
        problem = sat.SatProblem(Part([*range(size)], clues), resolve(), Deadline(None))
        assert [problem.extreme(most).count(1) for most in (False, True)] == [min(counts), max(counts)]
        for count in range(size + 1):
            with closing(problem.search(count, count)) as search:
                layout = search.find()
            assert (layout and layout.count(1)) == (count if count in counts else None)


def test_an_ordinary_endgame_does_not_import_highs():
    code = (
        "import sys, gridproof; position = gridproof.Position(['HHHHHHH', 'H2HH2HH', 'HHHHHHH'], 4);"
        "assert gridproof.prove(position, counter=False).uses_count and 'highspy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
