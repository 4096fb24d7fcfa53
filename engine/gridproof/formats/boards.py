"""The two kinds of board, and how each is built from a table of cells."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Generic, cast

from gridproof.formats import layouts, matrix, registry, symbols
from gridproof.formats.entry import Entry, T, Table
from gridproof.formats.exercises import region_cases, without_answer
from gridproof.formats.formulas import notations
from gridproof.formats.judge import judged
from gridproof.formats.masks import apply_masks
from gridproof.formats.screenshots.files import is_picture
from gridproof.formats.screenshots.notes import notes_on
from gridproof.formats.symbols import DIALECTS, Wanted, named_dialect
from gridproof.formats.text import decode, tidy
from gridproof.minesweeper.position import Position, checked_total
from gridproof.support.errors import BoardError, check_choice
from gridproof.support.rectangles import Cell

_NO_REGIONS = "this is a system of constraints, and has no regions to capture"


class Kind(ABC, Generic[T]):
    """A kind of board, with the caller's options for reading it."""

    format: str | None
    wanted: Wanted

    @abstractmethod
    def table(self, content: str | bytes, name: str = "") -> Table:
        """The cells in the content of a file."""

    @abstractmethod
    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[T]:
        """The entry for the board that the cells spell. Raises `BoardError` if they spell none."""

    def cases(self, text: str) -> list[str]:
        """The boards of a text that lists them as cases, each as a text of its own."""
        return []

    def array(self, cells: Any, stacked: bool) -> Table:
        """The cells of an array, which may be one of a stack."""
        try:
            rows = (cells.astype(str) if cells.dtype.kind == "S" else cells).tolist()
        except (ValueError, SystemError):
            raise BoardError("the strings of the array are damaged; save it again") from None
        return matrix.table_of(rows, self.wanted)


class Positions(Kind[Position]):
    """Minesweeper positions, and systems."""

    def __init__(
        self,
        mines: int | None = None,
        format: str | None = None,
        symbols: str | None = None,
        field: str | None = None,
        confirm: Mapping[Cell, str | int | None] | None = None,
        whole: bool = False,
    ) -> None:
        check_choice("format", "grid" if format is None else format, registry.FORMATS)
        dialect = DIALECTS.get(format or "") if symbols is None else named_dialect(symbols)
        self.format, self.wanted = format, Wanted(dialect, field)
        self._mines, self._confirm, self._whole = mines, confirm or {}, whole

    def table(self, content: str | bytes, name: str = "") -> Table:
        if isinstance(content, bytes) and is_picture(content):
            from gridproof.formats.screenshots.reading import read  # NumPy and SciPy are slow to import

            return read(content)
        text = decode(content)
        if notation := _notation(text, name, self.format):
            table = Table(())
            table.system = partial(notations.read, text, notation, table.notes)
            return table
        if layouts.is_deal(text) or (isinstance(content, bytes) and layouts.is_mbf(content)):
            raise layouts.not_a_position()
        return registry.read_table(text, registry.POSITION_READERS, self.format, self.wanted)

    def array(self, cells: Any, stacked: bool) -> Table:
        """In a stack, -1 is hidden and -2 a flag, so that no board is read in another way than the rest."""
        from gridproof.minesweeper.arrays import rows_of  # NumPy is slow to import

        plain = stacked and self.wanted.dialect is None and cells.dtype.kind in "iuf"
        if plain and -2 <= cells.min() <= cells.max() <= 8 and ((whole := cells.astype("i1")) == cells).all():
            return Table(rows_of(whole, -1, -2), fixed=True)
        return super().array(cells, stacked)

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Any]:
        if table.system:
            return Entry(id, meta, table.system(self._mines), None, tuple(table.notes))
        apply_masks(table)
        table = table if table.fixed else judged(table, self.wanted.dialect)
        total, notes = table.mines, table.notes
        if isinstance(total, str) and total.isdecimal() and len(total) < 19:
            total = int(total)
        mines = self._mines if self._mines is not None or total is None else checked_total(total)
        position = Position(cast("list[str]", table.rows), mines)
        if total is not None and total != position.mines:
            notes.append(f"used the given total of {position.mines}, not the source's {reprlib.repr(total)}")
        if table.sight:
            position = Position.from_sight(table.sight.confirmed(self._confirm, self._whole), mines)
            notes += notes_on(position, mines)
        return Entry(id, meta, position, None, tuple(notes))


class Results(Positions):
    """Positions and systems, each with the record of its answer if it stands in one."""

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Any]:
        record = table.fields if table.fields and matrix.is_result(table.fields) else None
        return replace(super().entry(table, id, meta), _result=record)


class Regions(Kind[list[list[str]]]):
    """Surrounded Regions boards: rows of "X" and "O"."""

    def __init__(self, format: str | None = None) -> None:
        check_choice("format", "grid" if format is None else format, registry.REGION_FORMATS)
        self.format, self.wanted = format, Wanted(regions=True)

    def table(self, content: str | bytes, name: str = "") -> Table:
        if isinstance(content, bytes) and is_picture(content):
            raise BoardError("this is a picture, and only Minesweeper positions are read from pictures")
        if _notation(text := decode(content), name, self.format):
            raise BoardError(_NO_REGIONS)
        return registry.read_table(text, registry.REGION_READERS, self.format, self.wanted)

    def cases(self, text: str) -> list[str]:
        return region_cases(without_answer(tidy(text))) if self.format in (None, "grid") else []

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[list[list[str]]]:
        """No number is a cell here, so the symbols alone tell which of several tables is meant."""
        if table.system:
            raise BoardError(_NO_REGIONS)
        meanings = {"X": "X", "O": "O"}
        for index, row in enumerate(table.rows if table.fixed else ()):
            if not (isinstance(row, str) or (isinstance(row, list) and set(map(type, row)) <= {str})):
                raise BoardError(f"row {index} must be a string of X and O, not {reprlib.repr(row)}")
        if not table.fixed:
            ways = [(each, symbols.spellings(each)) for each in (table, *table.rivals)]
            good = [way for way in ways if set(way[1].values()) <= set("XO0")]
            if table.otherwise and not good:
                raise table.otherwise
            table, spelled = (good or ways)[0]
            table.notes += ["read the digit 0 as the letter O"] * ("0" in spelled.values())
            meanings = {cell: to.replace("0", "O") for cell, to in spelled.items() if to in ("X", "O", "0")}
        board = list(map(list, symbols.translated(table, meanings, "X or O")))
        return Entry(id, meta, board, None, tuple(table.notes))


def _notation(text: str, name: str, format: str | None) -> str | None:
    """That of a formula, if the text is one."""
    return (
        notations.notation_of(text, name)
        if format is None
        else format
        if format in notations.NOTATIONS
        else None
    )
