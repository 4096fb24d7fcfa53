"""The one place where the kind of a file is decided: arrays, a picture, JSON Lines or another text.

Any may be gzipped. `registry` goes on from here, and decides the format of a text.
"""

import gzip
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from gridproof.formats import matrix, npy
from gridproof.formats.boards import Kind
from gridproof.formats.entry import Entry, T, Unread
from gridproof.formats.screenshots.files import HEAD, is_picture
from gridproof.formats.text import decode
from gridproof.support import limits
from gridproof.support.errors import BoardError
from gridproof.support.json_text import encoded

_NO_RECORD = ("#", "//", "```")
_PICTURE_WORK = 1 << 20  # a picture takes as long to read as a text of about this size


def entries(stream: Any, name: str, kind: Kind[T]) -> Iterator[Unread[T]]:
    """At least one entry from a binary stream, which stays open. Only its own failure raises `OSError`."""
    with suppress(ValueError), ExitStack() as wrappers:  # The owner may have closed the stream already.
        try:
            if not hasattr(stream, "peek"):
                wrappers.callback((stream := io.BufferedReader(stream)).detach)
            if stream.peek(HEAD).startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=stream)
            head = stream.peek(HEAD)
            if head.startswith(npy.MAGIC):
                yield from _arrays([npy.Array.at(stream)], name, kind)
            elif head.startswith(npy.ARCHIVE_MAGIC):  # its index is at its end
                direct = stream.seekable() and not isinstance(stream, gzip.GzipFile)
                yield from _arrays(npy.archived(stream if direct else io.BytesIO(_rest(stream))), name, kind)
            elif is_picture(head):
                yield Unread(single, (_rest(stream), name, kind), _PICTURE_WORK)
            else:
                encoding = json.detect_encoding(head[:6])
                errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
                wrappers.callback((text := io.TextIOWrapper(stream, encoding, errors, newline="")).detach)
                yield from _text(text, name, kind)
        except (*npy.ARCHIVE_FAULTS, gzip.BadGzipFile, ValueError) as error:
            damaged = f"the file is cut short or damaged, so the rest of it cannot be read ({error})"
            yield Unread.of(Entry(name, error=str(error) if isinstance(error, BoardError) else damaged))


def single(content: str | bytes, name: str, kind: Kind[T]) -> Entry[T]:
    """The entry for content that is one board."""
    labels: dict[str, Any] = {"id": name}
    try:
        table = kind.table(content, name)
        labels |= table.labels
        return kind.entry(table, **labels)
    except BoardError as error:
        return Entry(**labels, error=str(error))


def _rest(stream: Any) -> Any:
    """All that is left of a stream of bytes or text, within the limit."""
    chunks = [stream.read(1 << 20)]
    while chunks[-1]:
        chunks.append(stream.read(1 << 20))
        limits.check_length(sum(map(len, chunks)))
    return chunks[-1].join(chunks)


def _arrays(arrays: Iterable[npy.Array], name: str, kind: Kind[T]) -> Iterator[Unread[T]]:
    for array in arrays:
        stacked = array.name is not None or len(array.shape) == 3
        stem = name if array.name is None else f"{name}:{array.name}"
        for index, (cells, mines) in enumerate(array.boards()):
            id = f"{stem}[{index}]" if stacked else name
            yield Unread(_array, (id, cells, mines, stacked, kind), cells.nbytes)


def _array(id: str, cells: Any, mines: Any, stacked: bool, kind: Kind[T]) -> Entry[T]:
    try:
        return kind.entry(replace(kind.array(cells, stacked), mines=mines), id)
    except BoardError as error:
        return Entry(id, error=str(error))


def _text(text: io.TextIOWrapper, name: str, kind: Kind[T]) -> Iterator[Unread[T]]:
    """JSON Lines, one at a time; or else the items of a list, the cases of an exercise, or the one board."""
    start: list[str] = []
    if _are_records(lines := _lines(text), start, name, kind):
        for number, line in enumerate(chain(start, lines), 1):
            line = line if line.isascii() else decode(line.encode(errors="surrogateescape"))
            if not (line.isspace() or line.startswith(_NO_RECORD)):
                yield Unread(_record, (line, f"{name}:{number}", kind, f"line {number}: "), len(line))
        return
    whole = decode(content := ("".join(start) + _rest(text)).encode(errors="surrogateescape"))
    limits.check_length(len(content))
    items = matrix.listed(whole, kind.wanted) if kind.format in (None, "json") else []
    for number, line in enumerate(map(encoded, items), 1):
        yield Unread(_record, (line, f"{name}:{number}", kind, f"record {number}: "), len(line))
    cases: list[Any] = [] if items else kind.cases(whole) or [content]
    for number, case in enumerate(cases, 1):
        yield Unread(single, (case, f"{name}:{number}" if len(cases) > 1 else name, kind), len(case))


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    """A line that is past the limit is cut there, and the rest of it skipped."""
    while line := text.readline(limits.MAX_CHARACTERS + 1):
        yield line
        while len(line) > limits.MAX_CHARACTERS and not line.endswith("\n"):
            line = text.readline(limits.MAX_CHARACTERS + 1)


def _are_records(lines: Iterator[str], start: list[str], name: str, kind: Kind[T]) -> bool:
    """Whether these are JSON Lines, by the first few, which go to `start`.

    They are if the name says so, unless they are one list; or if two start an object and one holds all of it.
    On standard input one good record is enough, since the next may wait for the answer to it.
    """
    named = kind.format == "jsonl" or name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    filled: list[str] = []
    while len(filled) < 4 and (line := next(lines, "")):
        start.append(line)
        filled += [] if line.isspace() or line.startswith(_NO_RECORD) else [line.strip()]
        if named and filled and (filled[0][0] != "[" or (filled[0][-1] == "]" and len(filled) > 1)):
            return True
        if len(line) > limits.MAX_CHARACTERS or (not named and line.lstrip().startswith("[")):
            return False
        objects = [] if named else [each for each in filled if each.startswith("{")]
        if len(objects) > 1 and any(each[-1] == "}" and '":' in each.replace(" ", "") for each in objects):
            return True
        if name == "-" and not kind.format and objects and len(start) == 1 and _record(line, "", kind).board:
            return True
    return False


def _record(line: str, id: Any, kind: Kind[T], place: str = "") -> Entry[T]:
    meta = None
    try:
        record = matrix.decode_record(line)
        id, meta = record.get("id", id), record.get("meta")
        return kind.entry(matrix.record_table(record, kind.wanted), id, meta)
    except BoardError as error:
        return Entry(id, meta, error=f"{place}{error}")
