"""Between a caller's board, a list of lists of "X" and "O", and the flat mask that the methods work on."""

import reprlib
from dataclasses import dataclass

from gridproof.regions import flood_kernel
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import cell_name, check_rectangle

Grid = list[list[str]]


@dataclass(frozen=True)
class Mask:
    """A board as one byte a cell, row after row: 1 for "O" and 0 for "X"."""

    cells: bytearray
    width: int

    def on_border(self, start: int, stop: int) -> bool:
        """Whether any of the cells `start` to `stop - 1`, which lie in one row, is on the border."""
        width = self.width
        return start < width or stop > len(self.cells) - width or start % width == 0 or stop % width == 0


def read_mask(board: Grid) -> Mask:
    """Check the whole board and return its mask. Raises `BoardError`, naming the place."""
    if not isinstance(board, list):
        raise BoardError(f"the board must be a list of rows, not {reprlib.repr(board)}")
    for index, row in enumerate(board):
        if not isinstance(row, list):
            raise BoardError(f'row {index} must be a list of "X" and "O", not {reprlib.repr(row)}')
    check_rectangle(board)
    width = len(board[0]) if board else 0
    cells = bytearray(len(board) * width)
    if cells and (bad := flood_kernel.read_open(board, width, cells)) >= 0:
        index, column = divmod(bad, width)
        symbol, place = reprlib.repr(board[index][column]), cell_name(index, column)
        raise BoardError(f'unknown symbol {symbol} at {place}; expected "X" or the letter "O"')
    return Mask(cells, width)


def flip(board: Grid, captured: Mask) -> None:
    """Write "X" into the cells that `captured` marks."""
    if 1 in captured.cells:
        _separate_rows(board)
        flood_kernel.flip(board, captured.width, captured.cells)


def _separate_rows(board: Grid) -> None:
    """Replace each repeat of a list by a copy: a cell may be captured in one of its rows and not another."""
    seen = set()
    for index, row in enumerate(board):
        if id(row) in seen:
            board[index] = row.copy()
        seen.add(id(row))
