"""The subcommands that print a position in another form."""

from functools import partial
from typing import Any

import click

from gridproof.cli import options
from gridproof.cli.output import print_each, tell
from gridproof.core.jobs import functions
from gridproof.core.jobs.exporting import EXPORTS
from gridproof.formats import Entry
from gridproof.formats.writers import WRITERS, dumps, json_line
from gridproof.minesweeper.position import Position
from gridproof.render.summaries import loss_of_total
from gridproof.support.english import name_of


@click.command()
@options.position_input
@click.option(
    "--to",
    type=click.Choice([*WRITERS, "jsonl"]),
    required=True,
    help="The format. Only jsonl holds several boards, with their ids.",
)
def convert(inputs: tuple[str, ...], to: str, **reading: Any) -> int:
    """Print positions in another format."""
    if to == "jsonl":
        return print_each(
            inputs, reading, lambda entry, board: json_line(board, id=entry.id, meta=entry.meta), True
        )

    def text_of(entry: Entry[Position], board: Position) -> str:
        text = dumps(board, to)
        if to == "puzzlink" and (loss := loss_of_total(board)):
            tell(f"{name_of(entry.id)}: note: {loss}")
        return text

    return print_each(inputs, reading, text_of)


@click.command()
@options.position_input
@click.option("--to", type=click.Choice(EXPORTS), required=True, help="The format.")
@options.cell("Ask about this cell: the formula is then unsatisfiable if it is safe.")
@options.choice(
    "--assume",
    ("mine", "safe"),
    "What to assume of that cell. With safe, the formula is unsatisfiable if it is a mine.",
)
@click.option("--output", metavar="FILE", help="Write the formula there.")
@options.overwrite
@options.flags
@options.encodings
def export(inputs: tuple[str, ...], output: str | None, overwrite: bool, **choices: Any) -> int:
    """Print a position's formula, with the cell of each variable in its comments."""
    reading = {name: choices.pop(name) for name in options.READING}
    writing = {}
    if output:
        (guard := options.guard(overwrite)).check(output)
        writing["write"] = partial(guard.write, output)
    return print_each(
        inputs, reading, lambda _, board: functions.export(board, **choices).text, False, **writing
    )
