"""What a study runs: comparisons, each of some configurations on some boards."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gridproof.core.proving.options import FLAG_MODES
from gridproof.core.proving.solvers import NATIVE_SOLVERS
from gridproof.render.records import Record
from gridproof.support.errors import OptionError, check_choice
from gridproof_bench.lab.configurations import AXES, ENCODING_AXES, Configuration, configurations
from gridproof_bench.lab.instances import ALL_FAMILIES, HARD_FAMILIES, LARGEST_SIDE, OWN, TOTAL, BoardSet
from gridproof_encodings import ENCODINGS

Keys = Mapping[str, Any]

_FAMILIES = {"prove": ("game", "scattered", "tight"), "decide": tuple(HARD_FAMILIES)}
JOBS = tuple(_FAMILIES)
_DEFAULTS = {"sizes": (5, 10, 20, 40), "seeds": 3, "repeats": 1, "time_limit": 5.0, "memory_limit": 2000.0}
_KEYS = {*_DEFAULTS, *AXES, "name", "job", "families", "totals", "boards", "also"}
_LEAST_MEGABYTES = 200  # the interpreter and its libraries take much of this
_MOST_REPEATS = 1000
_STORABLE = (*NATIVE_SOLVERS, *FLAG_MODES, *ENCODINGS)  # and no FILE.py, whose code would run


@dataclass(frozen=True)
class Comparison:
    name: str
    job: str
    boards: BoardSet
    configurations: Sequence[Configuration]
    repeats: int
    time_limit: float
    memory_limit: float
    refused: Sequence[str]
    """Pairings of the axes that cannot work, each with the reason."""
    table: Keys
    """What gives this comparison again, with no default left to a later release."""


def design(study: Keys, overrides: Keys, added: Sequence[str] = ()) -> list[Comparison]:
    """The comparisons of a study. `added` encodings join each axis of encodings that has several."""
    _check_keys(study, {*_KEYS, "comparison"}, "the study")
    shared = _DEFAULTS | {key: value for key, value in study.items() if key != "comparison"}
    own = (_table(each, "comparison") for each in _listed(study.get("comparison", {})))
    tables = [shared | each | dict(overrides) for each in own]
    compared = [(each, axis) for each in tables for axis in ENCODING_AXES if _listed(each.get(axis, []))[1:]]
    if added and not compared:
        raise OptionError("this study compares no encodings, so there is nowhere to add one")
    for table, axis in compared:
        table[axis] = [*_listed(table[axis]), *added]
    comparisons = [_comparison(table, number) for number, table in enumerate(tables, start=1)]
    if not comparisons or len({each.name for each in comparisons}) < len(comparisons):
        raise OptionError("a study needs at least one comparison, and each needs a name of its own")
    return comparisons


def as_stored(comparisons: Sequence[Comparison], records: Sequence[Record]) -> list[Comparison]:
    """For a resumed study: each configuration keeps the defaults that its records were made with."""
    stored = {(record["comparison"], record["configuration"]): record["options"] for record in records}

    def kept(comparison: Comparison, configuration: Configuration) -> Configuration:
        before = stored.get((comparison.name, configuration.label), {})
        taken = {name: before[name] for name in configuration.defaults if before.get(name) in _STORABLE}
        return replace(configuration, options=replace(configuration.options, **taken))

    return [
        replace(each, configurations=[kept(each, one) for one in each.configurations]) for each in comparisons
    ]


def _comparison(table: dict[str, Any], number: int) -> Comparison:
    name = str(table.get("name", f"Comparison {number}"))
    _check_keys(table, _KEYS, name)
    also = [_table(each, "also") for each in _listed(table.get("also", []))]
    for each in also:
        _check_keys(each, AXES, "a configuration")
    job = str(table.get("job", "decide" if any("command" in each for each in (table, *also)) else "prove"))
    check_choice("job", job, JOBS)
    boards = boards_of(table, job)
    axes = {axis: _listed(table[axis]) for axis in AXES if axis in table}
    hard = boards.has_systems or not HARD_FAMILIES.keys().isdisjoint(boards.families)
    chosen, refused = configurations(axes, also, job, hard, boards.has_systems)
    if not chosen:
        raise OptionError(f"{name} has no configuration that can run. {' '.join(refused[:1])}")
    seconds, megabytes, repeats = table["time_limit"], table["memory_limit"], table["repeats"]
    if not all(type(each) in (int, float) for each in (seconds, megabytes)) or not (
        0 < seconds <= 1e6 and _LEAST_MEGABYTES <= megabytes <= 1e8
    ):
        raise OptionError(
            f"time_limit must be a positive number of seconds, and memory_limit {_LEAST_MEGABYTES} MB or more"
        )
    if type(repeats) is not int or not 1 <= repeats <= _MOST_REPEATS:
        raise OptionError(f"repeats must be a number from 1 to {_MOST_REPEATS:,}, not {repeats!r}")
    head = {"name": name, "job": job, "families": boards.families}
    whole = head | table | head
    return Comparison(name, job, boards, chosen, repeats, float(seconds), float(megabytes), refused, whole)


def boards_of(given: Keys, job: str) -> BoardSet:
    """From the keys `families`, `sizes`, `seeds`, `totals` and `boards`, or their defaults for the job."""
    table = _DEFAULTS | dict(given)
    own = tuple(map(str, _listed(table.get("boards", []))))
    families = tuple(_listed(table.get("families", () if own else _FAMILIES[job])))
    sizes, seeds = _listed(table["sizes"]), table["seeds"]
    for family in families:
        check_choice("family", str(family), ALL_FAMILIES)
    if not sizes or not all(type(size) is int and 2 <= size <= LARGEST_SIDE for size in sizes):
        raise OptionError(f"sizes are the sides of square boards, from 2 to {LARGEST_SIDE:,}, not {sizes}")
    if type(seeds) is not int or seeds < 1 or not (families or own):
        raise OptionError("give boards, or a family and a number of seeds from 1 up")
    totals = tuple(dict.fromkeys(map(str, _listed(table.get("totals", OWN)))))
    if not (totals and all(map(TOTAL.fullmatch, totals))):
        raise OptionError(f"totals are own, least, greatest, least+N or greatest-N, and not {list(totals)}")
    return BoardSet(tuple(dict.fromkeys(families)), tuple(sorted(set(sizes))), seeds, own, totals)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise OptionError(f"{key} must hold tables, not {value!r}")
    return value


def _check_keys(table: Keys, known: Collection[str], where: str) -> None:
    if unknown := sorted(set(table) - set(known)):
        raise OptionError(f"unknown key {unknown[0]!r} in {where}; choose from {', '.join(sorted(known))}")
