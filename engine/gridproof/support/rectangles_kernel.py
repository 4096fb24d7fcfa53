# mypy: allow-untyped-decorators, no-warn-return-any
"""Passes over all the marks of a board, with which most jobs start and end."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import cython

Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[valid-type]
Floats: TypeAlias = cython.typedef(cython.double[::1])  # type: ignore[valid-type]

# Making a pair for each proved cell would be a tenth of an ordinary proof, so small boards share these.
SHARED = cython.declare(cython.Py_ssize_t, 32)
CELLS = cython.declare(list, [divmod(at, SHARED) for at in range(SHARED * SHARED)])


def is_rectangle_of(rows: tuple[Any, ...], allowed: bytes) -> bool:
    """Whether the rows are equally long strings, with at least one cell, of what is 1 in a table of ASCII."""
    fits: cython.bint = len(rows) > 0
    own: cython.Py_UCS4
    for row in rows:
        if not isinstance(row, str) or not 0 < len(row) == len(rows[0]):
            return False
        text: str = str(row)
        for own in text:
            fits &= allowed[min(ord(own), 127)]
    return bool(fits)


def places_marked(marks: Bytes, wanted: bytes) -> list[int]:
    """The places that hold one of these marks."""
    table: Bytes = bytearray(256)
    at: cython.Py_ssize_t
    for at in wanted:
        table[at] = 1
    return [at for at in range(len(marks)) if table[marks[at]]]


def cells_marked(rows: Sequence[str], mark: str) -> list[tuple[int, int]]:
    """The cells that hold `mark`, in reading order.

    >>> cells_marked(["S.S", "?S?"], "S")
    [(0, 0), (0, 2), (1, 1)]
    >>> cells_marked(["?" * 31 + "SS"] * 33, "S")[-4:]
    [(31, 31), (31, 32), (32, 31), (32, 32)]
    """
    cells = []
    wanted: cython.Py_UCS4 = mark
    own: cython.Py_UCS4
    row: str
    index: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for index, row in enumerate(rows):
        for column, own in enumerate(row):
            if own == wanted:
                near = index < SHARED and column < SHARED
                cells.append(CELLS[index * SHARED + column] if near else (index, column))
    return cells


def rows_of_numbers(numbers: Floats, width: cython.Py_ssize_t) -> list[list[float | None]]:
    """So many numbers to a row, with None for NaN."""
    values: list[float | None] = [None] * len(numbers)
    last: cython.double = 0
    shared: Any = 0.0  # most cells have the same number as the one before, and need no object of their own
    at: cython.Py_ssize_t
    for at in range(len(numbers)):
        if numbers[at] == numbers[at]:
            if numbers[at] != last:
                shared = last = numbers[at]
            values[at] = shared
    return [values[at : at + width] for at in range(0, len(values), width)]
