"""Every move of a game, graded by what the player could see. Their flags prove nothing, and are ignored."""

from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

from gridproof.core.jobs.functions import probabilities
from gridproof.core.proving.options import Options
from gridproof.minesweeper.playing import grading
from gridproof.minesweeper.playing.comparing import Advised, compared
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.figures import Figures, figures_of
from gridproof.minesweeper.playing.grading import MARKS, Grade
from gridproof.minesweeper.playing.minefield import Action, Ending
from gridproof.minesweeper.playing.replays import Moment, Replay
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Partial, Stop
from gridproof.support.english import listed
from gridproof.support.rectangles import Cell, block, with_marks

_NOT_COMPARED = "A limit ran out before gridproof found its own guess and the cost of this one."


@dataclass(frozen=True)
class Move:
    """A click or a chord that opened at least one hidden cell."""

    action: Action
    cell: Cell
    """The cell that was clicked, or the clue of a chord."""
    graded: Grade
    """Of the worst cell that it opened: among equals the mine that was hit, and otherwise the riskiest."""
    risk: float
    """The chance that any of those cells was a mine."""
    hit: Cell | None
    wrong_flags: tuple[Cell, ...]
    """For a chord: the flags around its clue that were on safe cells."""
    seen: Position = field(repr=False)
    """The board before it, with the player's flags."""
    advised: Advised | None = None
    """For a forced guess: what gridproof would have guessed, unless a limit ran out."""

    @property
    def text(self) -> str:
        flags = (
            f" with {'wrong flags' if self.wrong_flags[1:] else 'a wrong flag'} at {listed(self.wrong_flags)}"
        )
        chord = (
            f"A chord on {self.cell}{flags if self.wrong_flags else ''}. " if self.action == "chord" else ""
        )
        text = chord + self.graded.text
        if self.graded.grade == "guess":
            text += f" {self.advised.text if self.advised else _NOT_COMPARED}"
        if self.hit == self.graded.cell:
            text += f" The mine at {self.hit} ended the game."
        elif self.hit:
            text += f" The chord also opened {self.hit}, a mine that ended the game."
        return text


@dataclass(frozen=True)
class Review(Partial):
    """A game and its graded moves."""

    deal: Deal = field(repr=False)
    moves: tuple[Move, ...] = field(repr=False)
    result: Ending
    figures: Figures
    message: str | None = None
    stop: Stop | None = None

    @property
    def won(self) -> bool:
        return self.result == "won"

    @property
    def survival(self) -> float:
        """The chance of surviving all the guesses that were taken, the last one included."""
        return prod(1 - move.risk for move in self.moves)

    @property
    def avoidable(self) -> bool | None:
        """For a loss: whether its last move was a proved mine, or a guess while a cell was proved safe."""
        last = self.moves[-1].graded.grade if self.result == "lost" else "unresolved"
        return None if last == "unresolved" else last in ("needless", "mine")

    @property
    def ending(self) -> str:
        if self.result != "lost":
            return "The game was won." if self.won else "The game was not finished."
        return {
            True: "The loss was avoidable.",
            False: "The loss was not avoidable by proof: a guess was needed.",
            None: "Whether the loss was avoidable is not settled.",
        }[self.avoidable]

    def highlights(self, most: int) -> list[int]:
        """The places in `moves` of so many that mattered: the fatal one, mistakes, and risky guesses."""

        def weight(at: int) -> tuple[Any, ...]:
            move = self.moves[at]
            return move.hit is not None, bool(move.wrong_flags), MARKS.index(move.graded.grade), move.risk

        risky = (at for at, move in enumerate(self.moves) if move.risk or move.hit)
        return sorted(sorted(risky, key=weight, reverse=True)[:most])


def review_replay(replay: Replay, options: Options) -> Review:
    """Each move gets the time limit of the options."""
    options = replace(options, flags="check")
    moves = tuple(_graded(moment, replay.deal, options) for moment in replay.moments)
    review = Review(replay.deal, moves, replay.result, figures_of(replay))
    for number, move in enumerate(moves, start=1):
        if move.graded.message:
            return replace(review, message=f"at move {number}, {move.graded.message}", stop=move.graded.stop)
    return review


def _graded(moment: Moment, deal: Deal, options: Options) -> Move:
    action, cell, cells, rows = moment
    seen = Position(rows, len(deal.mines))
    hit = min(deal.mines.intersection(cells), default=None)
    grades = sorted(
        grading.grades(seen, cells, options), key=lambda each: (MARKS.index(each.grade), each.chance)
    )
    if not any(map(str.isdigit, set("".join(rows)))):
        return Move(action, cell, replace(grades[0], grade="first"), 0.0, hit, (), seen)
    around = block(cell, deal.height, deal.width) if action == "chord" else ()
    wrong = tuple(each for each in around if rows[each[0]][each[1]] == "F" and each not in deal.mines)
    worst = max(reversed(grades), key=lambda each: (MARKS.index(each.grade), each.cell == hit))
    risk = _risk(seen, grades, options)
    advised = compared(worst, risk, alone=len(cells) == 1) if worst.grade == "guess" else None
    return Move(action, cell, worst, risk, hit, wrong, seen, advised)


def _risk(seen: Position, grades: list[Grade], options: Options) -> float:
    """Each cell's chance is taken given that those before it are safe."""
    unsure = [each.cell for each in reversed(grades) if each.chance]
    safety = 1 - (grades[-1].chance or 0)
    for at in range(1, len(unsure)):
        if safety:
            given = Position(with_marks(seen.rows, dict.fromkeys(unsure[:at], "S")), seen.mines)
            grid = probabilities(given, flags="check", time_limit=options.time_limit).grid
            assert grid is not None
            safety *= 1 - float(grid[unsure[at]])
    return 1 - safety
