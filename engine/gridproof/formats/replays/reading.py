"""Telling the kinds of recorded game apart, and reviewing one."""

import io
import os
from collections.abc import Iterator

from gridproof.core.proving.options import resolve
from gridproof.formats.entry import Entry, Unread
from gridproof.formats.replays import binary, rawvf, saved
from gridproof.formats.text import decode, tidy
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.playing.replays import Replay
from gridproof.minesweeper.playing.reviews import Review, review_replay
from gridproof.support.errors import BoardError

_MOST_BYTES = 16_000_000
_MOST_LATE = 3  # moves after the end. A fast player's hand goes on for a moment.


def review(game: Game | str | os.PathLike[str], *, time_limit: float | None = None) -> Review:
    """Grade every move of a `Game`, or of the game in a file. The limit is for each move.

    Raises `BoardError` for a file that cannot be replayed faithfully, and `OSError` if it cannot be opened.

    >>> review(Game.start("9x9x10", seed=1).open((4, 4))).moves[0].graded.grade
    'first'
    """
    options = resolve(time_limit=time_limit)
    if isinstance(game, Game):
        return review_replay(saved.read(saved.game_text(game)), options)
    if not isinstance(game, str | os.PathLike):
        raise BoardError(f"a review needs a Game or the path of a replay, not {type(game).__name__}")
    with open(game, "rb") as file:
        return review_replay(replay_in(file.read(_MOST_BYTES + 1), os.fspath(game)), options)


def is_replay(content: bytes, name: str) -> bool:
    """By its name or its start, without reading it."""
    head = decode(content[:2000])
    return bool(binary.kind_of(content, name)) or saved.GAME_FORMAT in head or rawvf.detect(head)


def replay_in(content: bytes, name: str) -> Replay:
    """Raises `BoardError`."""
    if len(content) > _MOST_BYTES:
        raise BoardError(f"a replay is limited to {_MOST_BYTES // 10**6} MB; this is larger")
    if kind := binary.kind_of(content, name):
        replay, late = binary.read(content, kind)
    elif saved.GAME_FORMAT in (text := decode(content)) and text.lstrip().startswith("{"):
        return saved.read(text)
    elif "\0" not in text and text.strip() and rawvf.detect(text := tidy(text)):
        replay, late = rawvf.read(text)
    else:
        raise BoardError(
            "this is no replay: give an AVF, EVF, MVF, RMV or RAWVF file, or a game that gridproof saved"
        )
    if replay.result is None or late > _MOST_LATE:
        fault = (
            "go on after the game has ended" if replay.result else "end with the game neither won nor lost"
        )
        raise BoardError(
            f"the game cannot be replayed faithfully: its moves {fault}. "
            "The file may be cut short, or the game played with question marks or other rules"
        )
    return replay


def replays(stream: io.BufferedIOBase, name: str) -> Iterator[Unread[Replay]]:
    """A file holds one."""
    content = stream.read(_MOST_BYTES + 1)
    yield Unread(_entry, (content, name), len(content))


def _entry(content: bytes, name: str) -> Entry[Replay]:
    try:
        return Entry(name, board=replay_in(content, name))
    except BoardError as error:
        return Entry(name, error=str(error))
