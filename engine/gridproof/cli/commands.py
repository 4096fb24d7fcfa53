"""The main subcommands. An `Invocation` takes the options for input and output, and the job the rest."""

import os
from collections.abc import Callable
from typing import Any

import click

from gridproof.batch.batch import Batch, Files
from gridproof.batch.jobs import Job
from gridproof.batch.store import stored_options
from gridproof.cli import options
from gridproof.cli.output import Output
from gridproof.cli.resuming import resumed
from gridproof.formats.boards import Positions, Results
from gridproof.formats.moves import Moves
from gridproof.formats.sources import Reader
from gridproof.support.rectangles import Cell


class Invocation:
    """The input and the output of a subcommand."""

    def __init__(self, choices: dict[str, Any], kind: Callable[..., Reader[Any]] = Positions) -> None:
        def take(*names: str) -> dict[str, Any]:
            return {name: choices.pop(name) for name in names if name in choices}

        self._inputs = choices.pop("inputs")
        self._kind = kind(**take(*options.READING))
        places = take("output", "csv", "certificates", "picture", "view", "resume")
        self._files = Files(**places, guard=options.guard(choices.pop("overwrite")))
        self._workers = options.chosen_workers(choices)
        self._output = Output(choices.pop("as_json"), self._files.view)
        if self._files.resume and (path := self._files.output) and (stored := stored_options(path)):
            choices = resumed(path, stored, choices)
        self._choices = choices

    def __call__(self, name: str, view: str, **more: Any) -> int:
        """Run the job on each board, and return the exit status. `view` names a module of `terminal`."""
        job = Job(name, self._choices | more)
        batch = Batch(job, self._inputs, self._kind, self._files, self._workers)
        how = {"reasons": job.options["reasons"]} if "reasons" in job.options else {}
        return self._output.write_all(batch, view, how)


@click.command()
@options.position_input
@options.output
@options.csv
@options.picture
@click.option(
    "--certificate",
    "certificates",
    metavar="DIR",
    help="Write the evidence for every verdict there, for gridproof verify.",
)
@options.proving
def prove(**choices: Any) -> int:
    """Prove which hidden cells are safe, which are mined, and which can go either way."""
    certificate = bool(choices["certificates"])
    return Invocation(choices)("prove", "verdicts", certificate=certificate)


@click.command()
@options.position_input
@options.output
@options.csv
@options.picture
@options.counting
@click.option("--fractions", is_flag=True, help="Also give exact fractions, and the exact number of layouts.")
@click.option(
    "--estimate", is_flag=True, help="Skip the exact count, and estimate the chances, with margins."
)
@options.seed("Of an estimate. The same seed gives the same one.")
@click.option("--reasons", is_flag=True, help="Give the steps to every verdict, also with --json.")
@click.option("--advice", is_flag=True, help="Give the cells to open now also with --json.")
@options.strategy
@options.proving
def analyze(**choices: Any) -> int:
    """Prove what can be proved and say why, and give every other cell's exact chance of being a mine."""
    return Invocation(choices)("analyze", "odds")


@click.command()
@options.position_input
@options.cell("Only the steps that this cell needs; or, if it is undecided, a layout each way.")
@options.output
@options.picture
@options.counting
@options.reasoning
def explain(**choices: Any) -> int:
    """Say why each verdict holds, step by step, the easiest first."""
    return Invocation(choices)("explain", "explanation")


@click.command()
@options.position_input
@click.option(
    "--certificate",
    "certificates",
    type=click.Path(exists=True, file_okay=False),
    required=True,
    metavar="DIR",
    help="Where prove --certificate wrote them.",
)
@options.output
def verify(**choices: Any) -> int:
    """Check the results of prove against their certificates. Given boards, say what the certificates show."""
    folder = choices["certificates"]
    return Invocation(choices, Results)(
        "verify", "verification", certificate=folder, folder=os.path.abspath(folder)
    )


@click.command()
@options.position_input
@options.output
@options.number("--samples", "How many to draw for each board.", default=1)
@options.seed("The same seed draws the same layouts.", default=None)
@options.counting
@options.reasoning
def sample(**choices: Any) -> int:
    """Draw layouts of mines at random, each that fits being equally likely."""
    return Invocation(choices)("sample", "samples")


@click.command()
@options.position_input
@click.option(
    "--move",
    type=options.parse_cell,
    metavar="ROW,COLUMN",
    help="The cell that is opened, in place of a record's.",
)
@click.option("--reasons", is_flag=True, help="Give the last steps to the verdict, or to a safe cell.")
@options.output
@options.csv
@options.counting
@options.reasoning
def grade(move: Cell | None, **choices: Any) -> int:
    """Say whether opening a cell was proved safe, a guess, a needless guess, or a proved mine."""
    return Invocation(choices, lambda **reading: Moves(move, **reading))("grade", "grade")


@click.command()
@click.argument("inputs", metavar="REPLAY...", nargs=-1, required=True)
@options.output
@options.csv
@options.time_limit("For each move.", name="time_limit_a_move")
def review(**choices: Any) -> int:
    """Grade every move of recorded games: AVF, EVF, MVF, RMV, RAWVF, or saved by gridproof."""
    from gridproof.formats.replays.reading import replays  # it imports NumPy

    return Invocation(choices, lambda: replays)("review", "review")
