"""Many seeded games, here or on workers."""

import pickle
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from math import sqrt
from random import Random
from time import thread_time
from typing import NamedTuple

from gridproof.core.proving.options import resolve
from gridproof.minesweeper.playing.autoplay import Autoplay
from gridproof.minesweeper.playing.deals import Deal, Size, dealt
from gridproof.minesweeper.playing.openings import opening
from gridproof.minesweeper.playing.players import Player, player_for
from gridproof.minesweeper.playing.terms import RULES
from gridproof.minesweeper.position import Position
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Unfinished
from gridproof.support.errors import OptionError, check_choice
from gridproof.support.workers.runner import Work, Workers

_Z = 1.959964  # for 95%


class Played(NamedTuple):
    won: bool
    guesses: int
    """After the first click."""
    cpu_seconds: float
    positions: list[Position]
    """If they were asked for: those in which it had to guess."""


@dataclass(frozen=True)
class Score:
    games: int
    wins: int
    guesses: int
    cpu_seconds: float

    @classmethod
    def of(cls, played: Iterable[Played]) -> "Score":
        games = wins = guesses = 0
        seconds = 0.0
        for game in played:
            games += 1
            wins += game.won
            guesses += game.guesses
            seconds += game.cpu_seconds
        return cls(games, wins, guesses, seconds)

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate."""
        middle = (self.wins + _Z**2 / 2) / (self.games + _Z**2)
        half = _Z * sqrt(self.wins * (1 - self.win_rate) + _Z**2 / 4) / (self.games + _Z**2)
        return middle - half if self.wins else 0.0, middle + half if self.wins < self.games else 1.0


@dataclass(frozen=True)
class Series:
    """Games that differ only in their deal. Game `n` of a seed is the same whoever plays it, and wherever."""

    size: Size
    rule: str = "classic"
    seed: int = 0
    strategy: Player | str = "default"
    keep_positions: bool = False
    time_limit: float | None = None
    """For each position."""

    def __post_init__(self) -> None:
        check_choice("rule", self.rule, RULES)
        resolve(time_limit=self.time_limit)
        self.deal(0)

    def deal(self, number: int) -> Deal:
        player = player_for(self.strategy)
        first = opening(self.size, self.rule, player)
        return dealt(self.size, self.rule, first, Random(f"{self.seed} {number}"))

    def __call__(self, number: int) -> Played:
        started, player = thread_time(), player_for(self.strategy)
        game, guesses, positions = Autoplay(self.deal(number), self.time_limit), 0, []
        cell = game.deal._first
        while not game.advance(cell):
            if self.keep_positions:
                positions.append(game.position)
            cell, guesses = game.guess(player), guesses + 1
        return Played(game.result == "won", guesses, thread_time() - started, positions)

    def play(self, games: int, workers: Workers) -> Generator[Played, None, None]:
        """Raises `Unfinished` if a worker dies on a game: leaving it out would bias the rate."""
        if not isinstance(games, int) or games < 1:
            raise OptionError(f"{argument('games')} must be 1 or more, not {games!r}")
        if workers.jobs or workers.scheduler:
            self._check_portable()
        return workers.run(Work(self, _lost, lambda _: self.size.width * self.size.height), range(games))

    def _check_portable(self) -> None:
        try:
            if b"__main__" not in pickle.dumps(self.strategy):
                return
        except (pickle.PicklingError, AttributeError, TypeError):
            pass
        raise OptionError(
            "workers need a strategy that they can import: put it in a module, or name it as FILE.py"
        )


def play(
    board: str = "expert",
    *,
    games: int = 1,
    rule: str = "classic",
    seed: int = 0,
    strategy: Player | str = "default",
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Score:
    """Play seeded games on a `WIDTHxHEIGHTxMINES` board, or `beginner`, `intermediate` or `expert`.

    Raises `Unfinished` if a position takes more than `time_limit` seconds to prove.

    >>> play("9x9x1", games=20).wins
    20
    """
    series = Series(Size.parse(board), rule, seed, strategy, time_limit=time_limit)
    return Score.of(series.play(games, Workers(jobs, scheduler)))


def _lost(number: int, reason: str) -> Played:
    raise Unfinished(f"game {number} was not finished: {reason}")
