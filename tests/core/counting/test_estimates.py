import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings

import brute_force
import gridproof
import systems
from gridproof import Position, analyze, probabilities
from gridproof.core.jobs import estimating
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof_bench.generators.patterns import patterned

ROWS, TOTAL = brute_force.random_position(random.Random(2), 14, 14, hidden=140, density=0.3)
POSITION = Position(ROWS, TOTAL)


def assert_honest(analysis, exact):
    """Certainties are just the proved cells, and estimates say what they are."""
    odds, marks = analysis.odds, np.array([list(row) for row in analysis.verdicts.rows])
    assert (odds.exact, odds.status, odds.log10_layouts) == (False, "partial", None)
    assert odds.message.endswith("the probabilities are estimates")
    assert ((odds.grid == 0) == (marks == "S")).all()
    assert ((odds.grid == 1) == np.isin(marks, ["M", "F"])).all()
    certain = np.isin(odds.grid, (0, 1))
    assert (odds.grid[certain] == exact[certain]).all()
    assert (np.isnan(odds.margins) == np.isnan(odds.grid)).all()
    assert ((odds.margins == 0) == certain).all()
    assert (abs(odds.grid - exact) <= odds.margins)[odds.margins > 0].mean() >= 0.9


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(estimating, "_WORK", 4000)


@pytest.mark.parametrize("position", [POSITION, Position(ROWS)], ids=["total", "density"])
def test_past_the_memory_limit_the_verdicts_stand_and_the_rest_is_estimated(position):
    whole = analyze(position, density=0.3)
    analysis = analyze(position, density=0.3, memory_limit=0.001)
    assert analysis.verdicts.rows == whole.verdicts.rows
    assert "memory limit" in analysis.message
    assert_honest(analysis, whole.odds.grid)


@pytest.mark.parametrize("density", [None, 0.3])
@pytest.mark.parametrize("pattern", ["lattice", "stripes"])
def test_small_windows_come_near_the_exact_chances_and_their_margins_hold(pattern, density, monkeypatch):
    monkeypatch.setattr(estimating, "_LARGEST", 30 if pattern == "stripes" else 12)
    monkeypatch.setattr(estimating, "_WORK", 25_000)
    puzzle = patterned(random.Random(3), 16, pattern, 0.5, False)
    position = Position(puzzle.rows) if density else puzzle.position
    exact, odds = (probabilities(position, density=density, estimate=each) for each in (False, True))
    assert (exact.margins, odds.exact, odds.status) == (None, False, "ok")
    errors, margins = (each[odds.margins > 0] for each in (abs(odds.grid - exact.grid), odds.margins))
    assert 1e-5 < errors.mean() < 0.02
    assert (errors <= margins).mean() >= 0.9
    assert margins.mean() < 0.06
    assert density or np.nansum(odds.grid) == pytest.approx(position.mines, abs=0.01)


@settings(max_examples=100)
@given(systems.systems().filter(lambda case: systems.fitting(*case)))
def test_a_system_that_fits_one_window_gets_its_exact_chances(case):
    with patch.object(estimating, "_MOST_PASSES", 3):
        odds = probabilities(systems.built(*case), estimate=True)
    exact = probabilities(systems.built(*case)).chances
    assert odds.chances == pytest.approx(exact, abs=1e-5)
    assert all(abs(odds.chances[cell] - exact[cell]) <= odds.margins[cell] for cell in exact)


def test_the_seed_decides_the_estimate(monkeypatch):
    monkeypatch.setattr(estimating, "_LARGEST", 6)
    first, again, other = (probabilities(POSITION, estimate=True, seed=seed).chances for seed in (1, 1, 2))
    assert first == again != other


def test_the_command_gives_margins(gridproof_command):
    text, options = "\n".join(ROWS), f"--mines {TOTAL} --estimate"
    (record,) = gridproof_command(f"analyze a.txt {options} --json", a_txt=text).records
    assert (record["status"], record["exact"], np.shape(record["margins"])) == ("ok", False, (14, 14))
    assert "% +/- " in gridproof_command(f"analyze a.txt {options}").out
    assert gridproof_command(f"analyze a.txt {options} --fractions").status == 2


def test_wherever_time_runs_out_there_is_an_honest_estimate(monkeypatch):
    exact, allowed, kinds = probabilities(POSITION).grid, 0, set()

    def check(_):
        if next(calls, None) is None:
            raise Unfinished("out of time", Stop.TIME)

    monkeypatch.setattr(Deadline, "check", check)
    monkeypatch.setattr(Deadline, "passed", lambda _: True)
    monkeypatch.setattr("gridproof.core.counting.circuits._SWEEP_BOXES", 0)
    while True:
        calls = iter(range(allowed))
        analysis = analyze(POSITION, presolve=False, time_limit=1)
        if analysis.status == "ok":
            break
        assert_honest(analysis, exact)
        kinds.add(analysis.verdicts.status)
        allowed += 1 + allowed // 16
    assert kinds == {"partial", "ok"}


@pytest.mark.parametrize(("box", "mines", "loose_ends"), [(2, 1, False), (3, 3, False), (2, 1, True)])
def test_a_ring_that_no_window_can_turn_gets_wide_margins(monkeypatch, box, mines, loose_ends):
    monkeypatch.setattr("gridproof.core.jobs.estimating._WORK", 12_000)
    sites = range(size := 200)
    cells = [(site, index) for site in sites for index in range(box)]
    clues = [
        gridproof.exactly(mines, [cells[at % len(cells)] for at in range(box * site, box * (site + 2))])
        for site in sites
    ]
    if loose_ends:
        cells += sites
        clues += [gridproof.at_most(1, [(site, 0), site, (site + 1) % size]) for site in sites]
    exact = gridproof.probabilities(system := gridproof.System(cells, clues)).chances
    odds = gridproof.probabilities(system, estimate=True)
    assert max(abs(odds.chances[cell] - exact[cell]) for cell in cells) > 0.05
    assert all(max(abs(odds.chances[cell] - exact[cell]), 0.0009) <= odds.margins[cell] for cell in cells)
