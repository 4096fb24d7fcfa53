"""The CSV summary: one row for each record."""

import csv
import json
import os
from collections.abc import Iterable
from typing import Any

from gridproof.render.records import Record
from gridproof.support.files import writing_to

_FIRST = ("board", "id", "status", "height", "width")
_VERDICTS = ("mines", "safe", "mined", "undecided", "unresolved", "uses_count")
_COLUMNS = {
    "prove": _VERDICTS,
    "analyze": (*_VERDICTS, "lowest_chance", "exact", "log10_layouts"),
    "grade": ("mines", "move", "grade", "chance", "best_chance", "safe_cells", "exact"),
    "review": ("mines", "won", "avoidable", "survival"),
    "capture": ("captured",),
}
_LAST = ("seconds", "message")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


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
        chances = (chance for row in record["probabilities"] for chance in row)
        values["lowest_chance"] = min(
            (chance for mark, chance in zip(marks, chances, strict=True) if mark in "S?~"), default=None
        )
    return [as_cell(values.get(column)) for column in (*_FIRST[1:], *_COLUMNS[job], *_LAST)]


def as_cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        value = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in value)
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return value


class Table:
    """A CSV file, which is always written from its first row. It stays as it is until `start`."""

    def __init__(self, path: str, job: str) -> None:
        self._job, self._boards = job, 0
        with writing_to(path):
            self._file = open(path, "a", encoding="utf-8", newline="")  # noqa: SIM115
        self._regular, self._writer = os.path.isfile(path), csv.writer(self._file)

    def start(self, earlier: Iterable[Record]) -> None:
        if self._regular:
            self._file.truncate(0)
        self._file.write("\ufeff")  # with which Excel reads the file as UTF-8
        self._writer.writerow((*_FIRST, *_COLUMNS[self._job], *_LAST))
        for record in earlier:
            self.write(row_of(record, self._job))

    def write(self, row: list[Any]) -> None:
        self._boards += 1
        self._writer.writerow([self._boards, *row])

    def close(self) -> None:
        self._file.close()
