import random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brute_force
import stuck
import systems
from gridproof import Inconsistent, Position, prove
from gridproof.core.proving import clues
from gridproof.core.proving.solvers import NATIVE_SOLVERS, SOLVERS
from gridproof_encodings import ENCODINGS
from methods import without

WAYS = [
    {"backend": backend, "presolve": presolve, "count": count}
    for backend in ("sat", "csp")
    for presolve in (True, False)
    for count in ("lazy", "full")
] + [{"counter": False}]


def proved(rows, mines, **options):
    try:
        verdicts = prove(Position.from_rows(rows, mines), **options)
    except Inconsistent:
        return None
    assert verdicts.status == "ok"
    assert sum(verdicts.settled_by) == len(verdicts.safe) + len(verdicts.mined)
    return verdicts.rows


@settings(max_examples=300)
@given(brute_force.positions())
def test_every_way_gives_the_verdicts_of_brute_force(case):
    expected = brute_force.verdicts(*case)
    for way in WAYS:
        assert proved(*case, **way) == expected, way


def test_where_the_rules_are_stuck_the_solver_gives_the_rest():
    for rows, mines in stuck.for_the_solver(150):
        settled_by = prove(Position(rows, mines)).settled_by
        assert settled_by.solver > 0
        assert settled_by.presolve == len(systems.by_rules(stuck.as_sums(rows)[1]))
        for total_of_mines in (mines, None):
            expected = brute_force.verdicts(rows, total_of_mines)
            for way in WAYS:
                assert proved(rows, total_of_mines, **way) == expected, way


def test_where_the_clues_are_stuck_the_total_gives_the_rest():
    for case in stuck.for_the_total(150):
        assert prove(Position(*case)).settled_by.total > 0
        expected = brute_force.verdicts(*case)
        for way in WAYS:
            assert proved(*case, **way) == expected, way


@settings(max_examples=100)
@given(brute_force.positions(most_hidden=7, flags=True))
def test_flags_count_as_hidden_or_as_mines(case):
    for flags in "check", "trust":
        assert proved(*case, flags=flags) == brute_force.verdicts(*case, flags=flags)


@settings(max_examples=200)
@given(brute_force.positions())
def test_verdicts_are_put_down_to_the_total_only_if_they_need_it(case):
    rows, mines = case
    if expected := brute_force.verdicts(rows, mines):
        gained = "".join(brute_force.verdicts(rows)).count("?") - "".join(expected).count("?")
        verdicts = prove(Position.from_rows(rows, mines))
        assert (verdicts.settled_by.total, verdicts.uses_count) == (gained, gained > 0)


@pytest.mark.parametrize(
    "options",
    [{"solver": solver} for solver in SOLVERS]
    + [{"solver": solver, "encoding": "native"} for solver in NATIVE_SOLVERS]
    + [{"encoding": encoding} for encoding in ENCODINGS]
    + [{"order": order} for order in ("row", "shuffled")],
    ids=lambda options: "-".join(options.values()),
)
@settings(max_examples=25)
@given(brute_force.positions(most_hidden=9) | st.deferred(lambda: st.sampled_from(stuck.for_the_solver(150))))
def test_every_solver_and_encoding_agrees(options, case):
    expected = brute_force.verdicts(*case)
    for count in ("lazy", "full"):
        assert proved(*case, count=count, presolve=False, **options) == expected


@pytest.mark.parametrize("seed", range(12))
def test_lazy_and_full_count_agree_at_every_total_on_boards_with_many_components(seed):
    rows, _ = brute_force.random_position(random.Random(seed), 5, 12, hidden=36, density=0.35)
    answers = [proved(rows, mines) for mines in range(61)]
    assert answers == [proved(rows, mines, count="full") for mines in range(61)]
    assert answers == [proved(rows, mines, counter=False) for mines in range(61)]
    assert any(answers)


@settings(max_examples=300)
@given(brute_force.positions())
def test_each_method_of_the_scheduler_gives_the_same(case):
    expected = brute_force.verdicts(*case)
    for names in (), ("counter",), ("counter", "bounds"):
        with without(*names):
            assert proved(*case) == expected


@settings(max_examples=300)
@given(brute_force.positions())
def test_solving_tiles_first_changes_nothing(case):
    with patch.multiple(clues, LARGE_CELLS=2, TILE_CLUES=2):
        assert proved(*case, presolve=False) == brute_force.verdicts(*case)
