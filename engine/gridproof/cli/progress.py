"""A batch's progress, on a terminal."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Thread

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn


class _Bar(Progress):
    """It reads the tally whenever it is drawn, so the work itself pays nothing for it."""

    done: Callable[[], int]

    def get_renderables(self) -> Iterable[RenderableType]:
        for task in self.task_ids:
            self.update(task, completed=self.done())
        return super().get_renderables()


@contextmanager
def progress_bar(done: Callable[[], int], total: Callable[[], int | None], unit: str) -> Iterator[None]:
    """`total` is called in the background; until it gives a number, the bar has no end."""
    columns = (
        BarColumn(bar_width=None),
        MofNCompleteColumn(),
        unit,
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    bar = _Bar(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False)
    bar.done = done
    task = bar.add_task("", total=None)
    Thread(target=lambda: bar.update(task, total=total()), daemon=True).start()
    with bar:
        yield
