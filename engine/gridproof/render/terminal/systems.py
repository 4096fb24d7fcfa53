"""The views of a system, which has no grid: a summary of any size, with the first few names of each list."""

from collections.abc import Sequence
from typing import Any

from gridproof.core.explaining.steps import Step
from gridproof.core.jobs.odds import Odds
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.system import System
from gridproof.render import summaries
from gridproof.render.outcome import Outcome
from gridproof.render.records import in_order
from gridproof.render.terminal.screen import Screen, duration
from gridproof.support.english import counted, escaped, percent

_MOST_NAMES, _MOST_STEPS, _LEVELS = 12, 200, 3


class _View:
    def __init__(self, screen: Screen, system: System) -> None:
        self._screen, self._system, self.marking = screen, system, system._marking()
        self.shortened = False

    def say(self, text: str) -> None:
        """For what the engine has not worded already."""
        self.tell(self.marking.worded(text))

    def tell(self, text: str) -> None:
        self._screen.prose("\n".join(map(escaped, text.split("\n"))))

    def names(self, items: Sequence[Any], number: int | None = None) -> str:
        more = (number or len(items)) - _MOST_NAMES
        self.shortened |= more > 0
        return " ".join(map(str, items[:_MOST_NAMES])) + (f" and {more:,} more" if more > 0 else "") or "none"

    def verdicts(self, verdicts: Verdicts) -> None:
        words = ("false", "true") if self.marking.formula else ("safe", "mined")
        self.tell(summaries.tally(verdicts).replace("safe", words[0]).replace("mined", words[1]))
        for mark, word in zip("SM~", (*words, "unresolved"), strict=True):
            if cells := verdicts._cells(mark):
                self.tell(f"{word.capitalize()}: {self.names(cells)}")
        if verdicts.uses_count:
            self.say(summaries.by_total(verdicts))
        if verdicts.consistent is None:
            self.say(summaries.MAY_NOT_FIT)

    def odds(self, odds: Odds) -> None:
        self.say(f"{summaries.layouts(odds)}.")
        if levels := odds._safest(_LEVELS, _MOST_NAMES):
            self.say(
                "The cells with the lowest chance of a mine" + ("" if odds.exact else ", by estimate") + ":"
            )
        for chance, cells, number in levels:
            exact = f" = {odds.fractions[cells[0]]}" if odds.fractions else ""
            self.tell(f"  {percent(chance)}{exact}: {self.names(cells, number)}")

    def steps(self, steps: Sequence[Step]) -> None:
        for number, step in enumerate(steps[:_MOST_STEPS], start=1):
            self.tell(f"{number}. {step.text}\n")
        if not all(step.minimal for step in steps):
            self.tell("Some steps may cite more constraints than they need.\n")
        if len(steps) > _MOST_STEPS:
            self.tell(
                f"--json has the other {len(steps) - _MOST_STEPS:,} steps, and --cell those of one name.\n"
            )

    def layout(self, title: str, mines: frozenset[Any]) -> None:
        self.tell(
            f"{self.marking.worded(f'{title} has these mines')}: {self.names(in_order(self._system, mines))}"
        )


def show(screen: Screen, name: str, outcome: Outcome[System, Any], kind: str, reasons: bool = False) -> None:
    """`kind` names the view that a position would get."""
    system = outcome.entry.board
    result: Any = outcome.result
    assert system
    view, sizes = _View(screen, system), system._sizes()
    screen.title(name, view.marking.worded(sizes))
    screen.say()
    if conflict := outcome.conflict:
        view.say(summaries.NO_LAYOUT)
        view.tell(conflict.text)
        subset = "A minimal unsatisfiable subset" if conflict.minimal else "An unsatisfiable subset"
        size = counted(len(conflict.clues), "constraint") + " and the total" * conflict.uses_count
        view.tell(f"{subset}, of {size}: {view.names(conflict.clues)}")
    elif kind == "samples":
        for number, layout in enumerate(result.layouts, start=1):
            view.layout(f"Sample {number:,}", layout)
    elif kind == "explanation":
        view.steps(result.steps)
        for title, layout in zip(
            ("One layout", "Another"),
            vars(result.witnesses).values() if result.witnesses else (),
            strict=False,
        ):
            view.layout(title, layout)
        view.tell(result.text) if result.text else view.verdicts(result.verdicts)
    else:
        view.steps(result.steps if reasons else ())
        view.verdicts(result.verdicts if kind == "odds" else result)
        if kind == "odds":
            view.odds(result.odds)
    screen.say(f"That took {duration(outcome.seconds)}." + " --json has the lists in full." * view.shortened)
