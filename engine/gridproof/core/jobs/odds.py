"""The result of a count."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from gridproof.core.proving.verdicts import Finding, Verdicts
from gridproof.core.subject import Subject
from gridproof.core.system import System
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Stop

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SAME = 1e-9  # the relative difference up to which two chances count as equal


class Level(NamedTuple):
    """Cells that have the same chance of being a mine."""

    chance: float
    cells: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Odds(Finding):
    """Each hidden cell's chance of being a mine."""

    _subject: Subject = field(repr=False)
    _inquiry: Any = field(repr=False)
    grid: "NDArray[np.float64] | None"
    """NaN on open cells. It is 0 or 1 exactly where a cell is proved, or is given as a mine.

    None if a position has no total and no density was given; `verdicts` still holds what can be proved.
    """
    exact: bool = False
    """Whether the chances were counted, to within rounding. If not, they are estimates."""
    log10_layouts: float | None = None
    """How many layouts fit, if they were counted."""
    message: str | None = None
    """Why the result falls short of what was asked, if it does."""
    stop: Stop | None = None
    layouts: int | None = None
    """With `fractions=True`, the exact number of layouts."""
    fractions: Mapping[Any, Fraction] | None = field(default=None, repr=False)
    """With `fractions=True`, the exact chance of each cell that is not open."""
    _margins: "NDArray[np.float64] | None" = field(default=None, repr=False)

    @cached_property
    def chances(self) -> Mapping[Any, float] | None:
        """The chance of each hidden cell, which a flag is if flags are checked. None if `grid` is."""
        return None if self.grid is None else self._by_cell(self.grid)

    @cached_property
    def margins(self) -> Any:
        """For estimates, the half-width of each 95% interval: like `grid`, or for a system like `chances`."""
        by_cell = self._margins is not None and isinstance(self._subject, System)
        return self._by_cell(self._margins) if by_cell else self._margins

    @property
    def missing(self) -> str | None:
        """What has to be given before there can be probabilities."""
        return None if self.grid is not None else f"probabilities need {total_or_density()}"

    @property
    def verdicts(self) -> Verdicts:
        """What `prove` says."""
        verdicts: Verdicts = self._inquiry.verdicts(afresh=True)
        return verdicts

    def safest_guesses(self, levels: int = 1) -> list[Level]:
        """The lowest chances among the cells that are not proved, each with its cells in reading order."""
        return [Level(chance, cells) for chance, cells, _ in self._safest(levels, None)]

    def _safest(self, levels: int, most: int | None) -> list[tuple[float, tuple[Any, ...], int]]:
        """The same, with only so many cells of each level, and the number of them all."""
        found: list[tuple[float, tuple[Any, ...], int]] = []
        if self.grid is not None:
            rest = (self.grid > 0) & (self.grid < 1)
            while rest.any() and len(found) < levels:
                chance = float(self.grid[rest].min())
                level = rest & (self.grid <= chance * (1 + _SAME))
                (places,) = level.ravel().nonzero()
                found.append((chance, tuple(map(self._subject._cell, places[:most].tolist())), len(places)))
                rest &= ~level
        return found

    def _by_cell(self, grid: Any) -> dict[Any, float]:
        marks = "".join(self._subject._marking(self._inquiry.options.flags).verdicts("?"))
        values = enumerate(zip(marks, grid.ravel().tolist(), strict=True))
        return {self._subject._cell(index): value for index, (mark, value) in values if mark == "?"}


SystemOdds = Odds


def total_or_density() -> str:
    return f"the total of mines ({argument('mines', 'N')}) or their density ({argument('density', 'P')})"
