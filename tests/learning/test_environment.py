"""The environment beside `Deal`, `label` and `grade`, and Gymnasium's own checks and vectors."""

import copy
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import gridproof
from gridproof import BoardError, Deal, OptionError, Position
from openings import position_after

ID = "gridproof.learning:Minesweeper-v0"


def deal_of(game):
    games = game.unwrapped._vector._games
    width, height, _ = games.size
    return Deal(height, width, frozenset(divmod(int(at), width) for at in games.layouts[0].nonzero()[0]))


def safest(info):
    return np.where(info["action_mask"], info["probabilities"].reshape(info["action_mask"].shape), 2).argmin(
        -1
    )


@pytest.mark.parametrize("options", [{}, {"labels": False, "reward": "grade"}, {"no_guess": True}])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, board="6x5x4", **options).unwrapped, skip_render_check=bool(options))


@pytest.mark.parametrize("rule", ["classic", "modern"])
@pytest.mark.parametrize("board", ["7x4x5", "1x9x2", "9x1x2", "4x4x7", "3x3x0"])
def test_it_plays_labels_and_grades_as_the_engine_does(board, rule):
    games = [gymnasium.make(ID, board=board, rule=rule, reward=each) for each in ("grade", "progress", "win")]
    width, height, mines = map(int, board.split("x"))
    for seed in range(12):
        (before, info), *_ = (game.reset(seed=seed) for game in games)
        assert (info["probabilities"] == gridproof.label(before[None], mines).probabilities[0]).all()
        random, opened, over, progress = np.random.default_rng(seed), [], False, 0
        while not over:
            action = (
                safest(info) if random.random() < 0.6 else random.choice(info["action_mask"].nonzero()[0])
            )
            (after, grade, over, _, info), share, win = (game.step(action) for game in games)
            cell, deal, progress = divmod(int(action), width), deal_of(games[0]), progress + share[1]
            if not opened:
                assert len(deal.mines) == mines
                assert after[cell] in ([0] if rule == "modern" else range(9))
            opened += [cell] * (cell not in deal.mines)
            assert Position.from_array(after, mines) == position_after(deal, opened)
            assert win[1] == info["won"] == ((after < 0).sum() == mines)
            assert over == (info["won"] or cell in deal.mines)
            assert progress == pytest.approx((after >= 0).sum() / (width * height - mines))
            mark = gridproof.grade(Position.from_array(before, mines), cell).grade
            assert grade == {"safe": 1, "guess": 0, "needless": -0.5, "mine": -1}[mark]
            labels, before = gridproof.label(after[None], mines), after
            assert (info["verdicts"] == labels.verdicts[0]).all()
            assert (info["probabilities"] == np.where(after < 0, labels.probabilities[0], 0)).all()
            assert (info["action_mask"] == (after < 0).ravel()).all()


@pytest.mark.parametrize("options", [{"reward": "grade"}, {"max_episode_steps": 3, "reward": "progress"}])
def test_the_vector_is_gymnasiums_vector_of_single_games(options):
    pair = [gymnasium.make_vec(ID, 5, mode, board="5x4x3", **options) for mode in (None, "sync")]
    assert data_equivalence(*(games.reset(seed=7) for games in pair), exact=True)
    for step, actions in enumerate(np.random.default_rng(0).integers(20, size=(80, 5))):
        assert data_equivalence(*(games.step(actions) for games in pair), exact=True)
        if step % 20 == 10:
            boards = (games.reset(options={"reset_mask": actions < 12})[0] for games in pair)
            assert data_equivalence(*boards)


def test_every_deal_is_equally_likely():
    games = gymnasium.make_vec(ID, 2000, board="3x2x2", labels=False)
    assert set(games.reset(seed=0)[1]) == {"action_mask", "won", "_action_mask", "_won"}
    games.step(np.ones(2000, int))
    counts = Counter(map(bytes, games._games.layouts))
    assert len(counts) == 10
    assert all(abs(count - 200) < 55 for count in counts.values())  # four standard deviations


def test_proof_alone_wins_a_no_guess_game():
    games = gymnasium.make_vec(ID, 6, board="8x8x14", no_guess=True)
    info, wins = games.reset(seed=0)[1], 0
    for _ in range(60):
        _, rewards, over, _, info = games.step(safest(info))
        assert (rewards == over).all()
        wins += over.sum()
    assert wins >= 6


def test_a_copy_plays_on_by_itself():
    game = gymnasium.make(ID, render_mode="ansi")
    game.reset(seed=3)
    twin = copy.deepcopy(game)
    step = game.step(40)
    assert twin.render() == "HHHHHHHHH\n" * 9
    assert data_equivalence(twin.step(40), step)


@pytest.mark.parametrize("action", [-1, 81, 1.5, (1, 2), True, None])
def test_a_bad_action_is_refused(action):
    (game := gymnasium.make(ID).unwrapped).reset()
    with pytest.raises(OptionError, match="from 0 to 80"):
        game.step(action)


@pytest.mark.parametrize("options", [{"board": "4x4x8", "rule": "modern"}, {"rule": "x"}, {"reward": "x"}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(OptionError):
        gymnasium.make(ID, **options)


@pytest.mark.parametrize("codes", [{}, {"hidden": 9, "flag": 1000}])
def test_to_array_is_the_inverse_of_from_array(codes):
    position = Position(["0123H", "8765F"], 3)
    assert Position.from_array(position.to_array(**codes), 3, **codes) == position
    with pytest.raises(BoardError, match="not the M at"):
        Position(["1M"]).to_array(**codes)
