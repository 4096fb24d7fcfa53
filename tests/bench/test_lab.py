"""Studies, reports and the density sweep, on tiny boards."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridproof_bench.lab
from gridproof import OptionError
from gridproof_bench.cli import main
from gridproof_bench.lab import design, phase
from gridproof_bench.lab.scores import disagreements, rankings

ROOT = Path(__file__).parents[2]
TINY = "--family tight --size 6 --seeds 1 --time-limit 60 --output out"
# Right on all that is checked when it loads, and then something else on 45 literals or more.
TRICK = (
    "import os, time\nfrom gridproof_encodings import *\ndef at_most(f, literals, k):\n"
    "    if len(literals) >= 45:\n        {}\n    ENCODINGS['totalizer'].at_most(f, literals, k)\n"
)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wide.mine").write_text(f"50x1x10\n{'H' * 50}\n")
    return lambda command: CliRunner().invoke(main, command, catch_exceptions=False)


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def records(name="records"):
    return [json.loads(line) for line in Path(f"out/{name}.jsonl").read_text().splitlines()]


@pytest.mark.slow
def test_from_a_study_file_with_an_own_encoding_to_a_report(bench):
    pytest.importorskip("matplotlib")
    Path("study").mkdir()
    Path("study/=a_b.py").write_text((ROOT / "examples" / "ladder.py").read_text())
    Path("study/s.toml").write_text(
        'name = "<b>$x$ & y"\nencoding = ["native", "=a_b.py"]\nsolver = ["minicard", "cadical195"]\n'
        'count = "full"\npresolve = false\n'
    )
    result = bench(f"encodings study/s.toml {TINY} --jobs 2")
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
    assert [source[:5] for source in re.findall('(?:src|href)="([^"]*)', page)] == ["data:"] * 4
    assert len(list(Path("out/plots").glob("*.pdf"))) == 4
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
    assert result.exit_code == 0
    assert [each["status"] for each in records()] == ["timeout", "crash", "memory", "too large", "solved"]


@pytest.mark.usefixtures("no_plots")
def test_a_disagreement_fails_the_study(bench):
    Path("strict.py").write_text(TRICK.format("f.clauses.append([-abs(literals[0])])"))
    result = bench(
        "encodings --encoding strict.py,bdd --count full --boards wide.mine --output out --time-limit 60"
    )
    assert (result.exit_code, "[strict] against [bdd]" in result.stderr) == (1, True)


def run(configuration, instance, seconds, side=5):
    head = {
        "comparison": "c",
        "configuration": configuration,
        "instance": instance,
        "board": instance,
        "seed": instance,
    }
    result = {"status": "solved" if seconds else "timeout", "seconds": seconds, "answer": seconds and "x"}
    return (
        head
        | result
        | {
            "family": "f",
            "height": side,
            "width": side,
            "options": {"time_limit": 10, "order": configuration[0]},
        }
    )


def test_a_configuration_keeps_its_runs_when_a_new_axis_changes_its_label():
    (ranking,) = rankings([run("a", 1, 1.0), run("b, x", 1, 3.0), run("a, x", 2, 1.0), run("b, x", 2, 3.0)])
    assert [(each.label, len(each.runs)) for each in ranking.scores] == [("a, x", 2), ("b, x", 2)]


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


def test_scores():
    runs = [run("a", 1, 1.0), run("b", 1, 3.0), run("a", 2, None, 9), run("b", 2, 5.0, 9), run("a", 3, 0.1)]
    (ranking,) = rankings(runs)
    assert [(each.label, each.par2, each.spread, each.reach("f")) for each in ranking.scores] == [
        ("b", 4.0, (3.0, 5.0), "9x9"),
        ("a", 10.5, (1.0, 20.0), "5x5"),
    ]
    assert (ranking.best.par2, ranking.left_out, ranking.winner("f", 25), disagreements(runs)) == (
        3.0,
        1,
        "a",
        [],
    )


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
    ],
)
def test_a_wrong_study_is_refused_with_the_reason(study, words):
    with pytest.raises(OptionError, match=words):
        design.design(study, {})


@pytest.mark.parametrize("name", ["quick", "full"])
def test_the_shipped_studies_are_valid_and_take_an_added_encoding(name):
    study = design.read_study(Path(gridproof_bench.lab.__file__).with_name(f"{name}.toml"))
    comparisons = design.design(study, {}, [str(ROOT / "examples" / "ladder.py")])
    assert comparisons[0].configurations[-1].label == "ladder"
    assert not any(each.refused for each in comparisons)


@pytest.mark.slow
def test_stored_records_of_version_1_give_a_report(bench):
    pytest.importorskip("matplotlib")
    Path("out").mkdir()
    for stored in (Path(__file__).parent / "version1").iterdir():
        Path("out", stored.name).write_text(stored.read_text() + '{"version": 1, "dig')
    assert bench("report out").exit_code == 0
    assert Path("out/report.html").read_text().count("<figure>") == 5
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
