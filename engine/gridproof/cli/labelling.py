"""The subcommand that labels an array of boards."""

from time import monotonic
from typing import Any

import click

from gridproof.cli import options
from gridproof.cli.output import summed_up, tell
from gridproof.cli.progress import progress
from gridproof.cli.resuming import resumed

_MOST_NAMED = 5  # boards of each status


def _total_or_file(text: str) -> int | str:
    return int(text) if text.lstrip("+-").isdecimal() else text


@click.command()
@click.argument("source", metavar="BOARDS")
@click.option(
    "--mines",
    type=_total_or_file,
    metavar="N",
    help="The total of every board, or a .npy file with one for each.",
)
@click.option(
    "--output",
    required=True,
    metavar="DIR",
    help="Write verdicts.npy, probabilities.npy and status.npy there.",
)
@options.resume
@options.overwrite
@click.option("--hidden", default=-1, metavar="N", help="The value of a hidden cell.")
@click.option("--flag", default=-2, metavar="N", help="The value of a flag.")
@options.flags
@options.time_limit("For each hard board.", 10)
@click.option("--threads", type=int, metavar="N", help="[default: one for each core, or one in each worker]")
@options.workers
def label(
    source: str, mines: int | str | None, output: str, resume: bool, overwrite: bool, **choices: Any
) -> int:
    """Write the verdicts and probabilities of many boards as arrays.

    BOARDS is a .npy or .npz file of integers, shaped boards x rows x columns.
    """
    from gridproof.batch.labels import BoardFile, LabelBatch, LabelRun  # they import NumPy
    from gridproof.minesweeper.labelling import Labelling, Status

    started, workers, guard = monotonic(), options.chosen_workers(choices), options.guard(overwrite)
    threads = choices.pop("threads")
    if earlier := LabelRun.stored(output) if resume else None:
        choices = resumed(output, earlier.options, choices)
    batch = LabelBatch(BoardFile(source, mines), Labelling(threads=threads, **choices), output, workers)
    if batch.boards.totals is None:
        tell("note: without --mines, the undecided cells get no probabilities")
    with progress(lambda: batch.done, lambda: batch.boards.shape[0], "boards"):
        statuses = batch.run(earlier, guard)
    tally = {}
    for status in Status:
        indices = (statuses == status).nonzero()[0]
        tally[status.name.lower()] = len(indices)
        for index in indices[: _MOST_NAMED if status else 0]:
            tell(f"{source}[{index}]: {status.name.lower()}: {batch.cause(index, status)}")
    tell(summed_up(tally, monotonic() - started, batch.resumed))
    return int(statuses.any())
