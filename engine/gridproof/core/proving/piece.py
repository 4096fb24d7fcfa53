"""One connected component, and what is known of how many mines it can hold."""

from contextlib import closing
from functools import cached_property
from operator import itemgetter

from gridproof.core.count_sets import highest, lowest, members, runs, span
from gridproof.core.proving.backbone import checked, refute, unseen
from gridproof.core.proving.clues import Solved
from gridproof.core.proving.part import Backend, Layout, LayoutSearch, Part, PartProblem


class Piece:
    """Each count in `sure` is that of some layout, and no layout has a count outside `possible`.

    Without the total, each of its cells can go either way. The `layouts` show that.
    """

    def __init__(self, part: Part, layouts: set[Layout], backend: Backend) -> None:
        self.part = part
        self._backend = backend
        self._layouts: set[Layout] = set()
        self.sure = 0
        for layout in layouts:
            self._add(layout)
        self._showing = self.sure
        known, rest = part.packed()
        self.possible = span(known, known + len(rest))

    def unseen(self, counts: int, undecided: set[int]) -> list[int]:
        """The literals that hold in no known layout with one of these counts, `undecided` cells aside."""
        if not self._showing & self.possible & ~counts:
            return []  # the layouts that show every value all still count
        literals = unseen(self.part, (layout for layout in self._layouts if counts >> layout.count(1) & 1))
        return [each for each in literals if self.part.cells[abs(each) - 1] not in undecided]

    def find_extreme(self, most: bool) -> None:
        """Learn the least count, or the greatest."""
        end = highest if most else lowest
        if end(self.sure) != end(self.possible):
            self._add(checked(self._problem.extreme(most), self.part))
            self.possible &= span(0, end(self.sure)) if most else -1 << end(self.sure)

    def probe(self, counts: int) -> None:
        """Learn of each of these counts whether some layout has it."""
        for count in members(counts & self.possible & ~self.sure):
            with closing(self._search(range(count, count + 1))) as search:
                layout = search.find()
            if layout is None:
                self.possible ^= 1 << count
            else:
                self._add(checked(layout, self.part, range(count, count + 1)))

    def refuted(self, wanted: list[int], counts: int) -> list[int]:
        """Those of the wanted literals that hold in no layout with one of these counts."""
        # A count that no layout has may as well be let in, which joins ranges.
        for run in runs(counts | span(0, highest(self.possible)) & ~self.possible):
            if wanted and span(run.start, run.stop - 1) & self.possible:
                refuted: list[int] = []
                with closing(self._search(run)) as search:
                    refute(search, self.part, wanted, refuted, self._add, run)
                wanted = refuted
        return wanted

    @cached_property
    def _problem(self) -> PartProblem:
        return self._backend(self.part)

    def _search(self, counts: range) -> LayoutSearch:
        low, high = counts[0], counts[-1]
        return self._problem.search(
            low if low > lowest(self.possible) else None, high if high < highest(self.possible) else None
        )

    def _add(self, layout: Layout) -> None:
        self._layouts.add(layout)
        self.sure |= 1 << layout.count(1)


def cut_pieces(components: list[Part], solved: list[Solved], backend: Backend) -> list[Piece]:
    """The components that are left once the backbone is settled, each with its share of the known layouts."""
    home = {cell: (each, index) for each in solved for index, cell in enumerate(each.part.cells)}
    pieces = []
    for cells, clues in components:
        share = itemgetter(*(home[cell][1] for cell in cells))  # of two cells or more: one alone is settled
        layouts = {bytes(share(layout)) for layout in home[cells[0]][0].layouts}
        pieces.append(Piece(Part(cells, clues), layouts, backend))
    return pieces
