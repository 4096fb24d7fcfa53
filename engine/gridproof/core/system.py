"""`System`: cells, constraints on how many of them are mines, and perhaps a total."""

import reprlib
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, starmap
from operator import invert
from typing import TYPE_CHECKING, Any

from gridproof.core.marking import UNKNOWN, Clash, Marking, Sum, packed, quoted, unpacked
from gridproof.core.negation_kernel import with_shadows
from gridproof.core.subject import Subject
from gridproof.support.english import counted
from gridproof.support.errors import BoardError, whole_number
from gridproof.support.limits import MAX_CELLS, check_members

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_SPELLED = 6  # cells
_FAR = 1 << 28  # a bound beyond this is as good as this, and the kernels subtract bounds in 32 bits


@dataclass(frozen=True, repr=False)
class Not:
    """In a constraint, `Not(cell)` counts if the cell is safe."""

    cell: Any

    def __repr__(self) -> str:
        return f"Not({self.cell!r})"


@dataclass(frozen=True)
class Constraint:
    """From `low` to `high` of the `cells` are mines. `exactly`, `at_least` and `at_most` make one."""

    cells: tuple[Any, ...]
    low: int
    high: int
    name: Any = None
    """What explanations call it. Without a name, they give its place in the system's list, from 0."""

    def __post_init__(self) -> None:
        where = "a constraint" if self.name is None else f"constraint {quoted(self.name)}"
        cells, bound = _distinct(self.cells, where), f"the bound of {where}"
        vars(self).update(cells=cells, low=whole_number(self.low, bound), high=whole_number(self.high, bound))


def exactly(k: int, cells: Iterable[Hashable], name: Any = None) -> Constraint:
    """The constraint that exactly `k` of the cells are mines."""
    return Constraint(cells, k, k, name)  # type: ignore[arg-type]


def at_least(k: int, cells: Iterable[Hashable], name: Any = None) -> Constraint:
    """The constraint that `k` or more of the cells are mines."""
    members = _taken(cells, "cells")
    return Constraint(members, k, len(members), name)


def at_most(k: int, cells: Iterable[Hashable], name: Any = None) -> Constraint:
    """The constraint that `k` or fewer of the cells are mines."""
    return Constraint(cells, 0, k, name)  # type: ignore[arg-type]


