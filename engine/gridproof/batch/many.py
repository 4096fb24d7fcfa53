"""Batches from Python, as iterators."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from gridproof import regions
from gridproof.batch.jobs import Job
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.formats.boards import Kind, Positions, Regions
from gridproof.formats.entry import Unread
from gridproof.formats.sources import unread
from gridproof.minesweeper.position import Position
from gridproof.regions.report import Capture
from gridproof.support.deadlines import Stop
from gridproof.support.errors import Conflict, check_choice
from gridproof.support.labels import Labelled
from gridproof.support.workers.runner import Work, Workers

if TYPE_CHECKING:
    from gridproof.minesweeper.analysis import Analysis

Source = str | os.PathLike[str]


@dataclass(frozen=True)
class Failure(Labelled):
    """In place of the result for a board that has none."""

    status: Literal["inconsistent", "error"]
    message: str
    conflict: Conflict | None = None
    stop: Stop | None = None
    """If it is an error because memory ran out or a worker was lost, which of the two."""


def prove_many(positions: Iterable[Any] | Source, **options: Any) -> Iterator[Verdicts | Failure]:
    """`prove` for each position or system, in order and in constant memory. A bad one gives a `Failure`.

    In place of positions it takes a file or a folder, or the entries of `read_positions`; the results then
    carry their `id` and `meta`. `jobs` is a number of worker processes, and `scheduler` the address of a Dask
    cluster. The other options are those of `prove`.

    >>> boards = [Position.from_rows(["1H"]), Position.from_rows(["2H"])]
    >>> [result.status for result in prove_many(boards)]
    ['ok', 'inconsistent']
    """
    return _many("prove", positions, Positions(), **options)


def analyze_many(positions: Iterable[Any] | Source, **options: Any) -> Iterator["Analysis | Failure"]:
    """`analyze` for each position or system. Otherwise as `prove_many`."""
    return _many("analyze", positions, Positions(), **options)


def capture_many(
    boards: Iterable[Any] | Source, *, method: str = "networkx", **workers: Any
) -> Iterator[Capture | Failure]:
    """Surrounded Regions for each board, which is left unchanged. Otherwise as `prove_many`.

    >>> [result.captured for result in capture_many([[list("XXX"), list("XOX"), list("XXX")]])]
    [1]
    """
    check_choice("method", method, regions.METHODS)
    return _many("capture", boards, Regions(), method=method, **workers)


def _many(
    name: str,
    boards: Any,
    kind: Kind[Any],
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Iterator[Any]:
    job, workers = Job(name, options), Workers(jobs, scheduler)
    items = (
        unread(os.fspath(boards), kind) if isinstance(boards, str | os.PathLike) else map(_wrapped, boards)
    )
    return workers.run(Work(partial(_answer, job), _lost, lambda item: item.size, job.patience), items)


def _wrapped(item: Any) -> Unread[Any]:
    entry = item if isinstance(item, Entry) else Entry(None, board=item)
    if isinstance(entry.board, System):
        return Unread.of(entry, len(entry.board.cells))
    rows = entry.board.rows if isinstance(entry.board, Position) else entry.board
    try:
        return Unread.of(entry, len(rows) * len(rows[0]))  # type: ignore[arg-type, index]
    except (TypeError, LookupError):  # no board: the job will say so
        return Unread.of(entry)


def _answer(job: Job, item: Unread[Any]) -> Any:
    entry = item.read()
    outcome = job.outcome(entry)
    result = outcome.result
    if result is None:
        status: Any = outcome.status
        result = Failure(status, str(outcome.message), outcome.conflict, outcome.stop)
    return replace(result, id=entry.id, meta=entry.meta, notes=entry.notes)


def _lost(item: Unread[Any], reason: str) -> Any:
    entry = item.read()
    return Failure("error", reason, stop=Stop.FAULT, id=entry.id, meta=entry.meta, notes=entry.notes)
