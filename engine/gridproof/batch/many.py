"""Batches from Python, as iterators."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from gridproof import regions
from gridproof.batch.jobs import patience
from gridproof.core.jobs.options import DEFAULT_MEGABYTES, resolve_counting
from gridproof.core.proving.options import resolve
from gridproof.core.proving.verdicts import SystemVerdicts
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.formats.boards import Kind, Positions, Regions
from gridproof.formats.entry import Unread
from gridproof.formats.sources import unread
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.verdicts import Verdicts, prove_with
from gridproof.regions.report import Capture, capture
from gridproof.render.outcome import attempt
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


@overload
def prove_many(
    positions: Iterable[Position | Entry[Position]] | Source, **options: Any
) -> Iterator[Verdicts | Failure]: ...
@overload
def prove_many(positions: Iterable[System], **options: Any) -> Iterator[SystemVerdicts | Failure]: ...
def prove_many(
    positions: Iterable[Position | System | Entry[Position]] | Source,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Iterator[Verdicts | SystemVerdicts | Failure]:
    """`prove` for each position or system, in order and in constant memory. A bad one gives a `Failure`.

    In place of positions it takes a file or a folder, or the entries of `read_positions`; the results then
    carry their `id` and `meta`. `jobs` is a number of worker processes, and `scheduler` the address of a Dask
    cluster. The other options are those of `prove`.

    >>> boards = [Position.from_rows(["1H"]), Position.from_rows(["2H"])]
    >>> [result.status for result in prove_many(boards)]
    ['ok', 'inconsistent']
    """
    proving = resolve(**options)
    job = partial(prove_with, options=proving)
    return _many(job, positions, Positions(), Workers(jobs, scheduler), proving.time_limit)


def analyze_many(
    positions: Iterable[Position | Entry[Position]] | Source,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    density: float | None = None,
    fractions: bool = False,
    memory_limit: float = DEFAULT_MEGABYTES,
    estimate: bool = False,
    seed: int = 0,
    **options: Any,
) -> Iterator["Analysis | Failure"]:
    """`analyze` for each position. Otherwise as `prove_many`."""
    from gridproof.minesweeper.analysis import analyze_with

    proving, counting = resolve(**options), resolve_counting(density, fractions, memory_limit, estimate, seed)
    job = partial(analyze_with, proving=proving, counting=counting)
    return _many(job, positions, Positions(), Workers(jobs, scheduler), proving.time_limit)


def capture_many(
    boards: Iterable[list[list[str]] | Entry[list[list[str]]]] | Source,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    method: str = "networkx",
) -> Iterator[Capture | Failure]:
    """Surrounded Regions for each board, which is left unchanged. Otherwise as `prove_many`.

    >>> [result.captured for result in capture_many([[list("XXX"), list("XOX"), list("XXX")]])]
    [1]
    """
    check_choice("method", method, regions.METHODS)
    return _many(partial(capture, method=method), boards, Regions(), Workers(jobs, scheduler), None)


def _many(
    job: Callable[[Any], Any],
    boards: Iterable[Any] | Source,
    kind: Kind[Any],
    workers: Workers,
    limit: float | None,
) -> Iterator[Any]:
    items = (
        unread(os.fspath(boards), kind) if isinstance(boards, str | os.PathLike) else map(_wrapped, boards)
    )
    work = Work(partial(_answer, job), _lost, lambda item: item.size, patience(limit))
    return workers.run(work, items)


def _wrapped(item: Any) -> Unread[Any]:
    entry = item if isinstance(item, Entry) else Entry(None, board=item)
    if isinstance(entry.board, System):
        return Unread.of(entry, len(entry.board.cells))
    rows = entry.board.rows if isinstance(entry.board, Position) else entry.board
    try:
        return Unread.of(entry, len(rows) * len(rows[0]))  # type: ignore[arg-type, index]
    except (TypeError, LookupError):  # no board: the job will say so
        return Unread.of(entry)


def _answer(job: Callable[[Any], Any], item: Unread[Any]) -> Any:
    entry = item.read()
    outcome = attempt(entry, job)
    result = outcome.result
    if result is None:
        status: Any = outcome.status
        result = Failure(status, str(outcome.message), outcome.conflict, outcome.stop)
    return replace(result, id=entry.id, meta=entry.meta, notes=entry.notes)


def _lost(item: Unread[Any], reason: str) -> Any:
    entry = item.read()
    return Failure("error", reason, stop=Stop.FAULT, id=entry.id, meta=entry.meta, notes=entry.notes)
