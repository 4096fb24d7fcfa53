"""The subcommands that grade moves and review games."""

from typing import Any

import click

from gridproof.cli import options
from gridproof.cli.commands import Invocation
from gridproof.formats.moves import Moves
from gridproof.support.rectangles import Cell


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


REVIEW_COMMANDS = [grade, review]
