"""The answers about a position or a board of regions. They run in workers. docs/web.md lists their fields."""

from typing import Any

from gridproof.batch.jobs import Job
from gridproof.formats import Entry
from gridproof.formats.moves import Tried
from gridproof.minesweeper.playing import moves
from gridproof.minesweeper.position import Position
from gridproof.regions import find_regions
from gridproof.regions.report import Capture, capture
from gridproof.render import records, summaries
from gridproof.render.outcome import Outcome
from gridproof.render.records import Record
from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.web.drawing import drawn
from gridproof.web.fields import BoardRequest, CellRequest


def analyze(fields: BoardRequest, time_limit: float) -> Record:
    outcome, record = reasoned("analyze", fields, time_limit)
    if outcome.conflict:
        return record | {"summary": summaries.conflict_summary(outcome.conflict)}
    assert outcome.result
    summary = summaries.summary(outcome.result.verdicts, outcome.result.odds)
    return record | {"summary": summary, "drawn": drawn(outcome.result)}


def explain(fields: CellRequest, time_limit: float) -> Record:
    return reasoned("explain", fields, time_limit, cell=fields.cell)[1]


def advise(fields: BoardRequest, time_limit: float) -> Record:
    advice = moves.advise(fields.position(), flags=fields.flag_mode(), time_limit=time_limit)
    return {"status": "ok", "moves": advice.moves, "advice": records.advice_record(advice)}


def grade(fields: CellRequest, time_limit: float) -> Record:
    """With the last step to what was provable, and the mines that this step takes as known."""
    outcome, _ = reasoned("grade", fields, time_limit, Tried.of(fields.position(), fields.cell))
    if (graded := outcome.result) is None:
        return _status(outcome)
    reasons = graded.reasons
    known = [cell for cell, mined in reasons.earlier.items() if mined]
    known += [cell for step in reasons.steps[:-1] for cell in step.mined]
    step = vars(reasons.steps[-1]) | {"known": known} if reasons.steps else None
    return _status(outcome) | {"grade": graded.grade, "text": graded.text, "step": step}


def regions(fields: BoardRequest, _: float) -> Record:
    result = captured(fields)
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


def captured(fields: BoardRequest) -> Capture:
    return capture(list(map(list, fields.rows)), "flood")


def reasoned(
    name: str, fields: BoardRequest, time_limit: float, board: Position | None = None, **options: Any
) -> tuple[Outcome[Position, Any], Record]:
    """The outcome of a job, which has a result or a conflict, and its record."""
    job = Job(name, {"flags": fields.flag_mode(), "time_limit": time_limit, **options})
    outcome = job.outcome(Entry(None, board=board or fields.position()))
    if outcome.status == "error":
        raise BoardError(outcome.message)
    return outcome, _status(outcome) | job.fields(outcome)


def _status(outcome: Outcome[Any, Any]) -> Record:
    seconds = round(outcome.seconds, 6)
    return {"status": outcome.status, "message": outcome.message, "stop": outcome.stop, "seconds": seconds}
