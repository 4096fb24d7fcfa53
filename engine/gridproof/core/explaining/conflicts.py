"""Why no layout fits: a minimal set of constraints that cannot hold together, with the total or without."""

from collections.abc import Iterator
from dataclasses import replace

from gridproof.core.count_sets import runs
from gridproof.core.counting.feasible import THOROUGH, tally_of
from gridproof.core.explaining.accounting import tell_conflict
from gridproof.core.explaining.clues import Clue, cells_of
from gridproof.core.explaining.cores import WORK, Core, minimal_core
from gridproof.core.explaining.knowledge import Knowledge
from gridproof.core.explaining.phrases import Words
from gridproof.core.explaining.refuting import refutation
from gridproof.core.explaining.tallies import Tallies
from gridproof.core.marking import Clash, Marking
from gridproof.core.proving.prover import proved_in_full
from gridproof.core.totals import fitting
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof.support.english import counted, listed, sentence
from gridproof.support.errors import Conflict

_MOST_STARTS = 8  # constraints of the first conflict from which a smaller one is sought


def cause_of(clash: Clash, marking: Marking) -> str:
    """The clash in a few words. This costs little, unlike finding the conflict."""
    noun, total, clash = marking.noun, marking.own().mines or 0, marking.own_clash(clash)
    match clash.cause:
        case "alone":
            return Words(marking).one_clue_fails(Knowledge(marking).clue(clash.label))
        case "rules":
            return f"{marking.constraint_name(clash.label)} cannot be met together with the {noun}s around it"
        case "group":
            return f"the {noun}s on {listed(clash.cells, marking.cell_name)} cannot all be met"
        case "gap":
            return f"the {noun}s can be met, but not with exactly {counted(total, 'mine')}"
    return f"the total of {total:,} is too {clash.cause} for this {marking.whole}"


def find_conflict(marking: Marking, deadline: Deadline) -> Conflict:
    """The conflict of a marking that is known to have no layout."""
    known = Knowledge(marking)
    try:
        conflict = _search(known, deadline)
    except Unfinished as reason:
        text = f"The {marking.noun}s at fault were not narrowed down: {reason}."
        conflict = Conflict(
            tuple(label for label, _ in known.marking.sums()), marking.mines is not None, False, text
        )
    return replace(
        conflict, clues=tuple(map(marking.constraint, conflict.clues)), text=marking.worded(conflict.text)
    )


def _search(known: Knowledge, deadline: Deadline) -> Conflict:
    try:
        proved = proved_in_full(known.without_total(), deadline)
    except Clash as clash:
        clues, minimal = _smallest_near(known.without_total().own_clash(clash), known, deadline)
        failure = refutation(clues, {}, known.words, deadline)
        opening = sentence(
            f"{known.words.clues(clues, 6)} cannot {'both' if len(clues) == 2 else 'all'} be met"
        )
        text = failure if len(clues) == 1 else f"{opening} {failure}"
        return Conflict(tuple(clue.at for clue in clues), False, minimal, text)
    whole, tallies = tally_of(proved, deadline.check, THOROUGH), Tallies(deadline)
    labels, minimal = tallies.shrink(known.open_clues(), {}, known.left, known.unknown)
    text = tell_conflict([known.clue(at) for at in labels], known, tallies)
    if whole is None:
        return Conflict(tuple(labels), True, minimal, text)
    ranges = tuple(runs(whole.counts))
    return Conflict(tuple(labels), True, minimal, f"{text} {sentence(fitting(ranges))}", ranges)


def _smallest_near(clash: Clash, known: Knowledge, deadline: Deadline) -> tuple[list[Clue], bool]:
    """And whether they are minimal."""
    first = next(filter(None, _cores(clash, known, deadline)), None)
    if first is None:
        raise Unfinished("no conflict was found where the prover met one")
    starts = first.clues[: min(_MOST_STARTS, WORK // max(first.work, 1))] if len(first.clues) > 2 else []
    others = (minimal_core(known.near_clue(clue.at), {}, deadline) for clue in starts)
    smallest = min([first, *filter(None, others)], key=lambda core: (not core.minimal, len(core.clues)))
    return sorted(smallest.clues), smallest.minimal


def _cores(clash: Clash, known: Knowledge, deadline: Deadline) -> Iterator[Core | None]:
    if not clash.cells:
        yield minimal_core(known.near_clue(clash.label), {}, deadline)
    cleared: set[int] = set()
    for start in clash.cells:
        if start not in cleared:
            yield minimal_core(known.near_cell(start), {}, deadline)
            cleared |= cells_of(list(known.near_cell(start)))
