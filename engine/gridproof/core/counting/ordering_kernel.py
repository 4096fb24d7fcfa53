# mypy: allow-untyped-decorators, no-warn-return-any
"""A good order of joins for a component, by min-fill elimination of its clues (its constraints).

Two clues are neighbours if some table has both. To eliminate a clue is to join all tables that have it, which
makes its neighbours neighbours of each other. The next clue is always one that adds the fewest such pairs.
Ties go to the one with the fewest clues behind it, which keeps the tree shallow and its polynomials short.

The search counts its own work, in visits to a neighbour, and gives up past a bound.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import cython

from gridproof.support.kernels import zeros

Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[valid-type]
Longs: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[valid-type]

MOST_COMPARED = cython.declare(cython.int, 8)  # tables, in the search for the best two to join
LOW_BITS = cython.declare(cython.longlong, (1 << 24) - 1)
GONE = cython.declare(cython.longlong, 1 << 62)  # the score of a clue that has been eliminated


@cython.final
@cython.cclass
class Ordering:
    """For one component of a `Boxes`. A clue may have `widest` neighbours when it is eliminated."""

    order = cython.declare(Ints, visibility="readonly")  # the clues, as `find` left them
    work = cython.declare(cython.longlong, visibility="readonly")
    most_work: cython.longlong
    first_link: Ints  # by box of the component
    links: Ints
    near: Ints  # by clue, `stride` places for its neighbours
    degree: Ints
    missing: Longs  # by clue: the pairs of its neighbours that are not neighbours of each other
    scores: Longs  # a binary tree with the clues as leaves, in which each node holds the least score below it
    stale: Ints  # by clue: whether it waits for a new score
    waiting: Ints  # those that do, up to `waiting_end`
    waiting_end: cython.int
    behind: Ints
    seen: Ints  # by clue: the `stamp` with which it was last marked
    stamp: cython.int
    clues: cython.int
    boxes: cython.int
    widest: cython.int
    stride: cython.Py_ssize_t
    first_entry: Ints  # by node of the tree: where its open clues start in `entries`
    entries: Ints
    tables: Ints  # by clue: how many nodes without a parent have it

    def __init__(self, boxes: Any, component: int, widest: int, most_work: int) -> None:
        first, end = boxes.first_clue[component], boxes.first_clue[component + 1]
        self.first_link = boxes.first_link[boxes.first_box[component] : boxes.first_box[component + 1] + 1]
        self.links, self.boxes, self.clues = boxes.links, len(self.first_link) - 1, end - first
        self.widest, self.most_work = widest, min(most_work, GONE)
        self.order, self.degree, self.behind = [zeros("i", self.clues) for _ in range(3)]
        self.stale, self.waiting, self.seen = [zeros("i", self.clues) for _ in range(3)]
        self.missing, self.scores = zeros("q", self.clues), zeros("q", 2 * self.clues)
        self.stamp = self.work = self.waiting_end = 0
        box: cython.int
        link: cython.int
        most: cython.int = 0
        for box in range(self.boxes):
            for link in range(self.first_link[box], self.first_link[box + 1]):
                self.degree[self.links[link]] += self.first_link[box + 1] - self.first_link[box]
                most = max(most, self.degree[self.links[link]])
        self.stride = min(self.clues, most + 2 * widest)
        self.near = zeros("i", self.clues * self.stride)

    def find(self, check: Callable[[], object]) -> bool:
        """Find the `order`, once. False if it is too wide, or takes too much work."""
        clue: cython.int
        index: cython.Py_ssize_t
        for clue in range(self.clues):
            self.degree[clue], self.scores[clue], self.scores[self.clues + clue] = 0, GONE, GONE
        for index in range(self.boxes):
            if not self._connect(self.links, self.first_link[index], self.first_link[index + 1]):
                return False
        done: cython.int
        for done in range(self.clues):
            for index in range(self.waiting_end):
                self._place(self.waiting[index], self._score(self.waiting[index]))
            self.waiting_end = 0
            clue = self.order[done] = self.scores[1] & LOW_BITS
            start: cython.Py_ssize_t = clue * self.stride
            end: cython.Py_ssize_t = start + self.degree[clue]
            self.stale[clue] = 1  # for good
            self._place(clue, GONE)
            if self.degree[clue] > self.widest or not self._connect(self.near, start, end):
                return False
            if not done & 255:
                check()
            for index in range(start, end):
                self._unlink(self.near[index], clue)
        return True

    def joins(self, order: Ints) -> list[tuple[int, int]]:
        """One tree of the boxes: for each clue in turn, join the tables that have it, the best pair first."""
        first: cython.int = self.first_link[0]
        self.first_entry, self.tables = zeros("i", 2 * self.boxes), zeros("i", self.clues)
        self.entries = zeros("i", self.first_link[self.boxes] - first + self.boxes * (self.widest + 1))
        parent: Ints = zeros("i", 2 * self.boxes)
        leaves: Ints = zeros("i", 2 * self.boxes)
        members: list[list[int]] = [[] for _ in range(self.clues)]
        node: cython.int
        index: cython.int
        for node in range(self.boxes):
            leaves[node], self.first_entry[node + 1] = 1, self.first_link[node + 1] - first
            for index in range(self.first_link[node], self.first_link[node + 1]):
                self.entries[index - first] = self.links[index]
                self.tables[self.links[index]] += 1
                members[self.links[index]].append(node)
        joins: list[tuple[int, int]] = []
        left: cython.int
        right: cython.int
        for index in range(self.clues):
            roots = set()
            for node in members[order[index]]:
                while parent[node]:
                    parent[node] = parent[parent[node]] or parent[node]
                    node = parent[node]
                roots.add(node)
            nodes = sorted(roots)
            while len(nodes) > 1:
                left, right = self._best_pair(nodes, leaves)
                node = self.boxes + len(joins)
                self._open(left, right, node)
                parent[left] = parent[right] = node
                leaves[node] = leaves[left] + leaves[right]
                joins.append((left, right))
                nodes.remove(left)
                nodes.remove(right)
                nodes.append(node)
        return joins

    @cython.cfunc
    def _best_pair(self, nodes: list[int], leaves: Ints) -> tuple[int, int]:
        """The two that leave the fewest clues open, and then those with the fewest boxes."""
        least: cython.longlong = 1 << 62
        best = 0, 0
        one: cython.int
        other: cython.int
        for one in range(min(len(nodes), MOST_COMPARED)):
            for other in range(one):
                left: cython.int = nodes[other]
                right: cython.int = nodes[one]
                cost: cython.longlong = self._open(left, right, -1)
                cost = (cost << 32) + leaves[left] + leaves[right]
                if cost < least:
                    least, best = cost, (left, right)
        return best

    @cython.cfunc
    def _open(self, left: cython.int, right: cython.int, node: cython.int) -> cython.int:
        """How many clues a join leaves open. Unless `node` is -1, the join is made, as that node."""
        self.stamp += 2
        index: cython.int
        side: cython.int
        for index in range(self.first_entry[left], self.first_entry[left + 1]):
            self.seen[self.entries[index]] = self.stamp - 1
        size: cython.int = 0
        for side in range(2):
            child: cython.int = left if side else right
            for index in range(self.first_entry[child], self.first_entry[child + 1]):
                clue: cython.int = self.entries[index]
                shared: cython.int = not side and self.seen[clue] == self.stamp - 1
                if self.seen[clue] != self.stamp and self.tables[clue] > 1 + shared:
                    if node >= 0:
                        self.entries[self.first_entry[node] + size] = clue
                        self.tables[clue] -= shared
                    size += 1
                self.seen[clue] = self.stamp
        if node >= 0:
            self.first_entry[node + 1] = self.first_entry[node] + size
        return size

    @cython.cfunc
    def _connect(self, clues: Ints, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
        """Make these clues neighbours of one another. False if there is no room, or no work is left."""
        one: cython.Py_ssize_t
        other: cython.Py_ssize_t
        for one in range(start, end):
            a: cython.int = clues[one]
            self._mark_near(a)
            self._note(a)
            for other in range(one + 1, end):
                if self.seen[clues[other]] != self.stamp:
                    if self.degree[a] == self.stride or self.degree[clues[other]] == self.stride:
                        return False
                    self._link(a, clues[other])
            if self.work > self.most_work:
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _link(self, a: cython.int, b: cython.int) -> cython.void:
        """The neighbours of `a` must be marked."""
        shared: cython.int = 0
        index: cython.Py_ssize_t
        for index in range(b * self.stride, b * self.stride + self.degree[b]):
            if self.seen[self.near[index]] == self.stamp:
                shared += 1
                self.missing[self.near[index]] -= 1
                self._note(self.near[index])
        self.work += self.degree[b]
        self.missing[a] += self.degree[a] - shared
        self.missing[b] += self.degree[b] - shared
        self.near[a * self.stride + self.degree[a]] = b
        self.near[b * self.stride + self.degree[b]] = a
        self.degree[a] += 1
        self.degree[b] += 1
        self.seen[b] = self.stamp

    @cython.cfunc
    @cython.exceptval(check=False)
    def _unlink(self, clue: cython.int, gone: cython.int) -> cython.void:
        """All the neighbours of the one that goes must be neighbours of one another."""
        self.missing[clue] -= self.degree[clue] - self.degree[gone]
        index: cython.Py_ssize_t = clue * self.stride
        while self.near[index] != gone:
            index += 1
        self.degree[clue] -= 1
        self.near[index] = self.near[clue * self.stride + self.degree[clue]]
        self.behind[clue] = min(self.behind[clue] + self.behind[gone] + 1, 4095)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _mark_near(self, clue: cython.int) -> cython.void:
        self.stamp += 1
        self.work += 2 * self.degree[clue] + 16  # with what it takes to unlink it and score it
        index: cython.Py_ssize_t
        for index in range(clue * self.stride, clue * self.stride + self.degree[clue]):
            self.seen[self.near[index]] = self.stamp

    @cython.cfunc
    @cython.exceptval(check=False)
    def _note(self, clue: cython.int) -> cython.void:
        if not self.stale[clue]:
            self.stale[clue] = 1
            self.waiting[self.waiting_end] = clue
            self.waiting_end += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _place(self, clue: cython.int, score: cython.longlong) -> cython.void:
        node: cython.int = self.clues + clue
        while node and self.scores[node] != score:
            self.scores[node] = score
            score = min(score, self.scores[node ^ 1])
            node >>= 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _score(self, clue: cython.int) -> cython.longlong:
        """In one number: the pairs that eliminating the clue would add, what breaks ties, and the clue."""
        missing: cython.longlong = self.missing[clue] if self.degree[clue] <= self.widest else LOW_BITS
        self.stale[clue] = 0
        return (min(missing, LOW_BITS) << 12 | self.behind[clue]) << 24 | clue
