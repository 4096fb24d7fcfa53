"""Arrays for kernels. A large one takes memory only as it is written to, so capacities can be generous."""

import mmap
from struct import calcsize
from typing import Any

_LARGE = 1 << 16  # bytes


def zeros(code: Any, length: int) -> Any:
    """A memoryview of zeros, of the type that `struct` calls `code`."""
    size = calcsize(code) * max(length, 1)
    try:
        # A copy-on-write mapping is private to the process, also after a fork.
        buffer = bytearray(size) if size < _LARGE else mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError(str(error)) from error
    return memoryview(buffer).cast(code)
