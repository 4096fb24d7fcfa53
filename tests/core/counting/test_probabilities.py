import math
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings

import brute_force
from gridproof import Cache, Inconsistent, OptionError, Position, analyze, probabilities, prove
from gridproof.core.counting import circuits


def assert_close(odds, layouts, chances):
    assert odds.exact
    assert odds.log10_layouts == pytest.approx(math.log10(layouts), abs=1e-9)
    for cell, chance in chances.items():
        assert odds.grid[cell] == pytest.approx(float(chance), abs=1e-11), cell
        assert (odds.grid[cell] in (0, 1)) == (chance in (0, 1)), cell


def assert_matches_brute_force(rows, mines, **options):
    position = Position(rows, mines)
    expected = brute_force.odds(rows, mines, 0.3, options.get("flags", "check"))
    if expected is None:
        with pytest.raises(Inconsistent):
            probabilities(position, density=0.3, **options)
        return
    layouts, chances = expected
    opened = np.array([[mark not in "HFM" for mark in row] for row in rows])
    for cell in map(tuple, np.argwhere(~opened).tolist()):
        chances.setdefault(cell, 1)  # given as a mine
    odds = probabilities(position, density=0.3, **options)
    assert_close(odds, layouts, chances)
    assert (np.isnan(odds.grid) == opened).all()
    exact = analyze(position, density=0.3, fractions=True, **options).odds
    assert_close(exact, layouts, chances)
    assert (exact.layouts, exact.fractions) == (layouts, chances)


@settings(max_examples=500)
@given(brute_force.positions())
def test_probabilities_fractions_and_counts_match_brute_force(case):
    assert_matches_brute_force(*case)


@settings(max_examples=200)
@given(brute_force.positions())
def test_so_do_those_from_min_fill_plans(case):
    with patch.object(circuits, "_SWEEP_BOXES", 0):
        assert_matches_brute_force(*case)


@settings(max_examples=50)
@given(brute_force.positions(most_hidden=7, flags=True))
def test_so_do_those_with_flags(case):
    for flags in "check", "trust":
        assert_matches_brute_force(*case, flags=flags)


