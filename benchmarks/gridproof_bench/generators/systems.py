"""Seeded systems that are no boards. Each family takes a side, which sets its size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from operator import add, sub
from random import Random
from typing import Any

from gridproof import Constraint, Not, System, at_least, at_most, exactly

_STRAIGHT, _DIAGONAL = (lambda row, _: row, lambda _, column: column), (add, sub)
"""Keys for the lines of a grid."""


def _planted(rng: Random, cells: list[Any], scopes: Iterable[list[Any]], density: float) -> list[Constraint]:
    """Each scope holds as many mines as it does in one random layout."""
    mined = {cell for cell in cells if rng.random() < density}
    return [exactly(len(mined.intersection(scope)), scope) for scope in scopes]


def _lines(cells: list[Any], *keys: Callable[..., Any]) -> Iterator[list[Any]]:
    """For each key, the groups of cells on which it agrees."""
    for key in keys:
        groups: dict[Any, list[Any]] = {}
        for cell in cells:
            groups.setdefault(key(*cell), []).append(cell)
        yield from groups.values()


def _grid(*sides: int) -> list[Any]:
    return list(product(*map(range, sides)))


def _pigeons(rng: Random, side: int) -> System:
    cells = _grid(side + rng.randint(0, 1), side)
    pigeons, holes = (_lines(cells, key) for key in _STRAIGHT)
    return System(cells, [*(at_least(1, each) for each in pigeons), *(at_most(1, each) for each in holes)])


def _sums(rng: Random, side: int) -> System:
    """Of rows and columns. In half of them, one sum is off by one."""
    cells = _grid(side, side)
    first, *others = _planted(rng, cells, _lines(cells, *_STRAIGHT), rng.random())
    return System(cells, [exactly(first.low + rng.randint(0, 1), first.cells), *others])


def _tomography(rng: Random, side: int) -> System:
    cells = _grid(side, side)
    lines = _lines(cells, *_STRAIGHT, *_DIAGONAL)
    return System(cells, _planted(rng, cells, lines, rng.uniform(0.1, 0.5)))


def _neighbourhoods(rng: Random, cells: list[Any], share: float) -> System:
    """Some cells count the mines on and around themselves, as in Fill-a-Pix."""
    inside, steps = set(cells), list(product((-1, 0, 1), repeat=len(cells[0])))
    around = ([tuple(map(add, cell, step)) for step in steps] for cell in cells if rng.random() < share)
    scopes = ([at for at in each if at in inside] for each in around)
    return System(cells, _planted(rng, cells, scopes, rng.uniform(0.2, 0.5)))


def _latin(rng: Random, side: int) -> System:
    """A Latin square of which about half is given."""
    cells, (rows, columns) = _grid(side, side, side), (rng.sample(range(side), side) for _ in range(2))
    lines = _lines(cells, lambda *at: at[:2], lambda *at: at[1:], lambda *at: at[::2])
    given = [[(r, c, (rows[r] + columns[c]) % side)] for r, c in _grid(side, side) if rng.random() < 0.5]
    return System(cells, [exactly(1, each) for each in (*lines, *given)])


def _queens(rng: Random, side: int) -> System:
    """On a board with holes."""
    cells = [cell for cell in _grid(side, side) if rng.random() < 0.6]
    lines, diagonals = _lines(cells, *_STRAIGHT), _lines(cells, *_DIAGONAL)
    return System(cells, [*(exactly(1, each) for each in lines), *(at_most(1, each) for each in diagonals)])


def _clauses(rng: Random, side: int) -> System:
    """Random 3-SAT near its threshold."""
    cells = range(6 * side)
    scopes = (rng.sample(cells, 3) for _ in range(25 * side))
    return System(cells, [at_least(1, [rng.choice((cell, Not(cell))) for cell in each]) for each in scopes])


def _cover(rng: Random, side: int) -> System:
    """A vertex cover of a random graph, with a total near the least."""
    cells = range(5 * side)
    edges = [at_least(1, rng.sample(cells, 2)) for _ in range(10 * side)]
    return System(cells, edges, round(len(cells) * rng.uniform(0.5, 0.56)))


SYSTEMS: dict[str, Callable[[Random, int], System]] = {
    "pigeons": _pigeons,
    "sums": _sums,
    "tomography": _tomography,
    "fill-a-pix": lambda rng, side: _neighbourhoods(rng, _grid(2 * side, 2 * side), rng.uniform(0.3, 0.7)),
    "cube": lambda rng, side: _neighbourhoods(rng, _grid(*[2 + side // 3] * 3), rng.uniform(0.1, 0.9)),
    "latin square": _latin,
    "queens": _queens,
    "3-SAT": _clauses,
    "cover": _cover,
}
