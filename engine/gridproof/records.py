"""The JSON record of each job. docs/json.md describes the fields, which later versions must keep."""

from math import isnan
from typing import TYPE_CHECKING, Any

from gridproof.analysis.options import CountOptions
from gridproof.capturing import Capture
from gridproof.outcomes import Outcome
from gridproof.position import Position
from gridproof.proving.options import Options
from gridproof.proving.verdicts import Verdicts
from gridproof.shape import cells_marked

if TYPE_CHECKING:  # they import NumPy
    from gridproof.analysis.analysis import Analysis
    from gridproof.analysis.sampling import Samples

RECORD_VERSION = 1

Record = dict[str, Any]


def prove_record(outcome: Outcome[Position, Verdicts], options: Options) -> Record:
    verdicts = outcome.result
    record = _common(outcome, vars(options)) | _verdict_fields(outcome, verdicts, options.flags)
    record["settled_by"] = verdicts and verdicts.settled_by._asdict()
    return record


def analyze_record(
    outcome: Outcome[Position, "Analysis"], proving: Options, counting: CountOptions
) -> Record:
    analysis = outcome.result
    odds = analysis.odds if analysis else None
    record = _common(outcome, vars(proving) | vars(counting))
    if odds and odds.missing:
        record["notes"] = (*outcome.entry.notes, odds.missing)
    record |= _verdict_fields(outcome, analysis.verdicts if analysis else None, proving.flags)
    record |= {"probabilities": None, "exact": None, "log10_layouts": odds and odds.log10_layouts}
    if odds and odds.grid is not None:
        rows = odds.grid.tolist()
        record["probabilities"] = [[None if isnan(chance) else chance for chance in row] for row in rows]
        record["exact"] = odds.exact
    if counting.fractions:
        record |= {"layouts": None, "fractions": None}
    if odds and odds.fractions is not None:
        cells = [
            [(row, column) for column in range(odds.position.width)] for row in range(odds.position.height)
        ]
        texts = {cell: str(fraction) for cell, fraction in odds.fractions.items()}
        record |= {"layouts": str(odds.layouts), "fractions": [list(map(texts.get, row)) for row in cells]}
    return record


def sample_record(outcome: Outcome[Position, "Samples"], options: Record) -> Record:
    samples = [sorted(layout) for layout in outcome.result.layouts] if outcome.result else None
    return _common(outcome, options) | _position_fields(outcome) | {"samples": samples}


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


def _position_fields(outcome: Outcome[Position, Any]) -> Record:
    position = outcome.entry.board
    return {"rows": position and position.rows, "mines": position and position.mines}


def _verdict_fields(outcome: Outcome[Position, Any], verdicts: Verdicts | None, flags: str) -> Record:
    record: Record = {
        **_position_fields(outcome),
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
