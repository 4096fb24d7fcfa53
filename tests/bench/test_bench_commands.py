"""The `gridproof-bench` command, on small boards. No test depends on how long a run takes."""

import json
import signal
import sys
import time
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner

from gridproof_bench import cases, contests, stalls
from gridproof_bench.checks import check_odds
from gridproof_bench.cli import main
from gridproof_bench.contenders import PLAIN_FILL, PROVE, Attempt, Contender
from gridproof_bench.estimates import Accuracy, compared, estimate_cases, graded
from gridproof_bench.limit import grade_cost, run_case
from gridproof_bench.measure import TimedOut, measure
from gridproof_bench.peers import run_contest
from gridproof_bench.puzzle import Puzzle, cells_with
from interrupting import interruptible

LIMIT = "limit --size 15 --limit-ms 600000"
PEERS = "peers --size 8 --positions 3 --rounds 1"


def bench(command):
    return CliRunner().invoke(main, command, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


# Faulty contenders. The child process finds them by importing this module.
def say_nothing(position):
    return {}


def settle_nothing(position, time_limit):
    assert 1000 < time_limit < 2000
    return Attempt(dict.fromkeys(cells_with(position.rows, "H"), "~"), None)


def hang(given):
    time.sleep(600)


def crash(given):
    raise RuntimeError("out of order")


def allocate(megabytes):
    print("noise on standard output")
    return len(b"x" * (megabytes * 10**6))


@pytest.mark.slow
def test_limit_checks_every_kind_of_case(monkeypatch):
    wide = [case for case in cases.cases(15) if case.board.startswith("wide")]
    chosen = [case for case in cases.cases(15) if not case.board.startswith("wide")] + wide[::8]
    monkeypatch.setattr("gridproof_bench.cli.cases", lambda size: chosen)
    result = bench(f"{LIMIT} --seed 4 --json")
    assert result.exit_code == 0
    assert [f"{each['job']}: {each['board']}" for each in records(result)] == [c.name for c in chosen]
    for record in records(result):
        assert (record["grade"], record["seed"], record["checked"]) == ("ok", 4, record["cells"])
        assert "python-sat" in record["machine"]["versions"]


def test_a_miss_fails_the_command():
    result = bench("limit --size 8 --limit-ms 0 --only 'flood: spiral'")
    assert result.exit_code == 1
    assert "capture flood: spiral: over 0 ms" in result.stdout
    assert "0 of 1 right" in result.stdout
    assert "kernels compiled" in result.stdout or "kernels interpreted" in result.stdout


@pytest.mark.parametrize(
    ("wall_ms", "peak_mb", "grade"),
    [(2000, 500, "ok"), (10, None, "ok"), (2001, 50, "miss"), (10, 501, "miss")],
)
def test_grades(wall_ms, peak_mb, grade):
    assert grade_cost(wall_ms, peak_mb, 2000, 500)[0] == grade


@pytest.mark.parametrize(
    ("chances", "fault"),
    [
        ((0.5, 0.5, 0.5, 0.5), None),
        ((0.5, 0.4, 0.5, 0.6), "add up to its clue"),
        ((0.5, 0.5, 0.5, 0.6), "add up to the total"),
        ((1, 0, 0.5, 0.5), "the reference says ?"),
        ((0.5, 0.5, 1.5, -0.5), "has no verdict"),
    ],
)
def test_wrong_odds_are_caught(chances, fault):
    puzzle = Puzzle(("H1HHH",), frozenset({(0, 0), (0, 3)}))
    found = check_odds(puzzle, dict(zip([(0, 0), (0, 2), (0, 3), (0, 4)], chances, strict=True))).fault
    assert fault in found if fault else found is None


def test_an_estimate_in_place_of_exact_odds_falls_short():
    check = check_odds(Puzzle(("H1H",), frozenset({(0, 0)})), {})
    assert (check.fault, check.shortfall) == (None, "not counted exactly")


def test_a_wide_case_is_told_the_limit_and_too_few_verdicts_are_a_miss(monkeypatch):
    monkeypatch.setattr(cases, "PROVE_IN_TIME", Contender("idle", settle_nothing))
    case = next(case for case in cases.cases(8) if case.board == "wide lattice 35%, all sites")
    result = run_case(case, seed=0, limit_ms=2_000_000)
    assert (result.grade, result.message) == ("miss", "no layout found, and 48 of 48 cells unresolved")


def test_every_case_has_a_name_of_its_own():
    names = [case.name for case in cases.cases(200)]
    assert len(set(names)) == len(names)


def test_the_figures_of_an_estimate():
    exact = np.array([[0.5, np.nan, 0.5, 0.2]])
    estimated, margins = np.array([[0.6, np.nan, 0.48, 0.9]]), np.array([[0.05, np.nan, 0.03, 1]])
    found = graded(compared(Accuracy("row", 4), exact, estimated, margins))
    figures = (
        found.cells,
        found.mean_error,
        found.worst_error,
        found.covered,
        found.mean_margin,
        found.sum_error,
    )
    assert figures == pytest.approx((2, 0.06, 0.1, 0.5, 0.04, 0.78))
    assert (found.passed, found.message) == (
        False,
        "misses the target for mean_error, error_99, covered, sum_error",
    )
    assert graded(compared(Accuracy("row", 4), exact, exact, 0 * exact)).passed


def test_estimates_are_compared_with_exact_answers(monkeypatch):
    monkeypatch.setattr("gridproof_bench.cli.estimate_cases", lambda size: estimate_cases(size)[-1:])
    result = bench("estimates --size 50 --json")
    (record,) = records(result)
    assert record["cells"] > 0
    assert 0 <= record["mean_error"] <= record["worst_error"] < 1
    assert 0 < record["covered"] <= 1
    assert result.exit_code == (not record["passed"])


@pytest.mark.parametrize(
    ("run", "grade", "message"), [(say_nothing, "wrong", "has no verdict"), (crash, "error", "out of order")]
)
@pytest.mark.slow
def test_a_faulty_prover_fails_the_command(monkeypatch, run, grade, message):
    monkeypatch.setattr(cases, "PROVE", Contender("faulty", run))
    result = bench(f"{LIMIT} --only 'prove: scattered, 30%' --json")
    (record,) = records(result)
    assert (result.exit_code, record["grade"]) == (1, grade)
    assert message in record["message"]


def test_a_run_that_hangs_is_stopped():
    with pytest.raises(TimedOut, match="stopped after"):
        measure(Contender("sleeper", time.sleep), [600], timeout=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms report memory differently")
@pytest.mark.slow
def test_peak_memory_is_the_childs_own():
    allocate(200)
    small, large = (measure(Contender("hog", allocate), [megabytes], 60).peak_mb for megabytes in (0, 100))
    assert large - small == pytest.approx(100, abs=15)


@pytest.mark.slow
def test_peers_agree_and_a_missing_one_gets_a_note(monkeypatch):
    monkeypatch.setattr(contests, "SCIPY", replace(contests.SCIPY, needs="no_such_module"))
    monkeypatch.setattr(contests, "_WIDE_PROVE", ())
    monkeypatch.setattr(contests, "_WIDE_COUNT", ())
    result = bench(PEERS)
    assert result.exit_code == 0
    assert result.stdout.count("scipy: not installed: pip install 'gridproof[peers]'") == 1
    rows = [line.split() for line in result.stdout.splitlines()]
    assert [row[-2:] for row in rows if "textbook" in row] == [["3/3", "ok"]]
    assert [row[-2:] for row in rows if "plain" in row] == [["5/5", "ok"]] * 5


@pytest.mark.parametrize(
    ("ours", "theirs", "statuses", "exit_code"),
    [
        (PROVE, Contender("peer", say_nothing), ["ok", "differs"], 1),
        (PROVE, Contender("peer", say_nothing, complete=False), ["ok", "ok"], 0),
        (PROVE, Contender("peer", crash), ["ok", "failed"], 0),
        (Contender("ours", crash), PROVE, ["failed", "ok"], 1),
    ],
)
@pytest.mark.slow
def test_what_fails_peers(monkeypatch, ours, theirs, statuses, exit_code):
    contest = replace(contests.contests(0, 2, 5)[0], contenders=(ours, theirs))
    monkeypatch.setattr("gridproof_bench.cli.contests", lambda *settings: [contest])
    result = bench(f"{PEERS} --json")
    assert ([record["status"] for record in records(result)], result.exit_code) == (statuses, exit_code)


@pytest.mark.parametrize("name", ["cadical", "cp-sat", "ganak"])
@pytest.mark.slow
def test_general_solvers_agree_on_wide_boards(name):
    entered = [(contest, peer) for contest in contests.contests(0, 1, 30) for peer in contest.contenders]
    entered = [(contest, peer) for contest, peer in entered if peer.name == name][:4]
    contest, peer = entered[0]
    if not peer.installed:
        pytest.skip(f"needs {peer.needs}")
    positions = [position for each, _ in entered for (position,) in each.inputs.values()]
    ours = contest.contenders[0]
    for position, answer in zip(positions, measure(peer, positions, 600).answers, strict=True):
        assert contest.agree(ours.read(ours.run(position)), answer)


def test_a_peer_that_runs_out_of_time_is_reported_and_passes():
    contest = next(contest for contest in contests.contests(0, 1, 5) if contest.seconds)
    contest = replace(contest, contenders=(Contender("ours", hang), Contender("peer", hang)), seconds=0.05)
    standings = [(each.status, each.passed) for each in run_contest(contest, rounds=3)]
    assert standings == [("timeout", False), ("timeout", True)]


def test_a_ratio_is_the_peers_time_over_ours(monkeypatch):
    contest = contests.contests(0, 1, 5)[-1]
    contest = replace(contest, contenders=(contest.contenders[0], PLAIN_FILL))
    monkeypatch.setattr("gridproof_bench.cli.contests", lambda *settings: [contest])
    ours, theirs, *_ = records(bench(f"{PEERS} --rounds 2 --json"))
    assert theirs["ratio"] == pytest.approx(theirs["mean_ms"] / ours["mean_ms"])


@pytest.mark.parametrize("command", ["limit --only nothing", "limit --size 0", "peers --rounds 0", "nothing"])
def test_a_wrong_call_exits_with_2(command):
    assert bench(command).exit_code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_exits_with_130():
    script = "from gridproof_bench.cli import main; main()"
    with interruptible([sys.executable, "-c", script, "limit", "--size", "60", "--json"]) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "Interrupted.\n")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("explain --positions 2 --size 12", "explain game, slowest"),
        ("certificates --positions 2 --size 12", "check tight, slowest"),
        ("batch --boards 5 --size 12", "--jobs 2 over"),
        ("arrays --positions 5 --boards 30", "label, two threads"),
        ("learning --steps 2", "6x6x6 tasks, test"),
        ("boards --boards 2 --mines 2 --size 12", "best play on 5x5x2: 266 of 276"),
    ],
)
@pytest.mark.slow
def test_figures_are_measured_and_a_miss_fails_the_command(command, name):
    result = bench(f"{command} --json")
    figures = records(result)
    assert [each["value"] > 0 for each in figures if each["name"].startswith(name)] == [True]
    signs = {"at most": 1, "at least": -1}
    misses = [
        each
        for each in figures
        if each["bound"] and signs[each["bound"]] * (each["value"] - each["target"]) > 0
    ]
    assert result.exit_code == bool(misses)


