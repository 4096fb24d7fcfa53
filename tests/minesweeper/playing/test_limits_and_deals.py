"""What a caller may give a deal or a game, and what one time limit covers."""

import numpy as np
import pytest

import gridproof
from gridproof import BoardError, Deal, Game, Position
from gridproof.support import deadlines

DEAL = Deal(2, 4, frozenset({(0, 3)}), (0, 0))


@pytest.mark.parametrize("cell", [(-1, 0), (0, 4)])
def test_a_deal_has_no_number_outside_its_board(cell):
    with pytest.raises(BoardError, match="outside"):
        DEAL.number(cell)


def test_a_game_on_a_given_deal():
    game = Game.start(DEAL)
    assert game.position == Position(["001H", "001H"], 1)
    assert (game.open((1, 3)).result, game.open((0, 3)).result) == ("won", "lost")
    unstarted = Game.start(Deal(2, 4, DEAL.mines))
    assert "always safe" not in unstarted.hint().text
    assert unstarted.open((1, 2)).position.rows == ("HHHH", "HH1H")


def test_numpy_seeds_are_the_plain_ones():
    position, seed = Position(["1HHH", "HHHH"], 2), np.int64(7)
    assert gridproof.sample(position, 9, seed=seed) == gridproof.sample(position, 9, seed=7)
    assert gridproof.probabilities(position, estimate=True, seed=seed).margins is not None
    assert Game.start("beginner", seed=seed).open((0, 0)) == Game.start("beginner", seed=7).open((0, 0))


def test_advice_says_when_its_cell_has_a_flag():
    assert "take the flag off (0, 0)" in gridproof.advise(Position(["F1F"], 1), flags="check").text


def test_the_parts_of_an_analysis_share_one_limit_that_waits_for_them(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(deadlines, "perf_counter", lambda: clock[0])
    position = Position(["1HHH", "HHHH", "HH1H"], 3)
    idle, spent = (gridproof.analyze(position, time_limit=5) for _ in range(2))
    with spent._inquiry.deadline:
        clock[0] += 6
    assert "no time" not in idle.advice.text
    assert "no time" in spent.advice.text
    assert spent.advice.options[0].chance == spent.odds.safest_guesses()[0].chance
