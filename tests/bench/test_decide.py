"""The job `decide`: its questions, outside solvers, and benchmark sets."""

import json
import shlex
import shutil
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
from pysat.card import CardEnc, EncType
from pysat.formula import CNF
from pysat.solvers import Cadical195
from studies import records

from gridproof.support.rectangles import with_marks
from gridproof_bench.lab.instances import HARD_FAMILIES, BoardSet
from gridproof_bench.lab.outside import Command, read_reply
from gridproof_bench.puzzle import cells_with
from gridproof_bench.reference.equations import Equation, load_solver, read_equations
from interrupting import interruptible
from platforms import PYTHON

pytestmark = pytest.mark.usefixtures("no_plots")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="limits and orphans are handled on Linux")
TWO = "--family bricks --size 8 --seeds 2 --output out"
"""One question of each kind."""

HONEST = """
from pysat.formula import CNF
from pysat.solvers import Minisat22
solver = Minisat22(bootstrap_with=CNF(from_file=sys.argv[-1]))
print("s SATISFIABLE\\nv", *solver.get_model(), 0) if solver.solve() else print("s UNSATISFIABLE")
"""
# It leaves a grandchild in a session of its own, whose parent has ended.
STRAY = "import subprocess; open('pids', 'a').write(str(subprocess.Popen(['sleep', '600'], start_new_session=True).pid) + ' ')"  # noqa: E501
LEAVE_A_STRAY = f"subprocess.run([sys.executable, '-c', {STRAY!r}])"


def solvers(**bodies):
    """The options that run each piece of Python as an outside solver."""
    for name, body in bodies.items():
        Path(f"{name}.py").write_text(f"import os, subprocess, sys, time\n{body}")
    commands = (f"{name}={PYTHON} {name}.py {{dimacs}}" for name in bodies)
    return " ".join(f"--command {shlex.quote(each)}" for each in commands)


def statuses(expected):
    return {each["configuration"]: each["status"] for each in records() if each["expected"] == expected}


def strays():
    return [pid for pid in map(int, Path("pids").read_text().split()) if psutil.pid_exists(pid)]


def single_clues_fail(rows):
    """Whether clues that are full or empty, one at a time, run into a contradiction."""
    equations = read_equations([row.replace("M", "H").replace("S", "H") for row in rows])
    known = dict.fromkeys(cells_with(rows, "M"), 1) | dict.fromkeys(cells_with(rows, "S"), 0)
    for cells, mines in equations * len(equations):
        left = [cell for cell in cells if cell not in known]
        if not 0 <= (need := mines - sum(known.get(cell, 0) for cell in cells)) <= len(left):
            return True
        known |= dict.fromkeys(left, int(need > 0)) if need in (0, len(left)) else {}
    return False


@pytest.mark.parametrize("family", HARD_FAMILIES)
def test_half_the_questions_have_no_model_and_single_clues_answer_none(family):
    asked = list(BoardSet((family,), (8,), 4, ()).asked(pytest.fail))
    assert sorted(each.question.expected for each in asked) == ["sat", "sat", "unsat", "unsat"]
    for _, _, _, position, (cell, assume, expected), *_ in asked:
        hidden = cells_with(position.rows, "H")
        assumed = Equation((cell,), int(assume == "mine"))
        total = CardEnc.equals(list(range(1, len(hidden) + 1)), position.mines, encoding=EncType.totalizer)
        with load_solver(hidden, [*read_equations(position.rows), assumed]) as solver:
            solver.append_formula(total.clauses)
            assert solver.solve() == (expected == "sat")
        assert not single_clues_fail(with_marks(position.rows, {cell: assume[0].upper()}))


def test_a_board_without_a_question_is_named_and_left_out(bench):
    Path("own.jsonl").write_text('{"rows": ["1H"]}\n{"rows": ["2H"]}\n{"rows": ["1HH", "HHH"]}\n')
    result = bench("encodings --job decide --solver minicard --boards own.jsonl --output out")
    assert (result.exit_code, result.stderr.count("Left out")) == (0, 2)
    assert [(each["instance"][0], each["status"], each["answer"]) for each in records()] == [
        ("3", "solved", "sat")
    ]


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ["cadical", "clasp"])), reason="needs cadical and clasp")
def test_real_solvers_answer_shuffled_formulas(bench):
    commands = "--command 'cadical=cadical {dimacs}' --command 'clasp=clasp --stats {opb}'"
    assert bench(f"encodings --job decide {commands} --repeats 2 --time-limit 60 {TWO}").exit_code == 0
    assert [(each["status"], each["answer"]) for each in records()] == [
        ("solved", each["expected"]) for each in records()
    ]
    assert len(records()) == 8
    assert all(each["cpu_seconds"] > 0 and each["conflicts"] is not None for each in records())


