"""Positions as text that reads back the same."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gridproof.core.system import System
from gridproof.formats.addresses import address
from gridproof.formats.formulas.named import record_of
from gridproof.formats.own import POSITION_FORMAT, POSITION_VERSION
from gridproof.minesweeper.position import Position, check_position
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError, OptionError, check_choice
from gridproof.support.files import Guard, is_own
from gridproof.support.json_text import encoded
from gridproof.support.rectangles import cell_name
from gridproof.support.rectangles_kernel import cells_marked

_MOST_MINES = 10**18 - 1  # what the readers of text take for a total


def _mine(position: Position) -> str:
    if position.mines is None:
        raise BoardError("a .mine file needs the total of mines; give it, or write text or json")
    for mark, meaning in (("M", "known mine"), ("S", "safe cell without a clue")):
        if cells := cells_marked(position.rows, mark):
            raise BoardError(
                f"a .mine file cannot hold the {meaning} at {cell_name(*cells[0])}; write text or json"
            )
    return "\n".join([f"{position.width}x{position.height}x{position.mines}", *position.rows, ""])


def _text(position: Position) -> str:
    total = [] if position.mines is None else [f"mines: {position.mines}"]
    return "\n".join([f"# {POSITION_FORMAT}, version {POSITION_VERSION}", *total, *position.rows, ""])


def _link(position: Position) -> str:
    return address("position", position.rows, position.mines, position.sight) + "\n"


def _puzzlink(position: Position) -> str:
    for mark, meaning in (("M", "known mine"), ("F", "flag")):
        if cells := cells_marked(position.rows, mark):
            raise BoardError(f"puzz.link cannot hold the {meaning} at {cell_name(*cells[0])}; write a link")
    body = re.sub("H{1,20}", lambda run: chr(ord("f") + len(run[0])), "".join(position.rows)).replace(
        "S", "."
    )
    return f"https://puzz.link/p?mines/{position.width}/{position.height}/{body}\n"


def json_line(position: Position | System, **labels: Any) -> str:
    """A saved position or system, which is also a record of JSON Lines."""
    if isinstance(position, System):
        return encoded(record_of(position) | labels, spaced=True) + "\n"
    record = {"format": POSITION_FORMAT, "version": POSITION_VERSION, **labels}
    return encoded(record | {"rows": position.rows, "mines": position.mines}, spaced=True) + "\n"


WRITERS: dict[str, Callable[[Position], str]] = {
    "text": _text,
    "mine": _mine,
    "json": json_line,
    "link": _link,
    "puzzlink": _puzzlink,
}
_SUFFIXES = {".txt": "text", ".mine": "mine", ".json": "json", ".jsonl": "json"}


def dumps(position: Position | System, format: str | None = None) -> str:
    r"""The position as `text`, `mine`, `json`, `link` or `puzzlink`. The default is `text`.

    A system has only `json`.

    A format that cannot hold its cells raises `BoardError`. `puzzlink` leaves out the total.

    >>> dumps(Position.from_rows(["1H"], mines=1), "mine")
    '2x1x1\n1H\n'
    """
    if isinstance(position, System):
        if format not in (None, "json"):
            raise BoardError(f"a system has no grid, so it cannot be {format}; write json, or export it")
        return json_line(position)
    check_choice("format", format := "text" if format is None else format, WRITERS)
    if (check_position(position).mines or 0) > _MOST_MINES and format != "json":
        raise BoardError(f"the total has too many digits for the {format} format; write json")
    return WRITERS[format](position)


def save(
    position: Position | System,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write the position to a file in the format of its suffix (.txt, .mine or .json) if none is named.

    It replaces a saved position, but any other file only with `overwrite`.
    """
    path = Path(path)
    if format is None and path.suffix.lower() not in _SUFFIXES:
        raise OptionError(f"{path.name} ends in none of {', '.join(_SUFFIXES)}, so give {argument('format')}")
    text = dumps(position, format or _SUFFIXES[path.suffix.lower()])
    Guard(overwrite).write(path, text, ours=is_own(path, "position"))
