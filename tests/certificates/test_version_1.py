import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace
from pysat.solvers import Minisat22

import brute_force
from gridproof import Position, verify
from gridproof.certificates.version1.claims import Claims, stem
from gridproof.certificates.version1.formula import Cnf, Premises
from gridproof.core.proving.solvers import Solver

STORED = Path(__file__).parent / "version1"
POSITION = Position(["12HHH", "3HHHH", "HHHHH", "HH2H1", "HHHHH"], 5)


@pytest.fixture
def base(tmp_path):
    return shutil.copytree(STORED, tmp_path / "old") / stem(POSITION)


def edit(base, suffix, change):
    path = Path(f"{base}{suffix}")
    path.write_text(change(path.read_text()))


def forge(base, position=POSITION, **changes):
    """Change the claims, and make the formula and the names of the files agree with them."""
    claims = Claims.from_json(Path(f"{base}.claims.json").read_text())
    claims = replace(claims, rows=position.rows, mines=position.mines, **changes)
    edit(base, ".claims.json", lambda text: json.dumps(json.loads(text) | asdict(claims)))
    edit(base, ".cnf", lambda _: Cnf(claims, Premises(claims)).to_dimacs())
    for path in list(base.parent.iterdir()):
        path.rename(path.with_name(path.name.replace(base.name, stem(position))))
    return verify(position, base.parent)


@settings(max_examples=400)
@given(brute_force.positions(most_hidden=8), st.randoms(use_true_random=True))
def test_whatever_is_claimed_a_false_claim_leaves_the_formula_satisfiable(case, chance):
    rows, mines = case
    hidden, layouts = brute_force.layouts(rows, mines)
    if not layouts or not hidden or mines is None:
        return
    truth, picked = (
        chance.choice(layouts),
        {"safe": [], "mined": [], "safe_by_total": [], "mined_by_total": []},
    )
    cells = chance.sample(hidden, chance.randint(1, len(hidden)))
    for index, cell in enumerate(cells):
        mined = (cell in truth) != (index == 0)  # the first claim is false of that layout
        picked[("mined" if mined else "safe") + chance.choice(("", "_by_total", "_by_total"))].append(cell)
    claims = Claims(tuple(rows), mines, "trust", bounds=("at most", "at least"), **picked)
    board, known = Premises(claims), {*picked["safe"], *picked["mined"]}
    packed = chance.sample(list(board.clues), min(len(board.clues), 1))
    rest = [
        cell for cell in hidden if cell not in known and all(cell not in board.clues[at][0] for at in packed)
    ]
    claims = replace(claims, packing=packed, groups=[chance.sample(rest, len(rest) // 2)])
    with Minisat22(bootstrap_with=Cnf(claims, board).clauses) as solver:
        assert solver.solve()


def test_verifying_calls_no_solver(base, monkeypatch):
    monkeypatch.delattr(Solver, "solve")
    monkeypatch.delattr("gridproof.core.rules.Frontier")
    assert verify(POSITION, base.parent).mined == {(1, 1), (2, 0), (2, 1)}


OTHER_CLUE = Position([*POSITION.rows[:3], "HH3H1", POSITION.rows[4]], 5)


@pytest.mark.parametrize(
    ("position", "words"), [(OTHER_CLUE, "clue at (3, 2)"), (Position(POSITION.rows, 6), "total")]
)
def test_a_changed_clue_or_total_is_rejected(base, position, words):
    assert "has none for this board" in verify(position, base.parent).message
    result = forge(base, position)
    assert (result.status, result.safe, result.mined) == ("error", frozenset(), frozenset())
    assert words in result.message


def test_a_changed_total_is_rejected_even_with_a_layout_that_fits(base):
    edit(base, ".layout", lambda text: text[:3] + "*" + text[4:])
    assert "the proof fails" in forge(base, Position(POSITION.rows, 6)).message


def test_a_changed_claim_is_rejected(base):
    assert "the proof fails" in forge(base, safe=((0, 2),)).message
    edit(base, ".claims.json", lambda text: text.replace("[0, 2]", "[1, 2]", 1))
    assert "its formula is not the one" in verify(POSITION, base.parent).message


def test_a_consistent_board_cannot_be_claimed_inconsistent(base):
    assert "the proof fails" in forge(base, consistent=False).message


@pytest.mark.parametrize("proof", ["", "0\n", "x y", "1 2"])
def test_an_emptied_or_broken_proof_is_rejected(base, proof):
    edit(base, ".drat", lambda _: proof)
    assert "the proof" in verify(POSITION, base.parent).message


@pytest.mark.parametrize("suffix", [".claims.json", ".cnf", ".drat", ".layout"])
def test_a_missing_or_cut_file_is_rejected(base, suffix):
    edit(base, suffix, lambda text: text[:5])
    assert not verify(POSITION, base.parent).verified
    Path(f"{base}{suffix}").unlink()
    assert not verify(POSITION, base.parent).verified


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"safe": [[0, 0]]},
        {"safe": [[1, 1]]},
        {"safe": [["a", 1]]},
        {"packing": [[3, 2], [3, 2]]},
        {"packing": [[3, 2], [3, 4]]},
        {"groups": [[[1, 1]]]},
        {"flags": "other"},
        {"mines": 5.0},
        {"rows": 3},
        {"extra": 1},
    ],
    ids=str,
)
def test_malformed_claims_are_rejected(base, change):
    edit(base, ".claims.json", lambda text: json.dumps(json.loads(text) | change))
    assert not verify(POSITION, base.parent).verified


def test_old_results_are_checked_in_full(gridproof_command, base):
    board = json.dumps({"rows": POSITION.rows, "mines": 5})
    (record,) = gridproof_command("prove a.jsonl --json", a_jsonl=board).records
    line = "verify r.jsonl --certificate old --json"
    run = gridproof_command(line, r_jsonl=json.dumps(record))
    assert (run.status, len(run.records[0]["undecided"])) == (0, 5)
    record["verdicts"][0] = "..SSS"
    run = gridproof_command(line, r_jsonl=json.dumps(record))
    assert (run.status, "cell (0, 2)" in run.err) == (1, True)


def test_a_stored_certificate_of_version_1_verifies():
    result = verify(POSITION, STORED)
    assert (result.status, len(result.safe), len(result.mined)) == ("ok", 12, 3)
