"""What all rectangular boards share: cells, and checks of shape."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from typing import Any

from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size

Cell = tuple[int, int]
"""(row, column), counted from 0."""


def check_rectangle(rows: Sequence[Sized], lines: Sequence[int] | None = None) -> None:
    """Refuse rows that differ in length, or too many cells. `lines` gives each row's line in its file."""
    if len(set(map(len, rows))) > 1:
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        odd = next(index for index, row in enumerate(rows) if len(row) != usual)
        even = next(index for index, row in enumerate(rows) if len(row) == usual)
        raise BoardError(
            f"{row_name(odd, lines)} has {counted(len(rows[odd]), 'cell')}, but "
            f"{row_name(even, lines)} has {usual:,}: all rows must be equally long"
        )
    check_size(len(rows), len(rows[0]) if rows else 0)


def checked_cell(cell: Any, height: int, width: int) -> Cell:
    """The cell as two plain integers. Raises `BoardError` if it is not on the board."""
    try:
        row, column = map(operator.index, cell)
    except (TypeError, ValueError):
        raise BoardError(f"a cell of a board is a row and a column, such as (2, 5), not {cell!r}") from None
    if not (0 <= row < height and 0 <= column < width):
        size = f"{counted(height, 'row')} and {counted(width, 'column')}"
        raise BoardError(f"the cell ({row}, {column}) is outside the board, which has {size}, counted from 0")
    return row, column


def block(cell: Cell, height: int, width: int) -> list[Cell]:
    """A cell and its neighbours."""
    row, column = cell
    columns = range(max(column - 1, 0), min(column + 2, width))
    return [(r, c) for r in range(max(row - 1, 0), min(row + 2, height)) for c in columns]


def row_name(row: int, lines: Sequence[int] | None = None) -> str:
    """A row as messages name it."""
    return f"row {row} (line {lines[row]})" if lines else f"row {row}"


def cell_name(row: int, column: int, lines: Sequence[int] | None = None) -> str:
    """A cell as messages name it."""
    return f"row {row}, column {column}" + (f" (line {lines[row]})" if lines else "")


def with_marks(rows: Sequence[str], marks: Mapping[Cell, str]) -> list[str]:
    """
    >>> with_marks(["1H", "HH"], {(1, 0): "F"})
    ['1H', 'FH']
    """
    grid = list(map(list, rows))
    for (row, column), mark in marks.items():
        grid[row][column] = mark
    return list(map("".join, grid))
