"""The subcommands."""

import os
import platform
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import click

from gridproof import capturing, kernels, records, regions
from gridproof.analysis.options import resolve_counting
from gridproof.analysis.proof import prove_with
from gridproof.cli import options
from gridproof.cli.output import Output
from gridproof.cli.window import Window
from gridproof.errors import OptionError
from gridproof.formats import Entry, read_positions, read_regions
from gridproof.position import Position
from gridproof.proving.options import resolve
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
    """Prove Minesweeper cells safe or mined, count their odds, and capture surrounded regions.

    An INPUT is a file, a folder, a share link, or - for standard input. A cell is (row, column), counted
    from 0. The exit status is 0 if every board was answered in full, 1 if not, and 2 for a wrong call.
    """


@gridproof.command()
@options.position_input
@options.output
@options.proving
def prove(as_json: bool, view: Window | None, **choices: Any) -> int:
    """Prove which hidden cells are safe, which are mined, and which can go either way."""
    entries = _positions(choices)
    proving = resolve(**choices)
    output = Output(as_json, view, partial(records.prove_record, options=proving), "verdicts")
    return output.write_all(entries, partial(prove_with, options=proving))


@gridproof.command()
@options.position_input
@options.output
@options.counting
@click.option("--fractions", is_flag=True, help="Also give exact fractions, and the exact number of layouts.")
@options.proving
def analyze(
    as_json: bool,
    view: Window | None,
    density: float | None,
    fractions: bool,
    memory_limit: float,
    **choices: Any,
) -> int:
    """Prove what can be proved, and give every other cell's exact chance of being a mine."""
    from gridproof.analysis.analysis import analyze_with

    entries = _positions(choices)
    chosen: dict[str, Any] = {
        "proving": resolve(**choices),
        "counting": resolve_counting(density, fractions, memory_limit),
    }
    output = Output(as_json, view, partial(records.analyze_record, **chosen), "odds")
    return output.write_all(entries, partial(analyze_with, **chosen))


@gridproof.command()
@options.position_input
@options.output
@click.option(
    "--samples", type=click.IntRange(min=1), default=1, metavar="N", help="How many to draw for each board."
)
@click.option("--seed", type=int, metavar="S", help="The same seed draws the same layouts.")
@options.counting
@options.reasoning
def sample(as_json: bool, view: Window | None, **choices: Any) -> int:
    """Draw layouts of mines at random, each that fits being equally likely."""
    from gridproof.analysis.sampling import sample_in_batch

    entries = _positions(choices)
    output = Output(as_json, view, partial(records.sample_record, options=choices), "samples")
    return output.write_all(entries, partial(sample_in_batch, **choices))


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
    output = Output(as_json, view, partial(records.capture_record, method=method), "capture")
    entries = (entry for source in inputs for entry in read_regions(source, format=format))
    return output.write_all(entries, partial(capturing.capture, method=method))


def _positions(choices: dict[str, Any]) -> Iterator[Entry[Position]]:
    """The boards of the input. Takes the options that concern it out of `choices`."""
    inputs = choices.pop("inputs")
    reading = {name: choices.pop(name) for name in ("mines", "format", "symbols")}
    return (entry for source in inputs for entry in read_positions(source, **reading))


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
