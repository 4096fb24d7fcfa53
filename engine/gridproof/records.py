"""The JSON record of each job. docs/json.md describes the fields, which later versions must keep."""

from typing import Any

from gridproof.capturing import Capture
from gridproof.outcomes import Outcome
from gridproof.position import Position
from gridproof.proving.options import Options
from gridproof.proving.verdicts import Verdicts
from gridproof.shape import cells_marked

RECORD_VERSION = 1

Record = dict[str, Any]


def prove_record(outcome: Outcome[Position, Verdicts], options: Options) -> Record:
    verdicts = outcome.result
    record = _common(outcome, vars(options)) | _verdict_fields(outcome, verdicts, options.flags)
    record["settled_by"] = verdicts and verdicts.settled_by._asdict()
    return record


def capture_record(outcome: Outcome[list[list[str]], Capture], method: str) -> Record:
    result = outcome.result
    return _common(outcome, {"method": method}) | {
        "rows": result and result.rows,
        "captured": result and result.captured,
    }


def _common(outcome: Outcome[Any, Any], options: Record) -> Record:
    record: Record = {
        "version": RECORD_VERSION,
        "id": outcome.entry.id,
        "meta": outcome.entry.meta,
        "options": options,
        "status": outcome.status,
    }
    if outcome.message is not None:
        record["message"] = outcome.message
    if outcome.entry.notes:
        record["notes"] = outcome.entry.notes
    record["seconds"] = round(outcome.seconds, 6)
    return record


def _verdict_fields(outcome: Outcome[Position, Any], verdicts: Verdicts | None, flags: str) -> Record:
    position = outcome.entry.board
    record: Record = {
        "rows": position and position.rows,
        "mines": position and position.mines,
        "verdicts": verdicts and verdicts.rows,
        "safe": verdicts and cells_marked(verdicts.rows, "S"),
        "mined": verdicts and cells_marked(verdicts.rows, "M"),
        "consistent": False if outcome.status == "inconsistent" else verdicts and verdicts.consistent,
        "uses_count": verdicts and verdicts.uses_count,
        "trusted_flags": verdicts and verdicts.trusted_flags,
    }
    if flags == "check":
        report = verdicts.flags if verdicts else None
        record["flags"] = report and {name: sorted(cells) for name, cells in report._asdict().items()}
    return record
