"""The one state of a game, and its rules: opening cells, flags, chords, and the win."""

from typing import Literal

from gridproof.minesweeper.board import Board
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.position import Position
from gridproof.support.rectangles import Cell, block

Action = Literal["click", "chord", "flag"]
Input = tuple[Action, Cell]
"""What a player does. It may change nothing, as a chord with too few flags does."""
Ending = Literal["won", "lost"] | None

_ZERO, _MINE = b"0*"
_CLOSED = b"HFMS"
_AS_SEEN = bytes.maketrans(b"MS", b"HH")


class Minefield:
    """A deal, and the `board` on which it is being played. Moves change it in place, and check no cell.

    A player may note on the board that a closed cell is a mine (`M`) or safe (`S`). With `flags_hold`, a zero
    does not open a flagged cell.

    >>> field = Minefield(Deal(2, 4, frozenset({(0, 3)})))
    >>> field.open((0, 0))
    >>> field.position.rows, field.result
    (('001H', '001H'), None)
    >>> field.play("flag", (0, 3))
    >>> field.play("chord", (1, 2))
    >>> field.result
    'won'
    """

    def __init__(self, deal: Deal, board: Board | None = None, *, flags_hold: bool = False) -> None:
        self.deal = deal
        self.board = board or Board(["H" * deal.width] * deal.height, len(deal.mines))
        self.left = sum(map(self.board.marks.count, _CLOSED)) - len(deal.mines)
        """How many safe cells are still closed."""
        self.hit: Cell | None = None
        """The first mine that was opened."""
        self._spreads_to = b"HS" if flags_hold else b"HFS"

    @property
    def result(self) -> Ending:
        return "lost" if self.hit else None if self.left else "won"

    @property
    def position(self) -> Position:
        """What is open or flagged, without the notes."""
        return Position(self.board.rows(_AS_SEEN), self.board.mines)

    @property
    def noted(self) -> Position:
        """The same with the notes, which then count as given."""
        return Position(self.board.rows(), self.board.mines)

    def play(self, action: Action, cell: Cell) -> None:
        """Make a move. The action "flag" puts a flag on, or takes it off."""
        if action == "flag" and (mark := self.board[cell]) in "HF":
            self.board.mark([cell], "F" if mark == "H" else "H")
        self.open(*self.targets(action, cell))

    def targets(self, action: Action, cell: Cell) -> tuple[Cell, ...]:
        """The cells that a move would open itself, and not by way of a zero.

        A click opens a hidden cell. A chord opens those around a clue that has as many flags as it shows.
        """
        board = self.board
        if action != "chord":
            return (cell,) if action == "click" and board[cell] == "H" else ()
        around = block(cell, board.height, board.width)
        full = board[cell] == str(sum(board[each] == "F" for each in around))
        return tuple(each for each in around if full and board[each] == "H")

    def open(self, *cells: Cell) -> None:
        """Open these cells, flagged or not, and the neighbours of each zero that turns up."""
        marks, solution, steps = self.board.marks, self.deal._solution.marks, self.board.steps()
        places = list(map(self.board.index, cells))
        while places:
            zeros = [at for at in self.uncover(places) if solution[at] == _ZERO]
            places = [at + step for at in zeros for step in steps if marks[at + step] in self._spreads_to]

    def uncover(self, places: list[int]) -> list[int]:
        """Open just these places of the board. Returns the safe ones that were closed."""
        marks, solution, opened = self.board.marks, self.deal._solution.marks, []
        for at in places:
            if solution[at] == _MINE:
                self.hit = self.hit or self.board.cell(at)
            elif marks[at] != solution[at]:
                marks[at] = solution[at]
                opened.append(at)
        self.left -= len(opened)
        return opened
