"""Estimates by loopy belief propagation, for components that are too wide or too slow to count.

Each clue tells each of its boxes how well every number of mines there would suit it, given what the other
boxes believe without it. That is exact where the clues form no loop, and an estimate where they do.
"""

from array import array
from math import comb
from typing import Any, TypeAlias

import cython
from cython.cimports.libc.math import exp

from gridproof.kernels.memory import zeros

Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[valid-type]
Floats: TypeAlias = cython.typedef(cython.double[::1])  # type: ignore[valid-type]

DAMPING = cython.declare(cython.double, 0.5)
FAINTEST = cython.declare(cython.double, 1e-9)  # no message is zero, so that each can be divided out again
CHOOSE = cython.declare(Floats, array("d", [comb(size, mines) for size in range(9) for mines in range(9)]))


@cython.final
@cython.cclass
class Beliefs:
    """Beliefs about all boxes of a `Boxes`. Distributions take nine places each, for 0 to 8 mines."""

    mean = cython.declare(cython.double, visibility="readonly")  # of the mines in all boxes
    variance = cython.declare(cython.double, visibility="readonly")  # as if the boxes were independent
    first_cell: Ints
    first_link: Ints
    need: Ints
    chance: Floats
    boxes: cython.int
    clues: cython.int
    degree: Ints  # by clue
    link: Ints  # eight places to a clue
    box: Ints  # by link
    message: Floats  # by link
    belief: Floats  # by box
    without: Floats  # for the clue in hand: each box's belief without it
    before: Floats  # the sum of the boxes before each
    after: Floats  # and of those after

    def __init__(self, boxes: Any, components: cython.int) -> None:
        first_box: Ints = boxes.first_box
        first_clue: Ints = boxes.first_clue
        links: Ints = boxes.links
        self.first_cell = boxes.first_cell
        self.first_link = boxes.first_link
        self.need = boxes.need
        self.chance = boxes.chance
        self.boxes = boxes.boxes
        self.clues = first_clue[components]
        self.degree = zeros("i", self.clues)
        self.link = zeros("i", 8 * self.clues)
        self.box = zeros("i", self.first_link[self.boxes])
        self.message = array("d", [1]) * (9 * len(self.box))
        self.belief = zeros("d", 9 * self.boxes)
        self.without = zeros("d", 81)
        self.before = zeros("d", 81)
        self.after = zeros("d", 81)
        component: cython.int
        box: cython.int
        link: cython.int
        for component in range(components):
            for box in range(first_box[component], first_box[component + 1]):
                for link in range(self.first_link[box], self.first_link[box + 1]):
                    clue: cython.int = first_clue[component] + links[link]
                    self.link[8 * clue + self.degree[clue]] = link
                    self.degree[clue] += 1
                    self.box[link] = box

    def gather(self, tilt: cython.double) -> float:
        """Set each box's belief and chance, at `exp(tilt)` a mine. Returns the largest change."""
        factor: cython.double = exp(tilt)
        change: cython.double = 0
        self.mean = self.variance = 0
        box: cython.int
        mines: cython.int
        link: cython.int
        for box in range(self.boxes):
            size: cython.int = self.first_cell[box + 1] - self.first_cell[box]
            power: cython.double = 1
            total: cython.double = 0
            mean: cython.double = 0
            square: cython.double = 0
            for mines in range(size + 1):
                belief: cython.double = CHOOSE[9 * size + mines] * power
                for link in range(self.first_link[box], self.first_link[box + 1]):
                    belief *= self.message[9 * link + mines]
                self.belief[9 * box + mines] = belief
                power *= factor
                total += belief
                mean += belief * mines
                square += belief * mines * mines
            mean /= total
            self.mean += mean
            self.variance += square / total - mean * mean
            change = max(change, abs(mean / size - self.chance[box]))
            self.chance[box] = mean / size
        return change

    def propagate(self) -> None:
        """Renew every clue's messages once."""
        clue: cython.int
        index: cython.int
        for clue in range(self.clues):
            degree: cython.int = self.degree[clue]
            need: cython.int = self.need[clue]
            for index in range(degree):
                self._leave_out(index, self.link[8 * clue + index])
            for index in range(need + 1):
                self.before[index] = self.after[9 * (degree - 1) + index] = index == 0
            for index in range(1, degree):
                self._add(self.before, index - 1, index, need)
                self._add(self.after, degree - index, degree - index - 1, need)
            for index in range(degree):
                self._send(index, self.link[8 * clue + index], need)

    @cython.cfunc
    def _leave_out(self, index: cython.int, link: cython.int) -> cython.void:
        box: cython.int = self.box[link]
        size: cython.int = self.first_cell[box + 1] - self.first_cell[box]
        total: cython.double = 0
        mines: cython.int
        for mines in range(9):
            belief: cython.double = self.belief[9 * box + mines] / self.message[9 * link + mines]
            self.without[9 * index + mines] = belief
            total += belief
        for mines in range(size + 1):
            self.without[9 * index + mines] /= total

    @cython.cfunc
    def _add(self, sums: Floats, source: cython.int, target: cython.int, need: cython.int) -> cython.void:
        """The sum at `target` is that at `source` and the box at `source`."""
        mines: cython.int
        own: cython.int
        for mines in range(need + 1):
            total: cython.double = 0
            for own in range(mines + 1):
                total += sums[9 * source + mines - own] * self.without[9 * source + own]
            sums[9 * target + mines] = total

    @cython.cfunc
    def _send(self, index: cython.int, link: cython.int, need: cython.int) -> cython.void:
        box: cython.int = self.box[link]
        size: cython.int = self.first_cell[box + 1] - self.first_cell[box]
        total: cython.double = 0
        mines: cython.int
        first: cython.int
        for mines in range(size + 1):
            fit: cython.double = 0
            for first in range(need - mines + 1):
                fit += self.before[9 * index + first] * self.after[9 * index + need - mines - first]
            self.without[72 + mines] = fit  # the ninth place is spare
            total += fit
        if not total:
            return
        for mines in range(size + 1):
            old: cython.double = self.message[9 * link + mines]
            new: cython.double = max(
                DAMPING * old + (1 - DAMPING) * self.without[72 + mines] / total, FAINTEST
            )
            self.message[9 * link + mines] = new
            self.belief[9 * box + mines] *= new / old
