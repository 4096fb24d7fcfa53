"""Whole layouts as evidence: that a system is consistent, or that a cell can go either way."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any

from gridproof.core.jobs.counter import draw
from gridproof.core.marking import MINE, SAFE, UNKNOWN, Clash, Marking
from gridproof.core.proving.options import resolve
from gridproof.core.proving.windows import Windows
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline, Unfinished

_REACHES = (2, 8, 32, 128, inf)  # as `Marking.distance` measures


@dataclass(frozen=True)
class Witnesses:
    """All the mines of a layout in which a cell is safe, and of one in which it is mined."""

    safe: frozenset[Any]
    mined: frozenset[Any]


def find_layout(marking: Marking, deadline: Deadline) -> list[int]:
    """All the mines of some layout, the same each time. Raises `Clash` or `Unfinished`."""
    marking = marking.fork()
    windows = Windows(marking, read_clues(marking, True), resolve(), deadline)
    windows.find_layout()
    if windows.met:
        return [at for at, mine in enumerate(windows.layout) if mine]
    return draw(marking, resolve(), deadline, 1, Random(0))[0]


def find_witnesses(marking: Marking, cell: int, deadline: Deadline) -> Witnesses:
    """For an undecided cell. The two differ only near it if they can, so that they are easy to compare."""
    supposed = marking.fork()
    supposed.marks[cell] = SAFE
    first = set(find_layout(supposed, deadline))
    for reach in _REACHES:
        for at in marking.own().places("H"):
            far = marking.distance(cell, at) > reach
            supposed.marks[at] = (MINE if at in first else SAFE) if far else UNKNOWN
        supposed.marks[cell] = MINE
        with suppress(Clash):
            second = find_layout(supposed, deadline)
            size = len(marking.marks) - marking.shadows
            return Witnesses(
                *(frozenset(marking.cell(at) for at in each if at < size) for each in (first, second))
            )
    raise Unfinished(
        f"no layout was found with a mine on {marking.cell_name(cell)}, though the prover had one"
    )
