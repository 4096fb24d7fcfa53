"""One game, turn by turn, with the reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from gridproof.core.jobs.functions import explain
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.players import Player, player_for
from gridproof.minesweeper.playing.selfplay import table_for
from gridproof.minesweeper.playing.table import Table
from gridproof.minesweeper.position import Position
from gridproof.support.english import counted, listed
from gridproof.support.rectangles import Cell

_MOST_TOLD = 2500  # cells. On a larger board, all that is proved between two guesses is one turn.
_MOST_STEPS = 2  # of those to a turn's first cell, the last are told


@dataclass(frozen=True)
class Turn:
    kind: Literal["opening", "proof", "guess"]
    cells: tuple[Cell, ...]
    """Those that are clicked. Of a proof on a large board, none."""
    text: str
    before: Position = field(repr=False)
    after: Position = field(repr=False)
    result: Literal["won", "lost"] | None = None


def play_through(
    deal: Deal, *, strategy: Player | str = "default", time_limit: float | None = None
) -> Iterator[Turn]:
    """Play the deal. Without a `start`, the first click is its first safe cell in reading order.

    >>> [(turn.kind, turn.result) for turn in play_through(Deal(1, 4, frozenset({(0, 1)})))]
    [('opening', None), ('proof', 'won')]
    """
    player, table = player_for(strategy), table_for(deal, time_limit)
    cells = ((row, column) for row in range(deal.height) for column in range(deal.width))
    cell = deal.start or next(each for each in cells if each not in deal.mines)
    kind: Literal["opening", "guess"] = "opening"
    text, before = f"Open {cell}.", table.position
    while cell not in deal.mines:
        table.open(cell, spread=True)
        yield (turn := _turn(table, kind, (cell,), text, before))
        while not turn.result and (safe := table.proved_safe()):
            if deal.height * deal.width <= _MOST_TOLD:
                steps = explain(turn.after, safe[0], time_limit=time_limit).steps
                text = " ".join(step.text for step in steps[-_MOST_STEPS:])
                if len(safe) > 1:
                    text += f" Also proved safe: {listed(safe[1:])}."
                table.open(*safe, spread=True)
            else:
                table.advance()
                opened = "".join(turn.after.rows).count("H") - "".join(table.position.rows).count("H")
                safe, text = [], f"Proof opens {counted(opened, 'cell')}."
            yield (turn := _turn(table, "proof", tuple(safe), text, turn.after))
        if turn.result:
            return
        advice = table.advise(player)
        kind, (cell,), text, before = "guess", advice.moves, advice.text, turn.after
    yield Turn("guess", (cell,), text, before, before, "lost")


def _turn(
    table: Table,
    kind: Literal["opening", "proof", "guess"],
    cells: tuple[Cell, ...],
    text: str,
    before: Position,
) -> Turn:
    after = table.position
    return Turn(
        kind, cells, text, before, after, "won" if "".join(after.rows).count("H") == after.mines else None
    )
