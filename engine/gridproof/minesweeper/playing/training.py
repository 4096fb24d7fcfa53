"""Positions that are met in play, with their true mines, as arrays; and the split of any position."""

from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.minesweeper.arrays import checked_array
from gridproof.minesweeper.playing.autoplay import Autoplay
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.strategies import STRATEGIES
from gridproof.minesweeper.position import Position
from gridproof.support.errors import OptionError

_MOST_EMPTY_GAMES = 1000
_AS_SEEN = bytes(mark - ord("0") if mark in b"012345678" else 255 for mark in range(256))


def split_of(board: Any) -> str:
    """Of a `Position` or an array: "test" for one in ten, else "train". Flags and the total play no part.

    >>> split_of([[1, -1, -1], [-1, -1, -1]]) == split_of(Position(["HH", "HH", "H1"]))
    True
    """
    array = board.to_array() if isinstance(board, Position) else checked_array(board, 2)
    return split_at(fingerprint(np.where((array >= 0) & (array <= 8), array.astype(np.int8), np.int8(-1))))


def fingerprint(board: NDArray[np.int8]) -> int:
    """It is the same for each rotation and reflection. It must never change, or old splits would meet new."""
    upright = [each for each in (board, board.T) if len(each) == min(board.shape)]
    forms = [form.tobytes() for each in upright for form in (each, each[::-1])]
    least = min(forms + [form[::-1] for form in forms])
    return int.from_bytes(blake2b(b"%d " % min(board.shape) + least, digest_size=8).digest())


def split_at(fingerprint: int) -> str:
    return "train" if fingerprint % 10 else "test"


def positions_met(
    deal_for: Callable[[int], Deal], wanted: int, time_limit: float | None = None, split: str | None = None
) -> Iterator[tuple[NDArray[np.int8], NDArray[np.bool_], NDArray[np.int64]]]:
    """So many positions in all, a game at a time: its boards, with -1 for hidden, mines and number."""
    last_found = 0
    for number in count():
        deal = deal_for(number)
        boards = _game(deal, time_limit)
        if split:
            boards = boards[[split_at(fingerprint(board)) == split for board in boards]]
        if len(boards := boards[:wanted]):
            layout = np.zeros((deal.height, deal.width), np.bool_)
            layout[tuple(zip(*deal.mines, strict=True))] = True
            yield boards, np.broadcast_to(layout, boards.shape), np.full(len(boards), number, np.int64)
            wanted, last_found = wanted - len(boards), number
        if not wanted:
            return
        if number - last_found > _MOST_EMPTY_GAMES:
            cause = f"no game meets the {split} split" if split else "the first click wins the game"
            raise OptionError(f"on {deal.size} {cause}, so there are no positions to meet")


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
