"""Surrounded Regions as a job that returns its result, for batches."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Literal

from gridproof import regions
from gridproof.support.labels import Labelled
from gridproof.support.notebooks import Drawable


@dataclass(frozen=True)
class Capture(Labelled, Drawable):
    before: tuple[str, ...]
    rows: tuple[str, ...]
    """The board afterwards."""
    captured: int
    """How many cells flipped."""
    spared: int
    status: Literal["ok"] = "ok"
    message: None = None
    stop: None = None


def capture(board: list[list[str]], method: str) -> Capture:
    """Capture the surrounded regions on a copy of the board, and say what changed."""
    rows = list(map(copy, board)) if isinstance(board, Iterable) else board
    regions.solve(rows, method=method)  # which says what is wrong with anything but a board
    before, after = tuple(map("".join, board)), tuple(map("".join, rows))
    spared = "".join(after).count("O")
    return Capture(before, after, "".join(before).count("O") - spared, spared)
