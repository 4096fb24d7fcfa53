"""What a picture shows of a board, and the part of that on which a proof may rest.

A cell that is proved from fewer facts stays proved when more are added. So each doubtful fact is left out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, checked_cell, with_marks

Edge = Literal["top", "right", "bottom", "left"]
EDGES: tuple[Edge, ...] = "top", "right", "bottom", "left"

_VALUES = tuple("012345678HF")


@dataclass(frozen=True)
class Sight:
    """`seen` is the likeliest reading of each cell. The board may go on past each of the `open_edges`.

    >>> Sight(("01H", "12H", "HH1"), doubtful=((1, 1),), open_edges=("top",)).rows()
    ['SSH', '1HH', 'HH1']
    """

    seen: tuple[str, ...]
    doubtful: tuple[Cell, ...] = ()
    open_edges: tuple[Edge, ...] = ()
    box: tuple[int, int, int, int] | None = None
    """Where the picture has its board: left, top, right and bottom, in pixels."""

    @property
    def complete(self) -> bool:
        """Whether nothing had to be left out."""
        return not (self.doubtful or self.open_edges)

    def on_open_edges(self) -> set[Cell]:
        """The cells that may touch others, which the picture does not show."""
        rows, columns = range(len(self.seen)), range(len(self.seen[0]))
        along = {
            "top": [(rows[0], column) for column in columns],
            "right": [(row, columns[-1]) for row in rows],
            "bottom": [(rows[-1], column) for column in columns],
            "left": [(row, columns[0]) for row in rows],
        }
        return {cell for edge in self.open_edges for cell in along[edge]}

    def rows(self) -> list[str]:
        """A doubtful cell is hidden, and a clue that may touch cells beyond an edge is only a safe cell."""
        cut = [cell for cell in self.on_open_edges() if self[cell].isdigit()]
        return with_marks(self.seen, dict.fromkeys(cut, "S") | dict.fromkeys(self.doubtful, "H"))

    def __getitem__(self, cell: Cell) -> str:
        return self.seen[cell[0]][cell[1]]

    def confirmed(self, cells: Mapping[Cell, str | int | None], whole: bool = False) -> "Sight":
        """With the user's word for what some cells show (None: as seen), and perhaps that no edge is open."""
        marks = {}
        for given, value in cells.items():
            cell = checked_cell(given, len(self.seen), len(self.seen[0]))
            marks[cell] = self[cell] if value is None else str(value).upper()
            if value is not None and marks[cell] not in _VALUES:
                raise BoardError(f"a cell of a picture shows 0 to 8, H (hidden) or F (flag), not {value!r}")
        return replace(
            self,
            seen=tuple(with_marks(self.seen, marks)),
            doubtful=tuple(cell for cell in self.doubtful if cell not in marks),
            open_edges=() if whole else self.open_edges,
        )
