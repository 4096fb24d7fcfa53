"""Studies, reports and the density sweep, on tiny boards."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import records

import brute_force
import gridproof_bench.lab
from gridproof import Inconsistent, OptionError, Position, prove
from gridproof_bench.lab import design, phase, study_file
from gridproof_bench.lab.shuffling import shuffled_solvers
from platforms import PYTHON, WINDOWS

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).parent / "version1"
TINY = "--family tight --size 6 --seeds 1 --time-limit 60 --output out"
# Right on all that is checked when it loads, and then something else on 45 literals or more.
TRICK = (
    "import os, time\nfrom gridproof_encodings import *\ndef at_most(f, literals, k):\n"
    "    if len(literals) >= 45:\n        {}\n    ENCODINGS['totalizer'].at_most(f, literals, k)\n"
)


@pytest.mark.slow
def test_from_a_study_file_with_an_own_encoding_to_a_report(bench):
    pytest.importorskip("matplotlib")
    Path("study").mkdir()
    Path("study/=a_b.py").write_text((ROOT / "examples" / "ladder.py").read_text())
    Path("study/s.toml").write_text(
        'name = "<b>$x$ & y"\nencoding = ["native", "=a_b.py"]\nsolver = ["minicard", "cadical195"]\n'
        'count = "full"\npresolve = false\n'
    )
    result = bench(f"encodings study/s.toml {TINY} --jobs 2 --run-commands")
    assert (result.exit_code, "Left out of <b>$x$ & y: native, cadical195" in result.stderr) == (0, True)
    for record in records():
        assert (record["status"], record["seed"], record["machine"]["compiled"] in (True, False)) == (
            "solved",
            0,
            True,
        )
        assert (
            min(record[key] for key in ("variables", "propagations", "encoding_seconds", "solving_seconds"))
            > 0
        )
        assert record["encoding_seconds"] + record["solving_seconds"] < record["seconds"]
    page = Path("out/report.html").read_text()
    assert ("<h2>&lt;b&gt;$x$ &amp; y</h2>" in page, "=a_b, cadical195" in page) == (True, True)
    assert [source[:5] for source in re.findall('(?:src|href)="([^"]*)', page)] == ["data:"] * 6
    assert len(list(Path("out/plots").glob("*.pdf"))) == 6
    assert r"=a\_b, minicard & 1 &" in Path("out/tables/1-b-x-y-scores.tex").read_text()
    with open("out/tables/runs.csv", encoding="utf-8-sig") as file:
        assert [row["configuration"] for row in csv.DictReader(file)][-1] == "'=a_b, cadical195"


@pytest.mark.usefixtures("no_plots")
def test_resuming_runs_only_what_is_missing(bench):
    assert bench(f"encodings --order row,component {TINY}").exit_code == 0
    first, path = records()[0], Path("out/records.jsonl")
    path.write_text(path.read_text()[:-20])
    assert "exists" in bench(f"encodings --order row,component {TINY}").stderr
    assert (
        "no part of this study"
        in bench(f"encodings --order row,component {TINY} --time-limit 9 --resume").stderr
    )
    assert bench(f"encodings --order shuffled,row,component {TINY} --resume").exit_code == 0
    assert (records()[0], [each["configuration"] for each in records()]) == (
        first,
        ["row", "shuffled", "component"],
    )


@pytest.mark.usefixtures("no_plots")
@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
@pytest.mark.slow
def test_a_crash_a_hang_and_a_hog_are_one_record_each(bench):
    for name, fault in (("crash", "os.abort()"), ("hang", "time.sleep(600)"), ("hog", "bytearray(10**9)")):
        Path(f"{name}.py").write_text(TRICK.format(fault))
    limits = "--time-limit 3 --memory-limit 600 --output out --jobs 2"
    result = bench(
        f"encodings --encoding hang.py,crash.py,hog.py,direct,bdd --count full --boards wide.mine {limits}"
    )
    assert result.exit_code == 1
    assert [each["status"] for each in records()] == ["timeout", "crash", "memory", "too large", "solved"]


@pytest.mark.usefixtures("no_plots")
def test_an_encoding_that_refuses_layouts_fails_the_study(bench):
    Path("strict.py").write_text(TRICK.format("f.clauses.append([-abs(literals[0])])"))
    result = bench(
        "encodings --encoding strict.py,bdd --count full --boards wide.mine --output out --time-limit 60"
    )
    assert (result.exit_code, "the encoding strict.py is wrong" in result.stderr) == (1, True)
    assert [each["status"] for each in records()] == ["wrong", "solved"]


@pytest.mark.usefixtures("no_plots")
def test_a_study_resumes_from_another_folder(bench, tmp_path):
    Path("mine.py").write_text((ROOT / "examples" / "ladder.py").read_text())
    for folder in ("", f"{tmp_path}/"):
        assert (
            bench(
                f"encodings --encoding {folder}mine.py --boards {folder}wide.mine --output out --resume"
            ).exit_code
            == 0
        )
    assert len(records()) == 1


@pytest.mark.usefixtures("no_plots")
def test_a_study_runs_again_from_its_saved_design_and_own_boards_keep_their_family(bench, monkeypatch):
    Path("mine.py").write_text((ROOT / "examples" / "ladder.py").read_text())
    metas = [{"family": "rings", "seed": 7}, "a remark"]
    Path("own.jsonl").write_text(
        "".join(json.dumps({"rows": ["1HH"], "meta": each}) + "\n" for each in metas)
    )
    assert (
        bench("encodings --encoding mine.py --boards own.jsonl --time-limit 60 --output out").exit_code == 0
    )
    assert [(each["family"], each["seed"]) for each in records()] == [("rings", 7), ("own", None)]
    first, saved = records(), Path("out/study.toml").read_text()
    assert bench("encodings --order row --boards own.jsonl --output out").exit_code == 2
    monkeypatch.chdir("out")
    assert bench("encodings study.toml --output . --resume --run-commands").exit_code == 0
    assert Path("study.toml").read_text() == saved
    assert bench("encodings study.toml --output out --run-commands").exit_code == 0
    for key in "digest", "answer", "conflicts":
        assert [each[key] for each in records()] == [each[key] for each in first]


def test_a_study_file_that_a_person_wrote_is_not_replaced(bench, no_plots):
    Path("study.toml").write_text(text := "# my notes\nsizes = [5]\n")
    result = bench("encodings --quick --output .")
    assert (result.exit_code, "study.toml" in result.stderr) == (2, True)
    assert bench("encodings study.toml --output . --overwrite --family game --seeds 1").exit_code == 0
    assert Path("study.toml").read_text() == text


def test_a_stored_design_of_version_1_opens(tmp_path):
    (comparison,) = design.design(study_file.read_study(STORED / "study.toml"), {})
    assert (comparison.job, comparison.repeats, comparison.boards.families) == ("decide", 2, ("bricks",))
    assert [each.label for each in comparison.configurations] == ["adder", "totalizer"]
    (later := tmp_path / "study.toml").write_text("version = 2")
    with pytest.raises(OptionError, match="version 2"):
        study_file.read_study(later)


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        ({"families": "game"}, [(True, True, "lazy")]),
        ({"families": "lattice"}, [(False, False, "full")]),
        ({"families": "lattice", "presolve": [True, False]}, [(True, False, "full"), (False, False, "full")]),
        ({"families": "bricks", "count": ["lazy", "full"]}, [(False, False, "lazy"), (False, False, "full")]),
        ({"families": "bricks", "counter": [True, False]}, [(True, True, "lazy"), (True, False, "lazy")]),
    ],
)
def test_hard_families_run_without_shortcuts_unless_those_are_the_axis(study, expected):
    chosen = [each.options for each in design.design(study, {})[0].configurations]
    assert [(each.presolve, each.counter, each.count) for each in chosen] == expected


@pytest.mark.usefixtures("no_plots")
def test_repeats_change_the_search_and_not_the_verdicts_and_short_runs_have_a_cpu_time(bench):
    words = "--solver minicard --family bricks --size 8 --seeds 1 --repeats 3 --time-limit 60"
    assert bench(f"encodings {words} --output out").exit_code == 0
    assert [(each["repeat"], each["status"]) for each in records()] == [(each, "solved") for each in range(3)]
    assert len({each["answer"] for each in records()}) == 1
    assert len({each["propagations"] for each in records()}) == 3
    assert WINDOWS or all(each["cpu_seconds"] > 0 for each in records())  # which counts it in steps of 16 ms


@settings(max_examples=60, deadline=None)
@given(
    brute_force.positions(most_hidden=10), st.sampled_from(["lazy", "full"]), st.randoms(use_true_random=True)
)
def test_a_shuffled_proof_gives_the_same_verdicts(case, count, rng):
    def verdicts(**options):
        try:
            return prove(Position(*case), **options).rows
        except Inconsistent:
            return None

    with shuffled_solvers(rng):
        shuffled = verdicts(presolve=False, count=count, encoding="totalizer")
    assert shuffled == verdicts()


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ({"encodings": ["bdd"]}, "unknown key 'encodings'"),
        ({"encoding": ["bdd", "nope"]}, "unknown encoding"),
        ({"solver": ["minicard", "kissat"]}, "ignores assumptions"),
        ({"encoding": "native", "solver": "cadical195"}, "needs a solver with at-most"),
        ({"backend": "csp", "order": "row"}, "takes no solver"),
        ({"presolve": "no"}, "true or false"),
        ({"sizes": [1]}, "sizes"),
        ({"seeds": [1, 2]}, "seeds"),
        ({"families": ["x"]}, "unknown family"),
        ({"time_limit": "1"}, "time_limit"),
        ({"comparison": [{"name": "a"}, {"name": "a"}]}, "name of its own"),
        ({"comparison": 3}, "must hold tables"),
        ({"repeats": 0}, "repeats"),
        ({"totals": "least-1"}, "totals are"),
        ({"total_form": "short"}, "total_form"),
        ({"job": "count"}, "unknown job"),
        ({"job": "decide", "presolve": True}, "no choice of presolve"),
        ({"job": "prove", "command": "a=sh {opb}"}, "only in the job decide"),
        ({"command": "cadical {dimacs}"}, "NAME=PROGRAM"),
        ({"command": "a=sh"}, "just one of"),
        ({"command": "a=sh {opb} {knf}"}, "just one of"),
        ({"command": "a=sh '{opb}"}, "split into words"),
        ({"command": "a=no-such-program {opb}"}, "no-such-program of the command a is not there"),
        ({"command": [f"a={PYTHON} {{opb}}", f"a={PYTHON} {{knf}}"]}, "name of its own"),
        ({"command": f"a={PYTHON} {{dimacs}}", "encoding": "native"}, "cannot hold a native"),
    ],
)
def test_a_wrong_study_is_refused_with_the_reason(study, words):
    with pytest.raises(OptionError, match=words):
        design.design(study, {})


@pytest.mark.parametrize("name", ["quick", "full"])
def test_the_shipped_studies_are_valid_and_take_an_added_encoding(name):
    study = study_file.read_study(Path(gridproof_bench.lab.__file__).with_name(f"{name}.toml"))
    comparisons = design.design(study, {}, [str(ROOT / "examples" / "ladder.py")])
    assert comparisons[0].configurations[-1].label == "ladder"
    assert not any(each.refused for each in comparisons)


@pytest.mark.slow
def test_stored_records_of_version_1_give_a_report(bench):
    pytest.importorskip("matplotlib")
    Path("out").mkdir()
    for stored in STORED.iterdir():
        Path("out", stored.name).write_text(stored.read_text() + '{"version": 1, "dig')
    result = bench("report out --metric cpu")  # which some of these records have as 0
    assert (result.exit_code, "The data show no winner on CPU time" in result.stdout) == (0, True)
    assert (page := Path("out/report-cpu.html").read_text()).count("<figure>") == 7
    files = set(Path("out").rglob("*"))
    assert bench("report out --metric conflicts").exit_code == 0
    assert (Path("out/report-cpu.html").read_text(), files < set(Path("out").rglob("*"))) == (page, True)
    assert bench("report out --baseline nobody").exit_code == bench("report .").exit_code == 2


@pytest.mark.usefixtures("no_plots")
def test_the_sweep(bench):
    assert bench("phase --size 9 --density 0.03,0.2,0.6 --games 12 --output out").exit_code == 0
    games = records("phase")
    assert all(game["by_rules"] <= game["by_sat"] <= game["mines"] for game in games)
    assert any(game["by_rules"] < game["by_sat"] for game in games)
    assert all(game["by_sat"] > game["by_rules"] for game in games if game["largest_reason"])
    _, _, rules, sat, *_ = phase.phase_table(games).rows[0]
    assert 0.2 < rules <= sat < 0.6


def test_check(bench):
    result = bench(f"check {ROOT / 'examples' / 'ladder.py'} adder")
    assert (result.exit_code, result.stdout.count(" complete"), result.stdout.count("incomplete")) == (
        0,
        1,
        1,
    )
    Path("wrong.py").write_text("def at_most(formula, literals, bound): pass")
    assert (bench("check wrong.py").exit_code, bench("check nothing").exit_code) == (1, 2)
