"""What the command costs as a whole: on a long batch, on workers, on a large board and at its start."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from gridproof_bench.contenders import PROVE
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.scatter import scattered
from gridproof_bench.measure import Failed, measure, peak_mb

_DISTINCT = 5000  # positions, which the batch then repeats. Nothing is cached from board to board.
_LOOK_SECONDS = 0.2
_ROUNDS = 3


class _Run(NamedTuple):
    seconds: float
    peaks: list[float]
    """At each look, the highest peak of memory among the command and its workers. Linux only."""


def batch_figures(seed: int, size: int, boards: int) -> Iterator[Figure]:
    """Raises `Failed` if the command fails, or leaves a board out."""
    with TemporaryDirectory() as folder:
        yield from _long_batch(Path(folder), seed, boards)
        (small := Path(folder, "small.mine")).write_text("5x5x5\n12HHH\n3HHHH\n" + "HHHHH\n" * 3)
        seconds = sorted(_prove(small).seconds for _ in range(9))[4]
        yield Figure("a 5x5 file, whole process, median", "ms", 1000 * seconds, "at most", 400)
    yield from _growth(seed, size)


def _long_batch(folder: Path, seed: int, boards: int) -> Iterator[Figure]:
    puzzles = expert_positions(Random(f"{seed} batch"), min(boards, _DISTINCT))
    source, output = folder / "boards.jsonl", folder / "results.jsonl"
    with source.open("w") as file:
        for number, puzzle in enumerate(islice(cycle(puzzles), boards)):
            print(json.dumps({"id": number, "rows": puzzle.rows, "mines": len(puzzle.layout)}), file=file)
    runs: dict[int, list[_Run]] = {0: [], 1: [], 2: []}
    for jobs in [*runs] * 2:
        output.unlink(missing_ok=True)
        runs[jobs].append(_prove(source, "--output", output, *(["--jobs", jobs] if jobs else [])))
        with output.open() as lines:
            if sum(1 for _ in lines) != boards:
                raise Failed("the batch did not answer each board once")
    speeds = {jobs: boards / min(each).seconds for jobs, each in runs.items()}
    for jobs, speed in speeds.items():
        yield Figure(
            f"{boards:,} expert positions, {f'--jobs {jobs}' if jobs else 'no workers'}", "boards/s", speed
        )
    yield Figure(
        "--jobs 2 over the faster of those two",
        "times",
        speeds[2] / max(speeds[0], speeds[1]),
        "at least",
        1.7,
    )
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
        yield Figure(
            f"time for ten times the cells, {kind}",
            "times",
            min(times[1::2]) / min(times[::2]),
            "at most",
            15,
        )


def _prove(*words: object) -> _Run:
    command = [sys.executable, "-m", "gridproof", "prove", *map(str, words)]
    started, peaks = perf_counter(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while True:
            try:
                _, errors = process.communicate(timeout=_LOOK_SECONDS)
                break
            except subprocess.TimeoutExpired:
                peaks += sorted(_peaks(process.pid))[-1:]
    if process.returncode:
        raise Failed(f"gridproof ended with status {process.returncode}: {errors[-200:].strip()}")
    return _Run(perf_counter() - started, peaks)


def _peaks(parent: int) -> Iterator[float]:
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # the process may have ended
            pid, parent_pid = int(stat.parent.name), int(stat.read_text().rpartition(")")[2].split()[1])
            if parent in (pid, parent_pid) and (peak := peak_mb(pid)):
                yield peak
