"""The verdict on every hidden cell, total included."""

from collections.abc import Iterator

from gridproof.support.rectangles import Cell
from gridproof_bench.puzzle import Puzzle, cells_with
from gridproof_bench.reference.clues import Change, Findings, analyse
from gridproof_bench.reference.sweep import Sweep, TooWide, members, sweeps


def reference_verdicts(puzzle: Puzzle) -> dict[Cell, str]:
    """`S`, `M` or `?` for each hidden cell. Cells that only too wide a sweep could decide are left out.

    >>> reference_verdicts(Puzzle(("H1HH",), frozenset({(0, 0)})))
    {(0, 0): '?', (0, 2): '?', (0, 3): 'S'}
    """
    analysis = analyse(puzzle)
    verdicts = {cell: "M" if mine else "S" for cell, mine in analysis.forced.items()}
    verdicts |= dict.fromkeys(_plainly_undecided(analysis, puzzle.layout), "?")
    if len(verdicts) < len(cells_with(puzzle.rows, "H")):
        try:
            parts = sweeps(analysis)
        except TooWide:
            return verdicts
        verdicts |= _under_total(parts, len(puzzle.layout) - sum(analysis.forced.values()))
    return dict(sorted(verdicts.items()))


def _plainly_undecided(analysis: Findings, layout: frozenset[Cell]) -> Iterator[Cell]:
    """The cells of the changes whose gain or loss of mines other changes can make up.

    A change leaves the sum of every clue as it is, so changes that share no cell can be made together.
    """
    changes = [*(frozenset([cell]) for cell in analysis.untouched), *sorted(analysis.changes, key=len)]
    gains = [len(change) - 2 * len(change & layout) for change in changes]
    gaining = [(change, gain) for change, gain in zip(changes, gains, strict=True) if gain > 0]
    losing = [(change, -gain) for change, gain in zip(changes, gains, strict=True) if gain < 0]
    for change, gain in zip(changes, gains, strict=True):
        if _made_up(change, abs(gain), losing if gain > 0 else gaining):
            yield from change


def _made_up(change: Change, gap: int, offers: list[tuple[Change, int]]) -> bool:
    """Whether the first offers that fit, sharing no cell with the change or each other, add up to the gap."""
    used = set(change)
    for other, amount in offers:
        if not gap:
            break
        if amount <= gap and used.isdisjoint(other):
            used |= other
            gap -= amount
    return not gap


def _under_total(parts: list[Sweep], total: int) -> dict[Cell, str]:
    """Allow each part the counts that the other parts can bring up to the total."""
    before = [1]  # the counts that the parts before each one can hold together
    for part in parts:
        sums = 0
        for count in members(part.counts):
            sums |= before[-1] << count
        before.append(sums)
    verdicts = {}
    wanted = 1 << total  # the counts up to and including this part that the later ones can complete
    for part, sums in reversed(list(zip(parts, before, strict=False))):
        allowed = earlier = 0
        for count in members(part.counts):
            if usable := sums & wanted >> count:
                allowed |= 1 << count
                earlier |= usable
        wanted = earlier
        for cell, values in part.values(allowed).items():
            verdicts[cell] = "?" if len(values) == 2 else "SM"[values.pop()]
    return verdicts
