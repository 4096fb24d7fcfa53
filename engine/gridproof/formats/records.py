"""Objects that hold a board: a record of JSON Lines, or any other, with its total and labels."""

import re
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from gridproof.formats.entry import Table, check_promise
from gridproof.formats.literals import check_nesting, decoded
from gridproof.formats.own import DEAL_FORMAT, POSITION_FORMAT, check_version
from gridproof.formats.prose import TOTAL_NAME
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_NESTING, check_length

_TOTAL_NAME = re.compile(TOTAL_NAME, re.IGNORECASE)


def decode_record(line: str) -> dict[str, Any]:
    """The object on one line."""
    check_length(len(line))
    record = decoded(line)
    if not isinstance(record, dict):
        raise BoardError(f'a record must be an object such as {{"rows": [...]}}, not {reprlib.repr(record)}')
    labelled = "meta" in record or isinstance(record.get("id"), list | dict)
    if labelled and line.count("[") + line.count("{") > MAX_NESTING:
        check_nesting([record.get("id"), record.get("meta")])
    return record


def is_ours(record: Mapping[str, Any]) -> bool:
    """Whether gridproof wrote it: a saved position, a deal or a result."""
    saved = record.get("format") in (POSITION_FORMAT, DEAL_FORMAT)
    return saved or ("digest" in record and "version" in record and "rows" in record)


def fixed_table(record: dict[str, Any]) -> Table:
    """The board of a record whose rows are in the fixed alphabet. They are checked when it is built."""
    if record.get("format") == POSITION_FORMAT:
        check_version(record.get("version"))
    others = [] if "mines" in record else filter(_TOTAL_NAME.fullmatch, record)
    notes = [f'left out {name!r}; if it is the total, name it "mines"' for name in others]
    return Table(record["rows"], record.get("mines"), fixed=True, notes=notes, fields=record)


def any_table(record: dict[str, Any], field: str | None, cells: Callable[[Any], Table]) -> Table:
    """The `cells` of the board in an object. A `field` such as `state.view` may lie in an inner object."""
    holder, name = record, field
    while name and name not in holder and isinstance(holder.get(name.partition(".")[0]), dict):
        holder, name = holder[name.partition(".")[0]], name.partition(".")[2]
    beside = {key: value for key, value in (record | holder).items() if value is not holder}
    named = {key.lower(): value for key, value in beside.items()}
    keys = [key for key, value in holder.items() if isinstance(value, list | str)]
    found = [key for key in keys if (key == name if field else key.lower() in ("rows", "grid", "board"))]
    if len(found) != 1:
        place = repr(field) if field else '"rows", "grid" or "board", or is under several'
        option, fields = argument("field", "NAME"), reprlib.repr(list(holder))
        raise BoardError(f"the board is missing under {place}; give {option} with one of the fields {fields}")
    table = cells(beside.pop(found[0]))
    for height, width in (("rows", "columns"), ("height", "width"), ("", "cols")):
        sides = (said if isinstance(said := named.get(key), int) else None for key in (height, width))
        check_promise("the object", table.rows, *sides)
    totals = (named[key] for key in ("mines", *named) if key in named and _TOTAL_NAME.fullmatch(key))
    total = next((each for each in totals if not isinstance(each, list)), None)
    for each in (table, *table.rivals):
        each.mines, each.fields = each.mines if total is None else total, beside
    return table
