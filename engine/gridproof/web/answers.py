"""The answers about a position or a board of regions. They run in workers. docs/web.md lists their fields."""

import io
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import gridproof
from gridproof import records, summaries
from gridproof.capturing import Capture, capture
from gridproof.errors import BoardError, OptionError, check_choice
from gridproof.formats import Entry, addresses, read_positions, read_regions
from gridproof.outcomes import Outcome, attempt
from gridproof.position import Position
from gridproof.proving.options import resolve
from gridproof.records import Record
from gridproof.regions import find_regions
from gridproof.shape import counted
from gridproof.web.fields import Fields, check_fits
from gridproof.wording import name_of

_KINDS = "position", "regions"


def analyze(fields: Fields, time_limit: float) -> Record:
    outcome = _attempt(fields, time_limit, gridproof.analyze)
    record = _status(outcome) | records.analyze_fields(outcome, fields.flags(), False, False, False)
    if outcome.conflict:
        return record | {"summary": summaries.conflict_summary(outcome.conflict)}
    assert outcome.result
    return record | {"summary": summaries.summary(outcome.result.verdicts, outcome.result.odds)}


def explain(fields: Fields, time_limit: float) -> Record:
    outcome = _attempt(fields, time_limit, gridproof.explain, cell=fields.optional("cell", list))
    return _status(outcome) | records.explain_fields(outcome, fields.flags())


def advise(fields: Fields, time_limit: float) -> Record:
    advice = gridproof.advise(fields.position(), flags=fields.flags(), time_limit=time_limit)
    return {"status": "ok", "moves": advice.moves, "advice": records.advice_record(advice)}


def regions(fields: Fields, _: float) -> Record:
    result = _capture(fields)
    found = find_regions(list(map(list, result.before)), paths=True)
    spared = sum(not region.captured for region in found)
    tally = f"{counted(len(found), 'region')}: {len(found) - spared:,} surrounded, {spared:,} with a way out."
    return {
        "status": "ok",
        "rows": result.rows,
        "captured": result.captured,
        "regions": list(map(vars, found)),
        "summary": [f"{summaries.captures(result)}.", tally],
    }


def read(content: bytes, query: Mapping[str, str]) -> Record:
    """One board of a file or a pasted text. The name only says what kind of file it is."""
    kind, index, format = query.get("kind", "position"), query.get("index", "0"), query.get("format") or None
    check_choice("kind", kind, _KINDS)
    if not (index.isdecimal() and len(index) < 10):
        raise OptionError("index must be a whole number, counted from 0")
    file = io.BytesIO(content)
    file.name = query.get("name", "input")
    entries: Iterator[Entry[Any]] = (
        read_positions(file, format=format, symbols=query.get("symbols") or None)
        if kind == "position"
        else read_regions(file, format=format)
    )
    place, entry, boards = int(index), None, 0
    for boards, each in enumerate(islice(entries, place + 2), start=1):
        entry = each if boards == place + 1 else entry
    record: Record = {"boards": boards if boards <= place + 1 else None}  # known only once the end is seen
    if entry is None:
        return record | {"status": "error", "message": f"the input has only {counted(boards, 'board')}"}
    board: Any = entry.board
    record |= {"name": name_of(entry.id), "notes": entry.notes}
    try:
        if board is None:
            raise BoardError(entry.error)
        rows, mines = (board.rows, board.mines) if kind == "position" else (list(map("".join, board)), None)
        check_fits(len(rows), len(rows[0]) if rows else 0)
    except BoardError as error:
        elsewhere = _other_view(content, kind) if board is None and not place else ""
        return record | {"status": "error", "message": f"{error}{elsewhere}"}
    return record | {"status": "ok", "rows": rows, "mines": mines}


def write(fields: Fields, time_limit: float) -> bytes:
    """A file to download, or the link."""
    kind, format = fields.optional("kind", str) or "position", fields.required("format", str)
    check_choice("kind", kind, _KINDS)
    if format in ("svg", "png"):
        picture = _picture(fields, time_limit) if kind == "position" else gridproof.picture(_capture(fields))
        return picture.png() if format == "png" else picture.svg().encode()
    if kind == "position":
        return gridproof.dumps(fields.position(), format).encode()
    check_choice("format", format, ("text", "link", "svg", "png"))
    rows = _capture(fields).before
    return "\n".join([*(rows if format == "text" else [addresses.address("regions", rows)]), ""]).encode()


def _other_view(content: bytes, kind: str) -> str:
    """A pointer to it, if it could read this."""
    if kind == "position":
        return ". The Regions view can read it" if next(read_regions(io.BytesIO(content))).board else ""
    return ". The Analyse view can read it" if next(read_positions(io.BytesIO(content))).board else ""


def _capture(fields: Fields) -> Capture:
    return capture(list(map(list, fields.rows())), "flood")


def _picture(fields: Fields, time_limit: float) -> "gridproof.Picture":
    outcome = _attempt(fields, time_limit, gridproof.analyze)
    return gridproof.picture(outcome.result or fields.position(), conflict=outcome.conflict)


def _attempt(fields: Fields, time_limit: float, job: Any, **options: Any) -> Outcome[Position, Any]:
    """It has a result or a conflict."""
    resolve(flags := fields.flags())  # a wrong one is refused at once
    entry = Entry(None, board=fields.position())
    outcome = attempt(entry, lambda position: job(position, flags=flags, time_limit=time_limit, **options))
    if outcome.status == "error":
        raise BoardError(outcome.message)
    return outcome


def _status(outcome: Outcome[Any, Any]) -> Record:
    return {"status": outcome.status, "message": outcome.message, "seconds": round(outcome.seconds, 6)}