def medium(seed, side=11):
    rows, total = brute_force.random_position(random.Random(seed), side, side, side * side * 2 // 3, 0.4)
    return Position(rows, total)


@pytest.mark.parametrize("seed", range(8))
def test_at_every_total_certainties_are_the_provers_verdicts(seed):
    rows, fitting = medium(seed, side=8).rows, 0
    for total in range(65):
        try:
            verdicts = prove(Position(rows, total), counter=False)
        except Inconsistent:
            with pytest.raises(Inconsistent):
                probabilities(Position(rows, total))
            continue
        fitting += 1
        grid = probabilities(Position(rows, total)).grid
        marks = np.array([list(row) for row in verdicts.rows])
        assert ((grid == 0) == (marks == "S")).all()
        assert ((grid == 1) == np.isin(marks, ["M", "F"])).all()
        assert np.nansum(grid) == pytest.approx(total)
    assert fitting


def test_keys_of_several_words_give_the_same_counts():
    rows, total = brute_force.random_position(random.Random(468), 22, 22, hidden=320, density=0.5)
    position, loaded = Position(rows, total), circuits.Circuits(4096, 16384, 1)
    loaded.count(position._marking(), lambda: None, circuits.FULL)
    assert max(loaded.plan.sweep(each, 1000, 64) for each in range(len(loaded.roots))) > 16
    expected = probabilities(position, fractions=True)
    with patch.multiple(circuits, _SWEEP_BOXES=1000, _SWEEP_SLOTS=64):
        assert_close(probabilities(position), expected.layouts, expected.fractions)


def chain_layouts(clues, mines):
    """By a transfer matrix: neighbouring clues share a column of three cells, and each has two of its own."""
    ways = {(held, held): math.comb(3, held) for held in range(3)}
    for _ in range(clues):
        after = {}
        for (held, total), number in ways.items():
            for own in range(3 - held):
                shared = 2 - held - own
                key = shared, total + own + shared
                after[key] = after.get(key, 0) + number * math.comb(2, own) * math.comb(3, shared)
        ways = after
    return sum(number for (_, total), number in ways.items() if total == mines)


@pytest.mark.parametrize("mines", [500, 501, 640, 1000])
def test_a_component_whose_counts_overflow_a_float(mines):
    rows = ["H" * 1001, "H2" * 500 + "H", "H" * 1001]
    odds = probabilities(Position(rows, mines))
    assert odds.exact
    layouts = chain_layouts(500, mines)
    assert odds.log10_layouts == pytest.approx(math.log10(layouts), abs=1e-9)
    assert np.nansum(odds.grid) == pytest.approx(mines, abs=1e-8)
    assert np.allclose(odds.grid, odds.grid[::-1, ::-1], atol=1e-11, rtol=0, equal_nan=True)


@pytest.mark.parametrize("extra", [0, 1, 2, 450, 899, 900])
def test_many_components_with_the_total_far_in_the_tail(extra):
    # Each pair of clues has one mine between them, in three ways, or two outside, in 25.
    pairs = 900
    rows = ["HHHHHS" * pairs, "H1H1HS" * pairs, "HHHHHS" * pairs]
    odds = probabilities(Position(rows, pairs + extra))
    outside = Fraction(extra, pairs)
    layouts = math.comb(pairs, extra) * 25**extra * 3 ** (pairs - extra)
    assert_close(odds, layouts, {(0, 0): outside / 5, (1, 6 * pairs - 4): (1 - outside) / 3})


def test_a_chance_too_small_for_a_float_is_still_no_certainty():
    odds = probabilities(Position(["HHHHH", "H1H1H", "HHHHH"]), density=1e-300)
    assert 0 < odds.grid[0, 0] < 1e-100
    assert 0 < probabilities(Position(["H1H1H"]), density=1e-300).grid[0, 2] < 1


def test_without_a_total_or_a_density_there_are_verdicts_only():
    odds = probabilities(Position(["0HH"]))
    assert (odds.grid, odds.exact, odds.status, odds.verdicts.rows) == (None, False, "ok", (".S?",))
    assert "density=P" in odds.missing


@pytest.mark.parametrize("options", [{"density": 0}, {"density": 20}, {"memory_limit": 0}, {"solver": "x"}])
def test_bad_options(options):
    with pytest.raises(OptionError):
        probabilities(Position(["H"], 1), **options)


def test_a_huge_total_is_inconsistent():
    with pytest.raises(Inconsistent, match="too high"):
        probabilities(Position(["H1HH"], 10**30))


def test_fractions_are_left_out_where_they_would_be_huge():
    odds = probabilities(Position(["H" * 10_001], 5), fractions=True)
    assert (odds.exact, odds.status, odds.fractions) == (True, "partial", None)
    assert "the limit is 10,000" in odds.message


def test_the_safest_guesses_leave_out_proved_cells():
    odds = probabilities(Position(["1HHH0", "HHHHS"], 2))
    assert [(round(chance, 3), cells) for chance, cells in odds.safest_guesses(5)] == [
        (0.333, ((0, 1), (1, 0), (1, 1))),
        (0.5, ((0, 2), (1, 2))),
    ]


@pytest.mark.parametrize("memory_limit", [700, 0.3])
def test_a_cache_reuses_components_and_changes_no_answer(memory_limit):
    position, cache = medium(3), Cache()
    for row, column in sorted(prove(position).undecided)[:12]:
        for clue in "0123":
            rows = list(position.rows)
            rows[row] = rows[row][:column] + clue + rows[row][column + 1 :]
            cached, plain = (
                grid_or_none(rows, position.mines, cache=each, memory_limit=memory_limit)
                for each in (cache, None)
            )
            assert cached == plain
    assert cache.reused > 12


def grid_or_none(rows, mines, **options):
    try:
        return np.nan_to_num(probabilities(Position(rows, mines), **options).grid).round(12).tolist()
    except Inconsistent:
        return None


def test_threads_do_not_disturb_one_another():
    cases = [(each.rows, each.mines) for each in map(medium, range(6))] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda case: grid_or_none(*case), cases)) == [
            grid_or_none(*case) for case in cases
        ]


def test_memory_is_reserved_in_steps_up_to_the_limit(monkeypatch):
    position, reserved, reserve = (
        Position(*brute_force.random_position(random.Random(468), 22, 22, 320, 0.5)),
        [],
        circuits.Circuits._reserve,
    )
    expected = probabilities(position, fractions=True)
    monkeypatch.setattr(circuits, "_FIRST_MEGABYTES", 0.001)
    monkeypatch.setattr(
        circuits.Circuits, "_reserve", lambda self, size: (reserved.append(size), reserve(self, size))
    )
    assert probabilities(position, fractions=True, memory_limit=600).fractions == expected.fractions
    assert len(reserved) > 2
    assert reserved[-1] < 10
