"""A hard board ends by itself, shows that it is being worked on, and gives what it has to Ctrl-C."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from random import Random

import pytest

from gridproof_bench.generators.patterns import patterned
from interrupting import interruptible, press_ctrl_c

COMMAND = [sys.executable, "-m", "gridproof"]


@pytest.fixture
def boards(tmp_path):
    """An easy board, and then one that is hard for `--count full`."""
    lattice = patterned(Random(1), 80, "lattice", 0.35, True).position
    hard = {"rows": lattice.rows, "mines": lattice.mines}
    (path := tmp_path / "boards.jsonl").write_text(f'{{"rows": ["H"]}}\n{json.dumps(hard)}\n')
    return path


@pytest.mark.parametrize("job", ["prove", "analyze", "explain", "sample", "grade --move 0,1"])
def test_the_default_limit_and_none(gridproof_command, job):
    for option, limit in ("", 60), ("--time-limit none", None), ("--time-limit 2.5", 2.5):
        [record] = gridproof_command(f"{job} a.mine --json {option}", a_mine="2x1x1\n1H").records
        assert record["options"]["time_limit"] == limit
    assert "or none; not 'never'" in gridproof_command(f"{job} a.mine --time-limit never").err


def test_playing_and_dealing_have_the_limit_too(gridproof_command):
    for job in "play", "generate --no-guess":
        assert gridproof_command(f"{job} --board beginner --json").records[0]["options"]["time_limit"] == 60


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "--solver cadical195", "--backend csp", "--jobs 2"])
def test_ctrl_c_prints_what_was_proved_and_leaves_the_board_to_a_resumed_run(boards, options):
    output = boards.with_name("out")
    command = [*COMMAND, "prove", boards, "--json", "--count", "full", "--output", output, *options.split()]
    with interruptible(command) as process:
        assert json.loads(process.stdout.readline())["status"] == "ok"
        time.sleep(2)
        press_ctrl_c(process)
        out, errors = process.communicate(timeout=60)
    record = json.loads(out)
    assert (record["status"], record["stop"], bool(record["mined"])) == ("partial", "interrupt", True)
    assert (process.returncode, errors.splitlines()[-1]) == (130, "gridproof: interrupted")
    assert output.read_text().count("\n") == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
@pytest.mark.slow
def test_a_slow_board_shows_progress_on_a_terminal(boards):
    import pty

    ours, theirs = pty.openpty()
    command, shown = [*COMMAND, "prove", boards, "--count", "full", "--backend", "csp"], b""
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while b"s of 60; Ctrl-C shows what is proved" not in shown:
                shown += terminal.read(4096)
        process.kill()
    assert (b"1/2" in shown or b"1/?" in shown, b"s of 60" in shown) == (True, True)


def test_different_seeds_share_no_deal(gridproof_command):
    one, two = (gridproof_command(f"generate --boards 30 --json --seed {seed}").records for seed in (1, 2))
    assert len({tuple(record["layout"]) for record in one + two}) == 60
    for record in one[0], two[-1]:
        assert gridproof_command(f"generate --json --seed {record['options']['seed']}").records == [record]
    assert one[0]["options"]["seed"] == 1


def test_the_limit_of_a_saved_game_counts_every_move(gridproof_command):
    game = {"format": "gridproof game", "version": 1, "layout": ["*" + "." * 999] * 1000}
    run = gridproof_command("review g.json", g_json=json.dumps(game | {"moves": [["flag", 0, 0]] * 51}))
    assert (run.status, "exceed 50,000,000" in run.err) == (1, True)


@pytest.mark.parametrize("name", ["presolve", "counter"])
def test_the_switches_switch_off(gridproof_command, name):
    on, off = (
        gridproof_command(f"prove a --json {each}", a="1H").records[0] for each in ("", f"--no-{name}")
    )
    assert (on["options"][name], off["options"][name]) == (True, False)
