"""Help for a person in the middle of a game. It sees what they see, and trusts none of their flags."""

from dataclasses import dataclass

from gridproof.core.explaining.steps import Step
from gridproof.core.jobs.explanation import first_steps
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import resolve
from gridproof.minesweeper.playing.advice import SHOWN
from gridproof.minesweeper.playing.moves import advice_on
from gridproof.minesweeper.playing.players import player_for
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Deadline
from gridproof.support.english import counted, listed, stated
from gridproof.support.rectangles import Cell, with_marks
from gridproof.support.rectangles_kernel import cells_marked


@dataclass(frozen=True)
class Hint:
    """What to do next in a `Game`, and why."""

    moves: tuple[Cell, ...]
    """The cells to open."""
    flags: tuple[Cell, ...]
    """Proved mines that have no flag yet."""
    text: str
    guess: bool = False
    """Whether the move may lose the game."""
    steps: tuple[Step, ...] = ()
    known: tuple[Cell, ...] = ()
    """The flags that are proved right. The steps rest on these, and on no others."""


def hint_for(position: Position, rule: str, everything: bool, time_limit: float | None) -> Hint:
    """The position has a total. Raises `Inconsistent` only if its clues are at fault."""
    inquiry = Inquiry(position, resolve(time_limit=time_limit))
    verdicts, deadline = inquiry.verdicts(), inquiry.deadline
    flagged = frozenset(cells_marked(position.rows, "F"))
    unflagged = tuple(sorted(verdicts.mined - flagged))
    if not verdicts.safe:
        advice = advice_on(inquiry, player_for("default"), rule, SHOWN)
        assert advice is not None
        if advice.options or not any(map(str.isdigit, "".join(position.rows))):
            lead = "Nothing is proved safe so far." if verdicts.message else "Nothing is safe."
            return Hint(advice.moves, unflagged, f"{lead} {advice.text}", guess=True)
        return Hint(advice.moves, unflagged, advice.text)
    known = flagged & verdicts.mined
    steps = () if everything or verdicts.message else _steps(position, flagged - known, deadline)
    if not steps:
        text = f"Proof shows {counted(len(verdicts.safe), 'safe cell')}."
        return Hint(tuple(sorted(verdicts.safe)), unflagged, text)
    safe = steps[-1].safe
    text = f"{stated(dict.fromkeys(safe, False))}."
    if wrong := flagged.intersection(safe):
        text += f" Your {'flags are' if len(wrong) > 1 else 'flag is'} wrong at {listed(wrong)}."
    mined = tuple(sorted(cell for step in steps for cell in step.mined))
    return Hint(safe, mined, text, steps=steps, known=tuple(sorted(known)))


def _steps(position: Position, doubtful: frozenset[Cell], deadline: Deadline) -> tuple[Step, ...]:
    """Starting from the right flags spares the player the steps that they have taken already.

    Only flags that are proved right are left to be trusted.
    """
    position = Position(with_marks(position.rows, dict.fromkeys(doubtful, "H")), position.mines)
    return first_steps(
        Inquiry(position, resolve("trust"), deadline).verdicts(), 1, deadline, whole=True
    ).steps
