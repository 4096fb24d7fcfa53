"""Marks for replies, and for other people's keys. The truth is proved afresh, and never read from a key."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from gridproof.core.jobs.functions import prove
from gridproof.core.proving.verdicts import Verdicts
from gridproof.learning.replies import Answer, answer_in
from gridproof.minesweeper.labelling import TIME_LIMIT
from gridproof.minesweeper.position import Position
from gridproof.support.errors import check_choice
from gridproof.support.rectangles import Cell

LISTS = "safe", "mined"
KINDS = "provable", "lucky", "wrong", "invalid", "missed"


@dataclass(frozen=True)
class Marks:
    """Each cell that an answer lists is of one of the first four kinds."""

    readable: bool
    provable: tuple[Cell, ...] = ()
    lucky: tuple[Cell, ...] = ()
    """It can go either way, so the answer is at best lucky."""
    wrong: tuple[Cell, ...] = ()
    """The opposite is proved."""
    invalid: tuple[Cell, ...] = ()
    """It is open, or off the board."""
    missed: tuple[Cell, ...] = ()
    """It is provable, and not in its list."""

    @property
    def correct(self) -> bool:
        """Whether the answer is the complete key."""
        return self.readable and not (self.lucky or self.wrong or self.invalid or self.missed)

    @property
    def reward(self) -> float:
        """The provable share of the cells listed or missed; but 0 for a wrong cell or an unreadable reply."""
        if self.correct or self.wrong or not self.readable:
            return float(self.correct)
        return len(self.provable) / sum(len(getattr(self, kind)) for kind in KINDS)


def mark(task: Mapping[str, Any] | Position, reply: str, asked: Collection[str] = LISTS) -> Marks:
    """Mark a reply to a task, which has `rows` and `mines`. Only the lists that were `asked` for count.

    Raises `Inconsistent` or `Unfinished` if the task has no complete key.

    >>> marks = mark({"rows": ["1HH", "HHH"], "mines": 1}, '{"safe": [[0, 2], [0, 1]], "mined": []}')
    >>> marks.provable, marks.lucky, marks.missed
    (((0, 2),), ((0, 1),), ((1, 2),))
    """
    if not isinstance(reply, str):
        raise TypeError(f"a reply is the text that the model wrote, not {type(reply).__name__}")
    for name in asked:
        check_choice("asked", name, LISTS)
    position = task if isinstance(task, Position) else Position(task["rows"], task.get("mines"))
    return marks_for(key_of(position), answer_in(reply, asked), asked)


def key_of(position: Position, time_limit: float | None = TIME_LIMIT) -> Verdicts:
    """Verdicts that are complete."""
    (verdicts := prove(position, time_limit=time_limit))._require_all()
    return verdicts


def marks_for(key: Verdicts, answer: Answer | None, asked: Collection[str]) -> Marks:
    if answer is None:
        return Marks(False)
    kinds: dict[str, set[Cell]] = {kind: set() for kind in KINDS}
    for name in asked:
        listed, own, opposite = answer[name], *((key.safe, key.mined)[:: 1 if name == "safe" else -1])
        kinds["provable"] |= listed & own
        kinds["lucky"] |= listed & key.undecided
        kinds["wrong"] |= listed & opposite
        kinds["invalid"] |= listed - own - opposite - key.undecided
        kinds["missed"] |= own - listed
    return Marks(True, *(tuple(sorted(kinds[kind])) for kind in KINDS))
