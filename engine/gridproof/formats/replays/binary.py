"""AVF, EVF, MVF and RMV files, through ms-toollib. A bad file aborts it, so it runs in a worker."""

import atexit
import os
import pickle
import threading
from contextlib import ExitStack, chdir
from functools import cache, partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

from gridproof.minesweeper.board import Board
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Action, Minefield
from gridproof.minesweeper.playing.replays import Moment, Replay, check_moves, lasting, replayed
from gridproof.support.errors import BoardError
from gridproof.support.workers.pools import WorkerLost
from gridproof.support.workers.processes import Worker, unpacked

_KINDS = ("avf", "evf", "mvf", "rmv")
_STARTS = {b"*rmv": "rmv", b"\x11M": "mvf"}
_SECONDS = 20
_CLICK, _FATAL = 2, 4  # the range of the library's `useful_level` for a move that opens a cell
_MARKS = dict(enumerate("012345678")) | {11: "F"}
_lock = threading.Lock()


def kind_of(content: bytes, name: str) -> str | None:
    """AVF and EVF have no mark of their own, so they are known only by their names."""
    suffix = os.path.splitext(name)[1][1:].lower()
    by_start = (kind for start, kind in _STARTS.items() if content.startswith(start))
    return next(by_start, suffix if suffix in _KINDS else None)


def read(content: bytes, kind: str) -> tuple[Replay, int]:
    """The game, and how many moves the file has after its end."""
    if find_spec("ms_toollib") is None:
        raise BoardError(f"reading {kind.upper()} files needs ms-toollib: pip install 'gridproof[replays]'")
    try:
        with _lock, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            task = pickle.dumps(partial(_read_in, folder, content, kind))
            found: tuple[Replay, int] = unpacked(_worker().run(task, _SECONDS))
    except BoardError:
        raise
    except (WorkerLost, ValueError, RuntimeError, IndexError, OverflowError):
        old = ", or older than Minesweeper Clone 0.97" if kind == "mvf" else ""
        raise BoardError(
            f"this {kind.upper()} replay cannot be read: it is cut short or damaged{old}"
        ) from None
    return found


@cache
def _worker() -> Worker:
    atexit.register((stack := ExitStack()).close)
    stack.callback((worker := Worker(stack.enter_context(open(os.devnull, "wb")))).bury)  # noqa: SIM115
    return worker


def _read_in(folder: str, content: bytes, kind: str) -> tuple[Replay, int]:
    with chdir(folder):  # as it aborts, the library writes crash.log into the working directory
        return _read(content, kind)


def _read(content: bytes, kind: str) -> tuple[Replay, int]:
    import ms_toollib

    video = getattr(ms_toollib, f"{kind.title()}Video")(raw_data=content)
    video.parse()
    video.analyse()
    layout = video.board
    mines = frozenset(
        (row, column) for row, line in enumerate(layout) for column, at in enumerate(line) if at < 0
    )
    deal, moments, after, last = Deal(len(layout), len(layout[0]), mines), [], 0, None
    for event in video.events:
        if not event.event.is_mouse():
            continue
        mouse = event.event.unwrap_mouse()
        after += mouse.mouse == "lc"
        if _CLICK <= event.useful_level <= _FATAL:
            field = _field(deal, event.prior_game_board)
            cell = mouse.y // video.pix_size, mouse.x // video.pix_size
            action: Action = "chord" if field.board[cell].isdigit() else "click"
            if cells := field.targets(action, cell):
                moments.append(Moment(action, cell, cells, field.board.rows()))
                check_moves(deal.height * deal.width, len(moments))
                after, last = 0, event
    if last is None:
        return replayed(Minefield(deal), ()), after
    field = _field(deal, last.next_game_board)
    field.open(*moments[-1].cells)  # which finds the mine that was hit, if one was
    counts = last.key_dynamic_params
    clicks = counts.left + counts.right + counts.double
    return Replay(deal, tuple(moments), field.result, field.board.rows(), clicks, lasting(video.rtime)), after


def _field(deal: Deal, shown: Any) -> Minefield:
    """The library follows the mouse by each program's rules, so the board is taken from it."""
    rows = ["".join(_MARKS.get(cell, "H") for cell in row) for row in shown.game_board]
    return Minefield(deal, Board(rows, len(deal.mines)))
