"""The command as a whole: its subcommands, its version and its exit status."""

import errno
import os
import platform
import sys
from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import click

from gridproof.cli.output import tell
from gridproof.support import kernels
from gridproof.support.arguments import spelled
from gridproof.support.deadlines import Unfinished, out_of_memory
from gridproof.support.errors import BoardError, ClusterError, OptionError
from gridproof.support.version import __version__

_MODULES = {
    "commands": ("prove", "analyze", "explain", "verify", "sample", "grade", "review"),
    "capturing": ("capture",),
    "converting": ("convert", "export"),
    "games": ("play", "generate"),
    "labelling": ("label",),
    "learning": ("tasks", "score"),
    "serving": ("serve",),
}


class _Subcommands(UserDict[str, Any]):
    """It holds the name of each one's module, which is imported when the subcommand is asked for."""

    def __getitem__(self, name: str) -> Any:
        return resolve_name(f"gridproof.cli.{self.data[name]}:{name}")


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        mode = "compiled" if kernels.compiled() else "interpreted, as no C compiler worked at install"
        click.echo(f"gridproof {__version__} (Python {platform.python_version()}, kernels {mode})")
        context.exit()


@click.group(
    commands=_Subcommands({name: module for module, names in _MODULES.items() for name in names}),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the kernels are compiled.",
)
def gridproof() -> None:
    """Prove Minesweeper cells safe or mined, say why, count their odds, play, and capture surrounded regions.

    An INPUT is a file, a folder, a share link, or - for standard input. A cell is (row, column), counted
    from 0. The exit status is 0 if every board was answered in full, 1 if not, and 2 for a wrong call.
    """


def run(arguments: list[str] | None = None) -> int:
    """Run the command line, and return its exit status. On Windows, click expands that of the process."""
    try:
        with spelled("command"):
            status: int = gridproof.main(arguments, prog_name="gridproof", standalone_mode=False)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except OptionError as error:
        tell(f"Error: {error}")
        return 2
    except (BoardError, ClusterError, Unfinished) as error:
        tell(f"gridproof: {error}")
        return 1
    except MemoryError:
        tell(f"gridproof: {out_of_memory()}")
        return 1
    except OSError as error:  # the readers report their own, so this one is of the output
        place = f" to {error.filename}" if error.filename else ""
        if place or (os.name, error.errno) != ("nt", errno.EINVAL):  # which is how Windows says "closed pipe"
            tell(f"gridproof: cannot write the results{place}: {error.strerror or error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 1
    return status
