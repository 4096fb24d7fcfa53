"""Boards as arrays of integers: 0 to 8 is a clue, and two other values are a hidden cell and a flag."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.limits import check_size
from gridproof.support.rectangles import cell_name

_SHAPES = {
    2: "a board has two dimensions, rows and columns",
    3: "boards have three: boards, rows and columns",
}


def checked_array(given: Any, dimensions: int) -> NDArray[Any]:
    """One board, or a stack of them, without a copy. Raises `BoardError` for a wrong shape or type."""
    if np.ma.is_masked(given):
        raise BoardError("the array has masked cells; say what they are, as in boards.filled(-1)")
    try:
        array = np.asarray(given)
    except ValueError:
        raise BoardError("this is no array: its rows, or its boards, differ in size") from None
    if array.dtype.kind not in "iu":
        held = f"{array.dtype.name} values" if array.ndim else f"one {type(given).__name__}"
        raise BoardError(f"expected an array of integers, and this holds {held}")
    if array.ndim != dimensions:
        advice = "; for one board, give board[None]" if (array.ndim, dimensions) == (2, 3) else ""
        raise BoardError(f"the array has shape {array.shape}, but {_SHAPES[dimensions]}{advice}")
    if 0 in array.shape[-2:]:
        raise BoardError(f"the array has shape {array.shape}, so a board has no cells")
    check_size(*array.shape[-2:])
    return array


def checked_codes(hidden: Any, flag: Any) -> tuple[int, int]:
    """Raises `OptionError` unless they are two integers, and neither is a clue."""
    for name, code in ("hidden", hidden), ("flag", flag):
        if not hasattr(code, "__index__") or 0 <= code <= 8:
            raise OptionError(
                f"{argument(name)} must be an integer that is no clue from 0 to 8, not {code!r}"
            )
    if hidden == flag:
        raise OptionError(f"{argument('hidden')} and {argument('flag')} must differ, and both are {flag}")
    return operator.index(hidden), operator.index(flag)


def marks_of(array: NDArray[Any], hidden: int, flag: int, flag_mark: str = "F") -> NDArray[np.uint8]:
    """The character of each cell in a position's rows, or 0 for a value that means nothing."""
    marks = array.astype(np.uint8, order="C")
    marks += ord("0")
    marks *= ((array >= 0) & (array <= 8)).view(np.uint8)
    for code, mark in (hidden, "H"), (flag, flag_mark):
        marks += (array == code).view(np.uint8) * np.uint8(ord(mark))
    return marks


def rows_of(board: Any, hidden: Any, flag: Any) -> list[str]:
    """
    >>> rows_of([[1, -1], [-2, 1]], hidden=-1, flag=-2)
    ['1H', 'F1']
    """
    array, (hidden, flag) = checked_array(board, 2), checked_codes(hidden, flag)
    text, width = marks_of(array, hidden, flag).tobytes().decode(), array.shape[1]
    if "\0" in text:
        cell = divmod(text.index("\0"), width)
        raise BoardError(
            f"unknown value {array[cell]} at {cell_name(*cell)}; expected a clue from 0 to 8, "
            f"{argument('hidden', hidden)} or {argument('flag', flag)}"
        )
    return [text[start : start + width] for start in range(0, len(text), width)]


def array_of(rows: tuple[str, ...], hidden: Any, flag: Any) -> NDArray[Any]:
    """Its type is int8, unless `hidden` or `flag` needs more."""
    codes, text = checked_codes(hidden, flag), "".join(rows)
    if (at := max(text.find("M"), text.find("S"))) >= 0:
        place = cell_name(*divmod(at, len(rows[0])))
        raise BoardError(f"an array holds only clues, hidden cells and flags, not the {text[at]} at {place}")
    values = np.zeros(128, np.int8 if all(-128 <= code < 128 for code in codes) else np.int64)
    values[list(b"012345678HF")] = *range(9), *codes
    return values[np.frombuffer(text.encode(), np.uint8)].reshape(len(rows), -1)
