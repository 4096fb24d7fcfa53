"""Groups of options that several subcommands share."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from math import inf
from typing import Any

import click
from click.core import ParameterSource

from gridproof.core.proving import options as known
from gridproof.core.proving.options import DEFAULT_MEGABYTES
from gridproof.core.proving.solvers import SOLVERS
from gridproof.formats import FORMATS, REGION_FORMATS
from gridproof.render.window import Window
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, Place
from gridproof.support.rectangles import Cell
from gridproof.support.workers.runner import Workers
from gridproof_encodings import ENCODINGS
from gridproof_encodings.plugins import file_of

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

DEFAULT_SECONDS = 60
ENCODING_OPTIONS = "encoding", "clue_encoding", "total_encoding"
_NAMING_INPUTS = "inputs", "source", "mines", "layout", "strategy", *ENCODING_OPTIONS


def group(*decorators: _Decorator) -> _Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def choice(name: str, choices: Sequence[str], help: str) -> _Decorator:
    """An option whose first choice is the default."""
    return click.option(name, type=click.Choice(choices), default=choices[0], help=help)


def number(name: str, help: str, default: int | None = None, least: int = 1) -> _Decorator:
    return click.option(name, type=click.IntRange(least), default=default, metavar="N", help=help)


def as_json(help: str) -> _Decorator:
    return click.option("--json", "as_json", is_flag=True, help=help)


def seed(help: str, default: int | None = 0) -> _Decorator:
    return click.option("--seed", type=int, default=default, metavar="S", help=help)


def cell(help: str) -> _Decorator:
    return click.option("--cell", type=_cell_or_name, metavar="ROW,COLUMN|NAME", help=help)


def _input(formats: Iterable[str]) -> _Decorator:
    names = list(formats)
    return group(
        click.argument("inputs", metavar="INPUT...", nargs=-1, required=True),
        click.option(
            "--format",
            type=click.Choice(names),
            metavar="NAME",
            help=f"Read the input as this, without guessing: {', '.join(names)}.",
        ),
    )


def _confirmed(text: str) -> tuple[Cell, str | None]:
    cell, sign, value = text.partition("=")
    return parse_cell(cell), value.strip() if sign else None


def parse_cell(text: str) -> Cell:
    """
    >>> parse_cell("(3, 14)")
    (3, 14)
    """
    if match := re.fullmatch(r"\(?\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)?", text.strip()):
        return int(match[1]), int(match[2])
    raise ValueError(f"{text!r} is not a row and a column, counted from 0, like 3,14")


def _cell_or_name(text: str) -> Cell | str:
    """A cell of a board, or else the name of a cell of a system."""
    with suppress(ValueError):
        return parse_cell(text)
    return text


def seconds(text: str | float) -> float:
    """
    >>> seconds("2.5"), seconds("none")
    (2.5, inf)
    """
    with suppress(ValueError):
        if (limit := inf if str(text).lower() == "none" else float(text)) > 0:
            return limit
    raise ValueError(f"a time limit is a positive number of seconds, or none; not {text!r}")


def time_limit(help: str, default: float = DEFAULT_SECONDS, name: str = "time_limit") -> _Decorator:
    return click.option(
        "--time-limit",
        name,
        type=seconds,
        default=str(default),
        callback=lambda _, __, limit: None if limit == inf else limit,
        metavar="SECONDS|none",
        help=help,
    )


def _off(name: str, help: str) -> _Decorator:
    """Not by `flag_value=False`, which click 8.3.1 inverts."""
    return click.option(
        f"--no-{name}", name, is_flag=True, callback=lambda _, __, given: not given, help=help
    )


def given(name: str) -> bool:
    """Whether the user gave the option of the running command."""
    return click.get_current_context().get_parameter_source(name) not in (None, ParameterSource.DEFAULT)


def guard(overwrite: bool, *inputs: Place) -> Guard:
    """For the running command. It protects each file that an option names to be read, and those `inputs`."""
    chosen = click.get_current_context().params
    if overwrite and chosen.get("resume"):
        raise OptionError("--resume cannot go with --overwrite")
    values = (
        value if isinstance(value := chosen.get(name), list | tuple) else [value] for name in _NAMING_INPUTS
    )
    named = [str(each) for each in chain(inputs, *values) if isinstance(each, str | os.PathLike)]
    return Guard(overwrite, [*named, *filter(None, map(file_of, named))])


mines = number("--mines", "The total of mines, flagged ones included. It overrides the input's.", least=0)
symbols = click.option(
    "--symbols", metavar="PAIRS", help="What a grid's symbols mean, such as 'u=H @=F .=0'."
)
field = click.option("--field", metavar="NAME", help="The field of a JSON record that holds the board.")
overwrite = click.option("--overwrite", is_flag=True, help="Replace files that exist, but never an input.")
resume = click.option(
    "--resume", is_flag=True, help="Go on with an --output that was cut short, as it was begun."
)

region_input = _input(REGION_FORMATS)

position_input = group(
    _input(FORMATS),
    mines,
    symbols,
    field,
    click.option(
        "--confirm",
        multiple=True,
        type=_confirmed,
        callback=lambda _, __, pairs: dict(pairs),
        metavar="ROW,COLUMN[=VALUE]",
        help="A doubtful cell of a picture is as it was seen, or shows this: 0 to 8, H or F. Repeatable.",
    ),
    click.option("--whole", is_flag=True, help="A picture holds the whole board, so no edge of it is open."),
)

READING = "mines", "format", "symbols", "field", "confirm", "whole"
"""The options of `position_input` that say how to read."""

workers = group(
    click.option("--jobs", type=int, metavar="N", help="Use this many worker processes."),
    click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask cluster."),
)


def chosen_workers(choices: dict[str, Any]) -> Workers:
    """Take the options of `workers` out of a subcommand's choices, if it has them."""
    chosen = Workers(choices.pop("jobs", None), choices.pop("scheduler", None))
    if chosen.scheduler:
        import logging

        logging.disable()  # Dask logs tracebacks for the faults that get a message here
    return chosen


