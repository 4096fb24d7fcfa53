"""A file of tasks, ours or another's: the marks of its replies or of its own keys, and their sums."""

import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from gridproof.formats.boards import Positions
from gridproof.formats.entry import Entry, Table
from gridproof.formats.matrix import decode_record, object_in
from gridproof.formats.sources import unread
from gridproof.formats.text import decode
from gridproof.learning.making import FORMAT, VERSION
from gridproof.learning.marking import KINDS, key_of, marks_for
from gridproof.learning.replies import answer_in, cells_in
from gridproof.minesweeper.playing.selfplay import Score
from gridproof.minesweeper.position import Position, check_position
from gridproof.render.records import RECORD_VERSION
from gridproof.support.deadlines import Unfinished
from gridproof.support.errors import BoardError, Inconsistent

Record = dict[str, Any]

_TEXTS = "reply", "response", "completion", "output"


class _Tasks(Positions):
    """The `meta` of an entry is all the fields beside its board."""

    def entry(self, table: Table, id: Any, meta: Any = None) -> Entry[Position]:
        if (fields := table.fields) is None:
            raise BoardError("a task is a JSON object, and this is a board alone")
        if fields.get("format") == FORMAT and fields.get("version") != VERSION:
            raise BoardError(
                f"the task is in version {reprlib.repr(fields.get('version'))}, which is unknown"
            )
        return replace(super().entry(table, fields.get("id", id)), meta=fields)


def read_replies(content: bytes, name: str) -> dict[str, str]:
    """By id. Raises `BoardError` for a line that is no reply, since a score without it would be false."""
    replies: dict[str, str] = {}
    for number, line in enumerate(decode(content).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = decode_record(line)
            texts = [record[field] for field in _TEXTS if field in record][: 1 if "reply" in record else 2]
            if "id" not in record or len(texts) != 1 or not isinstance(texts[0], str | None):
                raise BoardError('expected an "id", and the text of the reply under "reply"')
            if (id := str(record["id"])) in replies:
                raise BoardError(f"{reprlib.repr(id)} has two replies; give each sample its own file")
        except BoardError as error:
            raise BoardError(f"{name}, line {number}: {error}") from None
        replies[id] = texts[0] or ""
    return replies


def scored(
    source: str,
    replies: Mapping[str, str] | None,
    lists: Mapping[str, str],
    time_limit: float | None,
    **reading: Any,
) -> Iterator[Record]:
    """A record for each task. Without replies, its own key is marked: `lists` names the fields of that."""
    ids: set[str] = set()
    for item in unread(source, _Tasks(**reading)):
        entry = item.read()
        record: Record = {"version": RECORD_VERSION, "id": entry.id, "status": "ok"}
        repeated = replies is not None and str(entry.id) in ids
        ids.add(str(entry.id))
        try:
            if entry.error or repeated:
                raise BoardError(entry.error or "an earlier task has this id, so its reply is not known")
            record |= _marked(entry, replies, lists, time_limit)
        except (BoardError, Unfinished) as error:
            status = {Inconsistent: "inconsistent", Unfinished: "partial"}.get(type(error), "error")
            record |= {"status": status, "message": str(error)}
        yield record | ({"notes": entry.notes} if entry.notes else {})
    stray = {"status": "error", "message": "no task has this reply's id"}
    yield from ({"version": RECORD_VERSION, "id": id} | stray for id in replies or () if id not in ids)


def _marked(
    entry: Entry[Position], replies: Mapping[str, str] | None, lists: Mapping[str, str], limit: float | None
) -> Record:
    key, level = key_of(check_position(entry.board), limit), entry.meta.get("difficulty")
    record = {"mines": key.position.mines, "difficulty": level if type(level) in (int, str) else None}
    if replies is not None:
        reply = replies.get(str(entry.id))
        marks = marks_for(key, answer_in(reply or "", lists), lists)
        outcome = "missing" if reply is None else "read" if marks.readable else "unreadable"
        record |= {"reply": outcome, "reward": marks.reward}
    else:
        marks = marks_for(key, {name: _listed(entry.meta, name, lists[name]) for name in lists}, lists)
    return record | {"correct": marks.correct} | {kind: getattr(marks, kind) for kind in KINDS}


def _listed(fields: Mapping[str, Any], name: str, path: str) -> Any:
    """The fields of the object that holds the board are among the record's own."""
    value: Any = fields
    for step in dropwhile(lambda step: step not in fields, [path] if path in fields else path.split(".")):
        value = object_in(value).get(step)
    try:
        return cells_in(value)
    except BoardError as error:
        absent = value in (None, fields)
        cause = "there is no such field; name it with --safe or --mined" if absent else error
        raise BoardError(f"cannot read the {name} cells under {path!r}: {cause}") from None


class ReplyTotals:
    """Sums over the tasks that were marked, by difficulty."""

    def __init__(self) -> None:
        self._levels: dict[Any, Counter[str]] = {}

    def add(self, record: Record) -> None:
        counts = {kind: len(record[kind]) for kind in KINDS} | {"tasks": 1, "correct": int(record["correct"])}
        self._levels.setdefault(record["difficulty"], Counter()).update(counts | {record.get("reply", ""): 1})

    def summary(self) -> list[Record]:
        """A row for each difficulty, and then one for all. The interval is Wilson's, for 95%."""
        rated = sorted(self._levels.keys() - {None}, key=lambda level: (isinstance(level, str), level))
        rows = [(level, self._levels[level]) for level in rated]
        rows += [("all", sum(self._levels.values(), Counter[str]()))] if self._levels else []
        return [
            {"difficulty": level}
            | {name: sums[name] for name in ("tasks", "correct", "unreadable", "missing", *KINDS)}
            | {"interval": Score(sums["tasks"], sums["correct"], 0, 0).interval}
            for level, sums in rows
        ]
