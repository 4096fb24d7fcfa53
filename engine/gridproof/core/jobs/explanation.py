"""The steps to the verdicts, or the evidence that a cell has none."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from gridproof.core.explaining.accounting import tell_in_short
from gridproof.core.explaining.clues import Facts
from gridproof.core.explaining.deducing import deduce
from gridproof.core.explaining.knowledge import Deduction, Knowledge, proved_facts
from gridproof.core.explaining.phrases import Words
from gridproof.core.explaining.slicing import needed_for
from gridproof.core.explaining.steps import Step, narrate, step_of
from gridproof.core.explaining.tallies import Tallies
from gridproof.core.jobs.counter import can_weigh
from gridproof.core.jobs.inquiry import PROVING_SHARE, Inquiry
from gridproof.core.jobs.origins import trace_chance
from gridproof.core.jobs.witnesses import Witnesses, find_witnesses
from gridproof.core.marking import MINE, SAFE, UNKNOWN, Marking
from gridproof.core.proving.options import Options
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline, Partial, Stop, Unfinished
from gridproof.support.english import sentence
from gridproof.support.notebooks import Drawable

_FEW_CLUES = 25  # with more, a count is told in round terms, without naming the clues that it could spare
_FLAGGED = {
    MINE: " So its flag is right.",
    SAFE: " So its flag is wrong.",
    UNKNOWN: " Its flag is only a guess.",
}


@dataclass(frozen=True)
class Explanation(Drawable, Partial):
    """The reasons for all the verdicts, or for one cell."""

    verdicts: Verdicts = field(repr=False)
    cell: Any
    steps: tuple[Step, ...] = ()
    text: str | None = None
    """For one cell: its verdict, in words. If it is undecided, also where its chance comes from."""
    witnesses: Witnesses | None = field(default=None, repr=False)
    """For an undecided cell: a whole layout each way."""
    probability: float | None = None
    """For an undecided cell, given a total or a density: its exact chance of being a mine."""
    message: str | None = None
    """Why the work stopped short, if it did. The steps that are there hold."""
    stop: Stop | None = None


SystemExplanation = Explanation


@dataclass(frozen=True)
class Reasons:
    """A few steps. They may rest on `skipped` others, whose facts are in `earlier`: true for a mine."""

    steps: tuple[Step, ...] = ()
    skipped: int = 0
    earlier: Mapping[Any, bool] = field(default_factory=dict)


def explained(inquiry: Inquiry, cell: Any = None) -> Explanation:
    """One cell needs only its own verdict, so its proof gets only a share of the time."""
    at = None if cell is None else inquiry.marking().find(cell)
    verdicts = inquiry.verdicts(1 if at is None else PROVING_SHARE)
    marking = inquiry.marking()
    blank = Explanation(verdicts, None if at is None else marking.cell(at))
    if at is not None and marking.marks[at] not in b"HMS":
        return replace(blank, text=f"{blank.cell} {inquiry.subject._given(blank.cell)}.")
    result = _filled(blank, marking, at, inquiry)
    if at is None or result.text is None:
        return result
    flagged = _FLAGGED[marking.marks[at]] if result.cell in inquiry.subject._flags() else ""
    return replace(result, text=verdicts._qualified(marking.worded(result.text) + flagged))


def _filled(blank: Explanation, marking: Marking, at: int | None, inquiry: Inquiry) -> Explanation:
    verdicts, deadline = blank.verdicts, inquiry.deadline
    if verdicts.message and (at is None or not verdicts.consistent or blank.cell in verdicts.unresolved):
        return replace(blank, message=verdicts.message, stop=verdicts.stop)
    if at is not None:
        if marking.marks[at] == UNKNOWN:
            return _undecided(blank, marking, at, inquiry.options, deadline)
        blank = replace(blank, text=sentence(Words(marking).stated({at: marking.marks[at] == MINE})))
    steps = []
    try:
        for step in _Reader(verdicts, deadline).steps(at):
            steps.append(step)  # one by one, so that those before a failure are kept
    except Unfinished as reason:
        blank = replace(blank, message=f"{reason}, so the steps are not complete", stop=reason.stop)
    if at is not None and steps and steps[0].uses_count:
        blank = replace(blank, text=f"{str(blank.text).removesuffix('.')}, because of the total of mines.")
    return replace(blank, steps=tuple(steps))


def first_steps(
    verdicts: Verdicts, most: int, deadline: Deadline, whole: bool = False, marked: Collection[Any] = ()
) -> Reasons:
    """So many steps, to the first safe cells and then to mines that are not `marked` already.

    There are none if the time runs out. Of a longer way to the first safe cell, they are the end, unless the
    `whole` way is asked for.
    """
    with suppress(Unfinished):
        if not verdicts.message:
            return _Reader(verdicts, deadline).first(most, whole, marked)
    return Reasons()


def easiest_step(verdicts: Verdicts, deadline: Deadline) -> Step:
    """The first step to verdicts that are complete, and not all undecided. Raises `Unfinished`."""
    return next(_Reader(verdicts, deadline).steps(None))


class _Reader:
    """Finds the way from what was given to the verdicts on a marking."""

    def __init__(self, verdicts: Verdicts, deadline: Deadline) -> None:
        proved, uses_count = verdicts._marking(), verdicts.uses_count
        if verdicts.stop:  # a step may apply the rules where the proof had no time to
            read_clues(proved, presolve=True)
        self._start, self._goals = Knowledge(proved.unproved(), deadline.check), proved_facts(proved)
        self._uses_count, self._tallies, self._deadline = uses_count, Tallies(deadline), deadline

    def steps(self, focus: int | None) -> Iterator[Step]:
        if focus is None:
            return narrate(self._deduce(None), self._start.fork(), self._tallies, self._deadline)
        if self._uses_count:
            alone = self._start.proved_by_clues(self._deadline)
            if focus not in alone:
                return self._by_total(focus, alone)
            self._goals, self._uses_count = alone, False
        deductions = needed_for({focus}, list(self._deduce(focus)), self._start.fork(), self._deadline)
        return narrate(deductions, self._start.fork(), self._tallies, self._deadline)

    def _by_total(self, focus: int, alone: Facts) -> Iterator[Step]:
        """One step of counting, from what was given. The steps to each known mine would only bury it."""
        known, facts = self._start.fork(), {focus: self._goals[focus]}
        clues = known.open_clues()
        if len(clues) <= _FEW_CLUES:
            labels, minimal = self._tallies.shrink(
                clues, {focus: not facts[focus]}, known.left, known.unknown
            )
            return narrate(
                [Deduction(tuple(labels), facts, True, minimal)], known, self._tallies, self._deadline
            )
        known.settle(alone)
        text = tell_in_short(
            focus, facts[focus], self._start.mines, known, Tallies(self._deadline, thorough=True)
        )
        return iter(
            [
                step_of(
                    Deduction(tuple(clue.at for clue in clues), facts, True, False), text, None, known.marking
                )
            ]
        )

    def first(self, most: int, whole: bool, marked: Collection[Any]) -> Reasons:
        known = self._start.fork()
        chosen = self._first_deductions(most, set(map(known.marking.find, marked)))
        skipped = 0 if whole else len(chosen[:-most])
        earlier = {at: mined for deduction in chosen[:skipped] for at, mined in deduction.facts.items()}
        known.settle(earlier)
        steps = tuple(narrate(chosen[skipped:], known, self._tallies, self._deadline))
        return Reasons(steps, skipped, {known.marking.cell(at): mined for at, mined in earlier.items()})

    def _deduce(self, focus: int | None) -> Iterator[Deduction]:
        return deduce(self._start, self._goals, self._uses_count, self._tallies, self._deadline, focus)

    def _first_deductions(self, most: int, marked: set[int]) -> list[Deduction]:
        deductions = self._deduce(None)
        taken: list[Deduction] = []

        def goals() -> Iterator[set[int]]:
            safe = {at for at, mined in self._goals.items() if not mined}
            for unreached in safe, self._goals.keys() - safe - marked:
                for index in count():
                    if not unreached:
                        break
                    if index == len(taken):
                        taken.append(next(deductions))
                    if reached := unreached & taken[index].facts.keys():
                        unreached -= reached
                        yield reached

        chosen: list[Deduction] = []
        wanted: set[int] = set()
        for goal in goals():
            wanted.update(goal)
            longer = needed_for(wanted, taken, self._start.fork(), self._deadline)
            if len(longer) >= most:
                return chosen if chosen and len(longer) > most else longer
            chosen = longer
        return chosen


def _undecided(
    blank: Explanation, marking: Marking, at: int, options: Options, deadline: Deadline
) -> Explanation:
    text = sentence(f"{marking.cell_name(at)} can go either way")
    explanation = replace(blank, text=text)
    try:
        explanation = replace(explanation, witnesses=find_witnesses(marking, at, deadline))
        if not can_weigh(marking, options):
            return replace(explanation, text=f"{text} Its chance needs the total of mines or their density.")
        guess = trace_chance(marking, at, options, deadline)
    except Unfinished as reason:
        return replace(explanation, message=str(reason), stop=reason.stop)
    return replace(explanation, text=f"{text} {guess.text}", probability=guess.chance)
