"""A game in gridproof's own form: a JSON object with the mines and the moves."""

import os
from typing import Any

import msgspec

from gridproof.formats.deals import deal_of_rows
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.playing.minefield import Action, Minefield
from gridproof.minesweeper.playing.replays import Replay, check_moves, replayed
from gridproof.support.errors import BoardError
from gridproof.support.files import Guard, is_own
from gridproof.support.json_text import encoded
from gridproof.support.rectangles import checked_cell

GAME_FORMAT = "gridproof game"
_VERSION = 1


class _Saved(msgspec.Struct):
    layout: list[str]
    moves: list[tuple[Action, int, int]]


def game_text(game: Game) -> str:
    if game.deal is None:
        raise BoardError("the game has no mines yet, since they are dealt at the first click")
    layout, moves = game.deal._solution.rows(), [(action, *cell) for action, cell in game.moves]
    record = {"format": GAME_FORMAT, "version": _VERSION, "layout": layout, "moves": moves}
    return encoded(record, spaced=True) + "\n"


def save_game(game: Game, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a game for `review`. It replaces a saved game, but any other file only with `overwrite`."""
    Guard(overwrite).write(path, game_text(game), ours=is_own(path, "game"))


def read(text: str) -> Replay:
    """
    >>> read('{"version": 1, "layout": ["01*"], "moves": [["click", 0, 0]]}').result
    'won'
    """
    try:
        record = msgspec.json.decode(text, type=dict[str, Any])
        if record.get("version") != _VERSION:
            raise BoardError(f"this game is not saved in version {_VERSION}; it may need a newer gridproof")
        saved = msgspec.convert(record, _Saved)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BoardError(f"the saved game cannot be read: {error}") from None
    check_moves(sum(map(len, saved.layout)), len(saved.moves))
    deal = deal_of_rows(saved.layout)
    moves = [(action, checked_cell(cell, deal.height, deal.width)) for action, *cell in saved.moves]
    return replayed(Minefield(deal), moves)
