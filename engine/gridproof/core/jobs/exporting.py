"""A system's formula for other solvers: every constraint and the total as they stand, with no pre-solve."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridproof.core.explaining.clues import groups_of
from gridproof.core.explaining.knowledge import Knowledge
from gridproof.core.jobs.notations import SUM_WRITERS, dimacs
from gridproof.core.marking import Marking, Sum
from gridproof.core.proving.encoder import require
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.part import Part, encoding_for
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Deadline
from gridproof.support.english import escaped
from gridproof.support.errors import BoardError, OptionError, check_choice
from gridproof_encodings import Formula, find_encoding

EXPORTS = ("dimacs", *SUM_WRITERS)


@dataclass(frozen=True)
class Export:
    text: str = field(repr=False)
    cells: tuple[Any, ...]
    """Variable `v` is true if `cells[v - 1]` is a mine. Any higher variable is auxiliary."""


class Problem(NamedTuple):
    """Constraints on the variables from 1 to the number of `cells`, before any encoding."""

    cells: tuple[Any, ...]
    clues: list[Sum]
    total: list[Sum]
    notes: list[str]

    def encoded(self, options: Options) -> Formula:
        formula = Formula(len(self.cells))
        for sums, chosen in ((self.total, options.total_encoding), (self.clues, options.clue_encoding)):
            for terms, low, high in sums:
                name = encoding_for(len(terms), str(chosen), str(options.total_encoding))
                require(formula, name, terms, low, high, Deadline(None))
        return formula

    def plain(self) -> tuple[int, list[Sum]]:
        """The number of variables, and the constraints.

        Not every reader takes an empty or impossible sum, so a spare variable stands in for those.
        """
        sums, cells = self.clues + self.total, len(self.cells)
        bounded = [(terms, max(low, 0), min(high, len(terms))) for terms, low, high in sums]
        possible = [(terms, low, high) for terms, low, high in bounded if low <= high]
        kept = [each for each in possible if each[0]]
        if len(possible) == len(sums):
            return cells, kept
        return cells + 1, [*kept, ([cells + 1], 0, 0), ([cells + 1], 1, 1)]

    def written(self, to: str, options: Options) -> Export:
        if to == "dimacs":
            return Export(dimacs(self.encoded(options), self.notes), self.cells)
        return Export(SUM_WRITERS[to](*self.plain(), self.notes), self.cells)


def problem_of(marking: Marking, cell: Any, mined: bool, options: Options) -> Problem:
    """It has one more constraint if there is a `cell`: that it is `mined`, or is not."""
    known, marking = Knowledge(marking), marking.own()
    variables = {at: number for number, at in enumerate(marking.places("H"), start=1)}
    notes = [f"gridproof: {marking.heading()}" + "; a true variable is a mine" * (not marking.formula)]
    notes += (
        f"variable {number} cell {marking.cell_key(at)}"
        for at, number in variables.items()
        if not marking.formula
    )
    clues = [
        (clue.literals(variables.__getitem__), clue.low, clue.high)
        for clue in (known.clue(label) for label, _ in marking.sums())
    ]
    if cell is not None:
        if (at := marking.find(cell)) not in variables:
            raise BoardError(
                f"{marking.cell_name(at)} is not a hidden cell, so there is nothing to ask about it"
            )
        clues.append(([variables[at]], int(mined), int(mined)))
        name = escaped(marking.cell_name(at))
        notes.insert(
            1,
            marking.worded(
                f"unsatisfiable if {name} is {'safe' if mined else 'a mine'}, or if no layout fits"
            ),
        )
    total = (
        [] if marking.mines is None else [(_total_order(known, variables, options), known.left, known.left)]
    )
    return Problem(tuple(map(marking.cell, variables)), clues, total, notes)


def _total_order(known: Knowledge, variables: dict[int, int], options: Options) -> list[int]:
    clues = (clue for group in groups_of(known.open_clues()) for clue in known.near_clue(group[0].at))
    cells = dict.fromkeys([*(cell for clue in clues for cell in sorted(clue.cells)), *variables])
    return Part(list(variables.values()), []).ordered(map(variables.__getitem__, cells), str(options.order))


def export_options(
    to: str,
    flags: str = "check",
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    order: str | None = None,
) -> Options:
    """Raises `OptionError` unless they can be written in that format."""
    check_choice("to", to, EXPORTS)
    named = (encoding, clue_encoding, total_encoding)
    if to != "dimacs" and any(named):
        raise OptionError(
            f"{to} holds cardinality constraints as they are, so it takes no {argument('encoding')}"
        )
    clues = clue_encoding or encoding or "direct"
    options = resolve(flags, "sat", "minicard", encoding, clues, total_encoding, "full", order=order)
    if to == "dimacs" and any(find_encoding(name).native for name in named if name):
        raise OptionError(
            "DIMACS has only clauses, so it cannot hold a native encoding; export to knf or opb"
        )
    return options
