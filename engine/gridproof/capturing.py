"""Surrounded Regions as a job that returns its result, for batches."""

from dataclasses import dataclass

from gridproof import regions


@dataclass(frozen=True)
class Capture:
    before: tuple[str, ...]
    rows: tuple[str, ...]
    captured: int
    """How many cells flipped."""
    spared: int
    message: None = None


def capture(board: list[list[str]], method: str) -> Capture:
    """Capture the surrounded regions of the board, in place, and say what changed."""
    before = tuple(map("".join, board))
    regions.solve(board, method=method)
    after = tuple(map("".join, board))
    spared = "".join(after).count("O")
    return Capture(before, after, "".join(before).count("O") - spared, spared)
