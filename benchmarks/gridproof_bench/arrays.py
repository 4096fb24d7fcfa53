"""What arrays of boards cost: `label` beside a peer and on two threads, and the commands for arrays."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np

import gridproof
from gridproof_bench.contenders import TOOLLIB_ODDS
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions
from gridproof_bench.measure import Failed, measure
from gridproof_bench.whole import run_gridproof

_MINES = 99
_ROUNDS = 5
_TOLERANCE = 1e-6  # of a float32


def array_figures(seed: int, positions: int, boards: int) -> Iterator[Figure]:
    """Time the labelling of arrays, and the making of training data. A peer's chances must agree."""
    chosen = [puzzle.position for puzzle in expert_positions(Random(f"{seed} arrays"), positions)]
    cells = [[[-1 if mark == "H" else int(mark) for mark in row] for row in each.rows] for each in chosen]
    stack = np.array(cells, np.int8)
    yield from _beside_peer(chosen, stack)
    yield from _on_threads(np.resize(stack, (max(boards // 20, 1), *stack.shape[1:])))
    with TemporaryDirectory() as folder:
        yield from _commands(Path(folder), stack, seed, boards)


def _beside_peer(positions: list[gridproof.Position], stack: Any) -> Iterator[Figure]:
    """The two take turns, so that a slow spell of the machine hits them alike."""
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        started = process_time()
        labels = gridproof.label(stack, _MINES, threads=1)
        ours.append(1000 * (process_time() - started) / len(stack))
        if TOOLLIB_ODDS.installed:
            theirs.append(measure(TOOLLIB_ODDS, positions[:1] + positions, timeout=600))
    yield Figure(f"label, one thread, mean of {len(stack):,} expert positions", "CPU us", 1000 * min(ours))
    if theirs:
        for index, chances in enumerate(theirs[0].answers[1:]):
            grid = labels.probabilities[index]
            if not all(abs(grid[cell] - chance) <= _TOLERANCE for cell, chance in chances.items()):
                raise Failed(f"label differs from {TOOLLIB_ODDS.name} on position {index}")
        ratio = min(fmean(each.cpu_ms[1:]) for each in theirs) / min(ours)
        yield Figure(f"{TOOLLIB_ODDS.name}'s probabilities over that", "times", ratio, "at least", 40)


def _on_threads(stack: Any) -> Iterator[Figure]:
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for threads in [*seconds] * _ROUNDS:
        started = perf_counter()
        gridproof.label(stack, _MINES, threads=threads)
        seconds[threads].append(perf_counter() - started)
    yield Figure("label, two threads over one", "times", min(seconds[1]) / min(seconds[2]), "at least", 1.7)


def _commands(folder: Path, stack: Any, seed: int, boards: int) -> Iterator[Figure]:
    np.save(source := folder / "boards.npy", np.resize(stack, (boards, *stack.shape[1:])))
    run = run_gridproof("label", source, "--mines", _MINES, "--output", folder / "labels")
    if len(np.load(folder / "labels/status.npy")) != boards:
        raise Failed("gridproof label did not answer each board once")
    yield Figure(f"gridproof label, {boards:,} boards", "s", run.seconds, "at most", 60)
    if run.peaks:
        yield Figure("its peak memory", "MB", max(run.peaks), "at most", 300)
    wanted = max(boards // 10, 1)
    run = run_gridproof("generate", "--positions", wanted, "--seed", seed, "--output", folder / "played")
    yield Figure(f"generate --positions {wanted}", "positions/s", wanted / run.seconds, "at least", 5000)
