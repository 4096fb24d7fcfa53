"""The answers about a position or a board of regions. They run in workers. docs/web.md lists their fields."""

from typing import Any

from gridproof.core.proving.options import resolve
from gridproof.formats import Entry
from gridproof.minesweeper import analysis, explanation
from gridproof.minesweeper.playing import grading, moves
from gridproof.minesweeper.position import Position
from gridproof.regions import find_regions
from gridproof.regions.report import Capture, capture
from gridproof.render import records, summaries
from gridproof.render.outcome import Outcome, attempt
from gridproof.render.records import Record
from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.web.drawing import drawn
from gridproof.web.fields import Board, Question


def analyze(fields: Board, time_limit: float) -> Record:
    outcome = reasoned(fields, time_limit, analysis.analyze)
    record = _status(outcome) | records.analyze_fields(outcome, fields.flag_mode(), False, False, False)
    if outcome.conflict:
        return record | {"summary": summaries.conflict_summary(outcome.conflict)}
    assert outcome.result
    summary = summaries.summary(outcome.result.verdicts, outcome.result.odds)
    return record | {"summary": summary, "drawn": drawn(outcome.result)}


def explain(fields: Question, time_limit: float) -> Record:
    outcome = reasoned(fields, time_limit, explanation.explain, cell=fields.cell)
    return _status(outcome) | records.explain_fields(outcome, fields.flag_mode())


def advise(fields: Board, time_limit: float) -> Record:
    advice = moves.advise(fields.position(), flags=fields.flag_mode(), time_limit=time_limit)
    return {"status": "ok", "moves": advice.moves, "advice": records.advice_record(advice)}


def grade(fields: Question, time_limit: float) -> Record:
    """With the last step to what was provable, and the mines that this step takes as known."""
    outcome = reasoned(fields, time_limit, grading.grade, cell=fields.cell)
    if (graded := outcome.result) is None:
        return _status(outcome)
    reasons = graded.reasons
    known = [cell for cell, mined in reasons.earlier.items() if mined]
    known += [cell for step in reasons.steps[:-1] for cell in step.mined]
    step = vars(reasons.steps[-1]) | {"known": known} if reasons.steps else None
    return _status(outcome) | {"grade": graded.grade, "text": graded.text, "step": step}


def regions(fields: Board, _: float) -> Record:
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


def captured(fields: Board) -> Capture:
    return capture(list(map(list, fields.rows)), "flood")


def reasoned(fields: Board, time_limit: float, job: Any, **options: Any) -> Outcome[Position, Any]:
    """It has a result or a conflict."""
    resolve(flags := fields.flag_mode())  # a wrong one is refused at once
    entry = Entry(None, board=fields.position())
    outcome = attempt(entry, lambda position: job(position, flags=flags, time_limit=time_limit, **options))
    if outcome.status == "error":
        raise BoardError(outcome.message)
    return outcome


def _status(outcome: Outcome[Any, Any]) -> Record:
    seconds = round(outcome.seconds, 6)
    return {"status": outcome.status, "message": outcome.message, "stop": outcome.stop, "seconds": seconds}
