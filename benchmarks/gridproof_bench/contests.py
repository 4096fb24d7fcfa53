"""What `peers` runs. A new peer is one more contender here, and a new job one more contest."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import eq
from random import Random
from typing import Any, NamedTuple

from gridproof import Position, System, read_positions
from gridproof_bench.cases import pattern_name, scaled
from gridproof_bench.checks import same_count, same_odds
from gridproof_bench.contenders import (
    BACKBONE,
    CAPTURE,
    COUNT,
    EXACT,
    PLAIN_FILL,
    PROBABILITIES,
    PROVE,
    PROVE_WIDE,
    SCIPY,
    TOOLLIB,
    TOOLLIB_ODDS,
    Contender,
)
from gridproof_bench.generators.games import expert_positions
from gridproof_bench.generators.patterns import patterned
from gridproof_bench.generators.shapes import SHAPES, region_board
from gridproof_bench.generators.systems import SYSTEMS
from gridproof_bench.solvers import CADICAL, CP_SAT, GANAK, TEXTBOOK

_Agree = Callable[[Any, Any], bool]

_BOARDS_A_SHAPE = 5
_WIDE_SECONDS = 10
_SYSTEM_SIDE = 10


class _Wide(NamedTuple):
    pattern: str
    density: float
    side: int
    all_sites: bool = False
    total: bool = False


_WIDE_PROVE = (
    _Wide("bricks", 0.45, 16, all_sites=True, total=True),
    _Wide("checker", 0.42, 24, total=True),
    _Wide("lattice", 0.35, 24, all_sites=True, total=True),
    _Wide("stripes", 0.5, 50),
    _Wide("diagonals", 0.35, 200),
)
_WIDE_COUNT = (
    _Wide("lattice", 0.35, 14),
    _Wide("stripes", 0.5, 24),
    _Wide("checker", 0.42, 30),
    _Wide("diagonals", 0.35, 38),
)


@dataclass(frozen=True)
class Contest:
    """Several contenders on the same inputs."""

    name: str
    contenders: tuple[Contender, ...]
    """The first is ours: the others' times and answers are compared with its."""
    warm_up: Any
    """An input that each process runs first, off the clock, to get its imports done."""
    inputs: dict[str, list[Any]]
    """By the kind of board."""
    agree: _Agree = eq
    """Takes our answer and the other's."""
    seconds: float | None = None
    """The time for each process, if running out of it is an outcome to report."""
    extra: str = "peers"
    """The extra that installs its peers."""


def contests(seed: int, positions: int, size: int, formulas: Sequence[str] = ()) -> list[Contest]:
    """With `formulas`, which are files or folders, there is only the backbone of those.

    >>> list(dict.fromkeys(contest.name for contest in contests(seed=0, positions=1, size=5)))
    ['prove', 'probabilities', 'count', 'backbone', 'capture']
    """
    if formulas:
        entries = (entry for source in formulas for entry in read_positions(source))
        return [
            _backbones({os.path.basename(each.id): [each.board]}, _WIDE_SECONDS)
            for each in entries
            if isinstance(each.board, System)
        ]
    side = scaled(_SYSTEM_SIDE, size)
    systems = {
        name: [make(Random(f"{seed} {name} {at}"), side) for at in range(_BOARDS_A_SHAPE)]
        for name, make in SYSTEMS.items()
    }
    # The warm-up is from a game of its own, so that no cache can carry a part of it into a timed position.
    first = expert_positions(Random(f"{seed} warm-up"), 1)[0].position
    expert = [puzzle.position for puzzle in expert_positions(Random(f"{seed} expert"), positions)]
    rng = Random(f"{seed} shapes")
    shapes = {shape: [region_board(rng, size, shape) for _ in range(_BOARDS_A_SHAPE)] for shape in SHAPES}
    capturers = (CAPTURE["flood"], CAPTURE["networkx"], PLAIN_FILL, SCIPY)
    return [
        Contest("prove", (PROVE, TOOLLIB, TEXTBOOK), first, {"expert": expert}),
        Contest("probabilities", (PROBABILITIES, TOOLLIB_ODDS), first, {"expert": expert}, same_odds),
        *(_wide("prove", (PROVE_WIDE, CP_SAT, CADICAL), eq, each, seed, size) for each in _WIDE_PROVE),
        *(_wide("count", (COUNT, GANAK), same_count, each, seed, size) for each in _WIDE_COUNT),
        _backbones(systems),
        Contest("capture", capturers, region_board(rng, size, "random"), shapes),
    ]


def _backbones(inputs: dict[str, list[Any]], seconds: float | None = None) -> Contest:
    warm_up = SYSTEMS["sums"](Random(0), 3)
    return Contest("backbone", (BACKBONE, EXACT), warm_up, inputs, eq, seconds, "solvers")


def _wide(
    name: str, contenders: tuple[Contender, ...], agree: _Agree, wide: _Wide, seed: int, size: int
) -> Contest:
    """One contest for each board, so that each has a time limit of its own."""
    board, side = pattern_name(wide.pattern, wide.density, wide.all_sites), scaled(wide.side, size)

    def drawn(stem: str, side: int) -> Position:
        puzzle = patterned(Random(f"{seed} {stem}"), side, wide.pattern, wide.density, wide.all_sites)
        return puzzle.position if wide.total else Position(puzzle.rows)

    inputs = {f"{board}, {side}x{side}" + ("" if wide.total else ", no total"): [drawn(board, side)]}
    return Contest(name, contenders, drawn("warm-up", 4), inputs, agree, _WIDE_SECONDS, "solvers")
