"""What spreadsheets put around a grid: empty margins, and numbers for the rows and columns."""

from collections.abc import Sequence

from gridproof.formats.prose import Line
from gridproof.formats.spacing import Spacing

_OWN_MARKS = {".", "-", "?", "_", "H", "#", "X", "O", "-1", "-2", "10"}


def cells_of(lines: list[Line], spacing: Spacing, notes: list[str]) -> tuple[list[Sequence[str]], list[int]]:
    """The rows and their lines, without what a spreadsheet puts around them."""
    rows = [spacing.split(line) for _, line in lines]
    numbers = [number for number, _ in lines]
    if not spacing.delimited:
        return rows, numbers
    kept = [index for index, (_, line) in enumerate(lines) if line.strip() or spacing.separator == "\t"]
    rows, numbers = [rows[index] for index in kept], [numbers[index] for index in kept]
    if _is_numbered(rows):
        notes.append("left out the first row and column, which number the cells")
        rows, numbers = [row[1:] for row in rows[1:]], numbers[1:]
    if inner := _within_margins(rows):
        notes.append("left out empty rows or columns, since hidden cells have a mark of their own here")
        return list(inner.values()), [numbers[index] for index in inner]
    if rows and not (any(rows[0]) and any(rows[-1]) and any(row[-1] for row in rows)):
        notes.append(
            "read the empty cells along an edge as hidden; remove them if they are no part of the board"
        )
    if spacing.framed and any("" in row for row in rows):
        notes.append("read the outer bars as a frame, with no cells outside them")
    return rows, numbers


def _is_numbered(rows: list[Sequence[str]]) -> bool:
    """Whether an empty corner is followed by 0, 1, 2... both ways, as pandas writes a table."""
    if len(rows) < 4 or len(rows[0]) < 4 or rows[0][0]:
        return False
    edges = list(rows[0][1:]), [row[0] for row in rows[1:]]
    return any(
        all(edge == [str(first + index) for index in range(len(edge))] for edge in edges) for first in (0, 1)
    )


def _within_margins(rows: list[Sequence[str]]) -> dict[int, Sequence[str]]:
    """The rows by index without empty rows and outer columns; nothing if empty cells are the hidden ones."""
    if not any("" in row for row in rows):
        return {}
    filled = {index: row for index, row in enumerate(rows) if any(row)}
    left = min((next(at for at, cell in enumerate(row) if cell) for row in filled.values()), default=0)
    right = max((max(at for at, cell in enumerate(row) if cell) for row in filled.values()), default=0)
    inner = {index: row[left : right + 1] for index, row in filled.items()}
    cells = {cell.upper() for row in inner.values() for cell in row}
    return inner if "" not in cells and cells & _OWN_MARKS else {}
