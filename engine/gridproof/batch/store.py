"""The file of results. Lines are only ever appended, so a kill can tear the last one and no other."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from gridproof.formats.literals import decoded
from gridproof.render.records import RECORD_VERSION, Record
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, Place, cut
from gridproof.support.json_text import encoded

_RECORD_START = f'{{"version":{RECORD_VERSION},"digest":"'.encode()
"""How each line of results starts, once any spaces are taken out."""


class Store:
    """An open file of JSON Lines. What it holds stays as it is until `start` is called."""

    def __init__(self, stack: ExitStack, path: str, resume: bool, guard: Guard) -> None:
        """The file closes with the `stack`."""
        if path.lower().endswith(".gz"):
            raise OptionError("results are written uncompressed, so that they can be resumed: leave out .gz")
        self._path, self._resume, self._keep = path, resume, 0
        self._file = stack.enter_context(guard.opened(path, ours=resume, resumable=True))

    def records(self) -> Iterator[Record]:
        """The whole records of an earlier run, if it is being resumed. Refuses a file of another kind."""
        if not (self._resume and os.path.isfile(self._path)):
            return
        self._keep = 0
        with open(self._path, "rb") as lines:
            for number, line in enumerate(lines, start=1):
                record = _parsed(line)
                if record is None and not line.endswith(b"\n") and _is_torn(line, first=number == 1):
                    return
                if record is None:
                    raise self.refusal(f"its line {number:,} is not a result of this version of gridproof")
                self._keep += len(line)
                yield record

    def start(self) -> None:
        """Drop all but the records that were read."""
        cut(self._file, self._keep)
        if self._keep:
            with open(self._path, "rb") as kept:
                kept.seek(self._keep - 1)
                if kept.read(1) != b"\n":
                    self.write("")

    def write(self, *lines: str) -> None:
        self._file.write("\n".join([*lines, ""]).encode())
        self._file.flush()

    def refusal(self, why: str) -> OptionError:
        return cannot_resume(self._path, why)


def cannot_resume(path: Place, why: str) -> OptionError:
    return OptionError(
        f"cannot resume {path}: {why}. Nothing was changed. "
        "Name another output, or replace this one with --overwrite"
    )


def stored_options(path: str) -> Record | None:
    """Those of the first record of a file of results, if it has one."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as lines:
                return (_parsed(lines.readline()) or {}).get("options")
    return None


def check_same(path: Place, stored: Record, options: Record) -> None:
    """Refuse to go on with other options than those that are stored."""
    for name, before in stored.items():
        if before != (now := options.get(name)) and encoded(before) != encoded(now):
            raise cannot_resume(path, f"it was made with {name} {encoded(before)}, not {encoded(now)}")


def _parsed(line: bytes) -> Record | None:
    try:
        record = decoded(line.decode())
    except (ValueError, RecursionError):
        return None
    ours = isinstance(record, dict) and record.keys() >= {"version", "digest", "id", "options", "status"}
    return (
        record
        if ours and record["version"] == RECORD_VERSION and isinstance(record["options"], dict)
        else None
    )


def _is_torn(line: bytes, first: bool) -> bool:
    """Whether an unfinished line may be dropped. A first one must start like ours, or it is another file."""
    return not first or _RECORD_START.startswith(line.replace(b" ", b"")[: len(_RECORD_START)])
