"""A flag is the player's guess: no job takes it as a mine unless it is told to, and then it says so."""

import numpy as np
import pytest

import gridproof
from gridproof.minesweeper.sight import Sight

GUESSED = gridproof.Position(["F1H"], 1)
TRUST = "on trust"


def test_no_function_trusts_a_flag():
    assert gridproof.prove(GUESSED).rows == ("?.?",)
    assert gridproof.probabilities(GUESSED).chances == {(0, 0): 0.5, (0, 2): 0.5}
    assert gridproof.analyze(GUESSED).advice.options[0].chance == 0.5
    assert gridproof.explain(GUESSED, (0, 2)).probability == 0.5
    assert gridproof.grade(GUESSED, (0, 2)).grade == "guess"
    assert gridproof.export(GUESSED).cells == GUESSED.system().cells == ((0, 0), (0, 2))
    assert len(set(gridproof.sample(GUESSED, 40, seed=1))) == 2
    assert gridproof.best_play(GUESSED).layouts == 2
    assert next(gridproof.prove_many([GUESSED])).safe == set()
    assert gridproof.MinesFinder([["F", 1, 0]], 1).reveal_cells() == []
    assert gridproof.label([[[-2, 1, -1]]], 1).probabilities[0, 0, ::2].tolist() == [0.5, 0.5]


def test_trust_and_known_mines_remain():
    assert (
        gridproof.prove(GUESSED, flags="trust").rows
        == gridproof.prove(gridproof.Position(["M1H"])).rows
        == ("F.S",)
    )
    assert gridproof.label([[[-2, 1, -1]]], 1, flags="trust").verdicts.tolist() == [[[1, -1, 0]]]
    assert TRUST in gridproof.advise(GUESSED, flags="trust").text
    assert TRUST in gridproof.export(GUESSED, flags="trust").text


JOBS = ["prove", "analyze", "explain", "explain --cell 0,2", "grade --move 0,2", "sample"]


@pytest.mark.parametrize("job", JOBS)
def test_each_command_says_what_it_takes_on_trust(gridproof_command, job):
    for output in "", "--json":
        assert TRUST not in gridproof_command(f"{job} a.mine {output}", a_mine="3x1x1\nF1H").out
        assert TRUST in " ".join(gridproof_command(f"{job} a.mine --flags trust {output}").out.split())


def test_flags_are_shown_as_confirmed_wrong_or_unproved(gridproof_command):
    out = gridproof_command("prove a.mine", a_mine="9x1x2\nF1F0FHF1H".replace("9x1x2", "9x1x3")).out
    assert "0| F 1 X . X M f 1 ?" in out
    assert "Flags: 1 confirmed, 2 wrong, 1 unproved." in out


def test_explanations_spare_the_player_the_mines_that_they_have_flagged(gridproof_command):
    rows = ["F101F101F1H"]
    assert [
        step.mined + step.safe for step in gridproof.explain(gridproof.Position(rows), (0, 10)).steps
    ] == [
        ((0, 8),),
        ((0, 10),),
    ]
    out = gridproof_command("explain a.mine", a_mine=f"11x1x3\n{rows[0]}").out
    assert ("leaves out 3 steps" in out, "1. The 1 at (0, 9)" in out, "2. " in out) == (True, True, False)
    flagged = gridproof.analyze(gridproof.Position(["F101F101H"], 3))
    assert [step.mined for step in flagged.first_reasons.steps] == [((0, 8),)]


def test_what_a_picture_leaves_undecided_is_worded_so():
    position = gridproof.Position.from_sight(Sight(("H1H", "HH1"), doubtful=((1, 2),)), 1)
    for text in gridproof.grade(position, (0, 0)).text, gridproof.explain(position, (0, 0)).text:
        assert "only for what could be read" in text


def test_a_label_is_exact_or_absent():
    random = np.random.default_rng(1)
    mines = random.random((40, 40)) < 0.4
    mines[::2, ::2] = False
    near = np.lib.stride_tricks.sliding_window_view(np.pad(mines, 1), (3, 3)).sum(axis=(2, 3))
    board = np.full(mines.shape, -1)
    board[::2, ::2] = near[::2, ::2]
    verdicts, chances, status = gridproof.label([board], mines.sum(), time_limit=1e-4)
    assert status.tolist() == [1]
    assert np.array_equal(np.isnan(chances), ~np.isin(verdicts, (0, 1)))
