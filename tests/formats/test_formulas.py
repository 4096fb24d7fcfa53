"""Systems as files: DIMACS, KNF, OPB and gridproof's own JSON, in Python and in every command."""

import csv
import gzip
from itertools import product
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

import gridproof
import systems
from gridproof import BoardError, Not, System, at_most, exactly

CNF = "c a remark\np cnf 4 3\n1 -2 0\n2 0 -1\n 3 -3 0\n%\n0\n"
NAMED = System(["a", 2, (0, "z")], [exactly(1, ["a", Not((0, "z"))], "left"), at_most(1, [2, "a"])], 2)


def models(system):
    """By the twin, from the system's public fields."""
    place = {cell: at for at, cell in enumerate(system.cells)}
    sums = [
        (
            [~place[cell.cell] if isinstance(cell, Not) else place[cell] for cell in each.cells],
            each.low,
            each.high,
        )
        for each in system.constraints
    ]
    return systems.fitting(len(place), sums, system.mines)


@settings(max_examples=200)
@given(systems.systems(negated=(0, 0.3, 0.9)))
def test_what_is_written_reads_back_with_the_same_models(case):
    system, fits = systems.built(*case), systems.fitting(*case)
    for to in "opb", "opb-classic", "knf":
        assert models(gridproof.parse(gridproof.export(system, to).text)) == fits
    assert gridproof.parse(gridproof.dumps(system)) == system
    if fits and case[0] <= 8:
        verdicts = gridproof.prove(gridproof.parse(gridproof.export(system, "dimacs").text))
        forced = {
            cell: f"x{cell + 1}" in verdicts.mined
            for cell in range(case[0])
            if f"x{cell + 1}" not in verdicts.undecided
        }
        assert forced == systems.forced(*case)


def test_a_weighted_constraint_is_read_rightly_or_refused():
    random, outcomes = Random(1), []
    for _ in range(1500):
        terms = [
            (random.choice((-3, -2, -1, 0, 1, 1, 2, 2, 3)), random.random() < 0.3, random.randint(1, 4))
            for _ in range(random.randint(0, 4))
        ]
        relation, bound = random.choice((">=", "<=", "=")), random.randint(-3, 5)
        text = "* #variable= 4\n" + " ".join(
            f"{weight:+} {'~' * negated}x{at}" for weight, negated, at in terms
        )
        sums = [
            sum(weight * (values[4 - at] != negated) for weight, negated, at in terms)
            for values in product((0, 1), repeat=4)
        ]
        fits = [
            each >= bound if relation == ">=" else each <= bound if relation == "<=" else each == bound
            for each in sums
        ]
        try:
            outcomes.append(
                models(gridproof.parse(f"{text} {relation} {bound};"))
                == sum(fit << at for at, fit in enumerate(fits))
            )
        except BoardError as error:
            outcomes.append(str(error).startswith("line 2: this constraint has weights") and "refused")
    assert (set(outcomes), outcomes.count(True) > 1000) == ({True, "refused"}, True)


