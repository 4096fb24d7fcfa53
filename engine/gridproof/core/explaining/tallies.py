"""Arguments from the total: which clues rule out a number of mines, and how few of them will do.

Groups of clues that share no cell are tallied apart, and leaving out a clue changes only its own group's
tally. That makes shrinking by counting quick, where shrinking by SAT is not.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from itertools import accumulate

from gridproof.core.count_sets import span
from gridproof.core.counting.circuits import QUICK
from gridproof.core.counting.feasible import THOROUGH, tally_of
from gridproof.core.explaining.clues import Clue, Facts, groups_of, marking_of, packing, short_of_mines
from gridproof.core.totals import NOTHING, Tally
from gridproof.support.deadlines import Deadline

WORK = 400_000
"""For one explanation or conflict, in clues that are looked at. It bounds the shrinking, and nothing else."""
_FEW = 100  # clues in a group for which a quick count does
_WIDEST = 3000  # clues in a group that is worth trying to count


class Tallies:
    """Counts groups of clues, each only once, and keeps the account of work."""

    def __init__(self, deadline: Deadline, thorough: bool = False) -> None:
        self.work, self._thorough = WORK, thorough
        self._deadline = deadline
        self._known: dict[tuple[Clue, ...], Tally | None] = {}

    def of_group(self, group: Sequence[Clue]) -> Tally | None:
        """None if the group is too wide to count."""
        if len(group) == 1 and not group[0].negated:
            (clue,) = group
            return Tally(span(clue.low, min(clue.high, len(clue.cells))), len(clue.cells))
        if len(group) > _WIDEST:
            return None
        key = tuple(group)
        if key not in self._known:
            self.work -= 2 * len(group)
            effort = THOROUGH if self._thorough and len(group) > _FEW else QUICK
            self._known[key] = tally_of(marking_of(group), self._deadline.check, effort)
        return self._known[key]

    def of(self, clues: Collection[Clue]) -> Tally | None:
        self._deadline.check()
        self.work -= len(clues)
        tallies = []
        for group in groups_of(clues):
            if (tally := self.of_group(group)) is None:
                return None
            tallies.append(tally)
        return reduce(Tally.__add__, tallies, NOTHING)

    def rule_out(self, clues: Collection[Clue], supposed: Facts, left: int, unknown: int) -> bool:
        """Whether the clues are shown to leave no layout with `left` mines in which the supposition holds."""
        tally = self.of([clue.given(supposed) for clue in clues])
        return tally is not None and not tally.allows(left - sum(supposed.values()), unknown - len(supposed))

    def shrink(
        self, clues: Sequence[Clue], supposed: Facts, left: int, unknown: int
    ) -> tuple[list[int], bool]:
        """Of clues that rule out the supposition, the labels of some that still do; and if none is spare.

        Clues that share no cell make the plainest argument, so they are tried alone, and otherwise go last.
        """
        if self.rule_out([], supposed, left, unknown):
            return [], True
        packings = [packing(clues, of_mines) for of_mines in (True, False)]
        aside = [clue for clue in clues if clue.cells.isdisjoint(supposed)]
        apart = [packing(aside, of_mines) for of_mines in (True, False)] if len(aside) < len(clues) else []
        for plain in (*apart, *packings):
            if self.rule_out(plain, supposed, left, unknown):
                clues = plain
                break
        first = {clue.at for clue in clues if not clue.cells.isdisjoint(supposed)}
        last = {clue.at for clue in packings[not short_of_mines(packings, left, unknown)]}
        groups = groups_of([clue.given(supposed) for clue in clues])
        for group in groups:
            group.sort(key=lambda clue: (clue.at not in first, clue.at in last, -len(clue.cells)))
        groups.sort(key=lambda group: group[0].at not in first)
        minimal = self._drop_spare(groups, left - sum(supposed.values()), unknown - len(supposed))
        return sorted(clue.at for group in groups for clue in group), minimal

    def _drop_spare(self, groups: list[list[Clue]], left: int, unknown: int) -> bool:
        """Try each clue once, in order, while the work lasts. Returns whether each was tried."""
        tallies = []
        for group in groups:
            if self.work <= 0 or (tally := self.of(group)) is None:
                return False
            tallies.append(tally)
        later = list(accumulate(reversed(tallies), Tally.__add__, initial=NOTHING))[-2::-1]
        earlier, minimal = NOTHING, True
        for group, own, after in zip(groups, tallies, later, strict=True):
            others = earlier + after
            for clue in list(group):
                if self.work <= 0:
                    return False
                without = self.of([other for other in group if other is not clue])
                if without is None:
                    minimal = False
                elif not (others + without).allows(left, unknown):
                    group.remove(clue)
                    own = without
            earlier += own
        return minimal
