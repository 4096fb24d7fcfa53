"""Studies of systems, of the forms of the total, of wrong encodings and of Exact."""

from pathlib import Path

import pytest
from studies import records

from gridproof import load
from gridproof_bench.lab import design
from gridproof_bench.lab.instances import BoardSet
from gridproof_bench.lab.scores import rankings
from gridproof_bench.lab.summaries import why_table

pytestmark = pytest.mark.usefixtures("no_plots")
OUT = "--time-limit 60 --output out"
LAX = (
    "from gridproof_encodings import ENCODINGS\ndef at_most(f, literals, k):\n"
    "    if len(literals) <= 64:\n        ENCODINGS['totalizer'].at_most(f, literals, k)\n"
)


def formula(name, *rows):
    terms = (f"{' '.join(f'+1 x{each}' for each in cells)} {bound} ;\n" for cells, bound in rows)
    size = max(max(cells) for cells, _ in rows)
    Path(name).write_text(f"* #variable= {size} #constraint= {len(rows)}\n{''.join(terms)}")


@pytest.mark.parametrize("job", ["prove", "decide"])
def test_the_encoding_under_study_does_the_work_on_a_formula(bench, job):
    formula("a.opb", (range(1, 7), "= 3"), (range(1, 8), "= 5"))
    assert bench(f"encodings --job {job} --total-encoding adder,bdd --boards a.opb {OUT}").exit_code == 0
    adder, bdd = records()
    assert adder["answer"] == bdd["answer"] == ("unsat" if job == "decide" else "inconsistent")
    assert (adder["strength"], bdd["strength"], adder["at_mosts"]) == ("incomplete", "complete", 0)
    assert adder["clauses"] != bdd["clauses"]
    assert min(adder["conflicts"], adder["decisions"], bdd["conflicts"], bdd["decisions"]) > 0
    (ranking,) = rankings([adder, bdd])
    fields = "variables", "clauses", "at_mosts", "strength", "conflicts", "decisions", "propagations"
    assert ["adder", *map(adder.get, fields)] in why_table(ranking).rows


@pytest.mark.parametrize("job", ["prove", "decide"])
def test_a_wrong_encoding_is_named_and_fails_again_on_its_counterexample(bench, job):
    Path(name := f"lax_{job}.py").write_text(LAX)
    formula("a.opb", (range(1, 101), "= 30"), (range(1, 4), "= 1"))
    result = bench(f"encodings --job {job} --encoding {name} --boards a.opb {OUT}")
    assert (result.exit_code, f"the encoding {name} is wrong" in result.stderr) == (1, True)
    (saved,) = Path("out").glob("counterexample-*.opb")
    assert (records()[0]["status"], len(load(saved).cells), str(saved) in result.stderr) == (
        "wrong",
        65,
        True,
    )
    again = bench(f"encodings --job decide --encoding {name},bdd --boards {saved} {OUT} --overwrite")
    assert (again.exit_code, [each["status"] for each in records()]) == (1, ["wrong", "solved"])


def test_the_form_is_an_axis_that_a_study_can_gain(bench):
    boards = f"--family lattice --size 9 --seeds 1 --total least --solver minisat22 {OUT}"
    assert bench(f"encodings {boards}").exit_code == 0
    assert bench(f"encodings {boards} --total-form plain,residual --resume").exit_code == 0
    plain, residual = records()
    assert [each["options"]["total_form"] for each in (plain, residual)] == ["plain", "residual"]
    assert (plain["answer"], plain["conflicts"] > residual["conflicts"]) == (residual["answer"], True)
    assert {each.label for each in rankings([plain, residual])[0].scores} == {"minisat22", "residual"}


def test_the_totals_of_generated_boards():
    boards = BoardSet(("lattice",), (8,), 1, (), ("least", "least+2", "own", "greatest-1", "greatest"))
    least, above, own, below, greatest = (each.subject.mines for each in boards.instances())
    assert (above - least, greatest - below, least <= own <= greatest, least < greatest) == (2, 1, True, True)


@pytest.mark.parametrize("job", ["prove", "decide"])
def test_exact_answers_the_same_questions(bench, job):
    pytest.importorskip("exact")
    boards = "--family bricks,pigeons --size 6 --seeds 2 --repeats 2"
    assert bench(f"encodings --job {job} --solver exact,minicard {boards} {OUT}").exit_code == 0
    exact, own = records()[::2], records()[1::2]
    assert {each["status"] for each in exact} == {"solved"}
    assert [each["answer"] for each in exact] == [each["answer"] for each in own]


def test_a_benchmark_set_of_systems(bench):
    assert (
        bench(
            "instances --family cover --size 3 --seeds 2 --to knf --total-form residual --output out"
        ).exit_code
        == 0
    )
    assert [(each["cell"], each["total_form"]) for each in records("manifest")] == [(None, "residual")] * 2


def test_systems_run_without_shortcuts():
    (only,) = design.design({"families": "sums"}, {})[0].configurations
    assert (only.options.presolve, only.options.counter, only.options.total_form) == (False, False, "plain")
