"""The boards of a study: seeded families, or the user's own."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from random import Random
from typing import NamedTuple
from zlib import crc32

from gridproof import OptionError, Position, read_positions
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.support.limits import MAX_CELLS
from gridproof_bench.generators.games import game_in_progress
from gridproof_bench.generators.patterns import patterned
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.lab.questions import Answer, Question, question_for, tight_question
from gridproof_bench.puzzle import Puzzle
from gridproof_bench.reference.sweep import TooWide

LARGEST_SIDE = int(MAX_CELLS**0.5)
OWN = "own"
"""The family of the user's boards, unless their `meta` names one."""

_DRAWS, _WIDE_DRAWS = 50, 5


def _tight(rng: Random, size: int) -> Puzzle:
    return tight(rng, size, greatest=rng.random() < 0.5, off_by_one=rng.random() < 0.5)


HARD_FAMILIES: dict[str, Callable[[Random, int], Puzzle]] = {
    "lattice": partial(patterned, pattern="lattice", density=0.35, all_sites=True),
    "bricks": partial(patterned, pattern="bricks", density=0.45, all_sites=True),
    "checker": partial(patterned, pattern="checker", density=0.42),
    "diagonals": partial(patterned, pattern="diagonals", density=0.35),
}
FAMILIES: dict[str, Callable[[Random, int], Puzzle]] = {
    "game": partial(game_in_progress, progress=0.5),
    "scattered": partial(scattered, shown=0.3),
    "dense": partial(scattered, shown=0.4, density=0.4),
    "tight": _tight,
    **HARD_FAMILIES,
}


class Instance(NamedTuple):
    name: str
    family: str
    seed: int | str | None
    position: Position
    question: Question | None
    """None if none was wanted, or if the local rules leave the board none."""


@dataclass(frozen=True)
class Boards:
    families: tuple[str, ...]
    sizes: tuple[int, ...]
    seeds: int
    sources: tuple[str, ...]

    def asked(self, tell: Callable[[str], object]) -> Iterator[Instance]:
        """The instances with their questions. It tells of each board that has none."""
        for instance in self.instances(with_questions=True):
            if instance.question:
                yield instance
            else:
                tell(
                    f"Left out {instance.name}: it is inconsistent, or the local rules answer every question"
                )

    def instances(self, with_questions: bool = False) -> Iterator[Instance]:
        """Raises `OptionError` for a board that cannot be read, as a study must not lose one unseen."""
        for size, family, seed in product(self.sizes, self.families, range(self.seeds)):
            yield _generated(family, size, seed, with_questions)
        for number, entry in enumerate(_entries(self.sources), start=1):
            if (board := entry.board) is None:
                raise OptionError(f"{entry.id}: {entry.error}")
            meta = entry.meta if isinstance(entry.meta, dict) else {}
            kind, own_seed = meta.get("family"), meta.get("seed")
            yield Instance(
                f"{number}: {os.path.basename(str(entry.id))}",
                OWN if kind is None else str(kind),
                own_seed if own_seed is None or isinstance(own_seed, int) else str(own_seed),
                board,
                question_for(board, _in_turn(number), Random(number)) if with_questions else None,
            )


@lru_cache(maxsize=1)
def _entries(sources: tuple[str, ...]) -> list[Entry[Position]]:
    """Kept, as standard input can be read only once."""
    entries = [entry for source in sources for entry in read_positions(source)]
    for entry in entries:
        if isinstance(entry.board, System):
            raise OptionError(f"{entry.id} is a system, and a study takes only Minesweeper positions")
    return entries


def _in_turn(number: int) -> Answer:
    return "unsat" if number % 2 else "sat"


@lru_cache(maxsize=4096)
def _generated(family: str, size: int, seed: int, with_question: bool) -> Instance:
    """A draw is replaced if it is too wide to make tight, is a game already won, or lacks the question."""
    rng, name = Random(f"{family} {size} {seed}"), f"{family}-{size}-{seed}"
    wanted, question = _in_turn(seed + crc32(f"{family} {size}".encode())), None
    for draw in range(_DRAWS + 1):
        try:
            puzzle = FAMILIES[family](rng, size)
        except TooWide:
            if draw < _WIDE_DRAWS:
                continue
            raise OptionError(
                f"no {family} board of side {size:,} can be generated; choose a smaller size"
            ) from None
        position = puzzle.position
        if with_question:
            asked = tight_question(puzzle, wanted, rng) if family in HARD_FAMILIES else None
            position, question = asked or (position, question_for(position, wanted, rng))
            if question and question.expected == wanted:
                break
        elif "".join(position.rows).count("H") > (position.mines or 0):
            break
    return Instance(name, family, seed, position, question)
