"""Capture in place. A method takes the mask of all "O" cells and clears those that are spared."""

from collections.abc import Callable

from gridproof.regions import flood_kernel, graph
from gridproof.regions.board import Grid, Mask, flip, read_mask
from gridproof.support.errors import check_choice


def _spare_by_components(mask: Mask) -> None:
    for runs in graph.components(mask):
        if graph.reaches_border(mask, runs):
            for start, stop in runs:
                mask.cells[start:stop] = bytes(stop - start)


def _spare_by_flood(mask: Mask) -> None:
    flood_kernel.drain(mask.cells, mask.width)


_SPARE: dict[str, Callable[[Mask], None]] = {"networkx": _spare_by_components, "flood": _spare_by_flood}

METHODS = tuple(_SPARE)
"""The names that `solve` takes. All give the same result."""


def solve(board: Grid, *, method: str = "networkx") -> None:
    """Flip to "X", in place, every region of "O" that is not 4-connected to the border.

    Raises `OptionError` for an unknown method and `BoardError` for a malformed board, before any change.

    >>> board = [list(row) for row in ["XXXX", "XOOX", "XXOX", "XOXX"]]
    >>> solve(board)
    >>> ["".join(row) for row in board]
    ['XXXX', 'XXXX', 'XXXX', 'XOXX']
    """
    check_choice("method", method, METHODS)
    mask = read_mask(board)
    if mask.cells:
        _SPARE[method](mask)
        flip(board, mask)
