"""gridproof's own JSON form of a system, which keeps the names of its cells and constraints."""

import re
import reprlib
from typing import Any

import msgspec

from gridproof.core.system import Constraint, Not, System
from gridproof.support.errors import BoardError

SYSTEM_FORMAT, _VERSION = "gridproof system", 1


class _StoredConstraint(msgspec.Struct, forbid_unknown_fields=True):
    cells: list[Any]
    low: int
    high: int
    name: Any = None


class _StoredSystem(msgspec.Struct):
    cells: list[Any]
    constraints: list[_StoredConstraint]
    mines: int | None = None
    formula: bool = False


def record_of(system: System) -> dict[str, Any]:
    """Raises `BoardError` for a name that JSON cannot hold."""
    constraints = [
        {
            "cells": [{"not": cell.cell} if isinstance(cell, Not) else cell for cell in each.cells],
            "low": each.low,
            "high": each.high,
            "name": _name(each.name),
        }
        for each in system.constraints
    ]
    cells = list(map(_name, system.cells))
    head = {"format": SYSTEM_FORMAT, "version": _VERSION, "formula": system._formula}
    return head | {"cells": cells, "constraints": constraints, "mines": system.mines}


def system_in(record: dict[str, Any], total: int | None) -> System:
    """A `total` overrides the record's."""
    if record.get("version") != _VERSION:
        raise BoardError(
            f"this system is saved in version {record.get('version')!r}, which needs a newer gridproof"
        )
    try:
        stored = msgspec.convert(record, _StoredSystem)
    except msgspec.ValidationError as error:
        raise BoardError(f"the saved system cannot be read: {error}") from None
    constraints = (
        Constraint(tuple(map(_literal, each.cells)), each.low, each.high, _name(each.name))
        for each in stored.constraints
    )
    system = System(map(_name, stored.cells), constraints, stored.mines if total is None else total)
    vars(system)["_formula"] = stored.formula and all(
        re.fullmatch(r"x\d+", str(cell)) for cell in system.cells
    )
    return system


def system_of_result(record: dict[str, Any], total: int | None) -> System:
    """The system in a record of `prove --certificate`, whose constraints number the cells from 1."""
    try:
        sums = msgspec.convert(record.get("constraints"), list[tuple[list[int], int, int]])
        cells = dict(enumerate(record["cells"], start=1))
        constraints = [
            {"cells": [cells[v] if v > 0 else {"not": cells[-v]} for v in literals], "low": low, "high": high}
            for literals, low, high in sums
        ]
    except (msgspec.ValidationError, KeyError, TypeError):
        raise BoardError("this result lacks the constraints that prove --certificate puts in it") from None
    return system_in(record | {"version": _VERSION, "constraints": constraints}, total)


def _literal(value: Any) -> Any:
    return Not(_name(value["not"])) if isinstance(value, dict) and value.keys() == {"not"} else _name(value)


def _name(value: Any) -> Any:
    """A list comes back as a tuple."""
    if isinstance(value, list | tuple):
        return tuple(map(_name, value))
    if value is None or type(value) in (str, int, bool) or (type(value) is float and value - value == 0):
        return value
    raise BoardError(f"a saved name is a string, a number or a tuple of those, not {reprlib.repr(value)}")
