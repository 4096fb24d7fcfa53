"""A system as the core works on it: cells are numbers, and each is marked as soon as it is settled."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from numbers import Number
from typing import Any, Literal, Self

from gridproof.support.english import counted, escaped, in_logic
from gridproof.support.rectangles_kernel import places_marked

UNKNOWN, MINE, SAFE, GIVEN_MINE = b"HMSF"

Sum = tuple[list[int], int, int]
"""Some cells, and the least and the greatest number of mines among them."""

_AS_MARKS = bytes.maketrans(b"?~", b"HH")
_UNPROVED = bytes.maketrans(b"MS", b"HH")


class Clash(Exception):
    """No layout fits. The public functions put it into words, as `Inconsistent`.

    The cause is the constraint with this `label`, either `alone` or once the `rules` have settled cells;
    or the constraints on a `group` of `cells`; or a total that is too `low`, too `high` or in a `gap`.
    """

    def __init__(
        self,
        cause: Literal["alone", "rules", "group", "low", "high", "gap"],
        label: int = -1,
        cells: Collection[int] = (),
    ) -> None:
        self.cause, self.label, self.cells = cause, label, cells


class Marking:
    """The cells, the constraints and the total of one system.

    `marks` has a byte for each cell: `H` if it is unknown, `M` or `S` if it is proved to be a mine or safe,
    and `F` if it was given as a mine. Any other byte is a cell that was given as safe.

    `constraints` holds one constraint after another, each as its label, its two bounds, the number of its
    cells, and those cells. A label is a number that tells the constraint from the others.

    The methods from `cell` on turn numbers into the user's names. Each kind of system overrides them.
    """

    noun, whole = "constraint", "system"
    """What sentences call one constraint, and all of them together."""
    density: float | None = 0.5
    """The chance of a mine when neither a total nor a density is given. At 1/2, each layout counts once."""

    formula = False
    """Whether sentences speak of true and false variables, and not of mines."""
    shadows = 0
    """So many cells at the end are not the user's, and stand for negated ones. See `negation_kernel.py`."""

    def __init__(self, marks: bytearray, constraints: "array[int]", mines: int | None) -> None:
        self.marks, self.constraints, self.mines = marks, constraints, mines

    @staticmethod
    def of(sums: Iterable[tuple[Iterable[int], int, int]]) -> "Marking":
        """A system of just these sums, labelled from 0. Their cells get new numbers."""
        numbers: dict[int, int] = {}
        constraints = packed(
            ([numbers.setdefault(cell, len(numbers)) for cell in cells], low, high)
            for cells, low, high in sums
        )
        return Marking(bytearray(b"H" * len(numbers)), constraints, None)

    def fork(self) -> Self:
        """A copy whose marks and total can be changed."""
        copy = object.__new__(type(self))
        copy.__dict__ = self.__dict__.copy()
        copy.marks = self.marks.copy()
        return copy

    def unproved(self) -> Self:
        """A copy without the cells that were proved."""
        copy = self.fork()
        copy.marks = self.marks.translate(_UNPROVED)
        return copy

    def without_total(self) -> Self:
        copy = self.fork()
        copy.mines = None
        return copy

    def unknown(self) -> int:
        return self.marks.count(b"H")

    def known_mines(self) -> int:
        return self.marks.count(b"F") + self.marks.count(b"M")

    def own(self) -> "Marking":
        """The user's cells and constraints alone. A negated cell stands there as `~cell`."""
        return self

    def own_clash(self, clash: Clash) -> Clash:
        """The same clash in terms of those."""
        return clash

    def verdicts(self, rest: str) -> tuple[str, ...]:
        """The rows of verdicts, with `rest` (`?` or `~`) on the cells that are not settled."""
        return (self.own().marks.decode().replace("H", rest),)

    def mark_proved(self, verdicts: Sequence[str]) -> None:
        """The reverse."""
        self.marks[: len(verdicts[0])] = verdicts[0].encode().translate(_AS_MARKS)

    def left(self) -> int:
        """The mines among the unknown cells. There must be a total."""
        assert self.mines is not None
        return self.mines - self.known_mines()

    def places(self, marks: str) -> list[int]:
        """The cells that hold one of these marks."""
        return places_marked(self.marks, marks.encode())

    def sums(self) -> Iterator[tuple[int, Sum]]:
        """Each constraint as it was given, after its label."""
        return unpacked(self.constraints)

    def cell(self, at: int) -> Any:
        """The user's value for a cell."""
        return at

    def find(self, cell: Any) -> int:
        """The reverse of `cell`. Raises `BoardError` if there is no such cell."""
        raise NotImplementedError

    def constraint(self, label: int) -> Any:
        """The user's value for a constraint."""
        return label

    def cell_name(self, at: int) -> str:
        return f"cell {cell}" if isinstance(cell := self.cell(at), Number) else quoted(cell)

    def cell_key(self, at: int) -> str:
        """A cell in an exported formula: ASCII, on one line."""
        return escaped(ascii(self.cell(at)))

    def heading(self) -> str:
        """The system in an exported formula."""
        return f"a system of {counted(len(self.marks), 'cell')}"

    def constraint_name(self, label: int) -> str:
        return f"constraint {quoted(self.constraint(label))}"

    def worded(self, text: str) -> str:
        """A finished text, in the terms of a formula if this is one."""
        return in_logic(text) if self.formula else text

    def distance(self, one: int, other: int) -> int:
        """How far apart two cells or constraints seem to a reader. It only chooses among equal answers."""
        return abs(one - other)

    def pattern(self, more: int, less: int, clue: Callable[[int], Any]) -> tuple[str | None, str]:
        """The name of a deduction from two constraints, if it has one, and a sentence that gives the name.

        `clue` gives the constraint with a label as it stands, or None.
        """
        return None, ""


def packed(sums: Iterable[Sum]) -> "array[int]":
    """Constraints for a `Marking`, labelled from 0."""
    numbers = array("i")
    for label, (cells, low, high) in enumerate(sums):
        numbers.fromlist([label, low, high, len(cells), *cells])
    return numbers


def unpacked(constraints: "array[int]") -> Iterator[tuple[int, Sum]]:
    numbers, at = constraints.tolist(), 0
    while at < len(numbers):
        label, low, high, size = numbers[at : at + 4]
        at += 4 + size
        yield label, (numbers[at - size : at], low, high)


def quoted(name: object) -> str:
    """A cell or a constraint in a sentence."""
    return repr(name) if isinstance(name, str) else str(name)
