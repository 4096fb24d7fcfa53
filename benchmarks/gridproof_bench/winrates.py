"""Strategies on the same deals, and what making boards and searching them costs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from math import sqrt
from statistics import fmean, pstdev
from time import perf_counter
from typing import Any

import gridproof
from gridproof import STRATEGIES, Position, Score, Strategy
from gridproof.cli.progress import tracked
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.players import player_for
from gridproof.minesweeper.playing.selfplay import Played, Series
from gridproof.support.workers.runner import Workers
from gridproof_bench.figures import Figure
from gridproof_bench.measure import Failed

_DEFAULT = STRATEGIES["default"]
_NO_SEARCH = replace(_DEFAULT, depth=1, search=0)
INGREDIENTS: Mapping[str, Strategy | str] = {
    "safest cell": STRATEGIES["safest"],
    "+ look-ahead, dead cells": replace(_NO_SEARCH, coin_flips=False, influence=False),
    "+ unavoidable 50/50s": replace(_NO_SEARCH, influence=False),
    "+ 50/50s in the making": _NO_SEARCH,
    "+ exact search": replace(_DEFAULT, depth=1),
    "+ a second move (default)": _DEFAULT,
}
_LARGE_DENSITY = 0.15


@dataclass(frozen=True)
class WinRate:
    strategy: str
    games: int
    wins: int
    interval: tuple[float, float]
    cpu_seconds: float
    gain: float | None
    """In win rate over the strategy before it, on the same deals."""
    margin: float | None
    """Half the width of the gain's 95% interval."""
    passed: bool = True


def win_rates(
    seed: int, board: str, rule: str, games: int, strategy: Sequence[str], **workers: Any
) -> Iterator[WinRate]:
    """Compare strategies on the same deals: by default, one more ingredient at a time."""
    for name in strategy:
        player_for(name)  # so that a wrong name is refused before any game
    strategies, pool = {name: name for name in strategy} or INGREDIENTS, Workers(**workers)
    runs = (Series(Size.parse(board), rule, seed, each).play(games, pool) for each in strategies.values())
    before: list[Played] = []
    with closing(tracked(chain.from_iterable(runs), games * len(strategies), "games")) as arriving:
        for name in strategies:
            score = Score.of(played := list(islice(arriving, games)))
            gain = margin = None
            if gains := [now.won - then.won for now, then in zip(played, before, strict=False)]:
                gain, margin = fmean(gains), 1.96 * pstdev(gains) / sqrt(games)
            yield WinRate(name, games, score.wins, score.interval, score.cpu_seconds, gain, margin)
            before = played


def board_figures(seed: int, size: int, boards: int, mines: int) -> Iterator[Figure]:
    """Time no-guess boards, and the exhaustive search of 5x5. It fails if such a board needs a guess."""
    makers: list[tuple[str, Callable[..., object], int]] = [
        ("a no-guess expert board", partial(gridproof.generate, "expert", no_guess=True), 50),
        ("a hard expert board", partial(gridproof.generate, "expert", difficulty="hard"), 1000),
        ("a 20x20 puzzle with 80 mines", partial(gridproof.generate_puzzle, "20x20x80"), 1000),
    ]
    for name, make, target in makers:
        started = perf_counter()
        for number in range(boards):
            make(seed=f"{seed} {number}")
        yield Figure(f"{name}, mean", "ms", 1000 * (perf_counter() - started) / boards, "at most", target)
    started, large = perf_counter(), f"{size}x{size}x{int(_LARGE_DENSITY * size * size)}"
    _clear(gridproof.generate(large, seed=seed, no_guess=True))
    yield Figure(f"a no-guess {large}, made and cleared", "s", perf_counter() - started, "at most", 60)
    _clear(gridproof.generate("expert", seed=f"{seed} 0", no_guess=True))
    for total in range(2, mines + 1):
        started = perf_counter()
        best = gridproof.best_play(Position(["HHHHH"] * 5, total))
        allowed = best.layouts * (25 - total) // 25  # by the classic rule
        yield Figure(f"best play on 5x5x{total}: {best.wins:,} of {allowed:,}", "s", perf_counter() - started)


def _clear(deal: gridproof.Deal) -> None:
    if any(turn.kind == "guess" for turn in gridproof.play_through(deal)):
        raise Failed("a no-guess board needed a guess")
