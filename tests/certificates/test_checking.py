"""The checker must accept no false claim, whatever the files hold. Fingerprints are forged too."""

import ast
import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy
from itertools import product
from pathlib import Path
from random import Random

import pytest

import brute_force
import gridproof_check
import stuck
import systems
from gridproof import Position, certify, dumps, verify
from gridproof.certificates import packs
from gridproof.certificates.packs import posed
from gridproof_check import Derivation, Problem, Rejected, Stored, examine

STORED = Path(__file__).parent / "version2"
FIVE = {"id": "five", "rows": ["12HHH", "3FHHH", "HHHHH", "HH2H1", "HHHHH"], "mines": 5}
BOARDS = "".join(json.dumps(each) + "\n" for each in (FIVE, {"id": "none", "rows": ["1HH"], "mines": 3}))
FORMULA = "p cnf 3 3\n1 2 0\n1 -2 0\n-1 2 3 0\n"


@pytest.fixture
def made(gridproof_command):
    gridproof_command("prove a.jsonl f.cnf --certificate c --output r", a_jsonl=BOARDS, f_cnf=FORMULA)
    return [json.loads(line) for line in Path("r").read_text().splitlines()]


@pytest.fixture
def both(gridproof_command, capsys):
    """The exit status that both checkers give, and what each says."""

    def run(records, folder="c"):
        done = gridproof_command(
            f"verify x --certificate {folder}", x="".join(json.dumps(r) + "\n" for r in records)
        )
        assert gridproof_check.main(["x", folder]) == done.status
        return done.status, done.err, capsys.readouterr().err

    return run


def test_results_pass_though_one_is_inconsistent(gridproof_command, made, both):
    assert [both(records)[0] for records in (made, made[:1], made[1:2], made[2:])] == [0] * 4
    five, none, formula = gridproof_command("verify r --certificate c --json").records
    assert (len(five["undecided"]), none["status"], none["record_shown"]) == (5, "inconsistent", True)
    assert (formula["mined"], formula["undecided"]) == (["x1"], ["x2", "x3"])
    assert gridproof_command("verify a.jsonl --certificate c").status == 1
    assert "1 mined and 2 undecided" in gridproof_command("verify f.cnf --certificate c").out
    line = "verify r --certificate c --output v --resume"
    assert [gridproof_command(line).status for _ in range(2)] == [0, 0]
    Path("r").write_text(Path("r").read_text().replace('"M??"', '"MM?"'))
    assert gridproof_command(line).status == 2


def test_the_stored_sample_passes(both):
    shutil.copytree(STORED / "proofs", "c")
    assert both(map(json.loads, (STORED / "results.jsonl").read_text().splitlines()))[0] == 0


