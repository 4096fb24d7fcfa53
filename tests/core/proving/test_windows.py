"""The walk, the windows and the linear bound, against brute force and against the plain solver."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings

import stuck
import systems
from gridproof import Inconsistent, Position, Stop, Unfinished, prove
from gridproof.core.proving import windows
from gridproof.core.proving.bounds import Relaxation, refuted_by_weights
from gridproof.core.proving.part import Part
from gridproof.core.rules_kernel import Frontier
from gridproof.support.deadlines import Deadline
from gridproof_bench.generators.patterns import patterned
from methods import without as without_methods


def facts(verdicts):
    return dict.fromkeys(verdicts.safe, False) | dict.fromkeys(verdicts.mined, True)


def by_windows(case):
    with (
        without_methods("counter", "solver"),
        patch.object(windows, "_FIRST_SIZE", 1),
    ):
        try:
            verdicts = prove(systems.built(*case))
        except Inconsistent:
            return None
    assert verdicts.status == "ok"
    alone = systems.forced(*case[:2])
    assert verdicts.settled_by.total == len(facts(verdicts)) - len(alone)
    return facts(verdicts)


@settings(max_examples=300)
@given(systems.systems(negated=(0, 0, 0.4)))
def test_random_systems(case):
    assert by_windows(case) == systems.forced(*case)


@pytest.mark.parametrize("without", ["", "walk", "walk and solver"])
def test_stuck_systems_by_each_method(without, monkeypatch):
    if without:
        flip = windows.Windows._flip  # with no steps, it flips only cells that break nothing
        monkeypatch.setattr(windows.Windows, "_flip", lambda self, _: 1 + flip(self, 0))
        monkeypatch.setattr(windows.Windows, "_probe", lambda _: None)
    asked = []
    if "solver" in without:  # until late, so that the linear bound and the counter have to do the work
        plain, others = windows.within_budget, windows.Windows._ask_others
        monkeypatch.setattr(
            windows, "within_budget", lambda *given: plain(*given) if given[2] > 10**4 else windows.GAVE_UP
        )
        monkeypatch.setattr(
            windows.Windows, "_ask_others", lambda *given: asked.append(others(*given)) or asked[-1]
        )
    for case in stuck.systems_for_the_solver(120)[:40]:
        assert by_windows(case) == systems.forced(*case)
    assert any(asked) == ("solver" in without)


def test_probing_settles_only_what_is_forced_and_leaves_the_rest_as_it_was():
    gained = 0
    for size, sums, _ in stuck.systems_for_the_solver(120):
        marking, fits = systems.built(size, sums)._marking(), systems.fitting(size, sums)
        frontier = Frontier(size, len(marking.constraints))
        frontier.read(marking.marks, marking.constraints)
        frontier.presolve()
        frontier.probe(
            list(range(size)), bytearray(fits.bit_length() - 1 >> cell & 1 for cell in range(size))
        )
        found = {cell: marking.marks[cell] == ord("M") for cell in marking.places("MS")}
        assert systems.by_rules(sums).items() <= found.items() <= systems.forced(size, sums).items()
        assert (frontier.unknown, frontier.clash) == (size - len(found), -1)
        gained += len(found) > len(systems.by_rules(sums))
    assert gained > 60


@settings(max_examples=200)
@given(systems.systems())
def test_no_weights_refute_what_some_layout_has(case):
    size, sums, _ = case
    part = Part(list(range(size)), [([cell + 1 for cell in cells], low, high) for cells, low, high in sums])
    forced = systems.forced(size, sums)
    for seed in range(20 if forced is not None else 0):
        random = Random(seed)
        refuted = refuted_by_weights(part, [random.choice((0, 0, 0, 1, -1, 2, -3)) for _ in sums])
        assert all(forced[abs(literal) - 1] == (literal < 0) for literal in refuted)


def test_the_linear_bound_finds_a_counting_argument():
    """Nine pigeons fill nine holes, so the cell that shares the first hole is safe. Ten would not fit."""
    grid = [[9 * pigeon + hole + 1 for hole in range(9)] for pigeon in range(9)]
    clues = [(row, 1, 1) for row in grid] + [([*column], 0, 1) for column in zip(*grid, strict=True)]
    clues[9][0].append(82)
    near = [-variable for variable in range(1, 83)]
    relaxation = Relaxation(Part(list(range(82)), clues), near, Deadline(None))
    assert relaxation.ask(82) == (None, [82])
    assert relaxation.ask(5)[0][4] == 1
    assert Relaxation(Part(list(range(82)), [*clues, ([82], 1, 1)]), near, Deadline(None)).ask(None) == (
        None,
        None,
    )


@pytest.mark.parametrize(
    ("pattern", "all_sites"), [("lattice", True), ("bricks", True), ("stripes", False), ("diagonals", False)]
)
def test_boards_with_a_pattern_agree_with_the_plain_solver(pattern, all_sites):
    for seed in range(3):
        puzzle = patterned(Random(seed), 15, pattern, 0.3, all_sites)
        alone = prove(Position(puzzle.rows), counter=False)
        with (
            patch.multiple(windows, _FIRST_SIZE=4),
            without_methods("counter", "solver"),
        ):
            assert prove(Position(puzzle.rows)).rows == alone.rows
            verdicts = prove(puzzle.position)
        assert verdicts.rows == prove(puzzle.position).rows


@pytest.mark.parametrize("mines", [20, 1000])
def test_a_total_far_out_of_reach_is_refused_without_a_search(mines, monkeypatch):
    monkeypatch.setattr(windows.Windows, "_flip", None)
    with pytest.raises(Inconsistent, match="too low" if mines == 20 else "too high"):
        prove(Position(patterned(Random(0), 36, "lattice", 0.35, True).rows, mines))


@without_methods("counter", "solver")
def test_wherever_time_runs_out_what_is_reported_is_true(monkeypatch):
    position = patterned(Random(1), 21, "lattice", 0.25, True).position
    whole, shown = "".join(prove(position).rows), []

    def check(_):
        if next(calls, None) is None:
            raise Unfinished("out of time", Stop.TIME)

    monkeypatch.setattr(Deadline, "check", check)
    for allowed in range(10**3):
        calls = iter(range(allowed))
        verdicts = prove(position)
        assert all(mark in ("~", true) for mark, true in zip("".join(verdicts.rows), whole, strict=True))
        assert verdicts.consistent or not verdicts.undecided
        shown.append(len(verdicts.undecided))
        if verdicts.status == "ok":
            break
    assert shown == sorted(shown)
    assert len(set(shown)) > 3


@without_methods("counter", "solver")
def test_a_layout_that_fails_its_check_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(windows, "completed", lambda *_: None)
    verdicts = prove(patterned(Random(1), 21, "lattice", 0.35, True).position)
    assert (verdicts.stop, verdicts.undecided, verdicts.consistent) == (Stop.FAULT, set(), None)


@pytest.mark.parametrize("share", [0.75, 1.4])
def test_a_total_out_of_reach_is_refuted_by_a_linear_bound(share, monkeypatch):
    puzzle = patterned(Random(1), 31, "lattice", 0.35, True)
    monkeypatch.setattr("gridproof.core.proving.tight.TightTotal._by_solver", None)
    with without_methods("counter"), pytest.raises(Inconsistent):
        prove(Position(puzzle.rows, round(share * len(puzzle.layout))))


def test_highs_neither_needs_nor_changes_the_threads_of_the_user():
    import highspy

    def users_run():
        highs = highspy.Highs()
        highs.silent()
        highs.setOptionValue("threads", 2)
        highs.addCols(1, [1], [0], [1], 0, [], [], [])
        return highs.run()

    def both():
        part = Part([0, 0], [([1, 2], 2, 2), ([1, 2], 1, 1)])
        return [(Relaxation(part, [0, 0], Deadline(None)).ask(None), users_run()) for _ in range(2)]

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(both).result() == [((None, None), highspy.HighsStatus.kOk)] * 2
