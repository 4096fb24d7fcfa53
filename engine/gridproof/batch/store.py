"""The file of results. Lines are only ever appended, so a kill can tear the last one and no other."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from gridproof.formats.literals import decoded
from gridproof.render.records import RECORD_VERSION, Record
from gridproof.support.errors import OptionError
from gridproof.support.files import check_free, locked, writing_to

_RECORD_START = f'{{"version":{RECORD_VERSION},"digest":"'.encode()
"""How each line of results starts, once any spaces are taken out."""

_WAY_OUT = "Nothing was changed. Name another output, or replace this one with --overwrite"


class Store:
    """An open file of JSON Lines. What it holds stays as it is until `start` is called."""

    def __init__(self, path: str, resume: bool, overwrite: bool) -> None:
        if path.lower().endswith(".gz"):
            raise OptionError("results are written uncompressed, so that they can be resumed: leave out .gz")
        self._path, self._resume, self._keep = path, resume, 0
        with ExitStack() as stack, writing_to(path):
            self._file = stack.enter_context(open(path, "ab", buffering=0))
            self._regular = os.path.isfile(path)
            if self._regular:
                stack.enter_context(locked(path))
            check_free(path, replace=resume or overwrite, resumable=True)
            self._opened = stack.pop_all()

    def records(self) -> Iterator[Record]:
        """The whole records of an earlier run, if it is being resumed. Refuses a file of another kind."""
        if not (self._resume and self._regular):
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

    def answered(
        self, boards: Iterator[Any], digest: Callable[[Any], str], options: Record
    ) -> Iterator[Record]:
        """The `records`, taking the board of each in turn. Refuses those of other work."""
        options = json.loads(json.dumps(options))
        for number, record in enumerate(self.records(), start=1):
            if (board := next(boards, None)) is None:
                raise self.refusal(f"it has more lines than the {number - 1:,} boards of this input")
            if difference := _difference(record, options, digest(board), number):
                raise self.refusal(difference)
            yield record

    def start(self) -> None:
        """Drop all but the records that were read."""
        if self._regular:
            self._file.truncate(self._keep)
        if self._keep:
            with open(self._path, "rb") as kept:
                kept.seek(self._keep - 1)
                if kept.read(1) != b"\n":
                    self.write("")

    def write(self, *lines: str) -> None:
        data = memoryview("\n".join([*lines, ""]).encode())
        while data:
            data = data[self._file.write(data) :]

    def close(self) -> None:
        self._opened.close()

    def refusal(self, why: str) -> OptionError:
        return OptionError(f"cannot resume {self._path}: {why}. {_WAY_OUT}")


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


def _difference(record: Record, options: Record, digest: str, number: int) -> str | None:
    """Options that the record does not know came with a later release, and do not count."""
    if record["digest"] != digest:
        name = json.dumps(record["id"])[:200]
        return f"its line {number:,}, with the id {name}, is from another input or another command"
    for name, before in record["options"].items():
        if before != options.get(name):
            return f"it was made with {name} {json.dumps(before)}, not {json.dumps(options.get(name))}"
    return None