@dataclass(frozen=True, init=False, repr=False)
class System(Subject):
    """Cells that may each hold a mine, constraints on them and, if it is known, the total of `mines`.

    A cell is any hashable value. An unknown or repeated cell raises `BoardError`. Constraints that cannot be
    met are accepted here, and raise `Inconsistent` when the system is proved or counted.

    >>> System("abc", [exactly(1, "ab", name="left"), at_most(1, "bc")], mines=2)
    <System of 3 cells, 2 constraints and 2 mines>
    """

    cells: tuple[Any, ...]
    mines: int | None
    _sums: "array[int]" = field(hash=False)
    """The constraints as a `Marking` holds them, but with `~cell` for a negated cell."""
    _names: tuple[Any, ...] = field(hash=False)
    """Those of the constraints, or none at all."""
    _formula: bool = field(compare=False)
    """Whether it is spoken of in terms of true and false."""

    def __init__(
        self, cells: Iterable[Hashable], constraints: Iterable[Constraint] = (), mines: int | None = None
    ) -> None:
        given, members = _taken(constraints, "constraints"), 0
        vars(self).update(cells=_distinct(cells, "the system", keys=True), constraints=given, _formula=False)
        if negated := next((cell for cell in self.cells if isinstance(cell, Not)), None):
            raise BoardError(f"{negated} can stand in a constraint, but not among the cells of the system")
        for label, each in enumerate(given):
            if not isinstance(each, Constraint):
                raise BoardError(
                    f"constraints[{label}] is {reprlib.repr(each)}; make it with exactly, at_least or at_most"
                )
            members += len(each.cells)
        check_members(members)
        names = tuple(each.name for each in given)
        vars(self).update(
            mines=None if mines is None else whole_number(mines, "mines"),
            _sums=packed(starmap(self._sum, enumerate(given))),
            _names=names if any(name is not None for name in names) else (),
        )

    @classmethod
    def _of_formula(
        cls, variables: int, sums: "array[int]", names: Iterable[int], total: int | None
    ) -> "System":
        """Its cells are `x1`, `x2` and so on. No constraint may have a cell twice."""
        system, cells = object.__new__(cls), tuple([f"x{number}" for number in range(1, variables + 1)])
        vars(system).update(cells=cells, mines=total, _sums=sums, _names=tuple(names), _formula=True)
        return system

    @cached_property
    def constraints(self) -> tuple[Constraint, ...]:
        cells = self.cells
        return tuple(
            Constraint(
                tuple(cells[at] if at >= 0 else Not(cells[~at]) for at in literals),
                low,
                high,
                self._names[label],
            )
            for label, (literals, low, high) in unpacked(self._sums)
        )

    @classmethod
    def from_graph(cls, graph: Any, clues: Mapping[Any, int], mines: int | None = None) -> "System":
        """Minesweeper on a networkx graph. `clues` maps each open node to the mines among its neighbours.

        The other nodes are the hidden cells. Each constraint is named after its node. In a directed graph,
        a node's neighbours are its successors.

        >>> import networkx
        >>> System.from_graph(networkx.path_graph(4), {1: 1}).constraints
        (Constraint(cells=(0, 2), low=1, high=1, name=1),)
        """
        if not hasattr(graph, "adj"):
            raise BoardError(f"graph must be a networkx graph, not {reprlib.repr(graph)}")
        if not isinstance(clues, Mapping):
            raise BoardError(f"clues must map nodes to numbers, as a dict does, not {reprlib.repr(clues)}")
        constraints = []
        for node, number in clues.items():
            if node not in graph:
                raise BoardError(f"clues has the node {quoted(node)}, which is not in the graph")
            constraints.append(exactly(number, [each for each in graph.adj[node] if each not in clues], node))
        return cls((node for node in graph if node not in clues), constraints, mines)

    def __repr__(self) -> str:
        return f"<System of {self._sizes()}>"

    def _sizes(self) -> str:
        total = "no total" if self.mines is None else counted(self.mines, "mine")
        return f"{counted(len(self.cells), 'cell')}, {counted(len(self._starts), 'constraint')} and {total}"

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {cell: at for at, cell in enumerate(self.cells)}

    @cached_property
    def _starts(self) -> "array[int]":
        """Where each constraint begins in `_sums`."""
        starts, at = array("i"), 0
        while at < len(self._sums):
            starts.append(at)
            at += 4 + self._sums[at + 3]
        return starts

    def _numbered(self) -> list[Sum]:
        """The constraints, with the cells numbered from 1, and `-n` for a negated one."""
        sums = unpacked(self._sums)
        return [([at + (at >= 0) for at in literals], low, high) for _, (literals, low, high) in sums]

    def _find(self, cell: Any) -> int:
        try:
            return self._numbers[cell]
        except (KeyError, TypeError):
            raise BoardError(f"{reprlib.repr(cell)} is not among the cells of the system") from None

    def _sum(self, label: int, each: Constraint) -> Sum:
        """A cell and its negation count exactly once between them, so such a pair goes."""
        literals: list[Any] = list(map(self._numbers.get, each.cells))
        if None in literals:  # a cell is negated, or unknown
            try:
                literals = [
                    ~self._find(at.cell) if isinstance(at, Not) else self._find(at) for at in each.cells
                ]
            except BoardError as error:
                name = quoted(label if each.name is None else each.name)
                raise BoardError(f"constraint {name} has an unknown cell: {error}") from None
            both = set(literals).intersection(map(invert, literals))
            literals = [at for at in literals if at not in both]
        pairs = (len(each.cells) - len(literals)) // 2
        return literals, max(-_FAR, min(each.low - pairs, _FAR)), max(-_FAR, min(each.high - pairs, _FAR))

    def _marking(self, flags: str = "check", weighed: bool = False) -> Marking:
        blanks, weighed = vars(self).setdefault("_blanks", {}), weighed or self.mines is not None
        if weighed not in blanks:
            blanks[weighed] = _Numbered(self, weighed)
        blank: Marking = blanks[weighed]
        return blank.fork()

    def _cells(self, rows: Sequence[str], mark: str) -> list[Any]:
        return [cell for cell, own in zip(self.cells, rows[0], strict=True) if own == mark]

    def _cell(self, index: int) -> Any:
        return self.cells[index]

    def _grid(self, by_place: Any) -> "NDArray[np.float64]":
        import numpy as np  # slow to import

        return np.array(by_place[: len(self.cells)], np.float64, ndmin=2)


