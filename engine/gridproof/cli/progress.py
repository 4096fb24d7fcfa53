"""A batch's progress, on a terminal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Thread

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from gridproof.batch.batch import Batch


class _Bar(Progress):
    """It reads the batch's tally whenever it is drawn, so the work itself pays nothing for it."""

    batch: Batch

    def get_renderables(self) -> Iterable[RenderableType]:
        for task in self.task_ids:
            self.update(task, completed=sum(list(self.batch.statuses.values())))
        return super().get_renderables()


@contextmanager
def progress_bar(batch: Batch) -> Iterator[None]:
    """The boards are counted in the background; until then, or for a pipe, the bar has no end."""
    columns = BarColumn(), MofNCompleteColumn(), "boards", TimeElapsedColumn(), TimeRemainingColumn()
    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    bar = _Bar(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False)
    bar.batch = batch
    task = bar.add_task("", total=None)
    Thread(target=lambda: bar.update(task, total=batch.count_boards()), daemon=True).start()
    with bar:
        yield
