"""What only a real process shows: signals, pipes and imports."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from interrupting import interruptible

COMMAND = [sys.executable, "-m", "gridproof"]
EXPERT = Path(__file__).parents[2] / "examples/expert.mine"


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


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "job",
    [
        "gridproof.certify(position)",
        "gridproof.export(position, 'dimacs', total_encoding='sortnetwrk-twice')",
        "gridproof.prove(position, solver='cadical195', count='full', presolve=False)",
    ],
)
@pytest.mark.slow
def test_every_ctrl_c_is_a_keyboard_interrupt(job):
    script = f"""
import gridproof
from random import Random
from gridproof_bench.generators.scatter import tight
position = tight(Random(1), 22, greatest=False, off_by_one=False).position
{job}  # NumPy cannot be imported again after a Ctrl-C in its import
for _ in range(40):
    try:
        print(flush=True)
        while True:
            {job}
    except KeyboardInterrupt:
        pass
"""
    with interruptible([sys.executable, "-c", script]) as process:
        for turn in range(40):
            assert process.stdout.readline()
            while True:  # Python drops an interrupt that lands in a finaliser
                time.sleep(0.02 + turn / 1000)
                process.send_signal(signal.SIGINT)
                if select.select([process.stdout], [], [], 10)[0]:
                    break
        assert process.wait(timeout=60) == 0


def test_ctrl_c_while_a_solver_is_freed_does_not_free_it_twice():
    script = """
import gc, gridproof, pysolvers
real, freed = pysolvers.cadical195_del, []
def interrupted(solver, proof):
    freed.append(real(solver, proof))
    raise KeyboardInterrupt
pysolvers.cadical195_del = interrupted
try:
    gridproof.prove(gridproof.parse("1??", 1), solver="cadical195", presolve=False, count="full")
except KeyboardInterrupt:
    pass
gc.collect()
print(len(freed))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "1\n")


def test_ctrl_c_while_the_benchmarks_start():
    script = """
import sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == "click":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from gridproof_bench.__main__ import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "gridproof-bench: interrupted\n")
