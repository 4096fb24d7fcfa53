"""Objects that hold a whole board, with other fields to say which cells the player has opened or flagged."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from gridproof.formats.entry import Table
from gridproof.formats.layouts import mine_mark
from gridproof.formats.matrix import is_ours
from gridproof.formats.symbols import CLUES, spellings, translated
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_NESTING
from gridproof.support.regexes import regex

_MASK = regex(
    r"(?:is)?(?:(?P<open>revealed|reveal|open|opened|uncovered|visible|shown|exposed|clicked)"
    r"|(?P<hidden>hidden|covered|unrevealed|closed|unopened)|(?P<flag>flags?|flagged|marked))"
    r"(?:map|grid|cells|mask){0,2}"
)
_TRUTH = {str(each): bool(each) for each in (True, False, 1, 0, 1.0, 0.0)} | {"true": True, "false": False}
_WHEN_OPEN = CLUES | {"H": "H", "F": "F", "S": "S", "": "0", "-1": "M"}
_WHEN_OPEN |= dict.fromkeys(".-B", "0") | dict.fromkeys("9*MX", "M")


def apply_masks(table: Table) -> None:
    """Cover and flag the cells as the table's other fields say.

    >>> table = Table(["1*"], fields={"revealed": [[True, False]]})
    >>> apply_masks(table)
    >>> table.rows
    ['1H']
    """
    if not (table.fields and (fields := _lists_in(table.fields))) or is_ours(table.fields):
        return
    if table.fixed and not all(isinstance(row, str) for row in table.rows):
        return
    masks, unknown = [], None
    for name, value in fields.items():
        cells, role = _shaped_like(table.rows, value), role_of(name)
        is_mask = cells and all(str(cell) in _TRUTH for row in cells for cell in row)
        if role and is_mask:
            masks.append((role, cells))
        elif role in ("open", "hidden"):
            raise BoardError(f"{reprlib.repr(name)} must have true or false for each cell of the board")
        elif cells or (role and value):
            unknown = name if is_mask else unknown
            table.notes.append(f"did not understand {reprlib.repr(name)}, and left it out")
    covering = any(role != "flag" for role, _ in masks)
    if unknown is not None and not covering and mine_mark(table, spellings(table)):
        raise BoardError(
            f"the board shows all its mines, and the meaning of {reprlib.repr(unknown)} is not known; "
            'name it "revealed" if true means open, or "hidden" if it means covered'
        )
    for role, mask in sorted(masks, key=lambda each: each[0] == "flag"):
        mark, shown, table.rivals = "F" if role == "flag" else "H", role == "open", ()
        pairs = (zip(row, line, strict=True) for row, line in zip(table.rows, mask, strict=True))
        table.rows = [[cell if _TRUTH[str(bit)] == shown else mark for cell, bit in row] for row in pairs]
    if masks and (covering or table.fixed):
        meanings = {cell: _WHEN_OPEN[to] for cell, to in spellings(table).items() if to in _WHEN_OPEN}
        table.rows, table.fixed = translated(table, meanings, "0 to 8, or -1 for a mine"), True


def _lists_in(fields: Mapping[str, Any], path: str = "") -> dict[str, list[Any]]:
    """Those of inner objects are named as in `state.revealed`."""
    found = {}
    for name in fields:
        if name in ("rows", "id", "meta", "move"):
            continue
        if isinstance(value := fields[name], list):
            found[f"{path}{name}"] = value
        elif isinstance(value, dict) and path.count(".") < MAX_NESTING:
            found |= _lists_in(value, f"{path}{name}.")
    return found


def role_of(name: str) -> str | None:
    """Which cells a mask of this name marks.

    >>> role_of("isRevealed"), role_of("state.flag_mask"), role_of("mines")
    ('open', 'flag', None)
    """
    match = _MASK.fullmatch(name.rpartition(".")[2].lower().replace("_", ""))
    return match.lastgroup if match else None


def _shaped_like(rows: Sequence[Sequence[str]], value: list[Any]) -> list[Any]:
    """The value as rows, if it has an item for each cell, in rows or in one list. If not, it has none."""
    if rows and len(value) == len(rows) * (width := len(rows[0])) > 0 and type(value[0]) is not list:
        value = [value[at : at + width] for at in range(0, len(value), width)]
    lengths = [len(row) if isinstance(row, list | str) else -1 for row in value]
    return value if lengths == list(map(len, rows)) else []
