"""A folder of `.npy` files that grow together, a block of boards at a time.

Cells are written before the header that counts them. So each file is a valid array at every moment, and a
kill leaves it short, but never with a board that was not written.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridproof.formats import npy
from gridproof.support.errors import BoardError
from gridproof.support.files import Guard, writing_to

Layouts = Mapping[str, tuple[DTypeLike, tuple[int, ...]]]
"""For each file's name, the type and the shape of one board's part of it."""


class ArrayFiles:
    """The files close with the `stack`. Nothing in the files is changed until `start` is called."""

    def __init__(
        self, stack: ExitStack, folder: str, layouts: Layouts, guard: Guard, ours: bool = False
    ) -> None:
        self._layouts = [(np.dtype(dtype), shape) for dtype, shape in layouts.values()]
        self.paths = [Path(folder, f"{name}.npy") for name in layouts]
        self.boards = 0
        with writing_to(f"the folder {folder}"):
            os.makedirs(folder, exist_ok=True)
        guard.check(*self.paths, ours=ours)  # before any is made
        self._files = [stack.enter_context(guard.opened(path, ours)) for path in self.paths]

    def written(self) -> int:
        """How many boards all of the files hold."""
        with suppress(BoardError):
            arrays = [npy.load(str(path))[0] for path in self.paths]
            if [(each.dtype, each.shape[1:]) for each in arrays] == self._layouts:
                return min(map(len, arrays))
        return 0

    def start(self, boards: int) -> None:
        """Keep just so many boards."""
        self.boards = boards
        self._write_headers()
        for file, (dtype, shape) in zip(self._files, self._layouts, strict=True):
            file.truncate(file.tell() + boards * prod(shape) * dtype.itemsize)

    def append(self, arrays: Sequence[NDArray[Any]]) -> None:
        """Add some boards, given as an array for each file."""
        for file, array in zip(self._files, arrays, strict=True):
            file.seek(0, os.SEEK_END)
            file.write(array.ravel().data)
            file.flush()
        self.boards += len(arrays[0])
        self._write_headers()

    def _write_headers(self) -> None:
        """NumPy pads a header so that its length stays the same as the first dimension grows."""
        for file, (dtype, shape) in zip(self._files, self._layouts, strict=True):
            file.seek(0)
            header = {"descr": dtype.str, "fortran_order": False, "shape": (self.boards, *shape)}
            np.lib.format.write_array_header_1_0(file, header)
            file.flush()
