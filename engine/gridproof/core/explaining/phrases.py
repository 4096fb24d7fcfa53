"""Sentences about one or two constraints, in a player's words."""

from collections.abc import Iterable, Mapping, Sequence

from gridproof.core.explaining.clues import Clue
from gridproof.core.marking import Marking
from gridproof.support.english import counted, joined, listed, sentence, stated


class Words:
    """Speaks of the cells and constraints of one marking, by the names that it gives them."""

    def __init__(self, marking: Marking) -> None:
        self.cell, self._constraint = marking.cell_name, marking.constraint_name
        self.noun, self.whole = marking.noun, marking.whole
        self._formula = marking.formula

    def spelled(self, clue: Clue) -> bool:
        """Whether the clue is told in terms of conditions that hold, and not of mines."""
        return self._formula or bool(clue.negated)

    def the(self, clue: Clue) -> str:
        return self._constraint(clue.at)

    def cells(self, some: Iterable[int]) -> str:
        return listed(some, self.cell)

    def clues(self, some: Sequence[Clue], most: int = 4) -> str:
        return joined(some, most, f"more {self.noun}", name=self.the)

    def stated(self, facts: Mapping[int, bool]) -> str:
        return stated(facts, self.cell)

    def needs(self, clue: Clue) -> str:
        """The lower bound, with the subtraction if some of the clue's mines are known."""
        return self._asks(clue, "needs" if clue.exact else "needs at least", clue.low)

    def allows(self, clue: Clue) -> str:
        """The same for the upper bound."""
        return self._asks(clue, "needs" if clue.exact else "allows at most", clue.high)

    def one_clue(self, clue: Clue, facts: Mapping[int, bool]) -> str:
        """Why a clue gives these facts, which may be only some of those that it shows."""
        if self.spelled(clue):
            return self._by_conditions(clue)
        if clue.high:
            room = f"only {counted(len(clue.cells), 'cell')} left for {'it' if clue.low == 1 else 'them'}"
            which = f", {self.cells(clue.cells)}" if len(facts) < clue.low else ""
            return f"{self.needs(clue)}, with {room}{which}"
        if not clue.found:
            return f"{self.the(clue)} touches no mine"
        mines = "mine" if clue.found == 1 else f"{clue.found} mines"
        return (
            f"{self.the(clue)} already has {f'its {mines}' if clue.exact else f'the {mines} that it allows'}"
        )

    def one_clue_fails(self, clue: Clue) -> str:
        if self.spelled(clue):
            return self._by_conditions(clue)
        if clue.high < -clue.found or clue.high < clue.low <= len(clue.cells):
            return f"{self.the(clue)} asks for a number of mines that there cannot be"
        if clue.high < 0:
            return f"{self.the(clue)} touches {counted(clue.found, 'mine')}, which is too many"
        room = f"only {counted(len(clue.cells), 'cell')}" if clue.cells else "no cell"
        return f"{self.needs(clue)}, but has {room} left"

    def two_clues(self, more: Clue, less: Clue, facts: Mapping[int, bool]) -> str:
        """Why the two-clue rule gives these facts, ending with them."""
        shared, own = more.cells & less.cells, more.cells - less.cells
        mined = {cell: True for cell, value in facts.items() if value}
        safe = {cell: False for cell, value in facts.items() if not value}
        if not own:
            among = f"{self.needs(more)}, among {self.cells(shared)}"
            touches = "both" if len(shared) == 2 else "all"
            them = "that mine" if less.high == 1 else "those mines"
            return (
                f"{sentence(among)} {sentence(self.allows(less))} "
                f"It touches {touches} of those cells too, so it gets {them} there and can take no other. "
                f"So {self.stated(safe)}."
            )
        text = f"{self._sharing(more, less)} has just {counted(len(own), 'other cell')}"
        if len(mined) < len(own):
            text += f", {self.cells(own)}"
        text += f". So {self.stated(mined)}." if mined else "."
        if safe:
            text += (
                f" The shared cells must then hold {counted(less.high, 'mine')}, all that {self.the(less)} "
                f"{'needs' if less.exact else 'allows'}. So {self.stated(safe)}."
            )
        return text

    def two_clues_fail(self, more: Clue, less: Clue) -> str:
        own = more.cells - less.cells
        room = f"only {counted(len(own), 'other cell')}" if own else "no other cell"
        return f"{self._sharing(more, less)} has {room}."

    def _by_conditions(self, clue: Clue) -> str:
        """Why a clue settles its cells, or fails."""
        the, term, room = self.the(clue), "literal" if self._formula else "condition", len(clue.cells)
        if clue.high < -clue.found or clue.high < clue.low <= room:
            return f"{the} has bounds that cannot be met"
        if clue.high <= 0:
            held = f"has {counted(clue.found, f'true {term}')}" if clue.found else f"allows no true {term}"
            return f"{the} {held}" + (
                ", which is too many" if clue.high else ", and allows no more" * bool(clue.found)
            )
        needs = f"{the} needs {counted(clue.low, 'more ' * bool(clue.found) + f'true {term}')}"
        if clue.low > room:
            return f"{needs}, but has {f'only {room:,}' if room else 'none'} left"
        if room == 1 and not clue.found:
            return f"{the} has only one {term} left that can be true"
        return f"{needs}, and has only {room:,} left that can be true"

    def _asks(self, clue: Clue, verb: str, mines: int) -> str:
        if not clue.found:
            return f"{self.the(clue)} {verb} {counted(mines, 'mine')}"
        return f"{self.the(clue)} has {counted(clue.found, 'mine')} already and {verb} {mines} more"

    def _sharing(self, more: Clue, less: Clue) -> str:
        """The start of an argument, up to the word before what `more` has outside `less`."""
        return (
            f"{sentence(self.allows(less))} {sentence(self.needs(more))} The cells that both touch, "
            f"{self.cells(more.cells & less.cells)}, hold at most {less.high}, or the first would have too "
            f"many. So the second needs {more.low} - {less.high} = {counted(more.low - less.high, 'mine')} "
            "elsewhere, and it"
        )
