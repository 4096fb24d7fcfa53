"""Positions that each come with a move to grade."""

from dataclasses import replace
from typing import Any

from gridproof.formats.boards import Positions
from gridproof.formats.entry import Entry, Table
from gridproof.minesweeper.position import Position, check_position
from gridproof.support.errors import BoardError


class Tried(Position):
    """A position, and the cell that was opened in it, as the input gave that."""

    move: Any

    @classmethod
    def of(cls, position: Position, move: Any) -> "Tried":
        vars(tried := cls(position.rows, position.mines)).update(sight=position.sight, move=move)
        return tried


class Moves(Positions):
    """`move` overrides that of a record."""

    def __init__(self, move: Any = None, **reading: Any) -> None:
        super().__init__(**reading)
        self._move = move

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Position]:
        move = self._move or (table.fields or {}).get("move")
        entry = super().entry(table, id, meta)
        if move is None and isinstance(entry.board, Position):
            raise BoardError('there is no move: give the record a "move": [ROW, COLUMN], or give --move')
        return replace(entry, board=Tried.of(check_position(entry.board), move))
