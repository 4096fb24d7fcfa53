"""A study runs no code and replaces no file unasked, fails aloud, and resumes as it was begun."""

import shlex
import shutil
from pathlib import Path

import pytest
from studies import records

from gridproof_bench.lab.outside import read_reply
from platforms import PYTHON

SMALL = "--family lattice --size 6 --seeds 1 --output out"
RUNS_CODE = "open('ran', 'w').close()"


@pytest.mark.parametrize(
    "entry",
    [f"command = '''x={PYTHON} sent.py {{dimacs}}'''", 'also = [{encoding = "sent.py"}]'],
    ids=["command", "encoding"],
)
def test_the_code_of_a_study_file_needs_consent(bench, no_plots, entry):
    Path("sent.py").write_text(RUNS_CODE)
    Path("sent.toml").write_text(f"[[comparison]]\n{entry}")
    result = bench(f"encodings sent.toml {SMALL}")
    assert (result.exit_code, "sent.py" in result.output, Path("ran").exists()) == (2, True, False)
    bench(f"encodings sent.toml {SMALL} --run-commands")
    assert Path("ran").exists()


@pytest.mark.parametrize(("script", "words"), [("raise SystemExit(3)", "crashed"), ("", "No run was solved")])
def test_a_study_that_shows_nothing_fails(bench, no_plots, script, words):
    Path("solver.py").write_text(script)
    result = bench(f"encodings --command {shlex.quote(f'x={PYTHON} solver.py {{dimacs}}')} {SMALL}")
    assert (result.exit_code, words in result.output) == (1, True)


@pytest.mark.slow
def test_a_report_replaces_only_a_report(bench):
    shutil.copytree(Path(__file__).parents[1] / "batch/stored/1857822/study", "out")
    Path("out/tables").mkdir()
    (path := Path("out/tables/runs.csv")).write_text("mine")
    assert (bench("report out").exit_code, path.read_text()) == (2, "mine")
    Path("out/report.html").write_text("mine")
    assert bench("encodings --output out --resume").exit_code == 2


def test_a_stored_study_resumes_with_its_design_and_its_old_defaults(bench, no_plots):
    shutil.copytree(Path(__file__).parents[1] / "batch/stored/1857822/study", "out")
    assert bench("encodings --output out --resume --seeds 2").exit_code == 0
    assert [run["options"]["total_encoding"] for run in records()] == ["mtotalizer"] * 4
    assert bench("encodings --output out --resume --time-limit 9").exit_code == 2


def test_the_figures_of_roundingsat():
    reply = read_reply(["c conflicts 12", "c propagations 345", "s SATISFIABLE", "v x1 -x2"], 0)
    assert (reply.answer, reply.model, reply.figures) == (
        "sat",
        [1, -2],
        {"conflicts": 12, "propagations": 345},
    )