def test_win_rates_are_paired():
    rates = records(bench("winrate --board 8x8x12 --games 60 --json"))
    assert [each["gain"] for each in rates] == [None] + [
        pytest.approx((later["wins"] - earlier["wins"]) / 60) for earlier, later in pairwise(rates)
    ]
    assert (
        "+0.00 +- 0.00"
        in bench("winrate --board 8x8x1 --games 9 --strategy safest --strategy default").stdout
    )


def test_the_hunt_for_stalls_reports_a_miss_and_a_wrong_answer(monkeypatch):
    pytest.importorskip("exact")
    monkeypatch.setattr(stalls, "SECONDS", 60)
    hunt = "stalls --size 8 --cases 14 --json"
    assert [(each["value"], each["target"]) for each in records(bench(hunt))] == [(0, 0), (0, 0)]
    monkeypatch.setattr(stalls, "by_exact", lambda *_: ({"no such cell"}, set()))
    assert records(result := bench(hunt))[-1]["value"] == 14
    assert result.exit_code == 1
    monkeypatch.setattr(stalls, "SECONDS", 1e-9)
    assert records(bench(hunt))[-2]["value"] > 0


@pytest.mark.slow
def test_peers_times_the_backbones_of_given_formulas(tmp_path):
    pytest.importorskip("exact")
    (tmp_path / "one.cnf").write_text("p cnf 3 2\n1 2 0\n1 -2 0\n")
    standings = records(bench(["peers", "--rounds", "1", "--json", "--formulas", str(tmp_path)]))
    assert [(each["board"], each["agreed"]) for each in standings[:2]] == [("one.cnf", None), ("one.cnf", 1)]
