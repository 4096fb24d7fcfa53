"""What is said about every board that comes from a picture."""

import warnings
from collections.abc import Iterable
from typing import Any

from gridproof.minesweeper.position import Position
from gridproof.support.rectangles import Cell

_STANDARD = {(9, 9): ("beginner", 10), (16, 16): ("intermediate", 40), (16, 30): ("expert", 99)}


def doubt(cells: Iterable[Cell]) -> str:
    """
    >>> doubt([(0, 2), (3, 1)])
    'the picture is unclear at (0,2) (3,1), so the answer takes those cells as hidden'
    """
    names = " ".join(f"({row},{column})" for row, column in cells)
    return f"the picture is unclear at {names}, so the answer takes those cells as hidden"


def warn_of(doubtful: tuple[Cell, ...] | None, id: Any, calls: int = 1) -> None:
    """A position or a result has no place for doubt, so it is a warning to the code so many calls up."""
    if doubtful:
        warnings.warn(f"{id or 'input'}: {doubt(doubtful)}", stacklevel=2 + calls)


def notes_on(position: Position, total: int | None) -> list[str]:
    """`total` is the one that was given, which the position lacks if an edge is open."""
    assert position.sight
    notes = [doubt(position.sight.doubtful)] if position.sight.doubtful else []
    size = min(position.height, position.width), max(position.height, position.width)
    if total is None and size in _STANDARD:
        level, mines = _STANDARD[size]
        notes.append(f"the total is not read from a picture; the standard {level} game has {mines} mines")
    return notes
