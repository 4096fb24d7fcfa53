"""A board as a system for the core: the one way in, and the names by which answers come back out."""

from array import array
from collections.abc import Callable, Sequence
from typing import Any

from gridproof.core.marking import Marking
from gridproof.minesweeper.board import Board
from gridproof.minesweeper.patterns import named_pattern
from gridproof.minesweeper.sheet_kernel import constraints_of, copy_proved
from gridproof.support.rectangles import Cell, checked_cell

# On a sheet `M` and `S` mean "proved", so what was given as such takes the mark it has in the verdicts.
GIVEN = {"trust": bytes.maketrans(b"MS", b"F."), "check": bytes.maketrans(b"FMS", b"HF.")}
_VERDICTS = {mark: bytes.maketrans(b"012345678H", b"........." + mark.encode()) for mark in "?~"}


class Sheet(Board, Marking):
    """A cell's number is its place on the board, and so is a clue's label. The rows must be valid."""

    noun, whole, density = "clue", "board", None

    def __init__(self, rows: Sequence[str], mines: int | None, flags: str) -> None:
        Board.__init__(self, rows, mines)
        self.marks = self.marks.translate(GIVEN[flags])
        self.read_clues()

    def read_clues(self) -> None:
        """Make the constraints anew from the marks."""
        self.constraints = constraints_of(self.marks, self.stride, None)

    def showing(self, at: int, number: int) -> "Sheet":
        """A copy on which one more cell is open."""
        copy = self.fork()
        copy.marks[at] = ord("0") + number
        above, below = at - self.stride, at + self.stride
        around = above - 1, above, above + 1, at - 1, at + 1, below - 1, below, below + 1
        copy.constraints = self.constraints + array("i", (at, number, number, len(around), *around))
        return copy

    def as_given(self) -> "Sheet":
        """A copy on which the proved cells count as given."""
        copy = self.fork()
        copy.marks = self.marks.translate(GIVEN["trust"])
        return copy

    def verdicts(self, rest: str) -> tuple[str, ...]:
        return self.rows(_VERDICTS[rest])

    def mark_proved(self, verdicts: Sequence[str]) -> None:
        copy_proved(Board(verdicts, None).marks, self.marks)

    def find(self, cell: Any) -> int:
        return self.index(checked_cell(cell, self.height, self.width))

    def constraint(self, label: int) -> Cell:
        return self.cell(label)

    def cell_key(self, at: int) -> str:
        return "{} {}".format(*self.cell(at))

    def heading(self) -> str:
        return f"{self.height} rows, {self.width} columns"

    def constraint_name(self, label: int) -> str:
        return f"the {chr(self.marks[label])} at {self.cell(label)}"

    def distance(self, one: int, other: int) -> int:
        (row, column), (other_row, other_column) = self.cell(one), self.cell(other)
        return (row - other_row) ** 2 + (column - other_column) ** 2

    def pattern(self, more: int, less: int, clue: Callable[[int], Any]) -> tuple[str | None, str]:
        return named_pattern(self, clue(more), clue(less), clue)
