"""What the command costs as a whole: on a long batch, on workers, on a large board and at its start."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

from gridproof_bench.contenders import PROVE, TOOLLIB
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.scatter import scattered
from gridproof_bench.measure import Failed, measure
from gridproof_bench.supervising import cpu_of_children
from gridproof_bench.whole import Usage, run_gridproof

_DISTINCT = 5000  # positions, which the batch then repeats. Nothing is cached from board to board.
_ROUNDS = 3
_LIBRARIES = "import click, msgspec, pysat.solvers, rich.console"


def batch_figures(seed: int, size: int, boards: int) -> Iterator[Figure]:
    """Time a long batch, workers, a large board and the start of the command. No board may be left out."""
    with TemporaryDirectory() as folder:
        yield from _long_batch(Path(folder), seed, boards)
        yield from _start_up(Path(folder))
    yield from _growth(seed, size)


def _start_up(folder: Path) -> Iterator[Figure]:
    (small := folder / "small.mine").write_text("5x5x5\n12HHH\n3HHHH\n" + "HHHHH\n" * 3)

    def ratio() -> float:
        before = cpu_of_children()
        subprocess.run([sys.executable, "-c", _LIBRARIES], check=True)
        libraries = cpu_of_children() - before
        return run_gridproof("prove", small).cpu_seconds / libraries

    name = "a 5x5 file over importing four libraries, in CPU time"
    yield Figure(name, "times", median(ratio() for _ in range(11)), "at most", 1.7)


def _long_batch(folder: Path, seed: int, boards: int) -> Iterator[Figure]:
    puzzles = expert_positions(Random(f"{seed} batch"), min(boards, _DISTINCT))
    source, output = folder / "boards.jsonl", folder / "results.jsonl"
    with source.open("w") as file:
        for number, puzzle in enumerate(islice(cycle(puzzles), boards)):
            print(json.dumps({"id": number, "rows": puzzle.rows, "mines": len(puzzle.layout)}), file=file)

    def batch(job: str, jobs: int) -> Usage:
        output.unlink(missing_ok=True)
        run = run_gridproof(job, source, "--output", output, *(["--jobs", jobs] if jobs else []))
        with output.open() as lines:
            if sum(1 for _ in lines) != boards:
                raise Failed("the batch did not answer each board once")
        return run

    runs: dict[int, list[Usage]] = {0: [], 1: [], 2: []}
    positions, peer_ms = [puzzle.position for puzzle in puzzles], []
    for _ in range(_ROUNDS):
        if TOOLLIB.installed:
            peer_ms.append(fmean(measure(TOOLLIB, positions[:1] + positions, timeout=600).cpu_ms[1:]))
        for jobs, each in runs.items():
            each.append(batch("prove", jobs))
    speeds = {jobs: boards / min(each).seconds for jobs, each in runs.items()}
    for jobs, speed in speeds.items():
        workers = f"--jobs {jobs}" if jobs else "no workers"
        yield Figure(f"{boards:,} expert positions, {workers}", "boards/s", speed)
    gain = speeds[2] / max(speeds[0], speeds[1])
    yield Figure("--jobs 2 over the faster of those two", "times", gain, "at least", 1.7)
    if peer_ms:
        ratio = min(peer_ms) / 1000 * boards / min(run.cpu_seconds for run in runs[1])
        yield Figure(f"{TOOLLIB.name}'s deduction over --jobs 1, in CPU time", "times", ratio, "at least", 7)
    pace = boards / batch("analyze", 1).cpu_seconds
    yield Figure("the same boards, analyze --jobs 1", "boards/CPU-s", pace)
    if looks := [run.peaks for each in runs.values() for run in each if run.peaks]:
        yield Figure("peak memory of any process", "MB", max(map(max, looks)), "at most", 300)
        growth = max(max(peaks) - max(peaks[: len(peaks) // 4 + 1]) for peaks in looks)
        yield Figure("its growth after a quarter of the time", "MB", growth, "at most", 10)


def _growth(seed: int, size: int) -> Iterator[Figure]:
    sides = size, round(size * 10**0.5)
    kinds = {
        "game": [game_in_progress(Random(seed), side, progress=0.6).position for side in sides],
        "scattered": [scattered(Random(seed), side, shown=0.3).position for side in sides],
    }
    for kind, pair in kinds.items():
        times = measure(PROVE, pair * _ROUNDS, timeout=600).wall_ms
        growth = min(times[1::2]) / min(times[::2])
        yield Figure(f"time for ten times the cells, {kind}", "times", growth, "at most", 15)
