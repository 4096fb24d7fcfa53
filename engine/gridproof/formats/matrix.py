"""A board written as a list of rows: alone, after a name, or in an object such as a record."""

import re
import reprlib
from collections.abc import Mapping
from functools import partial
from typing import Any

from gridproof.formats import grid
from gridproof.formats.entry import Line, Table, check_promise, several_boards
from gridproof.formats.formulas.named import SYSTEM_FORMAT, system_in, system_of_result
from gridproof.formats.lines import Spacing
from gridproof.formats.literals import brackets_at, check_nesting, decoded, literal_at
from gridproof.formats.own import DEAL_FORMAT, POSITION_FORMAT, check_version
from gridproof.formats.prose import TOTAL_NAME, is_cells, refuse_other_shape, stated_total
from gridproof.formats.symbols import Wanted
from gridproof.formats.text import line_at, plain, tidy
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_NESTING, check_length
from gridproof.support.rectangles import check_rectangle
from gridproof.support.regexes import regex

_GAP = r"(?:\s++|(?:\#|//|%)[^\n]*+)*+"
_START = regex(
    rf"""^[ \t]*+(?:(?:[^\W\d]|>)[^\n]{{0,200}}?[=:,(][ \t]*+)??  # a name, or the start of a call
    (?:[\w.]{{0,20}}(?:array|matrix|tensor)\(\s*+)?
    (?=[\[({{]{_GAP}(?:[\[({{"']|array\()                    # rows or quoted keys
      |\{{\s*+\w++\s*+:                                      # a bare key
      |[\[{{]\s*+[\]}}][ \t;]*+$                             # nothing
      |\[(?:[-\d\s.,]|None|null|nan)++\],?[ \t]*+\n\s*+\[)   # a row on each line
    """,
    re.MULTILINE | re.VERBOSE,
)
_TOTAL_NAME = regex(TOTAL_NAME, re.IGNORECASE)
_LIST_OF_OBJECTS = regex(rf"\[{_GAP}\{{")
_NEXT_ROW = regex(r"[\s,]*+(?=\[)")


def start_of(text: str) -> int | None:
    """Where the first matrix or object opens."""
    match = _START.search(text) if "[" in text or "{" in text or "(" in text else None
    return match.end() if match else None


def read(text: str, wanted: Wanted) -> Table:
    r"""
    >>> table = read("mines = 1\nboard = [[1, None], [1, 1]]", Wanted())
    >>> table.rows, table.mines
    ([['1', 'None'], ['1', '1']], 1)
    """
    if (start := start_of(text)) is None:
        raise BoardError("no matrix found: expected a list of rows such as [[1, -1], [1, 1]]")
    value, end = literal_at(text, start)
    if isinstance(value, list) and {list, dict}.isdisjoint(map(type, value)) and _NEXT_ROW.match(text, end):
        value = [value]
        while gap := _NEXT_ROW.match(text, end):
            row, end = brackets_at(text, gap.end())
            value.append(row)
    alone = isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict)
    if isinstance(record := value[0] if alone else value, dict):
        check_nesting(labels := {key: record[key] for key in ("id", "meta") if key in record})
        table = record_table(record, wanted, strict=alone or is_ours(record))
        table.labels = labels
    else:
        table = table_of(value, wanted)
    table.mines = stated_total(_prose(text, start, end, wanted), table.notes, table.mines)
    return table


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


def is_result(record: Mapping[str, Any]) -> bool:
    """Whether it states an answer, as the records of the commands do."""
    return sum(name in record for name in ("digest", "status", "verdicts")) >= 2


def is_ours(record: Mapping[str, Any]) -> bool:
    """Whether gridproof wrote it: a saved position, a deal or a result."""
    saved = record.get("format") in (POSITION_FORMAT, DEAL_FORMAT)
    return saved or ("digest" in record and "version" in record and "rows" in record)


def object_in(value: Any) -> dict[str, Any]:
    """An object, or one that is written out as a string, as data sets do. All else gives an empty one."""
    inner = decoded(value) if isinstance(value, str) and value.startswith("{") else value
    return inner if isinstance(inner, dict) else {}


