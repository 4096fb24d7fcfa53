"""Positions that each come with a move to grade."""

from dataclasses import replace
from typing import Any

from gridproof.formats.boards import Positions
from gridproof.formats.entry import Entry, Table
from gridproof.minesweeper.position import Position
from gridproof.support.errors import BoardError


class Tried(Position):
    """A position, and the cell that was opened in it, as the input gave that."""

    move: Any


class Moves(Positions):
    """`move` overrides that of a record."""

    def __init__(self, move: Any = None, **reading: Any) -> None:
        super().__init__(**reading)
        self._move = move

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Position]:
        move = self._move or (table.fields or {}).get("move")
        entry = super().entry(table, id, meta)
        if move is None:
            raise BoardError('there is no move: give the record a "move": [ROW, COLUMN], or give --move')
        assert entry.board
        tried = Tried(entry.board.rows, entry.board.mines)
        vars(tried).update(sight=entry.board.sight, move=move)
        return replace(entry, board=tried)
