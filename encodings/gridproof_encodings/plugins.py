"""Encodings by name: built in, from a Python file, or from another package's entry point.

A name says where its encoding is, so a worker process finds it as its parent did.
"""

import runpy
from collections.abc import Callable
from functools import cache
from pathlib import Path

from gridproof_encodings.catalogue import ENCODINGS
from gridproof_encodings.checks import check_encoding
from gridproof_encodings.encoding import Encoding

ENTRY_POINTS = "gridproof.encodings"
_DEFAULT_ATTRIBUTE = "at_most"


class UnknownEncoding(ValueError):
    """No encoding can be loaded under a name."""


def find_encoding(name: str) -> Encoding:
    """The encoding of a built-in name, of `FILE.py` or `FILE.py:NAME`, or of an entry point.

    One from outside is checked first, since a wrong one would give wrong verdicts: this raises
    `UnknownEncoding` or `FaultyEncoding`. It is loaded once in a process.
    """
    return ENCODINGS[name] if name in ENCODINGS else _outside(str(name))


def file_of(name: str) -> Path | None:
    """The file that `FILE.py` or `FILE.py:NAME` points to. Any other name has none."""
    path = name if name.endswith(".py") else name.rpartition(":")[0]
    return Path(path) if path.endswith(".py") else None


def attribute_of(name: str, default: str) -> str:
    """The `NAME` of `FILE.py:NAME`, or the default for `FILE.py`."""
    return default if name.endswith(".py") else name.rpartition(":")[2]


@cache
def _outside(name: str) -> Encoding:
    if path := file_of(name):
        attribute = attribute_of(name, _DEFAULT_ATTRIBUTE)
        found = _loaded(name, lambda: runpy.run_path(str(path)).get(attribute))
        what = f"{attribute} in {path}"
    else:
        from importlib.metadata import entry_points  # slow to import

        points = entry_points(group=ENTRY_POINTS)
        if name not in points.names:
            names = ", ".join([*ENCODINGS, *sorted(points.names)])
            raise UnknownEncoding(f"unknown encoding {name!r}; choose from {names}, or give a FILE.py")
        found, what = _loaded(name, points[name].load), f"the entry point {name}"
    if not isinstance(found, Encoding):
        if not callable(found):
            raise UnknownEncoding(f"{what} must be a function (formula, literals, bound), or an Encoding")
        found = Encoding(name, found)
    check_encoding(found)
    return found


def _loaded(name: str, load: Callable[[], object]) -> object:
    try:
        return load()
    except Exception as error:
        raise UnknownEncoding(f"cannot load the encoding {name}: {type(error).__name__}: {error}") from error