def test_the_checker_runs_as_one_copied_file(made):
    shutil.copy(gridproof_check.__file__, "copy_of_it.py")
    done = subprocess.run(
        [sys.executable, "-I", "-S", "copy_of_it.py", "r", "c"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "Records shown: 3 of 3.\n")
    nodes = list(ast.walk(ast.parse(Path("copy_of_it.py").read_text())))
    names = [each.module for each in nodes if isinstance(each, ast.ImportFrom)]
    names += [name.name for each in nodes if isinstance(each, ast.Import) for name in each.names]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def test_each_changed_verdict_or_cell_is_named(made, both):
    for field, cell, marks in [
        *(("verdicts", cell, "SM?~.F") for cell in ((0, 0), (0, 2), (1, 1), (2, 3), (4, 3))),
        *(("rows", cell, "HS3M") for cell in ((0, 0), (0, 4), (3, 2))),
    ]:
        for mark in marks.replace((rows := made[0][field])[cell[0]][cell[1]], ""):
            new = [
                row[: cell[1]] + mark + row[cell[1] + 1 :] if r == cell[0] else row
                for r, row in enumerate(rows)
            ]
            status, *said = both([made[0] | {field: new}])
            assert (status, [f"cell {cell}" in each and "five" in each for each in said]) == (1, [True, True])


@pytest.mark.parametrize(
    ("which", "change"),
    [
        (0, {"mines": 6}),
        (0, {"mines": None}),
        (0, {"safe": []}),
        (0, {"mined": [[0, 2]]}),
        (0, {"status": "error"}),
        (0, {"consistent": False}),
        (0, {"status": "inconsistent", "consistent": False, "verdicts": None, "safe": None, "mined": None}),
        (0, {"options": {"flags": "trust"}}),
        (0, {"flags": {"proved": [], "wrong": [[1, 1]], "unproved": []}}),
        (0, {"certificate": "../" + "0" * 17}),
        (0, {"verdicts": 3}),
        (1, {"mines": 2}),
        (1, {"safe": [[0, 1]]}),
        (1, {"status": "ok", "consistent": True, "verdicts": [".MM"], "safe": [], "mined": [[0, 1], [0, 2]]}),
        (2, {"verdicts": "MM?", "mined": ["x1", "x2"]}),
        (2, {"cells": ["x2", "x1", "x3"]}),
        (2, {"constraints": [[[1, 2], 1, 2], [[-1, 2, 3], 1, 3]]}),
        (2, {"constraints": [[[1, 1], 1, 2]]}),
        (2, {"constraints": None}),
    ],
    ids=str,
)
def test_a_changed_record_is_rejected(made, both, which, change):
    assert both([made[which] | change])[0] == 1


def test_cells_that_a_partial_record_leaves_unresolved_need_nothing(made, both):
    assert both([made[2] | {"status": "partial", "verdicts": "M~?", "unresolved": ["x2"]}])[0] == 0


@pytest.mark.parametrize("text", ["", "\n", "[]", '{"id": 1}', "{"])
def test_what_is_no_record_shows_nothing(made, text):
    Path("x").write_text(text)
    assert gridproof_check.main(["x", "c"]) == 1


@pytest.mark.parametrize("suffix", [".opb", ".pbp", ".layouts"])
def test_any_damage_to_a_file_is_rejected(made, suffix):
    (path,), random = Path("c").glob(f"*{suffix}"), Random(suffix)
    text = path.read_text()
    lines, places = text.splitlines(True), random.sample(range(len(text) - 1), 25)
    for damaged in [
        *(text[:at] for at in places),
        *(text[:at] + "7é"[at % 2] + text[at:] for at in places),
        *("".join(lines[:at] + lines[at + 1 :]) for at in range(len(lines))),
        text + "a >= 1;\n",
        text + "a",
    ]:
        path.write_text(damaged, encoding="utf-8")
        assert gridproof_check.main(["r", "c"]) == 1, damaged
    path.write_bytes(text.replace("\n", "\r\n").encode())
    assert gridproof_check.main(["r", "c"]) == 0
    path.unlink()
    assert gridproof_check.main(["r", "c"]) == 1


@pytest.mark.parametrize(
    "proof",
    [
        "a 1 x1 >= 1;",
        "red 1 x1 >= 1 : x1 -> 1;",
        "rup 1 x1 >= 1;",
        "rup 1 x1 >= 1 : -1;",
        "rup 1 x1 1 x1 >= 1 : @x1;",
        "pol @x1 0 *;",
        "pol @x1 -1 *;",
        "pol @x1 @x1;",
        "pol @x1 0 d;",
        "pbc 1 x1 >= 1 : subproof",
        "pbc 1 x1 >= 1 : subproof\nqed : -1;",
        "pbc 1 x1 1 x2 >= 1 : subproof\npol -1 @x1 +;\nqed : -1;\npol -2;",
        "pbc 1 x1 >= 1 : subproof\npbc 1 x2 >= 1 : subproof\npol -1 -2 + @x1 +;\nqed : -1;",
    ],
)
def test_a_step_that_is_not_allowed_shows_nothing(proof):
    problem = Problem({"rows": ["H1H"], "mines": None}, "check")
    stored = Stored({"layout": None}, "@x1 1 x1 1 x3 >= 1 ;\n", proof.replace("x2", "x3") + "\n")
    shown = examine(problem, stored)
    assert (shown.verdicts, shown.consistent, "proof" in shown.fault) == ("~.~", None, True)


def cases(random):
    """Problems that take more than propagation, each with all its layouts as sets of literals."""
    sums = [([at, at // 3 * 3 + (at + 1) % 3], 1, 2) for at in range(6)]
    subjects = [Position(*case) for case in stuck.for_the_solver(4) + stuck.for_the_total(4)]
    subjects += [systems.built(7, sums, 4), systems.built(7, sums, 3)]
    subjects += [systems.built(8, *systems.random_sums(random, 8, 5, 5, 0.3)) for _ in range(4)]
    for subject in subjects:
        record = json.loads(json.dumps(posed(subject)))
        for mines in record["mines"], None:
            problem = Problem(record | {"mines": mines}, "check")
            every = map(set, product(*((v, -v) for v in problem.hidden)))
            fit = [
                x
                for x in every
                if all(low <= len(x.intersection(of)) <= high for of, low, high in problem.sums)
            ]
            if "rows" in record:
                assert len(fit) == len(brute_force.layouts(record["rows"], mines)[1])
            yield problem, fit, certify(subject).stored


def mutated(text, random):
    words = re.split("( |\n)", text)
    for _ in range(random.randint(1, 2)):
        at = random.randrange(0, len(words), 2)
        words[at] = random.choice(
            [
                random.choice(words[::2]),
                f"~{words[at]}".replace("~~", ""),
                re.sub("[0-9]+", lambda number: str(int(number[0]) + random.choice((-1, 1))), words[at]),
            ]
        )
    return "".join(words)


def test_no_mutation_derives_what_some_layout_breaks():
    random, survived = Random(0), 0
    for problem, layouts, stored in cases(random):
        for _ in range(60):
            formula = mutated(stored.formula, random) if random.random() < 0.2 else stored.formula
            proof, derivation = mutated(stored.proof, random), Derivation(problem)
            with suppress(Rejected):
                derivation.read_formula(formula.splitlines())
                derivation.replay(proof.splitlines())
                survived += proof != stored.proof
            kept = derivation._derived[: derivation._supposed[0] if derivation._supposed else None]
            for (weights, degree), layout in product(filter(None, kept), layouts[:40]):
                assert sum(weight for each, weight in weights.items() if each in layout) >= degree
            assert all(derivation.proved <= layout and not derivation.contradiction for layout in layouts)
    assert survived > 10


def test_no_mutation_of_the_layouts_shows_a_settled_cell_to_go_either_way():
    random, rejected = Random(0), 0
    for problem, layouts, stored in cases(random):
        possible = set().union(*layouts)
        for _ in range(40):
            entry, size = deepcopy(stored.entry), len(problem.marks)
            layout, at = entry["layout"] or "." * size, random.randrange(size)
            entry["layout"] = layout[:at] + random.choice(".*") + layout[at + 1 :]
            entry["changes"].append([])
            random.choice(entry["changes"]).extend(
                random.choices(range(-1, size + 2), k=random.randint(1, 2))
            )
            shown = examine(problem, Stored(entry, "", ""))
            rejected += bool(shown.fault)
            assert all({v, -v} <= possible for v, mark in enumerate(shown.verdicts, 1) if mark == "?")
            assert layouts or not shown.consistent
    assert rejected > 500


def test_a_batch_shares_few_files_and_a_later_run_loses_none(gridproof_command, monkeypatch, tmp_path):
    monkeypatch.setattr(packs, "_FULL", 8000)
    boards = [Position(*brute_force.random_position(Random(seed), 6, 6, 24, 0.3)) for seed in range(30)]
    lines = [json.dumps(json.loads(dumps(board, "json")) | {"id": "../out"}) + "\n" for board in boards]
    line = "prove a.jsonl --certificate c --output r --resume"
    assert gridproof_command(line, a_jsonl="".join(lines[:20])).status == 0
    assert gridproof_command(f"{line} --jobs 2", a_jsonl="".join(lines)).status == 0
    files = {path: path.read_bytes() for path in Path("c").iterdir()}
    assert gridproof_command("prove b.jsonl --certificate c", b_jsonl=lines[0]).status == 0
    assert files == {path: path.read_bytes() for path in Path("c").iterdir()}
    assert (6 < len(files) < 30, sorted(path.name for path in tmp_path.iterdir())) == (
        True,
        ["a.jsonl", "b.jsonl", "c", "r"],
    )
    assert gridproof_command("verify r --certificate c --jobs 2").status == 0
    assert verify(boards[25], "c").status == "ok"
    assert gridproof_command("verify r --certificate c --mines 1").out.count("REJECTED") == 30
