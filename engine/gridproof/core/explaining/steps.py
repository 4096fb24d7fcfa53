"""Deductions as steps that a player can read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gridproof.core.explaining.accounting import tell_count
from gridproof.core.explaining.clues import Clue, Facts, two_clue_rule
from gridproof.core.explaining.knowledge import Deduction, Knowledge
from gridproof.core.explaining.phrases import Words
from gridproof.core.explaining.refuting import refutation
from gridproof.core.explaining.tallies import Tallies
from gridproof.core.marking import Marking
from gridproof.support.deadlines import Deadline
from gridproof.support.english import sentence


@dataclass(frozen=True)
class Step:
    """Cells that follow from the cited clues, the given mines and the cells of earlier steps."""

    clues: tuple[Any, ...]
    """For a position, the cells that show them. For a system, the names of the constraints."""
    uses_count: bool
    """Whether it also needs the total."""
    minimal: bool
    """Whether each clue is shown to be needed. If not, the search for spare ones used up its effort."""
    safe: tuple[Any, ...]
    mined: tuple[Any, ...]
    text: str
    pattern: str | None = None
    """`1-1`, `1-2`, `1-2-1` or `1-2-2-1`, if it is an instance of one."""


def facts_of(step: Step) -> dict[Any, bool]:
    """The cells that it settles: true for a mine."""
    return dict.fromkeys(step.safe, False) | dict.fromkeys(step.mined, True)


def narrate(
    deductions: Iterable[Deduction], known: Knowledge, tallies: Tallies, deadline: Deadline
) -> Iterator[Step]:
    """Tell each deduction in turn. `known` is as before the first, and takes their facts in."""
    words, marking = known.words, known.marking
    for deduction in deductions:
        labels, facts, uses_count, _ = deduction
        clues, pattern = [known.clue(at) for at in labels], None
        if uses_count:
            text = tell_count(clues, facts, known, tallies)
        elif len(clues) == 1:
            text = _from_one(clues[0], facts, known)
        elif len(clues) == 2 and facts.items() <= two_clue_rule(*clues).items():
            pattern, remark = marking.pattern(labels[0], labels[1], known.open_clue)
            text = words.two_clues(clues[0], clues[1], facts) + remark
        else:
            text = "\n".join(_by_refutation(clues, *fact, words, deadline) for fact in sorted(facts.items()))
        yield step_of(deduction, text, pattern, marking)
        known.settle(facts)


def step_of(deduction: Deduction, text: str, pattern: str | None, marking: Marking) -> Step:
    """The deduction with the user's names for its cells and constraints."""
    labels, facts, uses_count, minimal = deduction
    safe, mined = (
        tuple(marking.cell(at) for at in sorted(facts) if facts[at] == value) for value in (False, True)
    )
    return Step(
        tuple(map(marking.constraint, sorted(labels))),
        uses_count,
        minimal,
        safe,
        mined,
        marking.worded(text),
        pattern,
    )


def _from_one(clue: Clue, facts: Facts, known: Knowledge) -> str:
    words = known.words
    where, found = "", known.counted_by(clue.at)
    if found and not clue.high:
        where = f", as {words.stated(found)}" if words.spelled(clue) else f", at {words.cells(found)}"
    return f"{sentence(words.one_clue(clue, facts) + where)} So {words.stated(facts)}."


def _by_refutation(clues: list[Clue], cell: int, mined: bool, words: Words, deadline: Deadline) -> str:
    supposed = {cell: not mined}
    failure = refutation(clues, supposed, words, deadline)
    ending = "\nEvery case fails" if "\n" in failure else " That cannot be"
    return f"Suppose that {words.stated(supposed)}. {failure}{ending}, so {words.stated({cell: mined})}."
