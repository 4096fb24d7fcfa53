# mypy: allow-untyped-decorators, no-warn-return-any
"""Improve a tree of joins by simulated annealing, as is done for tensor networks (Kalachev et al., 2021).

A rotation turns ((a, b), c) into ((a, c), b). It changes only the inner table, so its worth is quick to tell.
Any tree gives the same count: the estimates here decide only how long that takes.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import cython
from cython.cimports.libc.math import pow, sqrt

from gridproof.support.kernels import zeros

Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[valid-type]
Floats: TypeAlias = cython.typedef(cython.double[::1])  # type: ignore[valid-type]

# These are from measurement on wide boards.
HEAT = cython.declare(cython.double, 0.3)
TERMS_A_BOX = cython.declare(cython.double, 1 / 8)
STEPS_A_TERM = cython.declare(cython.double, 1 / 5)
STEPS_A_PRODUCT = cython.declare(cython.double, 1 / 500)
MODULUS = cython.declare(cython.longlong, (1 << 31) - 1)  # of Lehmer's random numbers


@cython.final
@cython.cclass
class Tree:
    """The tree that a `Plan` has for a component. A table may have `stride` open clues."""

    work = cython.declare(cython.longlong, visibility="readonly")  # in about the time of a visit to a clue
    left: Ints  # by node, as in the plan; one more node is for trying a rotation
    right: Ints
    size: Ints  # how many clues are open
    rows: Floats  # at most
    terms: Floats  # about how long its polynomials are
    own: Floats  # the cost of the join
    clue: Ints  # by node, `stride` places for its open clues
    inside: Ints  # and for how many of their cells are under it
    low: Ints  # by clue
    high: Ints
    room: Ints
    cells: Ints  # zero, except while a table is made
    leaves: cython.int
    stride: cython.Py_ssize_t
    random: cython.longlong

    def __init__(self, boxes: Any, component: int, plan: Any, stride: int) -> None:
        first, end = boxes.first_clue[component], boxes.first_clue[component + 1]
        self.low, self.high, self.room = boxes.low[first:end], boxes.high[first:end], boxes.room[first:end]
        self.leaves = boxes.first_box[component + 1] - boxes.first_box[component]
        self.stride, self.work, self.random, self.cells = stride, 0, 1, zeros("i", end - first)
        self.left, self.right, self.size = [zeros("i", 2 * self.leaves) for _ in range(3)]
        self.rows, self.terms, self.own = [zeros("d", 2 * self.leaves) for _ in range(3)]
        self.clue, self.inside = [zeros("i", 2 * self.leaves * stride) for _ in range(2)]
        first_entry: Ints = plan.first_entry
        clues: Ints = plan.clue
        outside: Ints = plan.outside
        left: Ints = plan.left
        right: Ints = plan.right
        node: cython.int
        index: cython.int
        for node in range(self.leaves):
            self.rows[node], self.terms[node] = 1, TERMS_A_BOX
            for index in range(first_entry[node], first_entry[node + 1]):
                self._add(node, clues[index], self.room[clues[index]] - outside[index])
        for node in range(self.leaves, 2 * self.leaves - 1):
            self._join(left[node], right[node], node)

    def cost(self) -> float:
        """About how many steps the count takes, with its arithmetic."""
        total: cython.double = 0
        node: cython.int
        for node in range(self.leaves, 2 * self.leaves - 1):
            total += self.own[node]
        return total

    def anneal(self, sweeps: cython.int, check: Callable[[], object]) -> None:
        """Try a rotation at each join, so many times, taking ever fewer of the bad ones."""
        sweep: cython.int
        node: cython.int
        for sweep in range(sweeps):
            check()
            for node in range(self.leaves, 2 * self.leaves - 1):
                self._rotate(node, HEAT * (sweeps - 1 - sweep) / sweeps)

    def joins(self) -> list[tuple[int, int]]:
        """For `Plan.follow`, with each node after its children."""
        nodes = [2 * self.leaves - 2]
        node: cython.int
        for node in nodes:
            nodes += [each for each in (self.left[node], self.right[node]) if each >= self.leaves]
        number: Ints = zeros("i", 2 * self.leaves)  # the leaves keep theirs
        joins: list[tuple[int, int]] = []
        for node in reversed(nodes):
            number[node] = self.leaves + len(joins)
            a: cython.int = self.left[node]
            b: cython.int = self.right[node]
            joins.append((number[a] or a, number[b] or b))
        return joins

    @cython.cfunc
    @cython.exceptval(check=False)
    def _rotate(self, node: cython.int, heat: cython.double) -> cython.void:
        self.random = self.random * 48271 % MODULUS
        inner: cython.int = self.left[node] if self.random & 1 else self.right[node]
        c: cython.int = self.left[node] + self.right[node] - inner
        if inner < self.leaves:
            inner, c = c, inner
        if inner < self.leaves:
            return
        a: cython.int = self.left[inner] if self.random & 2 else self.right[inner]
        b: cython.int = self.left[inner] + self.right[inner] - a
        trial: cython.int = 2 * self.leaves - 1
        self._join(a, c, trial)
        outer: cython.double = self._cost(trial, b, node)
        luck: cython.double = pow(cython.cast(cython.double, self.random) / MODULUS, heat)
        better: cython.bint = luck * (self.own[trial] + outer) < self.own[inner] + self.own[node]
        if better and self.size[trial] < self.stride:
            self._join(a, c, inner)
            self.left[node], self.right[node], self.own[node] = inner, b, outer

    @cython.cfunc
    @cython.exceptval(check=False)
    def _join(self, a: cython.int, b: cython.int, node: cython.int) -> cython.void:
        index: cython.Py_ssize_t
        self.left[node], self.right[node], self.size[node], self.rows[node] = a, b, 0, 1
        self.terms[node] = self.terms[a] + self.terms[b]
        for index in range(b * self.stride, b * self.stride + self.size[b]):
            self.cells[self.clue[index]] = self.inside[index]
        for index in range(a * self.stride, a * self.stride + self.size[a]):
            self._add(node, self.clue[index], self.inside[index] + self.cells[self.clue[index]])
            self.cells[self.clue[index]] = 0
        for index in range(b * self.stride, b * self.stride + self.size[b]):
            self._add(node, self.clue[index], self.cells[self.clue[index]])
            self.cells[self.clue[index]] = 0
        self.own[node] = self._cost(a, b, node)
        self.work += 32 + 4 * (self.size[a] + self.size[b])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _add(self, node: cython.int, clue: cython.int, inside: cython.int) -> cython.void:
        """Give the node the clue, if that is open there and finds room."""
        outside: cython.int = self.room[clue] - inside
        if inside and outside and self.size[node] < self.stride:
            self.clue[node * self.stride + self.size[node]] = clue
            self.inside[node * self.stride + self.size[node]] = inside
            self.size[node] += 1
            states: cython.int = 1 + min(self.high[clue], inside) - max(0, self.low[clue] - outside)
            self.rows[node] = min(self.rows[node] * states, 1e100)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _cost(self, a: cython.int, b: cython.int, node: cython.int) -> cython.double:
        """Each edge multiplies two polynomials, and each row holds one."""
        edges: cython.double = sqrt(self.rows[a] * self.rows[b] * self.rows[node])
        products: cython.double = (1 + self.terms[a]) * (1 + self.terms[b])
        return edges * (1 + products * STEPS_A_PRODUCT) + self.rows[node] * self.terms[node] * STEPS_A_TERM
