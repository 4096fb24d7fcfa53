"""Progress on a terminal. It appears once a run has been silent for a moment, and gives way to any output."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, TextIO, TypeVar

T = TypeVar("T")

_SILENCE, _TICK = 1.0, 0.25  # seconds


@contextmanager
def progress(
    done: Callable[[], int],
    total: Callable[[], int | None],
    unit: str,
    stalled: Callable[[float], str] = lambda _: "",
) -> Iterator[None]:
    """A bar on standard error, if that is a terminal. It reads the tally itself, so the work pays nothing.

    `total` is called in the background. `stalled` says more when one item has taken so many seconds.
    """
    with ExitStack() as stack:
        if sys.stderr.isatty():
            bar, ended = _Bar(done, total, unit, stalled), Event()
            stack.enter_context(redirect_stderr(_Clearing(sys.stderr, bar)))
            if sys.stdout.isatty():
                stack.enter_context(redirect_stdout(_Clearing(sys.stdout, bar)))
            (watcher := Thread(target=bar.watch, args=[ended], daemon=True)).start()
            for step in bar.hide, watcher.join, ended.set:
                stack.callback(step)
        yield


def tracked(items: Iterable[T], total: int, unit: str) -> Generator[T, None, None]:
    """The same items, with a bar for how many have come. Closing the generator takes the bar away."""
    done = 0
    with progress(lambda: done, lambda: total, unit):
        for item in items:
            yield item
            done += 1


@dataclass
class _Bar:
    _done: Callable[[], int]
    _total: Callable[[], int | None]
    _unit: str
    _stalled: Callable[[float], str]

    def __post_init__(self) -> None:
        self._terminal, self._lock, self._silent_since = sys.stderr, Lock(), monotonic()
        self._bar: Any = None

    def watch(self, ended: Event) -> None:
        done, since = self._done(), monotonic()
        while not ended.wait(_TICK):
            if done != (done := self._done()):
                since = monotonic()
            if monotonic() - self._silent_since > _SILENCE:
                bar, seconds = self._bar or self._made(), monotonic() - since
                bar.update(
                    0, completed=done, description=self._stalled(seconds) if seconds > _SILENCE else ""
                )
                with self._lock:
                    if monotonic() - self._silent_since > _SILENCE:
                        bar.start()
                        bar.refresh()

    def hide(self) -> None:
        with self._lock:
            self._silent_since = monotonic()
            if self._bar and self._bar.live.is_started:
                self._bar.stop()

    def _made(self) -> Any:
        from rich import progress as columns  # slow to import
        from rich.console import Console

        self._bar = bar = columns.Progress(
            columns.BarColumn(bar_width=None),
            columns.MofNCompleteColumn(),
            self._unit,
            columns.TimeRemainingColumn(),
            columns.TextColumn("{task.description}", markup=False),
            console=Console(file=self._terminal, highlight=False),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        task = bar.add_task("", total=None)
        Thread(target=lambda: bar.update(task, total=self._total()), daemon=True).start()
        return bar


class _Clearing:
    """A stream that takes the bar away before anything is written."""

    def __init__(self, stream: TextIO, bar: _Bar) -> None:
        self._stream, self._bar = stream, bar

    def write(self, text: str) -> int:
        self._bar.hide()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
