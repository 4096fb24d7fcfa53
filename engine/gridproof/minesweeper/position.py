"""A Minesweeper position: what a player sees, and nothing of where the mines are."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from gridproof.core.marking import MINE, SAFE, Marking
from gridproof.core.proving.options import FLAG_MODES
from gridproof.core.subject import Counted, Subject
from gridproof.core.system import System, system_of
from gridproof.minesweeper.board import padding
from gridproof.minesweeper.labellers import if_quick
from gridproof.minesweeper.sheet import Sheet
from gridproof.minesweeper.sight import Sight
from gridproof.support.deadlines import Deadline
from gridproof.support.english import counted, listed, stated
from gridproof.support.errors import BoardError, Conflict, check_choice, whole_number
from gridproof.support.limits import check_size
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell, block, cell_name, check_rectangle
from gridproof.support.rectangles_kernel import cells_marked, is_rectangle_of

T = TypeVar("T")

_GIVEN = {"F": "is flagged, and flags are taken on trust", "M": "is given as a mine", "S": "is given as safe"}
_PARTLY_READ = (
    "What is proved holds for the true board. Undecided cells, chances and grades hold only for what could "
    "be read of the picture."
)
ALPHABET = "012345678HFMS"
_IN_ALPHABET = bytes(chr(code) in ALPHABET for code in range(128))


@dataclass(frozen=True, init=False)
class Position(Subject, Drawable):
    """A rectangle of cells and, if it is known, the total number of mines, flagged ones included.

    A cell is a clue `0` to `8`, `H` hidden, `F` a flag, `M` a known mine or `S` known safe without a clue.

    >>> position = Position.from_rows(["12H", "HHH"], mines=2)
    >>> position.height, position.width
    (2, 3)
    """

    rows: tuple[str, ...]
    mines: int | None
    sight: Sight | None = field(default=None, repr=False, compare=False)
    """If it was read from a picture, what that showed. The rows hold only what is beyond doubt."""

    def __init__(self, rows: Iterable[str], mines: int | None = None) -> None:
        object.__setattr__(self, "rows", _checked_rows(rows))
        object.__setattr__(self, "mines", None if mines is None else checked_total(mines))

    @classmethod
    def from_rows(cls, rows: Iterable[str], mines: int | None = None) -> "Position":
        """A position from one string a row. Raises `BoardError` for anything outside the alphabet."""
        return cls(rows, mines)

    @classmethod
    def from_sight(cls, sight: Sight, mines: int | None = None) -> "Position":
        """What is sure of a picture. The total is that of the whole board, so an open edge leaves it out."""
        position = cls(sight.rows(), None if sight.open_edges else mines)
        object.__setattr__(position, "sight", sight)
        return position

    @classmethod
    def from_array(
        cls, board: Any, mines: int | None = None, *, hidden: int = -1, flag: int = -2
    ) -> "Position":
        """A position from rows of integers: clues, and the values for a `hidden` cell and for a `flag`.

        >>> Position.from_array([[1, -1], [-2, 1]], mines=1)
        Position(rows=('1H', 'F1'), mines=1)
        """
        from gridproof.minesweeper.arrays import rows_of  # NumPy is slow to import

        return cls(rows_of(board, hidden, flag), mines)

    def to_array(self, *, hidden: int = -1, flag: int = -2) -> Any:
        """The inverse of `from_array`. Raises `BoardError` for a cell `M` or `S`, which has no value there.

        >>> Position.from_rows(["1H", "F1"]).to_array().tolist()
        [[1, -1], [-2, 1]]
        """
        from gridproof.minesweeper.arrays import array_of  # NumPy is slow to import

        return array_of(self.rows, hidden, flag)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def system(self, *, flags: str = "check") -> System:
        """The hidden cells, and a constraint for each clue on them, which is named by the clue's cell.

        Known mines are taken off the clues and the total. So are flags, if `flags` is `"trust"`.

        >>> Position.from_rows(["H2M"], mines=2).system().constraints
        (Constraint(cells=((0, 0),), low=1, high=1, name=(0, 1)),)
        """
        check_choice("flags", flags, FLAG_MODES)
        return system_of(self._marking(flags))

    def _marking(self, flags: str = "check", weighed: bool = False) -> Sheet:
        return Sheet(self.rows, self.mines, flags)

    def _cells(self, rows: Sequence[str], mark: str) -> list[Cell]:
        return cells_marked(rows, mark)

    def _cell(self, index: int) -> Cell:
        return divmod(index, self.width)

    def _grid(self, by_place: Any) -> Any:
        import numpy as np  # slow to import

        start, stride = padding(width := len(self.rows[0]))
        return np.ndarray((len(self.rows), width), np.float64, by_place, 8 * start, (8 * stride, 8)).copy()

    def _if_quick(self, flags: str, deadline: Deadline, finish: Callable[[Counted], T]) -> T | None:
        return if_quick(self.rows, flags, deadline, finish)

    def _flags(self) -> list[Cell]:
        return cells_marked(self.rows, "F")

    def _caveats(self, flags: str) -> list[str]:
        trusted = flags == "trust" and len(self._flags())
        lines = [f"The answer rests on {counted(trusted, 'flag')}, taken on trust."] if trusted else []
        return [*lines, _PARTLY_READ] if self.sight and not self.sight.complete else lines

    def _given(self, cell: Cell) -> str:
        return _GIVEN.get(self.rows[cell[0]][cell[1]], "is already open")

    def _blamed(self, conflict: Conflict, without_flags: Marking) -> Conflict:
        """Name the flags that are proved wrong and, unless one of those bears on it, all that might."""
        marks = {cell: without_flags.marks[without_flags.find(cell)] for cell in self._flags()}
        wrong = {cell for cell, mark in marks.items() if mark == SAFE}
        bearing = {cell for cell, mark in marks.items() if mark != MINE}
        if not conflict.uses_count:
            bearing &= {cell for at in conflict.clues for cell in block(at, self.height, self.width)}
        doubtful = set() if bearing & wrong else bearing
        text = conflict.text
        if wrong:
            text += f" Without the flags, {stated(dict.fromkeys(wrong, False))}, though flagged."
        if doubtful:
            text += f" A flag may be wrong: check {listed(doubtful)}."
        return replace(conflict, text=text, flags=tuple(sorted(wrong | doubtful)))


def check_position(position: object) -> Position:
    """Refuse anything but a `Position`: kernels rely on its checks."""
    if isinstance(position, System):
        raise BoardError("this is only for Minesweeper positions, and a system of constraints has no grid")
    if not isinstance(position, Position):
        raise TypeError(
            f"expected a Position, not {type(position).__name__}; make one with Position.from_rows, "
            "gridproof.parse or gridproof.load"
        )
    return position


def checked_total(mines: Any) -> int:
    """The total as a plain integer. One that is merely too large for the board is left to the prover."""
    total = whole_number(mines, "the total of mines")
    if total < 0:
        raise BoardError(f"the total of mines is {total}; it cannot be negative")
    return total


def bad_symbol(
    symbol: object, row: int, column: int, expected: str, lines: Sequence[int] | None = None
) -> BoardError:
    """The error for a cell that cannot be read."""
    place, text = cell_name(row, column, lines), str(symbol)
    if text.isascii() and text.isdigit() and text.lstrip("0") not in tuple("12345678") and text.strip("0"):
        return BoardError(f"the clue at {place} is {text[:20]}, but a cell has at most 8 neighbours")
    return BoardError(f"unknown symbol {reprlib.repr(symbol)} at {place}; expected {expected}")


def _checked_rows(given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, (str, bytes, dict)) or not hasattr(given, "__iter__"):
        raise BoardError(f"rows must be a list of strings, one for each row, not {reprlib.repr(given)}")
    rows = tuple(given)
    if not is_rectangle_of(rows, _IN_ALPHABET):
        raise _fault_of(rows)
    check_size(len(rows), len(rows[0]))
    return rows


def _fault_of(rows: tuple[str, ...]) -> BoardError:
    try:
        cells = "".join(rows)
    except TypeError:
        index = next(index for index, row in enumerate(rows) if not isinstance(row, str))
        return BoardError(f"row {index} must be a string, not {reprlib.repr(rows[index])}")
    if not cells:
        return BoardError("the board has no cells")
    check_rectangle(rows)
    at = len(cells) - len(cells.lstrip(ALPHABET))
    row, column = divmod(at, len(rows[0]))
    return bad_symbol(cells[at], row, column, "0 to 8, H (hidden), F (flag), M (mine) or S (safe)")
