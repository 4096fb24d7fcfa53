import json

import pytest

SMALL = "4x2x2\n1HHH\nHHHH\n"


def test_the_heat_map_and_the_safest_cells(gridproof_command):
    out = gridproof_command("analyze a.mine --fractions", a_mine=SMALL).out
    assert "0|   1 33% 25% 25%\n1| 33% 33% 25% 25%\n" in out
    assert "Safest:\n   25.0% = 1/4  (0,2) (0,3) (1,2) (1,3)\n   33.3% = 1/3  (0,1) (1,0) (1,1)\n" in out
    assert "Counted 12 layouts" in out


@pytest.mark.parametrize(("mines", "cell", "listed"), [(999, "99", "99.9%"), (1, "<1", "0.1%")])
def test_the_display_never_rounds_to_a_certainty(gridproof_command, mines, cell, listed):
    board = json.dumps({"rows": ["H" * 1000], "mines": mines})
    out = gridproof_command("analyze a.jsonl", a_jsonl=board).out
    assert f"0| {cell} {cell} " in out
    assert f" {listed}  (0,0)" in out
    assert "--view" in out


def test_the_record(gridproof_command):
    (record,) = gridproof_command("analyze a.mine --json --fractions", a_mine=SMALL).records
    assert record["probabilities"][0] == [None, pytest.approx(1 / 3), 0.25, 0.25]
    assert (record["exact"], 10 ** record["log10_layouts"]) == (True, pytest.approx(12))
    assert (record["layouts"], record["fractions"][0]) == ("12", [None, "1/3", "1/4", "1/4"])


def test_without_a_total(gridproof_command):
    run = gridproof_command("analyze a.txt --json", a_txt="0??")
    (record,) = run.records
    assert (run.status, record["verdicts"], record["probabilities"]) == (0, [".S?"], None)
    assert "--density" in record["notes"][-1]
    assert "There are no odds" in gridproof_command("analyze a.txt").out
    assert gridproof_command("analyze a.txt --json --density .2").records[0]["probabilities"] == [
        [None, 0, 0.2]
    ]


def test_an_estimate_says_so(gridproof_command):
    run = gridproof_command("analyze a.mine --memory-limit 0.0001", a_mine=SMALL)
    assert run.status == 1
    assert "ESTIMATED" in run.out
    assert "partial: an exact count needs more than the memory limit" in run.err


def test_sample(gridproof_command):
    (record,) = gridproof_command(
        "sample a.mine --samples 2 --seed 1 --json --flags trust", a_mine="4x1x2\nF1HH\n"
    ).records
    assert record["samples"] == [[[0, 0], [0, 3]]] * 2
    assert "0| * 1 - *\n" in gridproof_command("sample a.mine --flags trust").out