def system_of(marking: Marking) -> System:
    """What is still open in a marking: its unknown cells, and what the constraints and the total leave."""
    marks, constraints = marking.marks, []
    for label, (cells, low, high) in marking.sums():
        found = sum(marks[at] in b"FM" for at in cells)
        unknown = tuple(marking.cell(at) for at in cells if marks[at] == UNKNOWN)
        constraints.append(Constraint(unknown, low - found, high - found, marking.constraint(label)))
    left = None if marking.mines is None else marking.left()
    return System(map(marking.cell, marking.places("H")), constraints, left)


class _Numbered(Marking):
    """Cells and constraints are numbered by their places in the system's lists."""

    def __init__(self, system: System, weighed: bool) -> None:
        self._system, self.formula, size = system, system._formula, len(system.cells)
        constraints, self._behind = with_shadows(size, system._sums, weighed)
        self.shadows = len(self._behind)
        mines = None if system.mines is None else system.mines + self.shadows // 2
        super().__init__(bytearray(b"H" * (size + self.shadows)), constraints, mines)

    def own(self) -> Marking:
        own = self.fork()
        own.constraints, own.shadows = self._system._sums, 0
        del own.marks[len(self._system.cells) :]
        own.mines = None if self.mines is None else self.mines - self.shadows // 2
        return own

    def own_clash(self, clash: Clash) -> Clash:
        size, tie = len(self._system.cells), clash.label - len(self._system._starts)
        cells = {at if at < size else self._behind[at - size] for at in clash.cells}
        return (
            Clash("group", cells=[self._behind[tie]])
            if tie >= 0
            else Clash(clash.cause, clash.label, sorted(cells))
        )

    def cell(self, at: int) -> Any:
        return self._system.cells[at]

    def find(self, cell: Any) -> int:
        return self._system._find(cell)

    def cell_name(self, at: int) -> str:
        return str(self.cell(at)) if self.formula else super().cell_name(at)

    def constraint(self, label: int) -> Any:
        name = self._system._names[label] if self._system._names else None
        return label if name is None else name

    def constraint_name(self, label: int) -> str:
        """One with a negated cell, or of a formula, is spelled out, unless it is long."""
        sums, start = self._system._sums, self._system._starts[label]
        _, low, high, size = sums[start : start + 4]
        name, literals = super().constraint_name(label), sums[start + 4 : start + 4 + size]
        if not (0 < size <= _MOST_SPELLED and (self.formula or min(literals) < 0)):
            return name
        yes, no = ("{}", "not {}") if self.formula else ("{} is a mine", "{} is safe")
        terms = [
            yes.format(self.cell_name(at)) if at >= 0 else no.format(self.cell_name(~at)) for at in literals
        ]
        if low == 1 and high >= size:
            return f"{name.replace('constraint', 'clause', 1)} ({' or '.join(terms)})"
        bound = f"at most {high}" if low <= 0 else f"at least {low}" if high >= size else f"{low} to {high}"
        return f"{name} ({f'exactly {low}' if low == high else bound} of: {', '.join(terms)})"


def _taken(items: Iterable[Any], name: str, keys: bool = False) -> tuple[Any, ...]:
    """The items, without reading an endless iterable to its end. With `keys`, a mapping gives those.

    So does one of mappings, such as a node's neighbours in networkx. In any other, the values may be weights.
    """
    if (
        not (keys or isinstance(items, (list, tuple)))  # which is much quicker to ask than of a mapping
        and isinstance(items, Mapping)
        and not all(isinstance(each, Mapping) for each in items.values())
    ):
        raise BoardError(
            f"{name} cannot be a mapping, as a cell has no weight; for its keys alone, give list(...)"
        )
    try:
        stream = iter(items)
    except TypeError:
        raise BoardError(f"{name} must be a list or another iterable, not {reprlib.repr(items)}") from None
    if len(taken := tuple(islice(stream, MAX_CELLS + 1))) > MAX_CELLS:
        raise BoardError(f"there are more than {MAX_CELLS:,} {name}, which is the limit")
    return taken


def _distinct(given: Iterable[Any], where: str, keys: bool = False) -> tuple[Any, ...]:
    cells = _taken(given, "cells", keys)
    try:
        if len(set(cells)) == len(cells):
            return cells
    except TypeError as error:
        raise BoardError(f"the cells of {where} must be hashable, as tuples are: {error}") from None
    raise BoardError(f"{where} has the cell {quoted(Counter(cells).most_common(1)[0][0])} more than once")
