"""What only a real process shows: signals, pipes and imports."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

import brute_force
from interrupting import interruptible

COMMAND = [sys.executable, "-m", "gridproof"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("options", ["", "--solver cadical195", "--backend csp"])
@pytest.mark.slow
def test_ctrl_c_ends_a_long_solve(tmp_path, options):
    rows, _ = brute_force.random_position(random.Random(1), 60, 60, hidden=3000, density=0.5)
    boards = tmp_path / "boards.jsonl"
    hard = {"rows": rows, "mines": "".join(rows).count("F") + 1500}
    boards.write_text(f'{{"rows": ["H"]}}\n{json.dumps(hard)}\n')
    with interruptible([*COMMAND, "prove", boards, "--json", "--count", "full", *options.split()]) as process:
        assert json.loads(process.stdout.readline())["status"] == "ok"
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (130, "gridproof: interrupted")


def test_standard_input_and_light_imports():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "prove", "-", "--json"],
        input="1 ?\n1 ?\n",
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["verdicts"] == [".?", ".?"]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pysat" in imported
    assert not imported & {"numpy", "networkx", "rich", "constraint"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_one_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "prove", "-"], input="1H", stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (
        1,
        "gridproof: cannot write the results: No space left on device\n",
    )
