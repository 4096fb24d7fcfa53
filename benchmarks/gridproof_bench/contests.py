"""What `peers` runs. A new peer is one more contender here, and a new job one more contest."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from gridproof_bench.checks import same_board, same_odds, same_verdicts
from gridproof_bench.contenders import (
    CAPTURE,
    PLAIN_FILL,
    PROBABILITIES,
    PROVE,
    SCIPY,
    TEXTBOOK,
    TOOLLIB,
    TOOLLIB_ODDS,
    Contender,
)
from gridproof_bench.generators.games import expert_positions
from gridproof_bench.generators.shapes import SHAPES, region_board

_BOARDS_A_SHAPE = 5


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
    agree: Callable[[Any, Any, bool], bool]
    """Takes our answer, the other's, and whether the other is complete."""


def contests(seed: int, positions: int, size: int) -> list[Contest]:
    """
    >>> [contest.name for contest in contests(seed=0, positions=1, size=5)]
    ['prove', 'probabilities', 'capture']
    """
    # The warm-up is from a game of its own, so that no cache can carry a part of it into a timed position.
    first = expert_positions(Random(f"{seed} warm-up"), 1)[0].position
    expert = [puzzle.position for puzzle in expert_positions(Random(f"{seed} expert"), positions)]
    rng = Random(f"{seed} shapes")
    shapes = {shape: [region_board(rng, size, shape) for _ in range(_BOARDS_A_SHAPE)] for shape in SHAPES}
    capturers = (CAPTURE["flood"], CAPTURE["networkx"], PLAIN_FILL, SCIPY)
    return [
        Contest("prove", (PROVE, TOOLLIB, TEXTBOOK), first, {"expert": expert}, same_verdicts),
        Contest("probabilities", (PROBABILITIES, TOOLLIB_ODDS), first, {"expert": expert}, same_odds),
        Contest("capture", capturers, region_board(rng, size, "random"), shapes, same_board),
    ]
