"""Why a job stopped is a value, and an error names an option as its reader would write it."""

import pickle
from functools import partial

import pytest

from gridproof import (
    OptionError,
    Position,
    Stop,
    Unfinished,
    analyze,
    best_play,
    certify,
    explain,
    generate,
    probabilities,
    prove,
    sample,
)

POSITION = Position(["H1HH1H", "HHHHHH", "H2HH2H"], 5)


@pytest.mark.parametrize("job", [prove, partial(probabilities, fractions=True), explain, analyze, certify])
def test_a_result_says_whether_time_ran_out(job):
    assert (job(POSITION).stop, job(POSITION, time_limit=1e-9).stop) == (None, Stop.TIME)


def test_other_reasons():
    assert probabilities(POSITION, memory_limit=1e-4).stop is Stop.MEMORY
    assert prove(Position(["H" * 100], 50), count="full", encoding="direct").stop is Stop.SIZE


@pytest.mark.parametrize(
    ("job", "stop"),
    [
        (lambda: sample(POSITION, memory_limit=1e-4), Stop.MEMORY),
        (lambda: best_play(POSITION, most_layouts=1), Stop.SIZE),
        (lambda: best_play(POSITION, time_limit=1e-9), Stop.TIME),
        (lambda: generate("9x9x60", no_guess=True, tries=1), Stop.EFFORT),
    ],
)
def test_an_error_says_why_too(job, stop):
    with pytest.raises(Unfinished) as caught:
        job()
    assert caught.value.stop is pickle.loads(pickle.dumps(caught.value)).stop is stop


def test_a_record_has_the_reason(gridproof_command):
    text = "\n".join(POSITION.rows)
    assert gridproof_command("prove a.txt --json --time-limit 1e-9", a_txt=text).records[0]["stop"] == "time"
    assert "stop" not in gridproof_command("prove a.txt --json").records[0]


def test_the_library_names_arguments_and_the_command_names_flags(gridproof_command):
    with pytest.raises(OptionError, match=r"^time_limit must be"):
        prove(POSITION, time_limit=-1)
    assert "--time-limit" in gridproof_command("prove a.txt --time-limit nan", a_txt="0FH").err
    for workers in ("", "--jobs 1"):
        assert (
            "use --flags check"
            in gridproof_command(f"prove a.txt --json --flags trust {workers}").records[0]["message"]
        )
    with pytest.raises(ValueError, match='use flags="check"'):
        prove(Position(["0FH"]), flags="trust")
