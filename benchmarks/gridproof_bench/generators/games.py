"""Positions from play.

The player opens what single clues show to be safe. When none does, it looks at the hidden layout and
opens a random safe cell next to a clue, so it never loses. It places no flags.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.minesweeper.playing.rating import Climb
from gridproof.support.deadlines import Deadline
from gridproof_bench.generators.field import EXPERT_DENSITY, laid
from gridproof_bench.puzzle import Puzzle


def game_in_progress(rng: Random, size: int, progress: float) -> Puzzle:
    """The first time the player is stuck with this share of the safe cells open, or else the won game.

    >>> game_in_progress(Random(0), 20, progress=0.5).position.mines
    82
    """
    for game in _stuck_points(rng, size, size):
        safe = size * size - len(game.deal.mines)
        if safe - game.left >= progress * safe:
            break
    return _puzzle(game)


def expert_positions(rng: Random, count: int) -> list[Puzzle]:
    """From whole 30x16 games with 99 mines, each position in which no single clue shows a safe cell.

    >>> [puzzle.position.mines for puzzle in expert_positions(Random(0), 2)]
    [99, 99]
    """
    return list(islice(_expert_games(rng), count))


def _expert_games(rng: Random) -> Iterator[Puzzle]:
    while True:
        yield from (_puzzle(game) for game in _stuck_points(rng, 16, 30) if game.left)


def _stuck_points(rng: Random, height: int, width: int) -> Iterator[Minefield]:
    """Play one game. Yields it whenever the player is stuck, and once it is won."""
    game = Climb(Deal(height, width, laid(rng, height, width, EXPERT_DENSITY), (0, 0)), Deadline(None))
    while not game.clears(1):
        yield game
        game.settle(rng.choice(game.lucky_guesses()))
    yield game


def _puzzle(game: Minefield) -> Puzzle:
    return Puzzle(game.position.rows, game.deal.mines)
