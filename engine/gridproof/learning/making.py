"""Tasks for language models: positions from play, each with a prompt and all that can be proved of it."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain, islice, repeat
from math import sqrt
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.core.jobs.functions import prove
from gridproof.learning.difficulty import difficulty_of
from gridproof.learning.games import Games
from gridproof.minesweeper.labelling import TIME_LIMIT, Labelling
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.terms import SPLITS
from gridproof.minesweeper.playing.training import fingerprint, split_at
from gridproof.minesweeper.position import Position
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.english import counted
from gridproof.support.errors import OptionError, check_choice, whole_number

FORMAT, VERSION = "gridproof task", 1
MOST_CELLS = 2500
TEMPLATE = '{"safe": [[row, column], ...], "mined": [[row, column], ...]}'

_PROMPT = """\
This Minesweeper board has {size}, with {mines} in all. H is a hidden cell. A digit is an open cell, and \
says how many of its neighbours, diagonal ones included, are mines.

{grid}

Which hidden cells are certain to be safe, and which are certain to be mines? List all of them, and leave \
out any cell that could be either. A list may be empty. Rows and columns are counted from 0, from the top \
left. End your reply in this form:

Final answer: {template}"""

_PATIENCE = 150_000  # new positions without a task, times the side of the board
_REPEATS, _SPAN = 2000, 20
_ROUND = 4_000_000  # cells of all the positions of the games that are played together, at most


def tasks(
    board: str = "6x6x6",
    count: int = 1,
    *,
    split: str = "train",
    seed: int = 0,
    difficulty: int | None = None,
    needs_total: bool = False,
    rule: str = "classic",
) -> Iterator[dict[str, Any]]:
    """So many records, each from a game of its own, and no two alike under rotation or reflection.

    Something is provable in each, unless the `difficulty` is 0. With `needs_total`, some of it takes the
    total of mines. Raises `Unfinished` once a long search finds no more.
    """
    size = Size.parse(board)
    check_choice("split", split, SPLITS)
    if size.width * size.height > MOST_CELLS:
        raise OptionError(f"a task has at most {MOST_CELLS:,} cells, and {size} has more")
    for name, number in ("count", count), ("difficulty", difficulty or 0):
        if whole_number(number, argument(name)) < 0:
            raise OptionError(f"{argument(name)} must be 0 or more, not {number}")
    if needs_total and difficulty == 0:
        raise OptionError("nothing is provable at difficulty 0, so nothing there needs the total")
    games = Games(max(1, min(256, _ROUND // (size.width * size.height) ** 2)), size, rule)
    random = np.random.default_rng(Random(f"tasks {seed} {split}").getrandbits(64))
    return islice(_search(games, random, split, difficulty, needs_total, count), count)


def _search(
    games: Games, random: np.random.Generator, split: str, difficulty: int | None, total: bool, count: int
) -> Iterator[dict[str, Any]]:
    """It gives up when nearly all that it meets is old, or when the wait for a task is far beyond usual."""
    size, met = games.size, set[int]()
    found = new = old = 0  # the last two count positions since the last task
    rounds = chain.from_iterable(map(_played, repeat(games), repeat(random)))
    patience = _PATIENCE / sqrt(size.width * size.height)
    while old < _REPEATS + _SPAN * new and new < patience + _SPAN * (len(met) - new) / max(found, 1):
        old += 1  # a game may have no position at all
        for board in next(rounds):
            if split_at(mark := fingerprint(board)) != split:
                continue
            if mark in met:
                old += 1
                continue
            met.add(mark)
            new += 1
            if task := _task(Position.from_array(board, size.mines), split, difficulty, total):
                found, new, old = found + 1, 0, 0
                yield task
                break
    raise Unfinished(
        f"a long search found only {found:,} of the {counted(count, 'task')} asked for: on {size}, the "
        f"{split} split has no more of this kind, or they are rare. Ask for fewer, or choose another board",
        Stop.EFFORT,
    )


def _played(games: Games, random: np.random.Generator) -> Iterator[NDArray[np.int8]]:
    """The positions of each of a round of games, shuffled. Where no cell is proved safe, a guess is lucky."""
    count, labelling = len(games.boards), Labelling(-1, -2, "check", 1, TIME_LIMIT)
    games.restart(np.arange(count), random.integers(2**63, size=count))
    steps, playing = [], []
    while games.left.any():
        verdicts = games.labels(labelling, np.arange(count)).verdicts.reshape(count, -1)
        merit = random.random(verdicts.shape) + (verdicts == 0) - 2 * ((verdicts < 0) | (games.layouts > 0))
        games.click(np.where(games.left, merit.argmax(axis=1), -1).astype(np.longlong))
        steps.append(games.boards.copy())
        playing.append(games.left > 0)
    for boards, length in zip(np.stack(steps, axis=1), np.sum(playing, axis=0), strict=True):
        yield boards[random.permutation(length)]


def _task(position: Position, split: str, wanted: int | None, total: bool) -> dict[str, Any] | None:
    """None unless it is settled in full, and of the kind that is wanted."""
    verdicts = prove(position, time_limit=TIME_LIMIT)
    provable = bool(verdicts.safe or verdicts.mined)
    if verdicts.status != "ok" or provable == (wanted == 0) or (total and not verdicts.uses_count):
        return None
    try:
        difficulty = difficulty_of(verdicts, Deadline(TIME_LIMIT))
    except Unfinished:
        return None
    if wanted not in (None, difficulty):
        return None
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": blake2b(f"{'/'.join(position.rows)} {position.mines}".encode(), digest_size=8).hexdigest(),
        "status": "ok",
        "rows": list(position.rows),
        "mines": position.mines,
        "safe": sorted(map(list, verdicts.safe)),
        "mined": sorted(map(list, verdicts.mined)),
        "difficulty": difficulty,
        "needs_total": verdicts.uses_count,
        "split": split,
        "prompt": _PROMPT.format(
            size=f"{counted(position.height, 'row')} and {counted(position.width, 'column')}",
            mines=counted(position.mines or 0, "mine"),
            grid="\n".join(map(" ".join, position.rows)),
            template=TEMPLATE,
        ),
    }
