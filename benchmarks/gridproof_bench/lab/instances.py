"""The boards of a study: seeded families, or the user's own. A system counts as a board."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from gridproof import OptionError, Position, read_positions
from gridproof.core.jobs.exporting import Statement, export_options, problem_of
from gridproof.core.proving.options import Options
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.support.limits import MAX_CELLS
from gridproof_bench.generators.games import game_in_progress
from gridproof_bench.generators.patterns import patterned
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.generators.systems import SYSTEMS
from gridproof_bench.lab.questions import (
    Answer,
    CellQuestion,
    extreme_layout,
    question_for,
    tight_question,
    whole_question,
)
from gridproof_bench.puzzle import Puzzle
from gridproof_bench.reference.sweep import TooWide

LARGEST_SIDE = int(MAX_CELLS**0.5)
OWN = "own"
"""The family of the user's boards, unless their `meta` names one. Also the total that a board came with."""
TOTAL = re.compile(r"own|least(\+\d{1,6})?|greatest(-\d{1,6})?")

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
SYSTEM_FAMILIES = "pigeons", "sums", "tomography", "queens", "cover"
ALL_FAMILIES = *FAMILIES, *SYSTEM_FAMILIES


class Instance(NamedTuple):
    name: str
    family: str
    seed: int | str | None
    subject: Position | System
    question: CellQuestion | None
    """None if none was wanted, or if the local rules leave the board none."""
    side: int | None = None
    total: str = OWN

    @property
    def shape(self) -> tuple[int, int]:
        """A system of the user's is one row of cells."""
        if isinstance(self.subject, Position):
            return self.subject.height, self.subject.width
        return (self.side, self.side) if self.side else (1, max(len(self.subject.cells), 1))

    @property
    def content(self) -> tuple[Any, int | None]:
        """What tells it from others, for a digest."""
        if isinstance(subject := self.subject, Position):
            return subject.rows, subject.mines
        return [len(subject.cells), *subject._sums], subject.mines

    def problem(self, options: Options | None = None) -> Statement:
        """Every constraint, the total (plain, without `options`), and what the question assumes."""
        cell, assume, _ = self.question or (None, None, None)
        return problem_of(self.subject._marking(), cell, assume == "mine", options or export_options("opb"))


@dataclass(frozen=True)
class BoardSet:
    families: tuple[str, ...]
    sizes: tuple[int, ...]
    seeds: int
    sources: tuple[str, ...]
    totals: tuple[str, ...] = (OWN,)

    @property
    def has_systems(self) -> bool:
        return any(each in SYSTEM_FAMILIES for each in self.families) or any(
            isinstance(entry.board, System) for entry in _entries(self.sources)
        )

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
            if family in SYSTEM_FAMILIES:
                system = SYSTEMS[family](Random(f"{family} {size} {seed}"), size)
                question = whole_question(system) if with_questions else None
                yield Instance(f"{family}-{size}-{seed}", family, seed, system, question, size)
            else:
                yield from (_generated(family, size, seed, total, with_questions) for total in self.totals)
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
                _own_question(board, number) if with_questions else None,
            )


@lru_cache(maxsize=1)
def _entries(sources: tuple[str, ...]) -> list[Entry[Position]]:
    """Kept, as standard input can be read only once."""
    return [entry for source in sources for entry in read_positions(source)]


def _own_question(board: Position | System, number: int) -> CellQuestion | None:
    if isinstance(board, System):
        return whole_question(board)
    return question_for(board, _in_turn(number), Random(number))


def _with_total(puzzle: Puzzle, total: str) -> Position:
    if total == OWN or (layout := extreme_layout(puzzle, most=total.startswith("greatest"))) is None:
        return puzzle.position
    return Position(puzzle.rows, min(max(sum(layout) + int(re.sub("[a-z]", "", total) or 0), 0), len(layout)))


def _in_turn(number: int) -> Answer:
    return "unsat" if number % 2 else "sat"


@lru_cache(maxsize=4096)
def _generated(family: str, size: int, seed: int, total: str, with_question: bool) -> Instance:
    """A draw is replaced if it is too wide to make tight, is a game already won, or lacks the question."""
    rng = Random(f"{family} {size} {seed}")
    name = f"{family}-{size}-{seed}" + ("" if total == OWN else f"-{total}")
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
        position = _with_total(puzzle, total)
        if with_question:
            asked = tight_question(puzzle, wanted, rng) if family in HARD_FAMILIES and total == OWN else None
            position, question = asked or (position, question_for(position, wanted, rng))
            if question and question.expected == wanted:
                break
        elif "".join(position.rows).count("H") > (position.mines or 0):
            break
    return Instance(name, family, seed, position, question, size, total)
