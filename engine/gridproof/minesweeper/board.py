"""What each cell of a board shows, in the form that the kernels work on."""

from collections.abc import Iterable, Sequence

from gridproof.support.rectangles import Cell

MOST_NUMBERS = 12
"""What one clue can take as a constraint: its label, its bounds, its size and eight cells."""


def padding(width: int) -> tuple[int, int]:
    """The place of a board's first cell, and the step from one row to the next."""
    return 2 * width + 6, width + 2


class Board:
    """The cells are one flat array of `marks`, and a cell's place is its index there.

    A margin of two blanks runs all round, so that code can look two steps from any cell without a check.
    """

    def __init__(self, rows: Sequence[str], mines: int | None) -> None:
        self.height, self.width, self.mines = len(rows), len(rows[0]), mines
        self.start, self.stride = padding(self.width)
        margin = " " * self.start
        self.marks = bytearray(margin + "  ".join(rows) + margin, "ascii")

    def __getitem__(self, cell: Cell) -> str:
        return chr(self.marks[self.index(cell)])

    def cell(self, at: int) -> Cell:
        """The row and column of a place."""
        return divmod(at - self.start, self.stride)

    def index(self, cell: Cell) -> int:
        """The place of a cell."""
        return self.start + cell[0] * self.stride + cell[1]

    def steps(self) -> tuple[int, ...]:
        """From a place to its eight neighbours."""
        down = self.stride
        return -down - 1, -down, -down + 1, -1, 1, down - 1, down, down + 1

    def rows(self, table: bytes | None = None) -> tuple[str, ...]:
        """The marks as rows, translated by the table if there is one."""
        return tuple(self.marks.translate(table).decode().split())

    def mark(self, cells: Iterable[Cell], mark: str) -> None:
        """Put a flag, or any other mark, on these cells."""
        for cell in cells:
            self.marks[self.index(cell)] = ord(mark)