def _any_table(record: dict[str, Any], wanted: Wanted) -> Table:
    """A field such as `state.view` may lie in an inner object."""
    holder, name, field = record, wanted.field, wanted.field
    while name and name not in holder and (inner := object_in(holder.get(name.partition(".")[0]))):
        holder, name = inner, name.partition(".")[2]
    beside = {key: value for key, value in (record | holder).items() if value is not holder}
    named = {key.lower(): value for key, value in beside.items()}
    keys = [key for key, value in holder.items() if isinstance(value, list | str)]
    found = [key for key in keys if (key == name if field else key.lower() in ("rows", "grid", "board"))]
    if len(found) != 1:
        place = repr(field) if field else '"rows", "grid" or "board", or is under several'
        option, fields = argument("field", "NAME"), reprlib.repr(list(holder))
        raise BoardError(f"the board is missing under {place}; give {option} with one of the fields {fields}")
    table = table_of(beside.pop(found[0]), wanted)
    for height, width in (("rows", "columns"), ("height", "width"), ("", "cols")):
        sides = (said if isinstance(said := named.get(key), int) else None for key in (height, width))
        check_promise("the object", table.rows, *sides)
    totals = (named[key] for key in ("mines", *named) if key in named and _TOTAL_NAME.fullmatch(key))
    total = next((each for each in totals if not isinstance(each, list)), None)
    for each in (table, *table.rivals):
        each.mines, each.fields = each.mines if total is None else total, beside
    return table


def record_table(record: dict[str, Any], wanted: Wanted, strict: bool = True) -> Table:
    """The board of an object. If `strict`, nothing is guessed of a list under "rows"."""
    if record.get("format") == SYSTEM_FORMAT:
        return Table((), system=partial(system_in, record))
    if is_result(record) and "cells" in record:
        return Table((), system=partial(system_of_result, record), fields=record)
    for name, value in record.items():
        if value is True:
            refuse_other_shape("the record", str(name))
    if not (strict and wanted.field is None and isinstance(record.get("rows"), list)):
        return _any_table(record, wanted)
    if record.get("format") == POSITION_FORMAT:
        check_version(record.get("version"))
    others = [] if "mines" in record else filter(_TOTAL_NAME.fullmatch, record)
    notes = [f'left out {name!r}; if it is the total, name it "mines"' for name in others]
    return Table(record["rows"], record.get("mines"), fixed=True, notes=notes, fields=record)


def listed(text: str, wanted: Wanted) -> list[Any]:
    """The items of a list of several objects. Any other text has none."""
    if "{" not in text or (start := start_of(text := tidy(text))) is None:
        return []
    value, end = literal_at(text, start) if _LIST_OF_OBJECTS.match(text, start) else ([], 0)
    if not (isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict)):
        return []
    if stated_total(_prose(text, start, end, wanted), []) is not None:
        raise BoardError('a total outside a list of boards belongs to none; give each its own "mines"')
    return value


def table_of(value: Any, wanted: Wanted) -> Table:
    """The cells of a text or a list of rows. A row is a list of cells or a string of them."""
    if isinstance(value, str):
        return (grid.read if start_of(text := tidy(value)) is None else read)(text, wanted)
    if value and all(isinstance(row, str) for row in value):
        value = list(map(plain, value))
        if len(value) > 1 and all(len(row) == 1 for row in value):
            return Table(value, notes=["read the list of single cells as one column"])
        check_rectangle(rows := list(map(Spacing.of(list(enumerate(value))).split, value)))
        return Table(rows)
    for index, row in enumerate(value):
        if isinstance(row, dict) or (isinstance(row, list) and not {list, dict}.isdisjoint(map(type, row))):
            raise several_boards(f"a board has two dimensions, but row {index} holds lists or is an object")
        if not isinstance(row, list):
            raise BoardError(f"row {index} is {reprlib.repr(row)}, not a list of cells; write [[...], [...]]")
    check_rectangle(value)
    return Table([list(map(str, row)) for row in value])


def _prose(text: str, start: int, end: int, wanted: Wanted) -> list[Line]:
    """The statements around the literal. More cells among them would be lost, so those are refused."""
    after, first = text[end:], line_at(text, end)
    if (second := start_of(after.lstrip(" ,;"))) is not None:
        raise several_boards(f"another starts on line {first + line_at(after.lstrip(' ,;'), second) - 1}")
    lines = [*enumerate(text[:start].split("\n"), 1), *enumerate(after.split("\n"), first)]
    for number, line in lines:
        cells = line.strip(" \t,;#>[]{}()")
        unopened = number >= first and line.lstrip(" \t,").startswith(("]", "}"))
        if unopened or (cells.strip("-*_.") and is_cells(cells, wanted.symbols)):
            raise BoardError(f"line {number} has {reprlib.repr(line)} outside the brackets of the board")
    return [(number, part) for number, line in lines for part in re.split(r";|, |\s#", line)]
