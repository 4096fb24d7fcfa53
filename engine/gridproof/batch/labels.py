"""Label a file of boards into a folder of arrays, in constant memory, and go on after a kill."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gridproof.batch.array_files import ArrayFiles
from gridproof.formats import npy
from gridproof.formats.results import LABEL_ARRAYS, LABELS_FILE
from gridproof.minesweeper.arrays import checked_array
from gridproof.minesweeper.labelling import Labelling, Labels, Status, totals_of
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.verdicts import prove
from gridproof.support.deadlines import Unfinished
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.json_text import encoded
from gridproof.support.workers.runner import Work, Workers

_BLOCK_CELLS, _WORKER_BLOCK_CELLS = 4_000_000, 500_000  # several blocks are under way for each worker

_Block = tuple[NDArray[Any], NDArray[np.intc] | None]


class Run(msgspec.Struct):
    """What a folder of labels was made from. It is kept there, so that only the same work is resumed."""

    format: str
    version: int
    shape: tuple[int, ...]
    checksum: int
    hidden: int
    flag: int
    time_limit: float | None


class Boards:
    """The boards of a `.npy` or `.npz` file, with their totals."""

    def __init__(self, path: str, mines: int | str | None) -> None:
        """`mines` is one total, or a `.npy` file of them. It overrides those of a `.npz` file."""
        self.paths = [path, mines] if isinstance(mines, str) else [path]
        boards, own = _loaded(path)
        self.shape = checked_array(boards, 3).shape
        self._in_memory = None if isinstance(boards, np.memmap) else boards
        given = _loaded(mines)[0] if isinstance(mines, str) else mines
        self.totals = totals_of(own if given is None else given, len(boards))

    def block(self, start: int, end: int) -> _Block:
        """A file is mapped anew for each block, so that the pages of earlier ones leave this process."""
        boards = _loaded(self.paths[0])[0] if self._in_memory is None else self._in_memory
        return np.asarray(boards[start:end]), None if self.totals is None else self.totals[start:end]

    def blocks(self, start: int, cells: int) -> Iterator[_Block]:
        step = max(1, cells // (self.shape[1] * self.shape[2]))
        return (self.block(first, first + step) for first in range(start, self.shape[0], step))

    def checksum(self) -> int:
        checksum = 0 if self.totals is None else zlib.crc32(self.totals.data, 1)
        for boards, _ in self.blocks(0, _BLOCK_CELLS):
            checksum = zlib.crc32(boards.ravel().data, checksum)
        return checksum


class LabelBatch:
    def __init__(self, boards: Boards, labelling: Labelling, folder: str, workers: Workers) -> None:
        self.boards, self._labelling, self._folder, self._workers = boards, labelling, folder, workers
        self.done = self.resumed = 0

    def run(self, resume: bool, overwrite: bool) -> NDArray[np.uint8]:
        """Label the boards that are still open, and return the status of all."""
        if resume and overwrite:
            raise OptionError("--resume cannot go with --overwrite")
        boards, labelling, size = self.boards, self._labelling, self.boards.shape[1:]
        layouts = dict(zip(LABEL_ARRAYS, ((np.int8, size), (np.float32, size), (np.uint8, ())), strict=True))
        codes = labelling.hidden, labelling.flag, labelling.time_limit
        run = Run("gridproof labels", 1, boards.shape, boards.checksum(), *codes)
        run_file = Path(self._folder, LABELS_FILE)
        if resume := resume and run_file.exists():
            _check_same(run, run_file)
        with ExitStack() as stack:
            files = ArrayFiles(stack, self._folder, layouts, resume or overwrite)
            if any(os.path.samefile(ours, theirs) for ours in files.paths for theirs in boards.paths):
                raise OptionError(f"the input is one of the results in {self._folder}; name another folder")
            self.done = self.resumed = files.written() if resume else 0
            files.start(self.done)
            if not resume:
                (draft := run_file.with_suffix(".draft")).write_text(encoded(run) + "\n")
                draft.replace(run_file)
            for labels in stack.enter_context(closing(self._labelled())):
                files.append(labels)
                self.done = files.boards
            return np.asarray(np.load(files.paths[-1]))

    def cause(self, index: int, status: Status) -> str:
        """Why a board has this status, in words."""
        (board,), totals = self.boards.block(index, index + 1)
        labelling, mines = self._labelling, None if totals is None else totals[0]
        if status is Status.PARTIAL:
            return "a limit ran out, so its probabilities are estimates, and some cells may be unresolved"
        try:
            position = Position.from_array(board, mines, hidden=labelling.hidden, flag=labelling.flag)
            prove(position, time_limit=labelling.time_limit)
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


def _check_same(run: Run, path: Path) -> None:
    def refusal(why: str) -> OptionError:
        return OptionError(
            f"cannot resume {path.parent}: {why}. Nothing was changed. "
            "Name another output, or replace this one with --overwrite"
        )

    try:
        earlier = msgspec.json.decode(path.read_bytes(), type=Run)
    except msgspec.MsgspecError as error:
        raise refusal(f"its {path.name} cannot be read: {error}") from None
    if (earlier.shape, earlier.checksum) != (run.shape, run.checksum):
        raise refusal("it was made from other boards or other totals")
    for name in Run.__struct_fields__:
        if (before := getattr(earlier, name)) != (now := getattr(run, name)):
            raise refusal(f"it was made with {name} {encoded(before)}, not {encoded(now)}")
