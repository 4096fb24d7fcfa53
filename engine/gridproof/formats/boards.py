"""The two kinds of board, and how each is built from a table of cells."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Generic, cast

from gridproof.formats import layouts, npy, registry
from gridproof.formats.entry import Entry, T, Table
from gridproof.formats.exercises import region_cases, without_answer
from gridproof.formats.masks import apply_masks
from gridproof.formats.screenshots.files import is_picture
from gridproof.formats.screenshots.notes import notes_on
from gridproof.formats.symbols import DIALECTS, Symbols, named_dialect, spellings, translated
from gridproof.formats.text import decode, tidy
from gridproof.minesweeper.position import Position, checked_total
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, cell_name, check_rectangle


class Kind(ABC, Generic[T]):
    """A kind of board, with the caller's options for reading it."""

    format: str | None

    @abstractmethod
    def table(self, content: str | bytes) -> Table:
        """The cells in the content of a file."""

    @abstractmethod
    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[T]:
        """The entry for the board that the cells spell. Raises `BoardError` if they spell none."""

    def cases(self, text: str) -> list[str]:
        """The boards of a text that lists them as cases, each as a text of its own."""
        return []

    def stacked(self, cells: Any) -> Table:
        """The cells of an array that is one of several."""
        return npy.table_of(cells)


class Positions(Kind[Position]):
    """Minesweeper positions."""

    def __init__(
        self,
        mines: int | None = None,
        format: str | None = None,
        symbols: str | None = None,
        field: str | None = None,
        confirm: Mapping[Cell, str | int | None] | None = None,
        whole: bool = False,
    ) -> None:
        registry.check_format(format, registry.FORMATS)
        self.format = format
        self.field = field
        self._mines, self._confirm, self._whole = mines, confirm or {}, whole
        self._dialect = DIALECTS.get(format or "") if symbols is None else named_dialect(symbols)

    def table(self, content: str | bytes) -> Table:
        if isinstance(content, bytes) and is_picture(content):
            from gridproof.formats.screenshots.reading import read  # NumPy and SciPy are slow to import

            return read(content)
        if isinstance(content, bytes) and not (content.startswith(npy.MAGIC) or layouts.is_mbf(content)):
            content = decode(content)
        if layouts.is_deal(content):
            raise layouts.not_a_position()
        return registry.read_table(content, registry.POSITION_READERS, self.format, self._dialect)

    def stacked(self, cells: Any) -> Table:
        """-1 is hidden and -2 a flag, so that no board of a stack is read in another way than the rest."""
        from gridproof.minesweeper.arrays import rows_of  # NumPy is slow to import

        table = None
        if self._dialect is None and cells.dtype.kind in "iuf" and -2 <= cells.min() <= cells.max() <= 8:
            whole = cells.astype("i1")
            table = Table(rows_of(whole, -1, -2), fixed=True) if (whole == cells).all() else None
        return table or npy.table_of(cells)

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Position]:
        apply_masks(table)
        if table.fixed:
            position = self._position(cast("list[str]", table.rows), table)
            if table.sight:
                total = position.mines
                position = Position.from_sight(table.sight.confirmed(self._confirm, self._whole), total)
                table.notes += notes_on(position, total)
            return Entry(id, meta, position, None, tuple(table.notes))
        symbols = Symbols(table)
        meanings = self._dialect.meanings if self._dialect else symbols.guess()
        position = self._position(symbols.rows(meanings), table)
        readings = None if self._dialect else partial(_readings, symbols, meanings, position.mines)
        return Entry(id, meta, position, None, tuple(table.notes), readings)

    def _position(self, rows: list[str], table: Table) -> Position:
        if isinstance(table.mines, str) and table.mines.isdecimal() and len(table.mines) < 19:
            table.mines = int(table.mines)
        if self._mines is None:
            return Position(rows, None if table.mines is None else checked_total(table.mines))
        position = Position(rows, self._mines)
        if table.mines is not None and table.mines != position.mines:
            table.notes.append(
                f"used the given total of {position.mines}, not the source's {reprlib.repr(table.mines)}"
            )
        return position


class Regions(Kind[list[list[str]]]):
    """Surrounded Regions boards: rows of "X" and "O"."""

    def __init__(self, format: str | None = None) -> None:
        registry.check_format(format, registry.REGION_FORMATS)
        self.format = format

    def table(self, content: str | bytes) -> Table:
        if isinstance(content, bytes) and is_picture(content):
            raise BoardError("this is a picture, and only Minesweeper positions are read from pictures")
        return registry.read_table(content, registry.REGION_READERS, self.format)

    def cases(self, text: str) -> list[str]:
        return region_cases(without_answer(tidy(text))) if text and self.format in (None, "grid") else []

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[list[list[str]]]:
        meanings = {"X": "X", "O": "O"}
        if table.fixed:
            _check_rows(table)
        else:
            spelled = spellings(table)
            if "0" in spelled.values():
                table.notes.append("read the digit 0 as the letter O")
            meanings = {cell: to.replace("0", "O") for cell, to in spelled.items() if to in ("X", "O", "0")}
        board = list(map(list, translated(table, meanings, _not_a_region)))
        return Entry(id, meta, board, None, tuple(table.notes))


def _readings(
    symbols: Symbols, taken: Mapping[str, str], mines: int | None
) -> Iterator[tuple[str, Position]]:
    return ((option, Position(rows, mines)) for option, rows in symbols.readings(taken))


def _check_rows(table: Table) -> None:
    for index, row in enumerate(table.rows):
        if not (isinstance(row, str) or (isinstance(row, list) and set(map(type, row)) <= {str})):
            raise BoardError(f"row {index} must be a string of X and O, not {reprlib.repr(row)}")
    check_rectangle(table.rows)


def _not_a_region(cell: str, row: int, column: int, lines: Sequence[int] | None) -> BoardError:
    return BoardError(
        f"unknown symbol {reprlib.repr(cell)} at {cell_name(row, column, lines)}; expected X or O"
    )
