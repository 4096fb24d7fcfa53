"""List a board's regions without changing it."""

from collections import deque
from dataclasses import dataclass

from gridproof.regions import graph
from gridproof.regions.board import Grid, Mask, read_mask
from gridproof.support.rectangles import Cell


@dataclass(frozen=True)
class Region:
    """A maximal 4-connected group of "O" cells."""

    number: int
    """From 1, in the reading order of the regions' first cells."""
    cells: tuple[Cell, ...]
    """In reading order."""
    captured: bool
    """Whether `solve` flips it, because none of its cells is on the border."""
    path: tuple[Cell, ...] | None = None
    """If asked for and the region is spared: a shortest way out from the cell that has the longest."""

    @property
    def size(self) -> int:
        """How many cells it has."""
        return len(self.cells)


def find_regions(board: Grid, *, paths: bool = False) -> list[Region]:
    """Every region of "O"; with `paths`, each spared one shows how it reaches the border.

    Raises `BoardError` for a malformed board.

    >>> board = [list(row) for row in ["XXXXX", "XOXOX", "XXXOX"]]
    >>> for region in find_regions(board, paths=True):
    ...     print(region.number, region.size, region.captured, region.path)
    1 1 True None
    2 2 False ((1, 3), (2, 3))
    """
    mask = read_mask(board)
    regions = []
    for number, runs in enumerate(sorted(map(sorted, graph.components(mask))), start=1):
        offsets = [at for start, stop in runs for at in range(start, stop)]
        spared = graph.reaches_border(mask, runs)
        path = _cells(_way_out(mask, offsets), mask.width) if paths and spared else None
        regions.append(Region(number, _cells(offsets, mask.width), not spared, path))
    return regions


def _cells(offsets: list[int], width: int) -> tuple[Cell, ...]:
    return tuple(divmod(at, width) for at in offsets)


def _way_out(mask: Mask, region: list[int]) -> list[int]:
    """Search breadth first from the region's border cells, and walk back from the last cell reached."""
    queue = deque(at for at in region if mask.on_border(at, at + 1))
    # A step past the end of a row lands on the border, and so never in `inland`.
    inland = set(region).difference(queue)
    outward: dict[int, int] = {}
    while queue:
        at = queue.popleft()
        for neighbour in (at - mask.width, at - 1, at + 1, at + mask.width):
            if neighbour in inland:
                inland.remove(neighbour)
                outward[neighbour] = at
                queue.append(neighbour)
    path = [at]
    while path[-1] in outward:
        path.append(outward[path[-1]])
    return path
