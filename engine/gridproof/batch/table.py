"""The CSV summary: one row for each record."""

import codecs
import csv
import json
import re
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import Any

from gridproof.render.records import FIGURES, Record
from gridproof.support.english import escaped
from gridproof.support.files import Guard, cut

_FIRST = ("board", "id", "status", "height", "width")
_VERDICTS = ("mines", "safe", "mined", "undecided", "unresolved", "uses_count")
_COLUMNS = {
    "prove": _VERDICTS,
    "analyze": (*_VERDICTS, "lowest_chance", "exact", "log10_layouts"),
    "grade": ("mines", "move", "grade", "chance", "best_chance", "safe_cells", "exact"),
    "review": ("mines", "won", "avoidable", "survival", *FIGURES),
    "capture": ("captured",),
}
_LAST = ("seconds", "message")
_FORMULA = re.compile('(^|;)(?=[ "]*[-=+@\uff1d\uff0b\uff0d\uff20])')


def row_of(record: Record, job: str) -> list[Any]:
    """The cells of a record's row, after the number of its board."""
    values, rows = dict(record), record.get("rows")
    if rows is not None:
        values |= {"height": len(rows), "width": len(rows[0]) if rows else 0}
    values["message"] = "; ".join(filter(None, [record.get("message"), *record.get("notes", ())]))
    if record.get("verdicts"):
        marks = "".join(record["verdicts"])
        values |= dict(zip(_VERDICTS[1:5], map(marks.count, "SM?~"), strict=True))
    if record.get("probabilities"):
        chances = record["probabilities"] if rows is None else chain.from_iterable(record["probabilities"])
        values["lowest_chance"] = min(
            (chance for mark, chance in zip(marks, chances, strict=True) if mark in "S?~"), default=None
        )
    return [as_cell(values.get(column)) for column in (*_FIRST[1:], *_COLUMNS[job], *_LAST)]


def as_cell(value: Any) -> Any:
    """What a spreadsheet would take for a formula gets an apostrophe in front. Many split on semicolons.

    >>> as_cell("=1+1"), as_cell("a;=1+1")
    ("'=1+1", "a;'=1+1")
    """
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    return _FORMULA.sub(r"\1'", escaped(value)) if isinstance(value, str) else value


class Spreadsheet:
    """A CSV file, which is always written from its first row. It stays as it is until `start`."""

    def __init__(self, stack: ExitStack, path: str, job: str, guard: Guard, ours: bool) -> None:
        """The file closes with the `stack`."""
        self._job, self._boards = job, 0
        self._file = stack.enter_context(guard.opened(path, ours))
        self._writer = csv.writer(codecs.getwriter("utf-8-sig")(self._file))  # Excel needs that signature

    def start(self, earlier: Iterable[Record]) -> None:
        cut(self._file)
        self._writer.writerow((*_FIRST, *_COLUMNS[self._job], *_LAST))
        for record in earlier:
            self.write(row_of(record, self._job))

    def write(self, row: list[Any]) -> None:
        self._boards += 1
        self._writer.writerow([self._boards, *row])
