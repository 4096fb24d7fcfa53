"""`MinesFinder`: a game as a grid that is marked and opened step by step."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.core.jobs.functions import explain
from gridproof.minesweeper.analysis import Analysis, analyze
from gridproof.minesweeper.board import Board
from gridproof.minesweeper.position import Position, bad_symbol, checked_total
from gridproof.support.english import percent
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell, block, checked_cell
from gridproof.support.rectangles_kernel import cells_marked

_OPEN_ZERO = "."
_OPEN_ZERO_NUMBER = 100  # not -1 or 9, which other programs use for mines
_MARKS = {"0": "H", "M": "M", "F": "F", "R": "S", _OPEN_ZERO: "0", str(_OPEN_ZERO_NUMBER): "0"}
_MARKS |= {digit: digit for digit in "12345678"}
_SHOWN: dict[str, int | str] = {"H": 0, "S": "R", "0": _OPEN_ZERO}
_EXPECTED = '0 (unopened), 1 to 8, "M" (mine), "F" (flag), "R" (safe) or MinesFinder.OPEN_ZERO'


class MinesFinder(Drawable):
    """Finds the mines of a game of any size, with `num_mines` mines in all.

    A cell of `grid` is `0` if it is unopened, a clue `1` to `8`, `"M"` for a mine or `"F"` for a flag, which
    may be wrong. An opened cell with no mine near it is `"."` or, in an array of integers, `OPEN_ZERO`.

    >>> finder = MinesFinder([[1, 0, 1, 0]], num_mines=1)
    >>> finder.flag_mines(), finder.reveal_cells()
    ([(0, 1)], [(0, 3)])
    >>> finder.grid.tolist()
    [[1, 'F', 1, 'R']]
    """

    OPEN_ZERO = _OPEN_ZERO_NUMBER

    def __init__(self, grid: NDArray[Any] | Sequence[Sequence[int | str]], num_mines: int) -> None:
        self.num_mines = checked_total(num_mines)
        rows = Position(_rows(grid)).rows
        self.grid = np.array([[_shown(mark) for mark in row] for row in rows], dtype=object)
        """A copy of the caller's grid, on which cells are flagged, marked and opened."""
        self._marked: dict[Cell, str] = {}  # by this object: conclusions, which are never taken as facts
        self._analysis: Analysis | None = None

    @property
    def position(self) -> Position:
        """What is given, without the marks of `flag_mines` and `reveal_cells`."""
        given = self.grid.copy()
        for cell, mark in self._marked.items():
            if given[cell] == mark:
                given[cell] = 0
        return Position(_rows(given), self.num_mines)

    @property
    def shown(self) -> Position:
        """The grid as it stands, with those marks."""
        return Position(_rows(self.grid), self.num_mines)

    @property
    def flagged_mines(self) -> set[Cell]:
        """The cells that carry a flag: given, proved or likely."""
        return set(cells_marked(_rows(self.grid), "F"))

    def analyze_grid(self) -> Analysis:
        """The verdicts, the odds and the reasons. Raises `Inconsistent` if no layout of mines fits."""
        position = self.position
        if self._analysis is None or self._analysis.verdicts.position != position:
            self._analysis = analyze(position)
        return self._analysis

    def probability(self, i: int, j: int) -> float:
        """The cell's chance of being a mine; 0 if it is open."""
        grid = self.analyze_grid().odds.grid
        assert grid is not None
        return float(np.nan_to_num(grid[self._cell(i, j)]))

    def flag_mines(self, threshold: float | None = None) -> list[Cell]:
        """Flag the proved mines, and return the cells that got a flag.

        With a `threshold`, cells with at least that chance are flagged too. They never count as mines.
        """
        if threshold is not None and not 0 < threshold <= 1:
            raise OptionError(
                f"the threshold is a chance above 0 and at most 1, such as 0.8, not {threshold}"
            )
        analysis = self.analyze_grid()
        cells = set(analysis.verdicts.mined)
        if threshold is not None and threshold < 1 and (grid := analysis.odds.grid) is not None:
            least = threshold * (1 - 1e-12)  # a chance of exactly 1/2 may be computed a hair below it
            cells.update(cell for cell in analysis.verdicts.undecided if grid[cell] >= least)
        return self._mark(cells, "F")

    def reveal_cells(self) -> list[Cell]:
        """Mark the proved safe cells `"R"`, and return those that were not marked yet."""
        return self._mark(self.analyze_grid().verdicts.safe, "R")

    def is_safe_to_reveal(self, i: int, j: int) -> bool:
        """Whether the cell is unopened and known to hold no mine."""
        cell, verdicts = self._cell(i, j), self.analyze_grid().verdicts
        return cell in verdicts.safe or verdicts.position.rows[i][j] == "S"

    def get_adjacent_cells(self, i: int, j: int) -> list[Cell]:
        """The cell's neighbours, diagonal ones included, in reading order."""
        cell, (height, width) = self._cell(i, j), self.grid.shape
        return [each for each in block(cell, height, width) if each != cell]

    def open_cell(self, i: int, j: int, clue: int | str) -> None:
        """Enter what a cell showed when it was opened: its number, 0 included, or `"M"`.

        Flags that were only likely come off. If no layout fits, it raises `Inconsistent` and nothing changes.
        """
        cell, text = self._cell(i, j), _text(clue)
        mark = "0" if text == "0" else _MARKS.get(text, "H")
        if mark not in "012345678M":
            raise BoardError(f'an opened cell shows 0 to 8 or "M", not {clue!r}')
        board = Board(self.position.rows, self.num_mines)
        if board[cell].isdigit() and board[cell] != mark:
            raise BoardError(
                f"{cell} is already open and shows {board[cell]}; to correct it, assign to the grid"
            )
        board.mark([cell], mark)
        self._analysis = analyze(Position(board.rows(), self.num_mines))
        proved = {"F": self._analysis.verdicts.mined, "R": self._analysis.verdicts.safe}
        for each, shown in list(self._marked.items()):
            if each not in proved[shown]:
                del self._marked[each]
                if self.grid[each] == shown:
                    self.grid[each] = 0
        self.grid[cell] = _shown(mark)

    def explain(self, i: int, j: int) -> str:
        """Why the cell is safe or mined, a step to a line; or where its chance comes from."""
        explanation = explain(self.position, (i, j))
        lines = [step.text for step in explanation.steps] or [explanation.text or str(explanation.message)]
        if explanation.probability is not None and self._marked.get((i, j)) == "F":
            lines.append(f"It is flagged as likely, at {percent(explanation.probability)}, but not proved.")
        return "\n".join(lines)

    def explanations(self) -> dict[Cell, str]:
        """The reason for each mark of `flag_mines` and `reveal_cells`, in the order that they were made."""
        return {cell: self.explain(*cell) for cell in self._marked}

    def display_grid(self) -> None:
        """Print the grid."""
        print(self)

    def __str__(self) -> str:
        return "\n".join(" ".join(str(_shown(mark)) for mark in row) for row in _rows(self.grid))

    def _cell(self, i: int, j: int) -> Cell:
        return checked_cell((i, j), *self.grid.shape)

    def _mark(self, cells: Iterable[Cell], mark: str) -> list[Cell]:
        fresh = sorted(cell for cell in cells if self.grid[cell] != mark)
        for cell in fresh:
            self.grid[cell] = self._marked[cell] = mark
        return fresh


def _rows(grid: Any) -> list[str]:
    """The grid in the alphabet of `Position`."""
    rows = grid.tolist() if isinstance(grid, np.ndarray) else grid
    if not isinstance(rows, list | tuple) or not all(
        isinstance(row, list | tuple | np.ndarray) for row in rows
    ):
        raise BoardError("the grid must be a two-dimensional array or a list of lists")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            if _text(value) not in _MARKS:
                raise bad_symbol(value, r, c, _EXPECTED)
    return ["".join(_MARKS[_text(value)] for value in row) for row in rows]


def _text(value: object) -> str:
    whole = isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer()
    return f"{value:.0f}" if whole else str(value)


def _shown(mark: str) -> int | str:
    return int(mark) if mark in "12345678" else _SHOWN.get(mark, mark)
