import random

import pytest

import brute_force
import stuck
from gridproof import BoardError, Inconsistent, OptionError, Position, prove
from gridproof.core.proving.sat import SatSearch
from gridproof.core.proving.solvers import SOLVERS, Solver
from gridproof.support.deadlines import Deadline, Stop, Unfinished


def test_the_total_settles_cells_far_from_any_clue():
    assert prove(Position(["1HHH", "HHHH"], 1)).rows == (".?SS", "??SS")
    assert prove(Position(["1HHH", "HHHH"], 5)).rows == (".?MM", "??MM")
    assert prove(Position(["1HHH", "HHHH"])).rows == (".???", "????")


@pytest.mark.parametrize(("mines", "mark"), [(0, "S"), (1, "M"), (None, "?")])
def test_one_cell(mines, mark):
    assert prove(Position(["H"], mines)).rows == (mark,)


@pytest.mark.parametrize("solver", SOLVERS)
def test_boards_that_make_empty_formulas_or_clauses(solver):
    for rows, mines, expected in [(["0"], 0, "."), (["HH"], 1, "??"), (["HHH"], 3, "MMM")]:
        assert prove(Position(rows, mines), solver=solver, count="full").rows == (expected,)


def test_each_stage_is_credited_with_its_verdicts():
    position = Position(["HHHHH", "HHHHH", "11211"], 2)
    assert prove(position).settled_by == (5, 0, 5)
    assert prove(position, presolve=False).settled_by == (0, 5, 5)


def test_flags_are_trusted_or_checked():
    position = Position(["F1FSFHH", "111SHHH"], None)
    report = prove(Position(["F10", "11F", "SSS", "FHH"]), flags="check").flags
    assert report == ({(0, 0)}, {(1, 2)}, {(3, 0)})
    with pytest.raises(Inconsistent, match=r'the 1 at \(0, 1\) touches 2 mines.*flags="check"'):
        prove(position, flags="trust")
    trusting = prove(Position(["F1H"]), flags="trust")
    assert (trusting.rows, trusting.trusted_flags, trusting.flags) == (("F.S",), 1, None)


@pytest.mark.parametrize(
    ("rows", "mines", "cause"),
    [
        (["4H", "HH"], None, r"the 4 at \(0, 0\) needs 4 mines, but has only 3 cells"),
        (["0H1"], None, "cannot be met together with the clues around it"),
        (["1HHH", "HHHH"], 0, "the total of 0 is too low"),
        (["1HHH", "HHHH"], 6, "the total of 6 is too high"),
        (["HH"], 10**30, "too high"),
    ],
)
def test_an_inconsistent_board_is_refused_with_the_cause(rows, mines, cause):
    with pytest.raises(Inconsistent, match=cause):
        prove(Position(rows, mines))


def test_the_component_that_has_no_layout_is_the_one_named():
    with pytest.raises(Inconsistent, match=r"on \(0, 5\) and \(1, 5\) cannot"):
        prove(Position(["1HSS1H2", "SHSSSHS"]), presolve=False)


@pytest.mark.parametrize(
    ("rows", "mines", "cause"),
    [
        (["HH", "H", "HH"], None, "row 1 has 1 cell, but row 0 has 2"),
        (["HH", "H?"], None, r"unknown symbol '\?' at row 1, column 1"),
        (["H9"], None, "the clue at row 0, column 1 is 9"),
        (["HH"], -1, "cannot be negative"),
        (["HH"], "2", "whole number"),
        ([], None, "no cells"),
        ("HH", None, "list of strings"),
        (["H" * 2001] * 2000, None, "the limit is 4,000,000 cells"),
    ],
)
def test_bad_positions(rows, mines, cause):
    with pytest.raises(BoardError, match=cause):
        Position.from_rows(rows, mines)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"solver": "kissat"}, "ignores assumptions"),
        ({"solver": "cadical195", "encoding": "native"}, "needs a solver with at-most"),
        ({"encoding": "nope"}, "choose from direct"),
        ({"backend": "csp", "solver": "minicard"}, "takes no solver"),
        ({"time_limit": 0}, "positive"),
        ({"time_limit": float("nan")}, "positive"),
        ({"flags": "ignore"}, "unknown flags"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(OptionError, match=cause):
        prove(Position(["H"]), **options)


def test_rows_are_not_a_position():
    with pytest.raises(TypeError, match=r"Position\.from_rows"):
        prove(["1H"])


@pytest.mark.parametrize("options", [{}, {"count": "full"}, {"backend": "csp"}], ids=str)
def test_wherever_time_runs_out_what_is_proved_stands_and_the_rest_is_unresolved(monkeypatch, options):
    rows, _ = brute_force.random_position(random.Random(5), 4, 7, hidden=18, density=0.3)
    position = next(Position(rows, total) for total in range(28) if fits(rows, total))
    whole = prove(position)
    assert whole.uses_count
    allowed, results = 0, []

    def check(_):
        if next(calls, None) is None:
            raise Unfinished("out of time", Stop.TIME)

    monkeypatch.setattr(Deadline, "check", check)
    while not results or results[-1].status == "partial":
        calls = iter(range(allowed))
        results.append(prove(position, presolve=False, time_limit=1, **options))
        allowed += 1 + allowed // 10
    for result in results[:-1]:
        assert result.safe <= whole.safe
        assert result.mined <= whole.mined
        assert not result.undecided
        assert result.unresolved >= whole.undecided
    assert results[0].consistent is None
    assert results[-2].safe
    assert results[-1].rows == whole.rows


def fits(rows, total):
    try:
        return bool(prove(Position(rows, total)))
    except Inconsistent:
        return False


def test_a_solver_that_returns_a_false_layout_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(SatSearch, "find", lambda self, literal=None: bytes(3))
    verdicts = prove(Position(["1H", "HH"]), counter=False)
    assert (verdicts.status, verdicts.rows) == ("partial", (".~", "~~"))


def test_a_solver_that_fails_gives_no_verdict(monkeypatch):
    def fail(*_):
        raise Unfinished("the solver failed")

    monkeypatch.setattr(Solver, "solve", fail)
    for case in stuck.for_the_solver(150)[:20]:
        verdicts = prove(Position(*case), solver="glucose4")
        assert (verdicts.status, verdicts.settled_by.solver) == ("partial", 0)


def test_the_solver_that_is_asked_for_is_the_one_that_proves(monkeypatch):
    made, glucose = [], SOLVERS["glucose4"]
    monkeypatch.setitem(SOLVERS, "glucose4", lambda: made.append(1) or glucose())
    prove(Position(*stuck.for_the_solver(150)[0]), solver="glucose4", encoding="totalizer")
    assert made


def test_a_formula_too_large_to_build_leaves_cells_unresolved():
    verdicts = prove(Position(["0" + "H" * 9999], 5000), count="full", encoding="seqcounter")
    assert (verdicts.status, verdicts.safe, len(verdicts.unresolved)) == ("partial", {(0, 1)}, 9998)
    assert "20,000,000 clauses" in verdicts.message