@pytest.mark.slow
def test_a_crash_or_a_wrong_answer_is_that_runs_status(bench):
    commands = solvers(
        honest=HONEST,
        sayer="print('s SATISFIABLE')",
        naysayer="sys.exit(20)",
        forger="print('s SATISFIABLE\\nv 1 2 0')",
        mute="sys.stdout.buffer.write(b'\\xff s UNKNOWN')",
        crasher="print('s UNSATISFIABLE', flush=True); os.abort()",
        torn="print('s UNSATISFIABLE'); sys.exit(10)",
    )
    result = bench(f"encodings {commands} --time-limit 60 {TWO}")
    same = {"honest": "solved", "forger": "wrong", "mute": "unknown", "crasher": "crash", "torn": "crash"}
    assert statuses("sat") == same | {"sayer": "unknown", "naysayer": "wrong"}
    assert statuses("unsat") == same | {"sayer": "wrong", "naysayer": "solved"}
    assert (result.exit_code, result.stderr.count("Wrong answer in")) == (1, 4)


@on_linux
@pytest.mark.slow
def test_an_outside_solver_is_held_to_the_limits_with_all_that_it_started(bench):
    commands = solvers(
        hang=f"{LEAVE_A_STRAY}; time.sleep(600)",
        hog="bytearray(10**9)",
        family="os.fork(); os.fork(); kept = b'x' * 200_000_000; time.sleep(600)",
        careless=f"{LEAVE_A_STRAY}\n{HONEST}",
    )
    result = bench(f"encodings {commands} --time-limit 3 --memory-limit 500 {TWO} --seeds 1")
    assert [each["status"] for each in records()] == ["timeout", "memory", "memory", "solved"]
    assert (result.exit_code, len(Path("pids").read_text().split()), strays()) == (0, 2, [])


@on_linux
@pytest.mark.slow
@pytest.mark.parametrize(("how", "more"), [(signal.SIGINT, ""), (signal.SIGINT, "--jobs 1"), (9, "")])
def test_an_outside_solver_ends_with_the_study(bench, how, more):
    words = f"encodings {solvers(hang=f'{LEAVE_A_STRAY}; time.sleep(600)')} --time-limit 600 {TWO} {more}"
    code, end = "from gridproof_bench.cli import main; main()", time.monotonic() + 60
    with interruptible([sys.executable, "-c", code, *shlex.split(words)]) as study:
        while not (Path("pids").exists() and strays()):
            assert study.poll() is None
            time.sleep(0.02)
        stray = psutil.Process(*strays())
        study.send_signal(how)
        study.wait(timeout=60)
    while stray.is_running() and stray.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < end
        time.sleep(0.02)


def test_a_command_goes_through_no_shell_and_a_missing_program_starts_nothing(bench):
    assert bench(f"encodings --command 'a=no-such-program {{opb}}' {TWO}").exit_code == 2
    assert not Path("out").exists()
    command = shlex.quote(f"a={PYTHON} -c pass {{knf}} > made; $(touch made)")
    assert bench(f"encodings --command {command} {TWO} --seeds 1").exit_code == 1
    assert ([each["status"] for each in records()], list(Path().glob("made*"))) == (["unknown"], [])


@pytest.mark.parametrize(
    ("output", "status", "answer", "model", "faulty"),
    [
        ("s OPTIMUM FOUND\r\nv x1 ~x2\r\n", 30, "sat", [1, -2], False),
        ("s UNSATISFIABLE", 0, "unsat", None, False),
        ("c s SATISFIABLE\n\ns UNKNOWN", 0, None, None, False),
        ("s SATISFIABLE\nv 1 two 0", 10, "sat", [1], True),
        ("s SATISFIABLE\ns UNSATISFIABLE", 0, None, None, True),
        ("s UNSATISFIABLE", 1, None, None, True),
    ],
)
def test_replies(output, status, answer, model, faulty):
    reply = read_reply(output.splitlines(keepends=True), status)
    assert (reply.answer, reply.model, bool(reply.fault)) == (answer, model, faulty)


def test_a_benchmark_set_has_the_answers_of_its_formulas_and_the_fields_of_version_1(bench):
    assert bench(f"instances {TWO} --to dimacs,opb,knf --total-encoding adder").exit_code == 0
    lines = records("manifest")
    assert sorted(each["file"] for each in lines) == sorted(path.name for path in Path("out").glob("bricks*"))
    assert [each["format"] for each in lines] == ["dimacs", "opb", "knf"] * 2
    for each in lines[::3]:
        with Cadical195(bootstrap_with=CNF(from_file=f"out/{each['file']}")) as solver:
            assert solver.solve() == (each["expected"] == "sat")
    stored = json.loads((Path(__file__).parent / "version1" / "manifest.jsonl").read_text())
    assert {key: type(lines[0][key]) for key in stored} == {key: type(value) for key, value in stored.items()}
    assert (bench(f"instances {TWO}").exit_code, records("manifest")) == (2, lines)
    assert bench(f"instances {TWO} --to opb --encoding bdd --overwrite").exit_code == 2


def test_the_path_of_a_program_keeps_the_separators_of_the_system():
    command = Command.parse(f"a={Path('solvers/a')} {{opb}}")
    assert command.words == (str(Path("solvers/a")), "{opb}")
    assert Command.parse(str(command)) == command