@pytest.mark.parametrize(
    "text", ["+2 x1 +2 x2 +2 x3 >= 3 ;", "+3 x1 +2 x2 +2 x3 >= 4;", "x1 + x2\n+ x3\n>= 2 ;"]
)
def test_division_and_loose_spelling(text):
    assert gridproof.parse(text, format="opb").constraints == (gridproof.at_least(2, ["x1", "x2", "x3"], 1),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p cnf 2 2\n1 2 0\n1", "line 3: .*cut short"),
        ("p cnf 2 2\n1 2 0\n", "line 2: .*promises 2.*cut short"),
        ("p cnf 2 1\n1 0\n2 0", "promises 1"),
        ("p cnf 2 1\n\n1 3 0", "line 3: .*variable 3, but only 2 are declared"),
        ("p cnf 2 1\n1 two 0", "line 2: expected whole numbers"),
        ("p cnf 9999999999 1\n1 0", "the limit is"),
        ("p wcnf 2 1 9\n3 1 0", "line 1: .*weight"),
        ("p knf 3 1\nk 2 1 1 2 3 0", "line 2: .*weight"),
        ("p knf 3 1\nk 2", "cut short"),
        ("* #variable= 2 #constraint= 2\n+1 x1 >= 1 ;\n", "line 2: .*cut short"),
        ("* #variable= 2\n+1 x1 +1 x2 >= 1", "line 2: .*semicolon"),
        ("* #variable= 2\n+1 x3 >= 1;", "line 2: .*only 2 are declared"),
        ("+1 x1 >= 1;\n+1 x1 x2 >= 1;", "line 2: .*non-linear"),
        ("+1 x0 >= 1;", "numbered from 1"),
        ("+1 x1 +1 y2 >= 1;", "line 1: expected terms"),
        ("+1 x1 +1.5 x2 >= 1;", "line 1: expected terms"),
        ("+1 x1 > 0;", "line 1: expected a constraint"),
        ('{"format": "gridproof system", "version": 2}', "newer gridproof"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, words):
    with pytest.raises(BoardError, match=words):
        gridproof.parse(text)


def test_no_start_of_a_file_is_read_as_a_smaller_formula(tmp_path):
    for to in "opb", "knf", "dimacs":
        text = gridproof.export(NAMED, to).text.strip()
        for end in range(len(text)):
            (path := tmp_path / f"a.{to}").write_text(text[:end])
            with pytest.raises(BoardError):
                gridproof.load(path)


def test_an_objective_is_ignored_with_a_note():
    with pytest.warns(UserWarning, match="objective is ignored"):
        assert len(gridproof.parse("min: +3 x1 x2;\n+1 x1 +1 x2 >= 1;").constraints) == 1


@pytest.mark.parametrize("remark", ["c ind 1 0", "c p show 1 0", "c p weight -1 0.3 0"])
def test_another_kind_of_count_is_ignored_with_a_note(remark):
    with pytest.warns(UserWarning, match="each model of all the variables counts once") as notes:
        gridproof.parse(f"p cnf 2 1\n{remark}\n{remark}\n1 2 0")
    assert len(notes) == 1


@pytest.mark.parametrize(
    "text", ["p cnf 2 1\n1 2 0", "P CNF 2 1\n1 2 0", "x1 + x2 >= 1;", "+1*x1 +1*x2 >= 1;"]
)
@pytest.mark.parametrize("around", ["# mine\n{}\n// end", "% mine\n{}", "```\n{}\n```", "\ufeff{}"])
@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_pasted_formula_is_no_board(text, around, end):
    system = gridproof.parse(around.format(text).replace("\n", end))
    assert system.constraints == (gridproof.at_least(1, ["x1", "x2"], 1),)


@pytest.mark.parametrize("name", ["x1 + x2 >= 1;", "from p cnf 2 1"])
def test_a_name_makes_no_formula(name):
    system = System("a", [at_most(1, ["a"], name)])
    assert gridproof.parse(gridproof.dumps(system)) == system


def test_a_title_may_stand_above_the_header_but_no_clause():
    assert gridproof.parse("My formula\np cnf 2 1\n1 2 0").cells == ("x1", "x2")
    with pytest.raises(BoardError, match="line 1: expected the header"):
        gridproof.parse("1 0\np cnf 2 1\n1 2 0")


def test_the_terminal_gives_fractions_and_says_where_the_rest_is(gridproof_command):
    Path("a.cnf").write_text("p cnf 30 1\n-1 2 0")
    shown = gridproof_command("analyze a.cnf --fractions").out
    assert "33.3% = 1/3: x1" in shown
    assert "--json has the lists in full" in shown


def test_a_bound_on_all_variables_is_the_total():
    position = gridproof.load(Path(__file__).parents[2] / "examples/expert.mine")
    assert [gridproof.parse(gridproof.export(position, to).text).mines for to in ("opb", "knf")] == [99, 99]


def test_a_stored_system_of_version_1_opens():
    assert gridproof.load(Path(__file__).with_name("system1.json")) == NAMED


def test_a_mapping_and_a_misplaced_negation_are_refused():
    with pytest.raises(BoardError, match="no weight"):
        exactly(2, {"a": 2, "b": 1})
    with pytest.raises(BoardError, match="not among the cells"):
        System([Not("a")])
    assert gridproof.prove(System("ab", [exactly(2, ["a", Not("a"), "b"])])).rows == ("?M",)


def test_explanations_speak_of_the_input():
    assert [step.text for step in gridproof.explain(gridproof.parse(CNF)).steps] == [
        "Clause 2 (x2) has only one literal left that can be true. So x2 is true.",
        "Clause 1 (x1 or not x2) has only one literal left that can be true. So x1 is true.",
    ]
    system = System("ab", [exactly(1, ["a", Not("b")]), exactly(1, "a")])
    assert gridproof.explain(system, "b").steps[-1].text == (
        "Constraint 0 (exactly 1 of: 'a' is a mine, 'b' is safe) has 1 true condition, and allows no more, "
        "as 'a' is a mine. So 'b' is a mine."
    )


def test_the_commands(gridproof_command):
    def record(command):
        [found] = gridproof_command(f"{command} f.cnf --json", f_cnf=CNF).records
        return found

    assert [record("prove")[name] for name in ("safe", "mined", "unresolved")] == [[], ["x1", "x2"], []]
    counted = record("analyze --fractions --advice")
    assert (counted["layouts"], counted["fractions"], counted["probabilities"]) == (
        "4",
        ["1", "1", "1/2", "1/2"],
        [1, 1, 0.5, 0.5],
    )
    assert record("explain --cell x3")["probability"] == 0.5
    assert record("sample --mines 4")["samples"] == [["x1", "x2", "x3", "x4"]]
    assert "True: x1 x2" in gridproof_command("prove f.cnf").out
    for command in "analyze --reasons", "explain --cell x3", "explain --cell x1", "sample", "prove --mines 1":
        out = gridproof_command(f"{command} f.cnf").out
        assert (out.startswith("f.cnf: 4 variables"), "mine" in out, "cell" in out) == (True, False, False), (
            out
        )
    assert gridproof.parse(gridproof_command("convert f.cnf --to json").out) == gridproof.parse(CNF)
    assert "+1 x1 -1 x2 >= 0 ;" in gridproof_command("export f.cnf --to opb").out


def test_the_terminal_names_a_minimal_unsatisfiable_subset(gridproof_command):
    run = gridproof_command("prove f.cnf", f_cnf="p cnf 2 4\n1 0\n1 2 0\n-1 2 0\n-2 0")
    assert "A minimal unsatisfiable subset, of 3 constraints" in run.out


@pytest.mark.parametrize(
    "command",
    [
        "grade --move 0,0",
        "convert --to mine",
        "prove --picture p.svg",
    ],
)
def test_a_job_for_grids_says_so(gridproof_command, command):
    assert "no grid" in gridproof_command(f"{command} f.cnf", f_cnf=CNF).err


def test_so_do_the_other_jobs(gridproof_command):
    assert "no regions" in gridproof_command("capture f.cnf", f_cnf=CNF).err
    assert "not a layout of mines" in gridproof_command("play --layout f.cnf").err
    for job in gridproof.picture, gridproof.advise:
        with pytest.raises(BoardError, match="no grid"):
            job(NAMED)
    for job in gridproof.play, gridproof.generate:
        with pytest.raises(gridproof.OptionError, match=r"a board is WIDTH.*not <System"):
            job(NAMED)
    assert gridproof.prove(NAMED)._repr_svg_() is None


def test_a_mixed_folder_in_a_batch(gridproof_command):
    Path("in").mkdir()
    Path("in/a.cnf.gz").write_bytes(gzip.compress(CNF.encode()))
    Path("in/b.txt").write_text("1H")
    gridproof.save(NAMED, "in/c.json")
    for _ in range(2):
        assert gridproof_command("analyze in --jobs 1 --output o --csv o.csv --resume").status == 0
        rows = csv.DictReader(Path("o.csv").read_text(encoding="utf-8-sig").splitlines())
        assert [(row["mined"], row["undecided"]) for row in rows] == [("2", "2"), ("1", "0"), ("2", "0")]
    Path("in/a.cnf.gz").write_bytes(gzip.compress(CNF.replace("1 -2", "1 2").encode()))
    assert "another input" in gridproof_command("analyze in --output o --resume").err
