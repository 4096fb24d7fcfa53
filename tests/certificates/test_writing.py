"""Every verdict gets its evidence, by each of the methods."""

import json
import os
import subprocess
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brute_force
import stuck
import systems
from gridproof import Inconsistent, Position, System, certify, dumps, exactly, prove, verify
from gridproof.certificates import deriving, layouts
from gridproof.support.deadlines import Stop, Unfinished
from gridproof_bench.generators.patterns import patterned
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.generators.systems import SYSTEMS
from gridproof_check import Problem, witnessed


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates")


def shown(subject, folder, **options):
    certify(subject, **options).write(folder)
    result = verify(subject, folder)
    assert result.status in ("ok", "inconsistent"), result.message
    return (result.safe, result.mined, result.undecided) if result.status == "ok" else None


def proved(subject):
    try:
        verdicts = prove(subject)
    except Inconsistent:
        return None
    return verdicts.safe, verdicts.mined, verdicts.undecided


def triangles(number, total):
    """A linear program takes each to need a mine and a half, and it needs two."""
    sides = [(3 * at + one, 3 * at + (one + 1) % 3) for at in range(number) for one in range(3)]
    return systems.built(3 * number + 2, [(list(side), 1, 2) for side in sides], total)


def stars(number, points, total, free):
    """Each holds one mine, or one on every point. So only some remainders of the total can be met."""
    centres = range(0, size := number * (points + 1), points + 1)
    sums = [([centre, centre + at + 1], 1, 1) for centre in centres for at in range(points)]
    return systems.built(size + free, sums, total)


def of_every_kind():
    rng = Random(1)
    edges = [tight(rng, 16, bool(at & 1), bool(at & 2)).position for at in range(4)]
    return [
        *edges,
        Position(edges[0].rows, edges[0].mines - 1),
        Position(edges[1].rows, edges[1].mines + 1),
        scattered(rng, 20, 0.35).position,
        patterned(rng, 12, "stripes", 0.5).position,
        Position(["2H"]),
        Position(["1"]),
        Position(["1H", "HH"]),
        *(Position(*case) for case in stuck.for_the_solver(3) + stuck.for_the_total(3)),
        *(make(Random(seed), 6) for make in SYSTEMS.values() for seed in range(2)),
        *(triangles(12, total) for total in (23, 24, 25)),
        systems.built(6, [(list(each), 1, 2) for each in combinations(range(5), 2)], 4),
        *(stars(30, points, 61, free) for points in (3, 4) for free in (0, 1)),
    ]


@settings(max_examples=120)
@given(brute_force.positions(most_hidden=9, flags=True), st.sampled_from(["trust", "check"]))
def test_a_certificate_shows_the_true_verdicts_of_a_position(folder, case, flags):
    rows, mines = case
    if flags == "trust" or "".join(rows).count("F") <= 2:
        expected = brute_force.verdicts(rows, mines, flags)
        cells = expected and tuple(set(Position(rows)._cells(expected, mark)) for mark in "SM?")
        assert shown(Position(rows, mines), folder, flags=flags) == cells


@settings(max_examples=120)
@given(systems.systems(negated=(0, 0.4)))
def test_and_those_of_a_system(folder, case):
    expected = forced = systems.forced(*case)
    if forced is not None:
        mined = {cell for cell, mine in forced.items() if mine}
        expected = forced.keys() - mined, mined, set(range(case[0])) - forced.keys()
    assert shown(systems.built(*case), folder) == expected


@pytest.mark.parametrize(
    ("module", "budgets"),
    [
        (deriving, {}),
        pytest.param(deriving, {"_CONFLICTS": 0, "_WINDOW": 40}, marks=pytest.mark.slow),
        pytest.param(layouts, {"_WHOLE": 1, "_STEPS": 0, "_WINDOW": 2}, marks=pytest.mark.slow),
        pytest.param(
            layouts, {"_BOXES": 0, "_LAST_RESORT": 0, "_STEPS": 0, "_CONFLICTS": 5}, marks=pytest.mark.slow
        ),
    ],
    ids=["usual", "by linear programs", "by windows", "by the solver alone"],
)
def test_each_method_agrees_with_the_prover(folder, monkeypatch, module, budgets):
    for name, value in budgets.items():
        monkeypatch.setattr(module, name, value)
    for subject in of_every_kind():
        assert shown(subject, folder) == proved(subject)


def test_a_proof_grows_no_faster_than_the_components():
    small, large = (
        len(certify(triangles(n, 2 * n + 1)).stored.proof + certify(triangles(n, 2 * n)).stored.proof)
        for n in (20, 200)
    )
    assert large < 15 * small


def test_what_is_not_derived_in_time_is_named_and_never_passes(gridproof_command, monkeypatch):
    def give_up(*_):
        raise Unfinished("the time limit ran out", Stop.TIME)

    monkeypatch.setattr(deriving.Deriver, "with_total", give_up)
    board = json.dumps({"rows": ["1HH", "HHH"], "mines": 1})
    run = gridproof_command("prove a.jsonl --certificate c --output r.jsonl --json", a_jsonl=board)
    assert (run.status, run.records[0]["status"]) == (1, "partial")
    assert "uncertified: (0, 2) and (1, 2)" in run.err
    (record,) = gridproof_command("verify a.jsonl --certificate c --json").records
    assert (record["status"], record["uncertified"], len(record["undecided"])) == (
        "partial",
        [[0, 2], [1, 2]],
        3,
    )
    run = gridproof_command("verify r.jsonl --certificate c")
    assert (run.status, "cell (0, 2) has the verdict 'S', but is not shown" in run.err) == (1, True)


def test_free_cells_cost_one_change_each():
    system = System(range(2000), [exactly(1, [0, 1])], 2)
    entry = certify(system).stored.entry
    problem = Problem({"cells": list(system.cells), "constraints": [[[1, 2], 1, 1]], "mines": 2}, "check")
    assert len(witnessed(problem, entry["layout"], entry["changes"])) == 4000
    assert sum(map(len, entry["changes"])) <= 4000


@pytest.mark.skipif("VERIPB" not in os.environ, reason="set VERIPB to the path of that program")
def test_veripb_accepts_every_kind_of_proof(gridproof_command, monkeypatch):
    subjects = of_every_kind()
    lines = "".join(json.dumps(json.loads(dumps(subject, "json"))) + "\n" for subject in subjects)
    gridproof_command("prove a.jsonl --certificate c/packs --output r", a_jsonl=lines)
    monkeypatch.setattr(deriving, "_CONFLICTS", 0)
    for subject in subjects:
        certify(subject).write("c")
    proofs = list(Path("c").rglob("*.pbp"))
    for proof in proofs:
        done = subprocess.run([os.environ["VERIPB"], proof.with_suffix(".opb"), proof], capture_output=True)
        assert (done.returncode, done.stdout.splitlines()[-1]) == (0, b"s VERIFIED NO CONCLUSION"), done
    text = "".join(proof.read_text() for proof in proofs)
    assert all(word in text for word in ("\nrup ", "\npol ", "\npbc ", " d;", " * ", "rup >= 1", "@x9_1"))
