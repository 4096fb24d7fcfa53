"""One game, turn by turn, with the reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from gridproof.core.jobs.functions import explain
from gridproof.minesweeper.playing.autoplay import Autoplay
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Ending
from gridproof.minesweeper.playing.players import Player, player_for
from gridproof.minesweeper.position import Position
from gridproof.support.english import counted, listed
from gridproof.support.rectangles import Cell

TurnKind = Literal["opening", "proof", "guess"]

_MOST_TOLD = 2500  # cells. On a larger board, all that is proved between two guesses is one turn.
_MOST_STEPS = 2  # of those to a turn's first cell, the last are told


@dataclass(frozen=True)
class Turn:
    kind: TurnKind
    cells: tuple[Cell, ...]
    """Those that are clicked. Of a proof on a large board, none."""
    text: str
    before: Position = field(repr=False)
    after: Position = field(repr=False)
    result: Ending = None


def play_through(
    deal: Deal, *, strategy: Player | str = "default", time_limit: float | None = None
) -> Iterator[Turn]:
    """Play the deal. Without a `start`, the first click is its first safe cell in reading order.

    >>> [(turn.kind, turn.result) for turn in play_through(Deal(1, 4, frozenset({(0, 1)})))]
    [('opening', None), ('proof', 'won')]
    """
    player, game = player_for(strategy), Autoplay(deal, time_limit)
    while not game.result:
        kind: TurnKind
        before = game.position
        if game.left == deal.height * deal.width - len(deal.mines):
            kind, cells, text = "opening", [deal._first], f"Open {deal._first}."
        elif not (cells := game.proved_safe()):
            advice = game.advise(player)
            kind, cells, text = "guess", list(advice.moves), advice.text
        elif deal.height * deal.width <= _MOST_TOLD:
            kind, text = "proof", _reason(before, cells, time_limit)
        else:
            closed = game.left
            game.advance()
            kind, cells, text = "proof", [], f"Proof opens {counted(closed - game.left, 'cell')}."
        game.open(*cells)
        yield Turn(kind, tuple(cells), text, before, game.position, game.result)


def _reason(position: Position, safe: list[Cell], time_limit: float | None) -> str:
    steps = explain(position, safe[0], time_limit=time_limit).steps
    text = " ".join(step.text for step in steps[-_MOST_STEPS:])
    return f"{text} Also proved safe: {listed(safe[1:])}." if safe[1:] else text
