"""Label a file of boards into a folder of arrays, in constant memory, and go on after a kill."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gridproof.batch.array_files import ArrayFiles
from gridproof.batch.store import cannot_resume, check_same
from gridproof.core.jobs.functions import prove
from gridproof.formats import npy
from gridproof.formats.results import LABEL_ARRAYS, LABELS_FILE
from gridproof.minesweeper.arrays import checked_array
from gridproof.minesweeper.labelling import Labelling, Labels, Status, totals_of
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Unfinished
from gridproof.support.errors import BoardError
from gridproof.support.files import Guard, is_own
from gridproof.support.json_text import encoded
from gridproof.support.workers.runner import Work, Workers

_FORMAT, _VERSION = "gridproof labels", 2
_BLOCK_CELLS, _WORKER_BLOCK_CELLS = 4_000_000, 500_000  # several blocks are under way for each worker

_Block = tuple[NDArray[Any], NDArray[np.intc] | None]


class LabelRun(msgspec.Struct):
    """What a folder of labels was made from. It is kept there, so that only the same work is resumed."""

    format: str
    version: int
    shape: tuple[int, ...]
    checksum: int
    hidden: int
    flag: int
    time_limit: float | None
    flags: str = "trust"
    dtype: str | None = None
    """Version 1 has neither of the last two."""

    @staticmethod
    def stored(folder: str) -> "LabelRun | None":
        """That of an earlier run, if there was one."""
        if not (path := Path(folder, LABELS_FILE)).exists():
            return None
        try:
            run = msgspec.json.decode(path.read_bytes(), type=LabelRun)
        except (msgspec.MsgspecError, OSError) as error:
            raise cannot_resume(folder, f"its {LABELS_FILE} cannot be read: {error}") from None
        if run.format != _FORMAT or run.version > _VERSION:
            raise cannot_resume(folder, f"it is in version {run.version} of {run.format!r}, which is unknown")
        return run

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("hidden", "flag", "flags", "time_limit")}


class BoardFile:
    """The boards of a `.npy` or `.npz` file, with their totals."""

    def __init__(self, path: str, mines: int | str | None) -> None:
        """`mines` is one total, or a `.npy` file of them. It overrides those of a `.npz` file."""
        self.paths = [path, mines] if isinstance(mines, str) else [path]
        self._stamp = _stamp(path)
        boards, own = _loaded(path)
        self.shape, self.dtype = checked_array(boards, 3).shape, boards.dtype.str
        self._in_memory = None if isinstance(boards, np.memmap) else boards
        given = _loaded(mines)[0] if isinstance(mines, str) else mines
        self.totals = totals_of(own if given is None else given, len(boards))

    def block(self, start: int, end: int) -> _Block:
        """A file is mapped anew for each block, so that the pages of earlier ones leave this process."""
        totals = None if self.totals is None else self.totals[start:end]
        if self._in_memory is not None:
            return self._in_memory[start:end], totals
        try:
            return np.array(_loaded(self.paths[0])[0][start:end]), totals
        finally:
            if _stamp(self.paths[0]) != self._stamp:
                raise BoardError(
                    f"{self.paths[0]} changed during the run; the labels so far are of its earlier content"
                )

    def blocks(self, start: int, cells: int) -> Iterator[_Block]:
        step = max(1, cells // (self.shape[1] * self.shape[2]))
        return (self.block(first, first + step) for first in range(start, self.shape[0], step))

    def checksum(self) -> int:
        checksum = 0 if self.totals is None else zlib.crc32(self.totals.data, 1)
        for boards, _ in self.blocks(0, _BLOCK_CELLS):
            checksum = zlib.crc32(boards.ravel().data, checksum)
        return checksum


class LabelBatch:
    def __init__(self, boards: BoardFile, labelling: Labelling, folder: str, workers: Workers) -> None:
        self.boards, self._labelling, self._folder, self._workers = boards, labelling, folder, workers
        self.done = self.resumed = 0

    def run(self, earlier: LabelRun | None, guard: Guard) -> NDArray[np.uint8]:
        """Label the boards that the `earlier` run, if there is one, has left. Returns the status of all."""
        boards, labelling, size = self.boards, self._labelling, self.boards.shape[1:]
        layouts = dict(zip(LABEL_ARRAYS, ((np.int8, size), (np.float32, size), (np.uint8, ())), strict=True))
        codes = labelling.hidden, labelling.flag, labelling.time_limit, labelling.flags
        run = LabelRun(_FORMAT, _VERSION, boards.shape, boards.checksum(), *codes, boards.dtype)
        run_file = Path(self._folder, LABELS_FILE)
        if earlier:
            same_type = earlier.dtype in (None, run.dtype)
            if not same_type or (earlier.shape, earlier.checksum) != (run.shape, run.checksum):
                raise cannot_resume(self._folder, "it was made from other boards or other totals")
            check_same(self._folder, earlier.options, run.options)
        guard.check(run_file, ours=bool(earlier), resumable=is_own(run_file, "labels"))
        with ExitStack() as stack:
            files = ArrayFiles(stack, self._folder, layouts, guard, ours=bool(earlier))
            self.done = self.resumed = files.written() if earlier else 0
            files.start(self.done)
            if not earlier:
                guard.write(run_file, encoded(run) + "\n")
            for labels in stack.enter_context(closing(self._labelled())):
                files.append(labels)
                self.done = files.boards
            return np.asarray(np.load(files.paths[-1]))

    def cause(self, index: int, status: Status) -> str:
        """Why a board has this status, in words."""
        (board,), totals = self.boards.block(index, index + 1)
        labelling, mines = self._labelling, None if totals is None else totals[0]
        if status is Status.PARTIAL:
            return "a limit ran out, so only its proved cells have probabilities, and some may be unresolved"
        try:
            position = Position.from_array(board, mines, hidden=labelling.hidden, flag=labelling.flag)
            prove(position, flags=labelling.flags, time_limit=labelling.time_limit)
        except BoardError as error:
            return str(error)
        return "gridproof analyze says more of it"

    def _labelled(self) -> Any:
        local = not (self._workers.jobs or self._workers.scheduler)
        labelling = replace(self._labelling, threads=self._labelling.threads or (None if local else 1))
        do: Callable[[_Block], Labels] = partial(_label_block, labelling)
        blocks = self.boards.blocks(self.done, _BLOCK_CELLS if local else _WORKER_BLOCK_CELLS)
        return self._workers.run(Work(do, _lost, lambda block: 5 * block[0].size), blocks)


def _label_block(labelling: Labelling, block: _Block) -> Labels:
    return labelling(*block)


def _lost(block: _Block, reason: str) -> Labels:
    raise Unfinished(f"{len(block[0]):,} boards were not labelled, as {reason}; go on with --resume")


def _loaded(path: str) -> tuple[Any, Any]:
    """An array, mapped if it can be, and the totals that come with it."""
    try:
        return npy.load(path)
    except OSError as error:
        raise BoardError(f"cannot read {path}: {error.strerror or error}") from None
    except BoardError as error:
        raise BoardError(f"{path}: {error}") from None


def _stamp(path: str) -> tuple[int, ...] | None:
    """It changes when the file is replaced or written to."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