strategy = click.option(
    "--strategy",
    default="default",
    metavar="NAME",
    help="How to guess: safest, default, strongest, or your own FILE.py.",
)

output = group(
    as_json("Print one JSON object a line for each board."),
    click.option(
        "--view",
        type=Window.parse,
        metavar="ROWS,COLUMNS",
        help="Draw this part of the board, such as 0-19,40-69; or all of a large one, with 'all'.",
    ),
    click.option(
        "--output", metavar="FILE", help="Write the JSON objects to this file, and print no boards."
    ),
    resume,
    overwrite,
    workers,
)

csv = click.option(
    "--csv", metavar="FILE", help="Also write a summary for spreadsheets, a row for each board."
)

picture = click.option(
    "--picture",
    metavar="FILE",
    help="Also draw the result, as .svg or .png. For several boards, {n} in the name stands for 1, 2, ...",
)

flags = choice("--flags", known.FLAG_MODES, "Take flags as hidden cells, and test them; or as mines.")

reasoning = group(
    flags, time_limit("For each board. When it runs out, what is proved stands and the rest is unresolved.")
)

counting = group(
    click.option(
        "--density",
        type=float,
        metavar="P",
        help="For a board without a total: the chance with which each cell was mined, such as 0.2.",
    ),
    click.option(
        "--memory-limit",
        type=float,
        default=DEFAULT_MEGABYTES,
        metavar="MB",
        help="For the tables of an exact count.",
    ),
)

encodings = group(
    click.option(
        "--encoding",
        metavar="NAME",
        help=f"Of the clues and the total: {', '.join(ENCODINGS)}; or your own FILE.py.",
    ),
    click.option(
        "--clue-encoding",
        metavar="NAME",
        help="Of the clues alone.  [default: native if the solver has it, else direct]",
    ),
    click.option(
        "--total-encoding",
        metavar="NAME",
        help=f"Of the total alone.  [default: {known.DEFAULT_TOTAL_ENCODING}]",
    ),
    click.option(
        "--order",
        type=click.Choice(known.ORDERS),
        help=f"Of the total's literals.  [default: {known.ORDERS[0]}]",
    ),
    click.option(
        "--total-form",
        type=click.Choice(known.TOTAL_FORMS),
        help="The total less multiples of the clues, or as it is.  [default: residual; plain for export]",
    ),
)

proving = group(
    reasoning,
    choice("--backend", known.BACKENDS, "A SAT solver, or python-constraint."),
    click.option(
        "--solver", metavar="NAME", help=f"{', '.join(SOLVERS)}.  [default: {known.DEFAULT_SOLVER}]"
    ),
    encodings,
    choice("--count", known.COUNT_MODES, "Apply the total to each component, or as one constraint."),
    _off("presolve", "Skip the one-clue and two-clue rules, leaving everything to the solver."),
    _off("counter", "Leave out the counter and the methods for wide boards; ask the solver."),
)
