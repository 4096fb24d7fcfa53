"""A system's formula for other solvers: every constraint and the total, with no pre-solve."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridproof.core.explaining.clues import groups_of
from gridproof.core.explaining.knowledge import Knowledge
from gridproof.core.jobs.notations import SUM_WRITERS, dimacs
from gridproof.core.marking import Marking, Sum
from gridproof.core.proving.encoder import require, require_clues
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.part import Part
from gridproof.core.proving.residual import restated, with_copies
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


class Statement(NamedTuple):
    """Constraints before any encoding. The `cells` are the first of the `variables`.

    A literal stands in the total as often as its weight.
    """

    cells: tuple[Any, ...]
    clues: list[Sum]
    total: list[Sum]
    notes: list[str]
    variables: int

    def in_form(self, form: str | None) -> "Statement":
        """From one whose total is plain."""
        if form != "residual" or not self.total:
            return self
        variables, short, total = restated(self.clues, self.total[0], self.variables, Deadline(None))
        notes = [
            *self.notes,
            "the total is in its residual form: multiples of the others are subtracted from it",
        ]
        return Statement(self.cells, self.clues + short, [total], notes, variables)

    def unweighted(self) -> "Statement":
        if not self.total:
            return self
        variables, ties, total = with_copies(self.variables, self.total[0])
        return Statement(self.cells, self.clues + ties, [total], self.notes, variables)

    def encoded(self, options: Options) -> Formula:
        _, clues, totals, _, variables = self.unweighted()
        formula = Formula(variables)
        for total in totals:
            require(formula, str(options.total_encoding), *total, Deadline(None))
        require_clues(formula, clues, options, Deadline(None))
        return formula

    def plain(self) -> tuple[int, list[Sum]]:
        """The number of variables, and the constraints.

        Not every reader takes an empty or impossible sum, so a spare variable stands in for those.
        """
        sums, cells = self.clues + self.total, self.variables
        bounded = [(terms, max(low, 0), min(high, len(terms))) for terms, low, high in sums]
        possible = [(terms, low, high) for terms, low, high in bounded if low <= high]
        kept = [each for each in possible if each[0]]
        if len(possible) == len(sums):
            return cells, kept
        return cells + 1, [*kept, ([cells + 1], 0, 0), ([cells + 1], 1, 1)]

    def written(self, to: str, options: Options) -> Export:
        if to == "dimacs":
            return Export(dimacs(self.encoded(options), self.notes), self.cells)
        return Export(
            SUM_WRITERS[to](*(self.unweighted() if to == "knf" else self).plain(), self.notes), self.cells
        )


def problem_of(marking: Marking, cell: Any, mined: bool, options: Options) -> Statement:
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
    asked = []
    if cell is not None:
        if (at := marking.find(cell)) not in variables:
            raise BoardError(
                f"{marking.cell_name(at)} is not a hidden cell, so there is nothing to ask about it"
            )
        asked.append(([variables[at]], int(mined), int(mined)))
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
    problem = Statement(tuple(map(marking.cell, variables)), clues, total, notes, len(variables))
    problem = problem.in_form(options.total_form)  # before the question, which must not shape the total
    return problem._replace(clues=problem.clues + asked)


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
    total_form: str | None = None,
) -> Options:
    """Raises `OptionError` unless they can be written in that format."""
    check_choice("to", to, EXPORTS)
    named = (encoding, clue_encoding, total_encoding)
    if to != "dimacs" and any(named):
        raise OptionError(
            f"{to} holds cardinality constraints as they are, so it takes no {argument('encoding')}"
        )
    clues = clue_encoding or encoding or "direct"
    form = total_form or "plain"
    options = resolve(
        flags, "sat", "minicard", encoding, clues, total_encoding, "full", order=order, total_form=form
    )
    if to == "dimacs" and any(find_encoding(name).native for name in named if name):
        raise OptionError(
            "DIMACS has only clauses, so it cannot hold a native encoding; export to knf or opb"
        )
    return options
