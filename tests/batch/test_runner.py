import gzip
import subprocess
import sys
from itertools import count, islice

import pytest
from chores import chore, lost

from gridproof import (
    Failure,
    OptionError,
    Position,
    analyze_many,
    capture_many,
    prove,
    prove_many,
    read_positions,
)
from gridproof.formats import Entry
from gridproof.render.outcome import attempt
from gridproof.support.workers.runner import Work, Workers
from platforms import WINDOWS


def run(items, patience=None):
    return Workers(jobs=2).run(Work(chore, lost, lambda _: 1, patience), items)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "its worker crashed, with status 3"),
        pytest.param(
            "killed",
            "its worker was killed, perhaps for lack of memory",
            marks=pytest.mark.skipif(WINDOWS, reason="needs POSIX signals"),
        ),
        ("memory", "its worker ran out of memory"),
    ],
)
def test_a_dying_worker_costs_one_item(fault, reason):
    items = [*range(700), fault, *range(700), fault]
    assert list(run(items)) == [f"{fault}: {reason}" if item == fault else item for item in items]


@pytest.mark.slow
def test_a_hanging_worker_is_stopped():
    assert list(run([1, "hang", 2], patience=4)) == [
        1,
        "hang: it was stopped after 4 s, far past its time limit",
        2,
    ]


def test_an_exception_reaches_the_caller():
    with pytest.raises(KeyError):
        list(run([1, "bug"]))


@pytest.mark.parametrize(("fault", "message"), [("memory", "memory ran out"), ("bug", "KeyError: 'bug'")])
def test_a_job_that_raises_costs_one_board(fault, message):
    outcome = attempt(Entry("id", board=fault), chore)
    assert (outcome.status, outcome.message) == ("error", message)


def test_an_endless_input_is_read_only_a_little_ahead_and_closing_does_not_wait():
    items = count()
    results = run(item if item != 30_000 else "hang" for item in items)
    assert list(islice(results, 29_000)) == list(range(29_000))
    results.close()
    assert next(items) < 29_000 + 2 * 8 * 256 + 512


@pytest.mark.parametrize("jobs", [None, 2])
def test_many_gives_what_one_gives(boards, jobs):
    path = boards(60)
    entries = list(read_positions(path))
    path.with_suffix(".gz").write_bytes(gzip.compress(path.read_bytes()))
    proved, analyzed = (
        list(prove_many(path.with_suffix(".gz"), jobs=jobs)),
        list(analyze_many(entries, jobs=jobs)),
    )
    assert {each.status for each in proved} == {"ok", "inconsistent", "error"}
    for entry, verdicts, analysis in zip(entries, proved, analyzed, strict=True):
        assert (analysis.id, analysis.meta, verdicts.meta) == (entry.id, entry.meta, entry.meta)
        if isinstance(verdicts, Failure):
            assert (verdicts.conflict is None, analysis) == (entry.board is None, verdicts)
        else:
            assert verdicts == analysis.verdicts == prove(entry.board)


def test_what_is_no_board_is_a_failure():
    assert [each.status for each in prove_many([None, "1H", 3, Position(["1H"])])] == ["error"] * 3 + ["ok"]
    board = [list("XXX"), list("XOX"), list("XXX")]
    assert [each.status for each in capture_many([[["?"]], [], board], jobs=1)] == ["error", "ok", "ok"]
    assert next(capture_many([board])).captured == (board[1][1] == "O")


@pytest.mark.parametrize("options", [{"jobs": 0}, {"jobs": 2, "scheduler": "x"}, {"solver": "x"}])
def test_a_wrong_option_is_refused_at_the_call(options):
    with pytest.raises(OptionError):
        prove_many([], **options)


def test_a_script_needs_no_main_guard_and_may_leave_early(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import gridproof\nprint('once')\n"
        "results = gridproof.prove_many([gridproof.Position(['1H'])] * 999, jobs=2)\n"
        "print(next(results).rows)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stdout, done.stderr) == (0, "once\n('.M',)\n", "")


def test_results_before_a_failing_input_still_arrive():
    results = run(1 // (5 - item) for item in range(9))
    assert list(islice(results, 5)) == [0, 0, 0, 0, 1]
    with pytest.raises(ZeroDivisionError):
        next(results)
