import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

import brute_force
import systems
from gridproof import BoardError, OptionError, Position, export
from gridproof.core.jobs.notations import opb

FORMS = st.sampled_from(["plain", "residual"])
CORNER = "5x3x4\n12HHH\n3HHHH\nHHHHH\n"


def models(text, to, cells):
    """The sets of true cell variables that extend to a model, by a plain reading of each format."""
    lines = [line.split() for line in text.splitlines() if line[0] not in "c*p"]
    declared = re.search(r"^(?:p .nf |\* #variable= )(\d+) (?:#constraint= )?(\d+)", text, re.MULTILINE)
    assert int(declared[2]) == len(lines)
    if to == "dimacs":
        with Minisat22(bootstrap_with=[[1, -1]]) as solver:
            for clause in CNF(from_string=text).clauses:
                solver.add_clause(clause)
            rows = (list(row) for row in product(*((v, -v) for v in range(1, cells + 1))))
            return {
                frozenset(v for v in row if v > 0) for row in rows if ["0"] not in lines and solver.solve(row)
            }

    def holds(words, row):
        if to == "opb":
            value = sum(
                int(factor) * (int(name[1:]) in row)
                for factor, name in zip(words[:-3:2], words[1::2], strict=False)
            )
            return {"=": value == int(words[-2]), ">=": value >= int(words[-2])}[words[-3]]
        least, literals = (int(words[1]), words[2:]) if words[0] == "k" else (1, words)
        return sum(int(word) in row for word in literals) >= least

    def last(words):
        return max(
            abs(int(each.lstrip("x")))
            for each in (words[1:-3:2] if to == "opb" else words[2 * (words[0] == "k") :])
        )

    rows = [()]
    for variable in range(1, int(declared[1]) + 1):
        due = [words for words in lines if last(words) == variable]
        longer = ((*row, each) for row in rows for each in (variable, -variable))
        rows = [row for row in longer if all(holds(words, row) for words in due)]
    found = {frozenset(v for v in row[:cells] if v > 0) for row in rows}
    assert len(found) == len(rows)
    return found


@settings(max_examples=300)
@given(
    brute_force.positions(most_hidden=7),
    st.sampled_from(["dimacs", "opb", "knf"]),
    st.sampled_from(["component", "row", "shuffled"]),
    st.sampled_from([None, "mine", "safe"]),
    FORMS,
)
def test_the_models_are_the_layouts(case, to, order, assume, form):
    hidden, layouts = brute_force.layouts(*case)
    asked = {"cell": hidden[-1], "assume": assume} if hidden and assume else {}
    result = export(Position(*case), to, order=order, total_form=form, **asked)
    mapped = {
        int(v): (int(r), int(c)) for v, r, c in re.findall(r"variable (\d+) cell (\d+) (\d+)", result.text)
    }
    assert list(mapped.values()) == list(result.cells) == hidden
    expected = {
        frozenset(each) for each in layouts if not asked or (hidden[-1] in each) == (assume == "mine")
    }
    assert {frozenset(map(mapped.get, model)) for model in models(result.text, to, len(hidden))} == expected


@settings(max_examples=150)
@given(systems.systems().filter(lambda case: case[0] <= 8), st.sampled_from(["dimacs", "opb", "knf"]), FORMS)
def test_the_models_of_a_system_are_its_layouts(case, to, form):
    found = models(export(systems.built(*case), to, total_form=form).text, to, case[0])
    assert sum(1 << sum(1 << v - 1 for v in model) for model in found) == systems.fitting(*case)


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs the standalone solver cadical")
@pytest.mark.parametrize(
    ("question", "status"),
    [("", 10), ("--cell 2,4", 20), ("--cell 0,2", 10), ("--cell 1,1 --assume safe", 20)],
)
def test_a_standalone_solver_reads_the_dimacs(gridproof_command, question, status):
    gridproof_command(f"export a.mine --to dimacs --encoding bdd --output a.cnf {question}", a_mine=CORNER)
    assert subprocess.run(["cadical", "--strict", "-q", "a.cnf"], capture_output=True).returncode == status


def test_the_total_is_plain_unless_asked_and_opb_has_the_weights(gridproof_command):
    plain, same, residual = (
        gridproof_command(f"export a.mine --to opb {form}", a_mine=CORNER).out
        for form in ("", "--total-form plain", "--total-form residual")
    )
    assert plain == same != residual
    assert "+2 x1 -1 x2 = 1 ;" in opb(2, [([1, 1, -2], 2, 2)], [])


def test_the_two_opb_headers():
    new, classic = (export(Position(["1HH"], 1), to).text.splitlines() for to in ("opb", "opb-classic"))
    assert new[0] == "* #variable= 2 #constraint= 2 #equal= 2 intsize= 2"
    assert classic == ["* #variable= 2 #constraint= 2", *new[1:]]


def test_refusals(gridproof_command):
    position = Position(["1H"])
    for to, options in (("opb", {"encoding": "bdd"}), ("dimacs", {"encoding": "native"}), ("lp", {})):
        with pytest.raises(OptionError):
            export(position, to, **options)
    with pytest.raises(BoardError, match="not a hidden cell"):
        export(position, cell=(0, 0))
    run = gridproof_command("export a.txt --mines 50 --to dimacs --encoding direct", a_txt="H" * 100)
    assert (run.status, run.out, "would take more than" in run.err) == (1, "", True)
    assert gridproof_command("export a.txt --to knf --output a.txt").status == 2
    assert Path("a.txt").read_text() == "H" * 100
