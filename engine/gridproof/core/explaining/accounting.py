"""Arguments from the total, in words and sums."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from gridproof.core.count_sets import highest, lowest
from gridproof.core.explaining.clues import Clue, Facts, cells_of, groups_of
from gridproof.core.explaining.knowledge import Knowledge
from gridproof.core.explaining.phrases import Words
from gridproof.core.explaining.tallies import Tallies
from gridproof.core.totals import Tally, numbers
from gridproof.support.english import counted, joined, sentence

_MOST_GROUPS = 8
_MOST_WAYS, _MOST_LISTED_CELLS = 4, 12

_Groups = list[tuple[list[Clue], Tally]]


def tell_count(clues: Sequence[Clue], facts: Facts, known: Knowledge, tallies: Tallies) -> str:
    """Why the facts follow from these clues and the total, ending with them."""
    words, opening, (cell, mined) = known.words, _opening(known), min(facts.items())
    conclusion, these = f"So {words.stated(facts)}.", f"these {words.noun}s"
    touched = cells_of(clues)
    outside = known.unknown - len(touched)
    if not clues:
        return f"{opening} {conclusion}"
    if touched.isdisjoint(facts) and (groups := _tallied(clues, tallies)):
        if not mined and _sum(groups, lowest) == known.left:
            last = "the last mine" if known.left == 1 else f"all {known.left:,} mines"
            return (
                f"{opening} {_bounds(groups, lowest, words)} That uses up {last}, and leaves none for a cell "
                f"away from {these}. {conclusion}"
            )
        if mined and _sum(groups, highest) + outside == known.left:
            return (
                f"{opening} {_bounds(groups, highest, words)} That leaves {counted(outside, 'mine')} for the "
                f"{counted(outside, 'cell')} away from {these}. {conclusion}"
            )
    cited = {clue.at for clue in clues}
    own = known.part_in(cited, cell)
    if any(value != mined or known.part_in(cited, each) != own for each, value in facts.items()):
        return f"{opening} {_in_bulk(clues, known, tallies)} {conclusion}"
    supposed = {cell: not mined}
    left = known.left - (not mined)
    rest = [clue.given(supposed) for clue in clues]
    leaves = "" if mined else f", which leaves {left:,}"
    same = f" The same goes for any cell that touches just the same of {these}." if len(facts) > 1 else ""
    failure = _failure(rest, left, known.unknown - 1, words, tallies)
    return f"{opening} Suppose that {words.stated(supposed)}{leaves}. {failure}{same} {conclusion}"


def tell_in_short(cell: int, mined: bool, given: int, known: Knowledge, tallies: Tallies) -> str:
    """Why the total decides a cell: the count in a few sentences, and then its detail.

    `known` has all that the clues show without the total. Of its mines, so many were `given`.
    """
    words, supposed, clues = known.words, {cell: not mined}, known.open_clues()
    left, unknown, plural = known.left - (not mined), known.unknown - 1, f"{words.noun}s"
    marked = f"{given:,} of them {'is' if given == 1 else 'are'} marked, and the" if given else "The"
    text = (
        f"The {words.whole} has {counted(known.mines + known.left, 'mine')} in all. {marked} {plural} alone "
        f"locate {known.mines - given:,}, which leaves {known.left:,}. "
        f"Suppose that {words.stated(supposed)}. "
        f"The {counted(unknown, 'other unknown cell')} must then hold {left:,}"
    )
    detail = []
    if groups := _tallied([each for clue in clues if (each := clue.given(supposed)).cells], tallies):
        free = unknown - sum(tally.cells for _, tally in groups)
        near = known.places_around([cell])
        groups.sort(key=lambda group: (near.isdisjoint(clue.at for clue in group[0]), len(group[0]) > 2))
        if _sum(groups, lowest) > left:
            text += f", but the {plural} on them need at least {_sum(groups, lowest):,}."
            detail.append(_bounds([group for group in groups if lowest(group[1].counts)], lowest, words))
        elif (most := _sum(groups, highest)) + free < left:
            text += f", but the {plural} allow at most {most:,}"
            text += f", and only {counted(free, 'cell')} can take one without touching any." if free else "."
            detail.append(_bounds(groups, highest, words))
    if not detail:
        text += f", but the solver finds no way to meet the {plural} with just so many."
    if located := known.marking.places("M"):
        detail.append(
            f"The mines that the {plural} locate are {words.cells(located)}. Each has its own steps."
        )
    text += f" So {words.stated({cell: mined})}."
    return f"{text}\nIn detail: " + "\n".join(detail) if detail else text


def tell_conflict(clues: Sequence[Clue], known: Knowledge, tallies: Tallies) -> str:
    """Why these clues rule out the total."""
    if known.left < 0:
        marked = f"the {known.words.whole} has {counted(known.mines, 'marked mine')}"
        return f"The total is {known.total:,}, but {marked if known.mines else 'it cannot be negative'}."
    if not clues:
        return f"{_opening(known)} They do not fit."
    return f"{_opening(known)} {_failure(clues, known.left, known.unknown, known.words, tallies)}"


def _opening(known: Knowledge) -> str:
    assert known.total is not None
    start = f"The {known.words.whole} has {counted(known.total, 'mine')} in all"
    where = f"for the {counted(known.unknown, 'unknown cell')}"
    if not known.mines:
        return f"{start}, {where}."
    return (
        f"{start}, with {known.mines:,} known. "
        f"That leaves {known.total:,} - {known.mines:,} = {known.left:,} {where}."
    )


def _failure(clues: Sequence[Clue], left: int, unknown: int, words: Words, tallies: Tallies) -> str:
    """Why the clues cannot be met with `left` mines in `unknown` cells."""
    groups = _tallied([clue for clue in clues if clue.cells], tallies)
    if groups is None:
        return f"No layout of {counted(len(clues), words.noun)} has exactly {counted(left, 'mine')}."
    outside = unknown - sum(tally.cells for _, tally in groups)
    if _sum(groups, lowest) > left:
        needy = [(group, tally) for group, tally in groups if tally.counts != 1]
        return f"{_bounds(needy, lowest, words)} That is more than the {left:,} left."
    others = (
        f"The {counted(outside, 'other cell')} can hold at most {outside:,}"
        if outside
        else "No other cell is left"
    )
    if (room := _sum(groups, highest) + outside) < left:
        bounds = _bounds(groups, highest, words)
        return f"{bounds} {others}, so {left:,} cannot fit: there is room for {room:,}.".lstrip()
    choices = [f"{_holds(group, words)} {numbers(tally.counts)}" for group, tally in groups]
    held = sentence(joined(choices, _MOST_GROUPS, "more group", ";"))
    return f"{held} {others}. No choice adds up to {left:,}."


def _in_bulk(clues: Sequence[Clue], known: Knowledge, tallies: Tallies) -> str:
    groups, noun = _tallied(clues, tallies), known.words.noun
    ending = (
        "The solver tried each of the following cells the other way, and found no layout with that total."
    )
    if groups is None:
        return ending
    return (
        f"The {counted(len(clues), noun)} on them need from {_sum(groups, lowest):,} to "
        f"{_sum(groups, highest):,} mines, and {counted(known.unknown - len(cells_of(clues)), 'cell')} "
        f"touch no {noun}. {ending}"
    )


def _tallied(clues: Sequence[Clue], tallies: Tallies) -> _Groups | None:
    """The groups with their tallies, the larger groups first. None if one cannot be counted."""
    groups = sorted(groups_of(clues), key=len, reverse=True)
    tallied = [(group, tally) for group in groups if (tally := tallies.of_group(group))]
    return tallied if len(tallied) == len(groups) else None


def _sum(groups: _Groups, end: Callable[[int], int]) -> int:
    return sum(end(tally.counts) for _, tally in groups)


def _bounds(groups: _Groups, end: Callable[[int], int], words: Words) -> str:
    """The `lowest` or `highest` number of mines that each group holds, and the sum."""
    if not groups:
        return ""
    shown, rest, bound = (
        groups[:_MOST_GROUPS],
        groups[_MOST_GROUPS:],
        "at least" if end is lowest else "at most",
    )
    terms = [end(tally.counts) for _, tally in shown]
    parts = []
    for (group, tally), term in zip(shown, terms, strict=True):
        varies = f"{bound} " if lowest(tally.counts) != highest(tally.counts) else ""
        mines = counted(term, "mine") if term else "no mine"
        parts.append(f"{_holds(group, words)} {varies}{mines}{_why(group, term, words)}")
    if rest:
        terms.append(_sum(rest, end))
        others = counted(sum(len(group) for group, _ in rest), words.noun)
        parts.append(f"and the other groups, with {others}, take {bound} {terms[-1]:,}")
    text = sentence("; ".join(parts))
    if len(terms) == 1:
        return text
    addition = " + ".join(f"{term:,}" for term in terms)
    return f"{text} These share no unknown cell, so their mines add up: {addition} = {sum(terms):,}."


def _why(group: list[Clue], mines: int, words: Words) -> str:
    """An aside that lets a reader check a small group's count."""
    if len(group) == 1 or not any(clue.high or clue.negated for clue in group):
        return ""
    if len(group) == 2 and all(clue.exact and not clue.negated for clue in group):
        first, second = (clue.low for clue in group)
        shared = first + second - mines
        return f" (they need {first} + {second}, and then share {shared or 'none'})"
    if len(cells_of(group)) <= _MOST_LISTED_CELLS:
        ways = list(islice(_ways(group), _MOST_WAYS + 1))
        if len(ways) <= _MOST_WAYS and all(ways):
            return f" (their mines can only be {'; or '.join(map(words.cells, ways))})"
    return " however they are met"


def _ways(group: list[Clue]) -> Iterator[list[int]]:
    """The mines of each layout of the group."""
    if any(clue.impossible for clue in group):
        return
    cell = min(cells_of(group), default=None)
    if cell is None:
        yield []
        return
    for mined in (True, False):
        for rest in _ways([clue.given({cell: mined}) for clue in group]):
            yield [cell] * mined + rest


def _holds(group: list[Clue], words: Words) -> str:
    if len(group) > 1:
        return f"{words.clues(group)} together take"
    return f"{words.the(group[0])} {'still takes' if group[0].found and group[0].high else 'takes'}"
