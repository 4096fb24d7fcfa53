"""The one runner: it maps work over a stream of items, here, on worker processes or on a cluster.

Items travel in chunks that are sized to take a moment, and only a few chunks are under way at once. A chunk
whose worker dies is sent again an item at a time, so that a crash costs only the item that caused it.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain
from time import perf_counter
from typing import Any, Generic, TypeVar

from gridproof.support.arguments import SPELLING, Spelling, argument, spelled
from gridproof.support.deadlines import interruption
from gridproof.support.errors import OptionError
from gridproof.support.workers.pools import Ticket, WorkerLost, WorkerPool

T = TypeVar("T")
R = TypeVar("R")

_CHUNK_SECONDS = 0.05
_MOST_ITEMS = 256
_MOST_SIZE = 1_000_000
_CHUNKS_A_WORKER = 8
_MOST_JOBS = 1024


@dataclass(frozen=True)
class Work(Generic[T, R]):
    """What to do with each item. Only `do` and `then` go to the workers, and they must pickle."""

    do: Callable[[T], Any]
    lost: Callable[[T, str], R]
    """The result for an item whose worker died, given the reason."""
    size: Callable[[T], int]
    """Roughly an item's bytes, which limits a chunk."""
    patience: float | None = None
    """After so many seconds on one item, a local worker is stopped."""
    then: tuple[Callable[[Any], Any], ...] = ()
    """More stages. A worker takes a whole chunk through each in turn, which keeps its code in the caches."""
    winds_down: bool = False
    """Whether the stages heed deadlines. Ctrl-C then lets them finish, and the caller must look for it."""


@dataclass(frozen=True)
class Workers:
    """Where work runs: on `jobs` processes, on the Dask cluster at `scheduler`, or else in this process."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and 0 < self.jobs <= _MOST_JOBS):
            raise OptionError(
                f"{argument('jobs')} must be a number of processes from 1 to {_MOST_JOBS:,}, "
                f"not {self.jobs!r}"
            )
        if self.jobs and self.scheduler:
            raise OptionError(
                f"give {argument('jobs')} or {argument('scheduler')}, not both: "
                "a cluster's workers are started with it"
            )

    def run(self, work: Work[T, R], items: Iterable[T]) -> Generator[R, None, None]:
        """The results, in order. Workers start when needed, and stop when the generator is closed."""
        with closing(self.chunks(work, items)) as chunks:
            yield from chain.from_iterable(chunks)

    def chunks(self, work: Work[T, R], items: Iterable[T]) -> Generator[list[R], None, None]:
        """The same, with those results together that become ready together."""
        pool: WorkerPool
        if self.scheduler:
            from gridproof.support.workers.cluster import ClusterPool

            pool = ClusterPool(self.scheduler)
        elif self.jobs:
            from gridproof.support.workers.processes import ProcessPool

            pool = ProcessPool(self.jobs)
        else:
            for item in items:
                interruption.pass_on = _nobody if work.winds_down else None
                try:
                    result = reduce(lambda value, stage: stage(value), work.then, work.do(item))
                finally:
                    interruption.pass_on = None
                yield [result]
            return
        with closing(pool):
            yield from _Run(work, pool).results(iter(items))


class _Run(Generic[T, R]):
    def __init__(self, work: Work[T, R], pool: WorkerPool) -> None:
        self._work, self._pool = work, pool
        self._chunk_items = 1
        self._fault: Exception | None = None

    def results(self, items: Iterator[T]) -> Iterator[list[R]]:
        waiting: deque[tuple[list[T], Ticket]] = deque()
        while chunk := self._take(items):
            waiting.append((chunk, self._submit(chunk)))
            while waiting and (waiting[0][1].done() or len(waiting) >= _CHUNKS_A_WORKER * self._pool.width()):
                yield from self._collect(*waiting.popleft())
        while waiting:
            yield from self._collect(*waiting.popleft())
        if self._fault:
            raise self._fault

    def _take(self, items: Iterator[T]) -> list[T]:
        """If the items raise, the results of those before are still given first."""
        chunk: list[T] = []
        size = 0
        while not self._fault and len(chunk) < self._chunk_items and size < _MOST_SIZE:
            try:
                chunk.append(next(items))
                size += self._work.size(chunk[-1])
            except StopIteration:
                break
            except Exception as error:
                self._fault = error
        return chunk

    def _submit(self, chunk: list[T]) -> Ticket:
        # An item that hangs must not get the patience of a whole chunk; a slow chunk is only sent again.
        stages = self._work.do, *self._work.then
        return self._pool.submit(partial(_do_all, stages, chunk, SPELLING.get()), self._work.patience)

    def _collect(self, chunk: list[T], ticket: Ticket, alone: bool = False) -> Iterator[list[R]]:
        try:
            results, seconds = self._result(ticket)
        except WorkerLost as reason:
            if len(chunk) > 1:
                for single, again in [([item], self._submit([item])) for item in chunk]:
                    yield from self._collect(single, again)
            elif not alone and self._pool.isolate():
                yield from self._collect(chunk, self._submit(chunk), alone=True)
            else:
                yield [self._work.lost(chunk[0], str(reason))]
            return
        fitting = int(self._pool.latency * _CHUNK_SECONDS * len(chunk) / max(seconds, 1e-6))
        self._chunk_items = max(1, min(fitting, 4 * len(chunk), int(self._pool.latency * _MOST_ITEMS)))
        yield results

    def _result(self, ticket: Ticket) -> Any:
        interruption.pass_on = getattr(self._pool, "interrupt", None) if self._work.winds_down else None
        try:
            return self._pool.result(ticket)
        finally:
            interruption.pass_on = None


def _nobody() -> None:
    """There is no other process to tell."""


def _do_all(
    stages: Iterable[Callable[[Any], Any]], chunk: list[Any], spelling: Spelling
) -> tuple[list[Any], float]:
    started = perf_counter()
    with spelled(spelling):
        for stage in stages:
            chunk = [stage(item) for item in chunk]
    return chunk, perf_counter() - started
