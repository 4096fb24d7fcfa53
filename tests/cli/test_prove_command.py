import json

import pytest

SMALL = "4x2x1\n1HHH\nHHHH\n"


def test_the_grid_has_numbers_a_legend_and_a_summary(gridproof_command):
    run = gridproof_command("prove a.mine", a_mine=SMALL)
    assert run.status == 0
    assert run.out.startswith(
        "a.mine: 2 rows, 4 columns, 1 mine\n\n"
        "   0 1 2 3\n"
        " +--------\n"
        "0| 1 ? S S\n"
        "1| ? ? S S\n\n"
        "S safe   M mined   ? can go either way\n\n"
        "4 safe, 0 mined, 3 can go either way.\n"
        "Safe (row,column): (0,2) (0,3) (1,2) (1,3)\n"
        "Settled 0 by local rules, 0 by the solver and 4 with the total, in "
    )


def test_the_record(gridproof_command):
    (record,) = gridproof_command("prove a.mine --json --solver cadical195", a_mine=SMALL).records
    assert record.pop("seconds") >= 0
    assert record == {
        "version": 1,
        "digest": "69996f7916e13cfb",  # stored results are resumed by it, so it must never change
        "id": "a.mine",
        "meta": None,
        "options": {
            "flags": "check",
            "backend": "sat",
            "solver": "cadical195",
            "clue_encoding": "direct",
            "total_encoding": "kmtotalizer",
            "count": "lazy",
            "presolve": True,
            "counter": True,
            "time_limit": 60,
            "order": "component",
            "total_form": "residual",
            "certificate": False,
        },
        "status": "ok",
        "rows": ["1HHH", "HHHH"],
        "mines": 1,
        "verdicts": [".?SS", "??SS"],
        "safe": [[0, 2], [0, 3], [1, 2], [1, 3]],
        "mined": [],
        "consistent": True,
        "uses_count": True,
        "trusted_flags": 0,
        "flags": {"proved": [], "wrong": [], "unproved": []},
        "settled_by": {"presolve": 0, "solver": 0, "total": 4},
    }


def test_a_bad_board_costs_only_itself(gridproof_command):
    lines = '{"rows": ["1H"], "id": 7, "meta": [1]}\n{"rows": ["2H"]}\n{"rows": ["9H"]}\n'
    run = gridproof_command("prove b.jsonl missing.txt a.mine --json", b_jsonl=lines, a_mine=SMALL)
    assert [(each["id"], each["status"], each["consistent"]) for each in run.records] == [
        (7, "ok", True),
        ("b.jsonl:2", "inconsistent", False),
        ("b.jsonl:3", "error", None),
        ("missing.txt", "error", None),
        ("a.mine", "ok", True),
    ]
    assert (run.records[0]["meta"], run.records[1]["verdicts"], run.status) == ([1], None, 1)
    assert "the clue at row 0, column 0 is 9" in run.records[2]["message"]
    assert run.err.splitlines()[-1].startswith("5 boards: 2 ok, 2 error, 1 inconsistent (")


def test_flags_on_trust_are_mentioned_and_checked_ones_reported(gridproof_command):
    assert "rests on 1 flag" in gridproof_command("prove a.mine --flags trust", a_mine="3x1x1\nF1H\n").out
    run = gridproof_command("prove a.mine --flags check --json", a_mine="5x1x1\nF0H1F\n")
    assert run.records[0]["flags"] == {"proved": [[0, 4]], "wrong": [[0, 0]], "unproved": []}
    text = gridproof_command("prove a.mine --flags check").out
    assert "0| X . S 1 F" in text
    assert "Wrong flags: (0,0)" in text


def test_a_time_limit_gives_a_partial_result(gridproof_command):
    run = gridproof_command("prove a.mine --json --time-limit 1e-9", a_mine="5x1x1\n0HH1H\n")
    (record,) = run.records
    assert (run.status, record["status"], record["verdicts"]) == (1, "partial", [".S~.~"])
    assert record["consistent"] is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mines -1", "not in the range x>=0"),
        ("--solver kissat", "ignores assumptions"),
        ("--time-limit 0", "positive"),
        ("--view 5-1,2", "rising ranges"),
        ("--nonsense", "No such option"),
    ],
)
def test_a_wrong_call_exits_with_2(gridproof_command, options, cause):
    run = gridproof_command(f"prove a.mine {options}", a_mine=SMALL)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


def test_an_id_stays_text(gridproof_command):
    line = json.dumps({"id": "\x1b[2J[bold]\ud800", "rows": ["H"]})
    assert gridproof_command("prove a.jsonl", a_jsonl=line).out.startswith(r"\x1b[2J[bold]\ud800: 1 row")


def test_a_large_board_is_drawn_in_part_around_a_safe_cell(gridproof_command):
    line = json.dumps({"rows": ["H" * 150 + "0" + "H" * 49]})
    out = gridproof_command("prove a.jsonl", a_jsonl=line).out
    assert "S . S" in out
    assert "--view 0-0,130-168" in out
    assert max(map(len, out.splitlines())) <= 80
    assert "0| ? S .\n" in gridproof_command("prove a.jsonl --view 0-9,148-150").out
    assert gridproof_command("prove a.jsonl --view all").out.count(" ?") == 197 + 1  # and the legend's
    assert "outside this board" in gridproof_command("prove a.jsonl --view 5,5").out


@pytest.mark.parametrize("method", ["networkx", "flood"])
def test_capture(gridproof_command, method):
    (record,) = gridproof_command(f"capture a.txt --json --method {method}", a_txt="XXXO\nXOXX\nXXXX").records
    assert (record["rows"], record["captured"]) == (["XXXO", "XXXX", "XXXX"], 1)
    assert "1| X * X X\n" in gridproof_command("capture a.txt").out
    assert "Captured 0 cells" in gridproof_command("capture a.json", a_json="[]").out


def test_symbols_can_be_named(gridproof_command):
    (record,) = gridproof_command("prove a.txt --json --symbols u=H", a_txt="1u\n11\n").records
    assert record["verdicts"] == [".M", ".."]
