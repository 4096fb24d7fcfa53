"""Positions that are met in play, with their true mines, as arrays."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from gridproof.minesweeper.playing.autoplay import Autoplay
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.strategies import STRATEGIES
from gridproof.support.errors import OptionError

_MOST_EMPTY_GAMES = 1000
_AS_SEEN = bytes(mark - ord("0") if mark in b"012345678" else 255 for mark in range(256))


def positions_met(
    deal_for: Callable[[int], Deal], wanted: int, time_limit: float | None = None
) -> Iterator[tuple[NDArray[np.int8], NDArray[np.bool_]]]:
    """So many positions in all, a game at a time: its boards, with -1 for hidden, and the mines of each."""
    last_found = 0
    for number in count():
        deal = deal_for(number)
        if len(boards := _game(deal, time_limit)[:wanted]):
            layout = np.zeros((deal.height, deal.width), np.bool_)
            layout[tuple(zip(*deal.mines, strict=True))] = True
            yield boards, np.broadcast_to(layout, boards.shape)
            wanted, last_found = wanted - len(boards), number
        if not wanted:
            return
        if number - last_found > _MOST_EMPTY_GAMES:
            raise OptionError(
                f"on {deal.size} the first click wins the game, so there are no positions to meet"
            )


def _game(deal: Deal, time_limit: float | None) -> NDArray[np.int8]:
    """The board before each turn but the first. A turn opens all that is proved safe, or the safest guess."""
    game, seen = Autoplay(deal, time_limit), bytearray()
    sheet = game.sheet
    game.open(deal._first)
    while not game.result:
        seen += sheet.marks[sheet.start : sheet.start + sheet.height * sheet.stride]
        game.open(*game.proved_safe() or [game.guess(STRATEGIES["safest"])])
    boards = np.frombuffer(seen.translate(_AS_SEEN), np.int8).reshape(-1, sheet.height, sheet.stride)
    return boards[:, :, : sheet.width]
