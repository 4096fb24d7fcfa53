"""The fields of each job's JSON record. docs/json.md describes them, and later versions must keep them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gridproof.minesweeper.caveats import caveats
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.verdicts import Verdicts
from gridproof.regions.report import Capture
from gridproof.render.outcome import Outcome
from gridproof.support.errors import Conflict
from gridproof.support.rectangles_kernel import cells_marked, rows_of_numbers

if TYPE_CHECKING:  # they are slow to import
    from gridproof.core.explaining.steps import Step
    from gridproof.minesweeper.analysis import Analysis
    from gridproof.minesweeper.certificates.checking import Verification
    from gridproof.minesweeper.explanation import Explanation
    from gridproof.minesweeper.playing.advice import Advice
    from gridproof.minesweeper.playing.grading import Grade
    from gridproof.minesweeper.playing.reviews import Review
    from gridproof.minesweeper.sampling import Samples

RECORD_VERSION = 1

Record = dict[str, Any]


def common_fields(outcome: Outcome[Any, Any], options: Record, digest: str) -> Record:
    record: Record = {
        "version": RECORD_VERSION,
        "digest": digest,
        "id": outcome.entry.id,
        "meta": outcome.entry.meta,
        "options": options,
        "status": outcome.status,
    }
    if outcome.message is not None:
        record["message"] = outcome.message
    if outcome.stop is not None:
        record["stop"] = outcome.stop
    notes, board = outcome.entry.notes, outcome.entry.board
    if isinstance(board, Position) and outcome.status != "error":
        notes += tuple(caveats(board, options.get("flags", "check")))
    if notes:
        record["notes"] = notes
    record["seconds"] = round(outcome.seconds, 6)
    return record


def prove_fields(outcome: Outcome[Position, Verdicts], flags: str, certified: bool) -> Record:
    verdicts, certificate = outcome.result, outcome.certificate
    record = _verdict_fields(outcome, verdicts, flags)
    record["settled_by"] = verdicts and verdicts.settled_by._asdict()
    if certified:
        record["certificate"] = certificate.name if certificate and certificate.files else None
        record["uncertified"] = certificate and certificate.uncertified
        record["fingerprint"] = certificate.fingerprint if certificate and certificate.files else None
    return record


def analyze_fields(
    outcome: Outcome[Position, "Analysis"], flags: str, fractions: bool, reasons: bool, advice: bool
) -> Record:
    analysis = outcome.result
    odds = analysis.odds if analysis else None
    record = _verdict_fields(outcome, analysis.verdicts if analysis else None, flags)
    if odds and odds.missing:
        record["notes"] = (*outcome.entry.notes, *caveats(odds.position, flags), odds.missing)
    record |= {"probabilities": None, "exact": None, "log10_layouts": odds and odds.log10_layouts}
    if odds and odds.grid is not None:
        record |= {"probabilities": _rows(odds.grid), "exact": odds.exact}
    if odds and odds.margins is not None:
        record["margins"] = _rows(odds.margins)
    if fractions:
        record |= {"layouts": None, "fractions": None}
    if odds and odds.fractions is not None:
        cells = [
            [(row, column) for column in range(odds.position.width)] for row in range(odds.position.height)
        ]
        texts = {cell: str(fraction) for cell, fraction in odds.fractions.items()}
        record |= {"layouts": str(odds.layouts), "fractions": [list(map(texts.get, row)) for row in cells]}
    if advice:
        given = analysis.advice if analysis else None
        record["moves"] = given and given.moves
        record["advice"] = given and advice_record(given)
    if reasons:
        record["steps"] = analysis and _steps(analysis.steps)
    return record


def advice_record(advice: "Advice") -> Record:
    return {"text": advice.text, "options": list(map(vars, advice.options))}


def explain_fields(outcome: Outcome[Position, "Explanation"], flags: str) -> Record:
    result = outcome.result
    record = _verdict_fields(outcome, result.verdicts if result else None, flags)
    record |= {"steps": result and _steps(result.steps), "text": result and result.text}
    if result and result.witnesses:
        record["witnesses"] = {name: sorted(cells) for name, cells in vars(result.witnesses).items()}
        record["probability"] = result.probability
    return record


def grade_fields(outcome: Outcome[Position, "Grade"], reasons: bool) -> Record:
    graded = outcome.result
    record = (
        _position_fields(outcome) | {"move": getattr(outcome.entry.board, "move", None)} | _graded(graded)
    )
    if reasons:
        record |= {"text": graded and graded.text, "steps": graded and _steps(graded.reasons.steps)}
    return record


def review_fields(outcome: Outcome[Any, "Review"]) -> Record:
    if (review := outcome.result) is None:
        return dict.fromkeys(("height", "width", "mines", "won", "avoidable", "survival", "moves"))
    record: Record = {
        "height": review.deal.height,
        "width": review.deal.width,
        "mines": len(review.deal.mines),
    }
    moves = [
        {
            "action": move.action,
            "cell": move.cell,
            **_graded(move.graded),
            "wrong_flags": move.wrong_flags,
            "hit": move.hit,
        }
        for move in review.moves
    ]
    return record | {
        "won": review.won,
        "avoidable": review.avoidable,
        "survival": review.survival,
        "moves": moves,
    }


def _graded(graded: "Grade | None") -> Record:
    return {
        name: graded and getattr(graded, name)
        for name in ("grade", "chance", "best_chance", "safe_cells", "exact")
    }


def sample_fields(outcome: Outcome[Position, "Samples"]) -> Record:
    samples = [sorted(layout) for layout in outcome.result.layouts] if outcome.result else None
    return _position_fields(outcome) | {"samples": samples}


def verify_fields(outcome: Outcome[Position, "Verification"]) -> Record:
    result = outcome.result if outcome.result and outcome.result.verified else None
    record = _position_fields(outcome) | {"verified": bool(result)}
    record |= {name: result and sorted(getattr(result, name)) for name in ("safe", "mined", "uncertified")}
    record["trusted_flags"] = result and result.trusted_flags
    return record | {"fingerprint": outcome.result and outcome.result.fingerprint}


def capture_fields(outcome: Outcome[list[list[str]], Capture]) -> Record:
    result = outcome.result
    return {"rows": result and result.rows, "captured": result and result.captured}


def _position_fields(outcome: Outcome[Position, Any]) -> Record:
    position = outcome.entry.board
    record: Record = {"rows": position and position.rows, "mines": position and position.mines}
    if position and (sight := position.sight):
        record |= {"doubtful": sight.doubtful, "open_edges": sight.open_edges}
        if sight.seen != position.rows:
            record["seen"] = sight.seen
    if outcome.conflict:
        record["conflict"] = _conflict(outcome.conflict)
    return record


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


def _rows(grid: Any) -> list[list[float | None]]:
    return rows_of_numbers(grid.ravel().data, grid.shape[1])


def _conflict(conflict: Conflict) -> Record:
    return vars(conflict) | {"totals": conflict.totals and [(run[0], run[-1]) for run in conflict.totals]}


def _steps(steps: Iterable["Step"]) -> list[Record]:
    return [vars(step) for step in steps]
