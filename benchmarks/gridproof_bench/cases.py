"""What `limit` runs. A new job needs a contender, a check, and its cases here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from random import Random
from typing import Any

from gridproof_bench.checks import Check, check_attempt, check_capture, check_odds, check_verdicts
from gridproof_bench.contenders import (
    CAPTURE,
    PROBABILITIES,
    PROVE,
    PROVE_GRAPH,
    PROVE_IN_TIME,
    Contender,
    on_graph,
)
from gridproof_bench.generators.games import game_in_progress
from gridproof_bench.generators.patterns import patterned
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.generators.shapes import SHAPES, region_board

_DENSE_SCALE = 5
"""Dense boards have a side this many times shorter: 40 beside 200."""
_FULL_SIZE = 200
_ALL_SITES_SETTLED = 0.97
"""The share of cells to settle on a full-size board on which every site is a clue."""


@dataclass(frozen=True)
class TimedJob:
    """A contender, and how to grade it."""

    name: str
    contender: Contender
    visible: Callable[[Any], Any]
    """What the contender gets to see of a generated board."""
    check: Callable[[Any, Any], Check]
    """Takes the generated board and the answer."""
    limit_mb: int = 500
    time_factor: float = 1
    """It gets this many times the time limit."""
    told_the_limit: bool = False
    """Whether the contender's `run` takes a `time_limit`, in seconds."""


@dataclass(frozen=True)
class Case:
    """One job on one square board."""

    job: TimedJob
    board: str
    size: int
    generate: Callable[[Random, int], Any]

    @property
    def name(self) -> str:
        return f"{self.job.name}: {self.board}"


def cases(size: int) -> list[Case]:
    """
    >>> cases(200)[0].name
    'prove: game, 25% played'
    """
    prove = TimedJob("prove", PROVE, attrgetter("position"), check_verdicts)
    count = TimedJob("probabilities", PROBABILITIES, attrgetter("position"), check_odds, limit_mb=1000)
    graph = TimedJob("prove from a graph", PROVE_GRAPH, on_graph, check_verdicts)
    captures = [TimedJob(f"capture {method}", CAPTURE[method], tuple, check_capture) for method in CAPTURE]
    return [
        *_minesweeper_cases(prove, size),
        *_wide_prove_cases(size),
        Case(graph, "torus, 45% shown", size, partial(scattered, shown=0.45, torus=True)),
        *_minesweeper_cases(count, size),
        *_wide_odds_cases(replace(count, time_factor=2.5), size),
        *(Case(job, shape, size, partial(region_board, shape=shape)) for job in captures for shape in SHAPES),
    ]


def scaled(side: int, size: int) -> int:
    """The side, at this size, of a board that has `side` at the default size.

    >>> scaled(30, 200), scaled(30, 100), scaled(30, 2)
    (30, 15, 2)
    """
    return max(side * size // _FULL_SIZE, 2)


def pattern_name(pattern: str, density: float, all_sites: bool) -> str:
    return f"wide {pattern} {density:.0%}" + (", all sites" if all_sites else "")


def _pattern_case(
    job: TimedJob, side: int, pattern: str, density: float, all_sites: bool = False, note: str = ""
) -> Case:
    generate = partial(patterned, pattern=pattern, density=density, all_sites=all_sites)
    return Case(job, pattern_name(pattern, density, all_sites) + note, side, generate)


def _scatter_case(job: TimedJob, side: int, kind: str, density: float, shown: float) -> Case:
    generate = partial(scattered, shown=shown, density=density)
    return Case(job, f"{kind} {density:.0%}, {shown:.0%} shown", side, generate)


def _wide_prove_cases(size: int) -> Iterator[Case]:
    every = TimedJob("prove", PROVE_IN_TIME, attrgetter("position"), check_attempt, told_the_limit=True)
    most = replace(every, check=partial(check_attempt, share=_ALL_SITES_SETTLED))
    for density, shown in ((0.25, 0.33), (0.3, 0.37), (0.4, 0.35), (0.5, 0.42)):
        yield _scatter_case(every, size, "wide scatter", density, shown)
    for pattern, density in (("lattice", 0.35), ("checker", 0.42), ("stripes", 0.5), ("diagonals", 0.35)):
        yield _pattern_case(every, size, pattern, density)
    for pattern, density in (("lattice", 0.2), ("lattice", 0.35), ("bricks", 0.35)):
        yield _pattern_case(most, size, pattern, density, all_sites=True)
    for pattern, density, side in (
        ("bricks", 0.45, 16),
        ("bricks", 0.5, 24),
        ("bricks", 0.35, 40),
        ("lattice", 0.35, 30),
        ("lattice", 0.2, 50),
    ):
        yield _pattern_case(every, scaled(side, size), pattern, density, all_sites=True, note=", small")


def _wide_odds_cases(job: TimedJob, size: int) -> Iterator[Case]:
    for density, shown in ((0.3, 0.37), (0.5, 0.42)):
        yield _scatter_case(job, size, "wide scatter", density, shown)
    for pattern, density, side in (
        ("lattice", 0.35, 40),
        ("checker", 0.42, 60),
        ("stripes", 0.5, 44),
        ("diagonals", 0.35, 38),
    ):
        yield _pattern_case(job, scaled(side, size), pattern, density, note=", small")


def _minesweeper_cases(job: TimedJob, size: int) -> Iterator[Case]:
    for progress in (0.25, 0.6, 0.9, 0.99):
        yield Case(job, f"game, {progress:.0%} played", size, partial(game_in_progress, progress=progress))
    for shown in (0.1, 0.2, 0.3, 0.4, 0.5):
        yield Case(job, f"scattered, {shown:.0%} shown", size, partial(scattered, shown=shown))
    for density, shown in ((0.3, 0.3), (0.3, 0.5), (0.4, 0.4), (0.5, 0.5), (0.5, 0.6)):
        yield _scatter_case(job, max(size // _DENSE_SCALE, 2), "dense", density, shown)
    for total in ("least", "least + 1", "greatest - 1", "greatest"):
        generate = partial(tight, greatest=total.startswith("greatest"), off_by_one=total.endswith("1"))
        yield Case(job, f"tight, {total}", size, generate)
