"""The subcommands."""

import os
import platform
import sys
from functools import partial
from typing import Any

import click

from gridproof import capturing, kernels, records, regions
from gridproof.cli import options
from gridproof.cli.output import Output
from gridproof.cli.window import Window
from gridproof.errors import OptionError
from gridproof.formats import read_positions, read_regions
from gridproof.outcomes import attempt
from gridproof.proving.options import resolve
from gridproof.proving.prover import prove_with
from gridproof.version import __version__


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        mode = "compiled" if kernels.compiled() else "interpreted, as no C compiler worked at install"
        click.echo(f"gridproof {__version__} (Python {platform.python_version()}, kernels {mode})")
        context.exit()


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the kernels are compiled.",
)
def gridproof() -> None:
    """Prove Minesweeper cells safe or mined, and capture surrounded regions.

    An INPUT is a file, a folder, a share link, or - for standard input. A cell is (row, column), counted
    from 0. The exit status is 0 if every board was answered in full, 1 if not, and 2 for a wrong call.
    """


@gridproof.command()
@options.position_input
@options.output
@options.proving
def prove(
    inputs: tuple[str, ...],
    mines: int | None,
    format: str | None,
    as_json: bool,
    view: Window | None,
    **choices: Any,
) -> int:
    """Prove which hidden cells are safe, which are mined, and which can go either way."""
    chosen = resolve(**choices)
    output = Output(as_json, view, partial(records.prove_record, options=chosen))
    for source in inputs:
        for entry in read_positions(source, mines=mines, format=format):
            output.write(attempt(entry, partial(prove_with, options=chosen)))
    return output.finish()


@gridproof.command()
@options.region_input
@options.output
@click.option(
    "--method",
    type=click.Choice(list(regions.METHODS)),
    default="networkx",
    show_default=True,
    help="Connected components of a graph, or a compiled flood fill. The results are the same.",
)
def capture(
    inputs: tuple[str, ...], format: str | None, as_json: bool, view: Window | None, method: str
) -> int:
    """Flip every region of O that does not reach the border."""
    regions.solve([["O"]], method=method)  # so that the first board's time leaves out the imports
    output = Output(as_json, view, partial(records.capture_record, method=method))
    for source in inputs:
        for entry in read_regions(source, format=format):
            output.write(attempt(entry, partial(capturing.capture, method=method)))
    return output.finish()


def run(arguments: list[str]) -> int:
    """Run the command line, and return its exit status."""
    try:
        status: int = gridproof.main(arguments, prog_name="gridproof", standalone_mode=False)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except OptionError as error:
        click.echo(f"Error: {error}", err=True)
        return 2
    except OSError as error:  # the readers report their own, so this one is of the output
        click.echo(f"gridproof: cannot write the results: {error.strerror or error}", err=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 1
    return status
