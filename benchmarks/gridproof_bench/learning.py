"""The pace of the environment beside `label` and POPGym's, and that of tasks. A policy's time is left out."""

from collections.abc import Iterator
from importlib.util import find_spec
from time import process_time
from typing import Any

import numpy as np

import gridproof
from gridproof.learning import tasks
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.terms import SPLITS
from gridproof_bench.figures import Figure
from gridproof_bench.measure import Failed

_ID, _GAMES = "gridproof.learning:Minesweeper-v0", 256
_POPGYM = "8x8x10"  # its largest board
_SINGLE_STEPS = 20  # times as many as a vector takes


def learning_figures(seed: int, steps: int) -> Iterator[Figure]:
    if not find_spec("gymnasium"):
        raise Failed('the environment needs Gymnasium: pip install "gridproof[learning]"')
    for board, policy in ("expert", "safest"), ("expert", "random"), (_POPGYM, "random"):
        labelled, bare, label = _vector_seconds(board, policy, seed, steps)
        name = f"{_GAMES} games of {board}, {policy} clicks"
        yield Figure(f"{name}, with labels", "steps/CPU s", _GAMES * steps / labelled)
        yield Figure("  without labels", "steps/CPU s", _GAMES * steps / bare)
        if board == "expert":
            share = label / labelled
            yield Figure("  with labels, over label on those boards", "times", share, "at least", 0.7)
    yield from _singles(seed, _SINGLE_STEPS * steps)
    for split in SPLITS:
        started, made = process_time(), len(list(tasks("6x6x6", 5 * steps, split=split, seed=seed)))
        yield Figure(f"6x6x6 tasks, {split}", "tasks/CPU s", made / _since(started), "at least", 1000)


def _vector_seconds(board: str, policy: str, seed: int, steps: int) -> list[float]:
    """With labels, without, and of `label` alone. They take turns, so that a slow spell hits them alike."""
    import gymnasium

    labelled, bare = (
        gymnasium.make_vec(_ID, _GAMES, board=board, threads=1, labels=on) for on in (True, False)
    )
    random, mines, seconds = np.random.default_rng(seed), Size.parse(board).mines, np.full(3, 1e-9)
    bare.reset(seed=seed)
    info = labelled.reset(seed=seed)[1]
    for _ in range(steps):
        risks = info["probabilities"].reshape(_GAMES, -1) * (policy == "safest")
        actions = np.where(info["action_mask"], risks + 1e-6 * random.random(risks.shape), 2).argmin(axis=1)
        times = [process_time()]
        boards, *_, info = labelled.step(actions)
        times.append(process_time())
        bare.step(actions)
        times.append(process_time())
        gridproof.label(boards, mines, threads=1)
        seconds += np.diff([*times, process_time()])
    return list(seconds)


def _singles(seed: int, steps: int) -> Iterator[Figure]:
    """The clicks are random, and resets count in the time."""
    import gymnasium

    games: dict[str, Any] = {
        "with labels": gymnasium.make(_ID, board=_POPGYM).unwrapped,
        "without labels": gymnasium.make(_ID, board=_POPGYM, labels=False).unwrapped,
    }
    if find_spec("popgym"):
        from popgym.envs.minesweeper import MineSweeper

        games["POPGym"] = MineSweeper("hard")
    cells = np.random.default_rng(seed).integers(64, size=steps).tolist()
    for name, game in games.items():
        actions = [divmod(cell, 8) for cell in cells] if name == "POPGym" else cells
        game.reset(seed=seed)
        started = process_time()
        for action in actions:
            if any(game.step(action)[2:4]):
                game.reset()
        yield Figure(f"one game of {_POPGYM}, {name}", "steps/CPU s", steps / _since(started))


def _since(started: float) -> float:
    return max(process_time() - started, 1e-9)  # the clock may be coarse
