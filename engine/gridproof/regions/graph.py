"""Regions as networkx connected components.

A node is a run: a maximal stretch of "O" in one row. Its cells are connected to each other, so merging
them changes no component. Two runs are joined when a cell of one lies directly above a cell of the other.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from gridproof.regions.board import Mask

Run = tuple[int, int]
"""The start and the stop of a run, as offsets into the mask."""

_STRETCH = re.compile(b"\x01+")


def components(mask: Mask) -> Iterator[list[Run]]:
    """The runs of each region, in no particular order."""
    import networkx  # slow to import, and the flood method has no use for it

    runs = _runs(mask.cells, mask.width)
    starts = [start for start, _ in runs]
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(range(len(runs)))
    graph.add_edges_from(
        (bisect_right(starts, upper) - 1, bisect_right(starts, upper + mask.width) - 1)
        for upper, _ in _runs(_open_below_too(mask), mask.width)
    )
    for nodes in networkx.connected_components(graph):
        yield [runs[node] for node in nodes]


def reaches_border(mask: Mask, runs: list[Run]) -> bool:
    """Whether the region made of these runs is spared."""
    return any(mask.on_border(start, stop) for start, stop in runs)


def _runs(cells: bytes | bytearray, width: int) -> list[Run]:
    return [
        match.span()
        for row_start in range(0, len(cells), width or 1)
        for match in _STRETCH.finditer(cells, row_start, row_start + width)
    ]


def _open_below_too(mask: Mask) -> bytes:
    """The open cells above an open cell. Each run of these is the whole contact between two runs."""
    bits = int.from_bytes(mask.cells, "little")
    return (bits & (bits >> 8 * mask.width)).to_bytes(len(mask.cells), "little")
