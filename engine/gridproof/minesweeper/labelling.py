"""`label`: verdicts and probabilities for an array of boards, as arrays.

Threads take blocks of boards through a kernel that does not hold the GIL. The few boards that it hands back
go to the full engine in the caller's thread, where Ctrl-C reaches them.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import resolve
from gridproof.minesweeper.arrays import checked_array, checked_codes, marks_of
from gridproof.minesweeper.labellers import with_labeller
from gridproof.minesweeper.position import Position, checked_total
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Deadline
from gridproof.support.errors import BoardError, Inconsistent, OptionError
from gridproof.support.limits import MAX_CELLS

TIME_LIMIT = 10.0
_BLOCK_CELLS = 250_000  # a block takes a few milliseconds
_MOST_THREADS = 1024
_NO_TOTALS = np.empty(0, np.intc)
_VERDICT_CODES = bytes.maketrans(b"SMF?~.", bytes([0, 1, 1, 2, 3, 255]))
_NEXT_TO_0, _NEXT_TO_1 = np.finfo(np.float32).tiny, 1 - np.finfo(np.float32).epsneg


class Status(IntEnum):
    OK = 0
    PARTIAL = 1
    INCONSISTENT = 2
    ERROR = 3


class Labels(NamedTuple):
    """What is known of each cell of N boards with H rows and W columns."""

    verdicts: NDArray[np.int8]
    """N x H x W: 0 safe, 1 a mine or a trusted flag, 2 undecided, 3 unresolved, -1 open."""
    probabilities: NDArray[np.float32]
    """N x H x W: the exact chance of a mine, which is 0 or 1 only where that is proved. Otherwise NaN."""
    status: NDArray[np.uint8]
    """N: 0 ok, 1 partial (a limit ran out), 2 inconsistent, 3 error."""


@dataclass(frozen=True)
class Labelling:
    """The options of `label`, checked."""

    hidden: int
    flag: int
    flags: str
    threads: int | None
    time_limit: float | None

    def __post_init__(self) -> None:
        checked_codes(self.hidden, self.flag)
        resolve(self.flags, time_limit=self.time_limit)
        if self.threads is not None and self.threads not in range(1, _MOST_THREADS + 1):
            raise OptionError(
                f"{argument('threads')} must be a number from 1 to {_MOST_THREADS:,}, not {self.threads!r}"
            )

    def __call__(self, boards: NDArray[Any], totals: NDArray[np.intc] | None) -> Labels:
        """The arguments must have been checked."""
        shape = count, height, width = boards.shape
        labels = Labels(np.empty(shape, np.int8), np.empty(shape, np.float32), np.empty(count, np.uint8))
        step = max(1, _BLOCK_CELLS // (height * width))
        starts, stop = range(0, count, step), bytearray(1)

        def label_block(start: int) -> int:
            own = slice(start, start + step)
            self._in_kernel(
                boards[own], None if totals is None else totals[own], [a[own] for a in labels], stop
            )
            return start

        with ExitStack() as stack:
            done: Any = map(label_block, starts)
            if (threads := min(int(self.threads or cores()), len(starts))) > 1:
                pool = ThreadPoolExecutor(threads)
                stack.callback(pool.shutdown, cancel_futures=True)
                stack.callback(stop.__setitem__, 0, 1)
                done = pool.map(label_block, starts)
            for start in done:
                for index in start + np.flatnonzero(labels.status[start : start + step] == Status.PARTIAL):
                    self._in_full(boards[index], None if totals is None else totals[index], labels, index)
        return labels

    def _in_kernel(
        self, boards: NDArray[Any], totals: NDArray[np.intc] | None, labels: list[Any], stop: bytearray
    ) -> None:
        """A board that is handed back gets the status `PARTIAL`, and its cells are unresolved."""
        cells = marks_of(boards, self.hidden, self.flag, "F" if self.flags == "trust" else "H")
        mines = _NO_TOTALS if totals is None else totals
        arrays: list[Any] = [cells, mines, *labels]
        given: Any = [*(each.ravel().data for each in arrays), stop, Deadline(None).check]
        with_labeller(
            boards.shape[1],
            boards.shape[2],
            lambda labeller: labeller.label(*given),
        )

    def _in_full(self, board: NDArray[Any], mines: Any, labels: Labels, index: int) -> None:
        position = Position.from_array(board, mines, hidden=self.hidden, flag=self.flag)
        options = resolve(self.flags, time_limit=self.time_limit, estimate=None)
        try:
            odds = Inquiry(position, options).odds(prove=True)
        except Inconsistent:
            labels.status[index] = Status.INCONSISTENT
            return
        except Exception:
            labels.status[index] = Status.ERROR
            return
        codes = "".join(odds.verdicts.rows).encode().translate(_VERDICT_CODES)
        labels.verdicts[index] = verdicts = np.frombuffer(codes, np.int8).reshape(board.shape)
        chances = np.nan if odds.grid is None else odds.grid.clip(_NEXT_TO_0, _NEXT_TO_1)
        labels.probabilities[index] = np.where((verdicts == 0) | (verdicts == 1), verdicts, chances)
        labels.status[index] = Status.OK if odds.status == "ok" else Status.PARTIAL


def label(
    boards: ArrayLike,
    mines: ArrayLike | None = None,
    *,
    threads: int | None = None,
    hidden: int = -1,
    flag: int = -2,
    flags: str = "check",
    time_limit: float | None = TIME_LIMIT,
) -> Labels:
    """The verdicts and exact probabilities of N x H x W integers: clues, `hidden` cells and `flag`s.

    `mines` is the total of every board, or one for each. Without it, undecided cells get no probability.
    A flag is a hidden cell unless `flags` is `"trust"`. All cores work unless `threads` says otherwise. A
    hard board gets `time_limit` seconds, and past that only its proved cells have a probability. A board
    that is inconsistent or has an unknown value only gets its status. A wrong shape or type raises
    `BoardError`.

    >>> labels = label([[[1, -1, -1], [-1, -1, -1]], [[4, -1, -1], [-1, -1, -1]]], mines=1)
    >>> labels.status.tolist(), labels.verdicts[0].tolist()
    ([0, 2], [[-1, 2, 0], [2, 2, 0]])
    """
    labelling, stack = Labelling(hidden, flag, flags, threads, time_limit), checked_array(boards, 3)
    return labelling(stack, totals_of(mines, len(stack)))


def totals_of(mines: Any, boards: int) -> NDArray[np.intc] | None:
    """A total for each board. Among several, one that is negative is left to be its board's error."""
    if mines is None:
        return None
    if not np.ndim(mines):
        return np.full(boards, min(checked_total(mines), MAX_CELLS + 1), np.intc)
    totals = np.asarray(mines)
    if totals.shape != (boards,) or (boards and totals.dtype.kind not in "iu"):
        raise BoardError(
            f"{argument('mines')} must be one integer, or one for each of the {boards:,} boards; "
            f"it is {totals.dtype.name} values of shape {totals.shape}"
        )
    return totals.astype(np.float64).clip(-1, MAX_CELLS + 1).astype(np.intc)


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
