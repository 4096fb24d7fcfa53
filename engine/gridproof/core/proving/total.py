"""What the total adds to the constraints, found by the back end alone.

Free cells, which are in no constraint, are interchangeable. So the total only says that the components hold
from `left - free` to `left` mines between them, where `left` is the number of mines not yet placed.

`apply_lazily` keeps two sets of counts for each component: those it surely can hold, and those it possibly
can. Sharing the total out over the first gives counts that the other components surely leave room for. Over
the second, it gives counts that they possibly do. The sets are narrowed, cheapest step first, until their
difference cannot change a verdict. Each component is then proved again under its own counts, so no formula
spans two of them.

`apply_in_full` is the plain way: one cardinality constraint over every cell that is still unknown.
"""

from collections.abc import Iterable
from contextlib import closing

from gridproof.core.count_sets import highest, lowest
from gridproof.core.marking import MINE, SAFE, UNKNOWN, Clash, Marking
from gridproof.core.proving.backbone import checked, refute, unseen
from gridproof.core.proving.clues import Solved
from gridproof.core.proving.part import Backend, Part, parts_of
from gridproof.core.proving.piece import Piece, cut_pieces
from gridproof.core.rules_kernel import Frontier
from gridproof.core.totals import Shares, share_out, total_clash
from gridproof.support.deadlines import Deadline, Unfinished

_STEPS = "nearer extreme", "other extreme", "each count"


class Total:
    """The total of one system, to be applied once its constraints are solved."""

    def __init__(self, marking: Marking, frontier: Frontier, backend: Backend, deadline: Deadline) -> None:
        self._marking, self._frontier, self._backend, self._deadline = marking, frontier, backend, deadline
        self._unknown, self._left = marking.unknown(), marking.left()
        self.undecided: set[int] = set()
        """The cells that are known to go either way under the total."""
        self.met = False
        """Whether some layout is known to have the total."""
        if not 0 <= self._left <= self._unknown:
            raise total_clash([], self._unknown, self._left)

    def apply_lazily(self, solved: list[Solved]) -> None:
        if self._is_slack(solved):
            self.met = True
            return
        self._apply(cut_pieces(parts_of(self._frontier), solved, self._backend))

    def _apply(self, pieces: list[Piece]) -> None:
        shares = self._narrow(pieces)
        if not (shares.free_mine and shares.free_safe):
            for cell in self._free_cells(piece.part for piece in pieces):
                self._marking.marks[cell] = MINE if shares.free_mine else SAFE
        for piece, counts in sorted(
            zip(pieces, shares.allowed, strict=True), key=lambda each: len(each[0].part.cells)
        ):
            self._deadline.check()
            self._frontier.settle(
                piece.part.cells, piece.refuted(piece.unseen(counts, self.undecided), counts)
            )
            self.undecided.update(at for at in piece.part.cells if self._marking.marks[at] == UNKNOWN)

    def apply_in_full(self) -> None:
        # Neighbours in a component stay neighbours in the constraint, which matters more than its encoding.
        (joint,) = parts_of(self._frontier, len(self._marking.marks)) or [Part([], [])]
        part = Part(joint.cells + self._free_cells([joint]), joint.clues)
        counts = range(self._left, self._left + 1)
        refuted: list[int] = []
        with closing(self._backend(part).search_exactly(self._left)) as search:
            first = search.find()
            if first is None:
                raise Clash("gap")
            wanted = unseen(part, [checked(first, part, counts)])
            self.met = True
            try:
                refute(search, part, wanted, refuted, lambda _: None, counts)
            finally:
                self._frontier.settle(part.cells, refuted)

    def _is_slack(self, solved: list[Solved]) -> bool:
        """Whether any choice of the known layouts leaves the free cells both a mine and a safe cell."""
        free, least, greatest = self._unknown, 0, 0
        for each in solved:
            counts = [layout.count(1) - each.mined for layout in each.layouts]
            free -= each.undecided
            least += min(counts)
            greatest += max(counts)
        spare = 1 if free else 0
        return self._left - free + spare <= least and greatest <= self._left - spare

    def _narrow(self, pieces: list[Piece]) -> Shares:
        """Shares of the total that give the same verdicts as the true ones would."""
        free = self._unknown - sum(len(piece.part.cells) for piece in pieces)
        too_few = sum(lowest(piece.sure) + highest(piece.sure) for piece in pieces) + free < 2 * self._left
        for step in (*_STEPS, None):
            possible = [piece.possible for piece in pieces]
            inner = share_out([piece.sure for piece in pieces], free, self._left)
            outer = share_out(possible, free, self._left)
            self.met = inner.feasible
            if not outer.feasible:
                raise total_clash(possible, free, self._left)
            if inner._replace(allowed=outer.allowed) == outer and not any(
                more & ~counts & piece.possible and piece.unseen(counts, self.undecided)
                for piece, counts, more in zip(pieces, inner.allowed, outer.allowed, strict=True)
            ):
                return inner
            for piece, wanted in zip(pieces, outer.allowed, strict=True) if step else ():
                self._deadline.check()
                self._learn(str(step), piece, wanted, too_few)
        raise Unfinished("the solver's answers on the number of mines contradict one another")

    def _learn(self, step: str, piece: Piece, wanted: int, too_few: bool) -> None:
        if step == "each count":
            piece.probe(wanted)
        else:
            piece.find_extreme(most=too_few != (step == "other extreme"))

    def _free_cells(self, parts: Iterable[Part]) -> list[int]:
        return sorted(set(self._marking.places("H")).difference(*(part.cells for part in parts)))
