"""NumPy's `.npy` and `.npz` files. A header is checked before any cell is read, and nothing is unpickled."""

import os
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from math import prod
from typing import IO, Any, NamedTuple

from gridproof.formats.masks import role_of
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_length, check_size

MAGIC, ARCHIVE_MAGIC = b"\x93NUMPY", b"PK\x03\x04"
ARCHIVE_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)
_DAMAGED = "the cells of the .npy file are cut short or damaged; save the array again"


class Array(NamedTuple):
    """An array whose cells come next in `stream`. In an archive it has a name, and perhaps totals."""

    stream: Any
    shape: tuple[int, ...]
    by_column: bool
    dtype: Any
    name: str | None = None
    mines: Any = None

    @classmethod
    def at(cls, stream: IO[bytes]) -> "Array":
        from numpy.lib import format  # NumPy is slow to import, and no other reader needs it

        try:
            with warnings.catch_warnings(action="ignore"):
                old = format.read_magic(stream) == (1, 0)
                header = (format.read_array_header_1_0 if old else format.read_array_header_2_0)(stream)
        except Exception:  # NumPy parses the header as Python, which can fail in many ways.
            raise BoardError("this is not a .npy file, or its header is damaged; save it again") from None
        if (dtype := header[2]).kind not in "iufUS" or not dtype.itemsize:
            raise BoardError(f"save numbers or strings, not {dtype.name}; objects are never unpickled")
        return cls(stream, *header)

    def cells(self, mapped: bool = False, limited: bool = True) -> Any:
        """The whole array, read into memory or else `mapped` from its file."""
        import numpy as np

        order: Any = "F" if self.by_column else "C"
        check_length((size := prod(self.shape) * self.dtype.itemsize) * limited)
        try:
            if mapped and size:
                if self.stream.tell() + size > os.fstat(self.stream.fileno()).st_size:
                    raise BoardError(_DAMAGED)  # Windows would report a lack of memory
                return np.memmap(self.stream, self.dtype, "r", self.stream.tell(), self.shape, order)
            return np.frombuffer(self.stream.read(size), self.dtype).reshape(self.shape, order=order)
        except (ValueError, TypeError, SystemError, OverflowError):
            raise BoardError(_DAMAGED) from None

    def boards(self) -> Iterator[tuple[Any, Any]]:
        """Each board with its total. Those of a stack are read one at a time."""
        shape = (*self.shape, 1) if len(self.shape) == 1 and self.dtype.kind in "US" else self.shape
        if len(shape) not in (2, 3):
            raise BoardError(f"the array has shape {shape}; a board has two dimensions, and a stack three")
        if min(shape) <= 0:
            raise BoardError("there is no board: the array has no cells")
        check_size(*shape[-2:])
        count, totals = shape[0] if len(shape) == 3 else 1, self.mines
        if totals is not None and totals.shape not in ((), (count,)):
            raise BoardError(f'"mines" has shape {totals.shape}; give one total, or one for each board')
        whole = [self.cells()] if len(shape) == 2 else self.cells() if self.by_column else None
        for index in range(count):
            cells = self._replace(shape=shape[1:]).cells() if whole is None else whole[index]
            yield cells, None if totals is None else totals.item(index * totals.ndim)


def archived(file: IO[bytes]) -> Iterator[Array]:
    """The array `boards` of a `.npz` file, or else each of two or three dimensions, with its `mines`."""
    with zipfile.ZipFile(file) as archive:
        names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
        if masks := list(filter(role_of, names)):
            raise BoardError(
                f"the array {masks[0]!r} looks like a mask, and those are not read from a .npz file; "
                "save only the boards as the player sees them, with -1 for hidden and -2 for a flag"
            )
        mines = Array.at(archive.open("mines.npy")).cells() if "mines" in names else None
        chosen = ["boards"] if "boards" in names else [name for name in names if name != "mines"]
        arrays = (Array.at(archive.open(f"{name}.npy"))._replace(name=name, mines=mines) for name in chosen)
        if not (found := [array for array in arrays if len(array.shape) in (2, 3)]):
            raise BoardError("this zip file has no array of boards; save a board as plain text, CSV or JSON")
        yield from found


def load(path: str) -> tuple[Any, Any]:
    """The one array of a file, and the totals that come with it. A `.npy` file is mapped, and not read."""
    with open(path, "rb") as file:
        if not file.peek(1).startswith(ARCHIVE_MAGIC):
            return Array.at(file).cells(mapped=True, limited=False), None
        try:
            array, *others = archived(file)
            if others:
                raise BoardError(f'it has {len(others) + 1} arrays; name the one to be labelled "boards"')
            return array.cells(limited=False), array.mines
        except ARCHIVE_FAULTS as error:
            raise BoardError(f"the .npz file cannot be read ({error}); save the arrays again") from None
