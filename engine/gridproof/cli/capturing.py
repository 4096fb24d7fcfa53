"""The subcommand for Surrounded Regions."""

from typing import Any

import click

from gridproof import regions
from gridproof.cli import options
from gridproof.cli.commands import Invocation
from gridproof.formats.boards import Regions


@click.command()
@options.region_input
@options.output
@options.csv
@options.picture
@options.choice(
    "--method",
    list(regions.METHODS),
    "Connected components of a graph, or a compiled flood fill. The results are the same.",
)
def capture(**choices: Any) -> int:
    """Flip every region of O that does not reach the border."""
    regions.solve([["O"]], method=choices["method"])  # so that the first board's time leaves out the imports
    return Invocation(choices, Regions)("capture", "capture")
