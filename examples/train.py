"""Train a small network on exact chances, with NumPy alone, and let it play beside gridproof's own player.

The network sees the 7x7 cells around a hidden cell, and gives the chance of a mine there.
Run: python examples/train.py [STEPS [GAMES [SEED]]]
"""

import sys
from itertools import pairwise

import gymnasium
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import gridproof

ENVIRONMENT, BOARD = "gridproof.learning:Minesweeper-v0", "beginner"
OUTSIDE, SYMBOLS = 9, 11  # the clues 0 to 8, a cell off the board, and -1 for a hidden cell
LAYERS, BATCH = (49 * SYMBOLS, 128, 64, 1), 512


def windows(boards):
    """The surroundings of each hidden cell, in reading order."""
    padded = np.pad(boards, ((0, 0), (3, 3), (3, 3)), constant_values=OUTSIDE)
    return sliding_window_view(padded, (7, 7), axis=(1, 2))[boards < 0].reshape(-1, 49)


def forward(weights, cells):
    """The values of each layer. The last is the log-odds of a mine."""
    values = [np.eye(SYMBOLS, dtype=np.float32)[cells].reshape(len(cells), -1)]
    for matrix in weights[:-1]:
        values.append(np.maximum(values[-1] @ matrix, 0))
    return [*values, values[-1] @ weights[-1]]


def train(steps, random):
    """Adam on the cross-entropy, in games that always open the cell that is really the safest."""
    shapes = pairwise(LAYERS)
    weights = [random.normal(0, (2 / rows) ** 0.5, (rows, columns)).astype("f") for rows, columns in shapes]
    means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
    games = gymnasium.make_vec(ENVIRONMENT, num_envs=64, board=BOARD)
    boards, info = games.reset(seed=0)
    for step in range(steps):
        chances = info["probabilities"]
        chosen = random.integers((boards < 0).sum(), size=BATCH)
        *values, odds = forward(weights, windows(boards)[chosen])
        error = (0.5 + 0.5 * np.tanh(odds / 2) - chances[boards < 0][chosen, None]) / BATCH
        for layer in reversed(range(len(weights))):
            gradient = values[layer].T @ error
            error = (error @ weights[layer].T) * (values[layer] > 0) if layer else None
            means[layer] += 0.1 * (gradient - means[layer])
            squares[layer] += 0.01 * (gradient**2 + 1e-16 - squares[layer])
            weights[layer] -= 0.004 * (1 - step / steps) * means[layer] / np.sqrt(squares[layer])
        risks = np.where(boards < 0, chances + 1e-4 * random.random(boards.shape), np.inf)
        boards, _, _, _, info = games.step(risks.reshape(len(boards), -1).argmin(axis=1))
    return weights


def wins_of(weights, count):
    """In one new game each, from a first click in the corner. The network gets no labels here."""
    games = gymnasium.make_vec(ENVIRONMENT, num_envs=count, board=BOARD, labels=False)
    games.reset(seed=1_000_000)
    actions, playing, wins = np.zeros(count, int), np.ones(count, bool), 0
    while True:
        boards, rewards, over, _, _ = games.step(actions)
        wins += int(rewards[playing].sum())
        playing &= ~over
        if not playing.any():
            return wins
        risks = np.full((boards := boards[playing]).shape, np.inf)
        risks[boards < 0] = forward(weights, windows(boards))[-1][:, 0]
        actions[playing] = risks.reshape(len(boards), -1).argmin(axis=1)


def main(steps=10_000, games=1000, seed=0):
    wins = wins_of(train(steps, np.random.default_rng(seed)), games)
    scores = {
        "The network": gridproof.Score(games, wins, 0, 0),
        "gridproof": gridproof.play(BOARD, games=games),
    }
    for name, score in scores.items():
        low, high = score.interval
        print(f"{name} won {score.win_rate:.1%} of {games:,} {BOARD} games ({low:.1%} to {high:.1%}).")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
