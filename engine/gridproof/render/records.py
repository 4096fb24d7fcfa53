"""The fields of each job's JSON record. docs/json.md describes them, and later versions must keep them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.system import System
from gridproof.minesweeper.position import Position
from gridproof.render.outcome import Outcome
from gridproof.support.deadlines import Partial, Stop
from gridproof.support.errors import Conflict
from gridproof.support.rectangles_kernel import rows_of_numbers

if TYPE_CHECKING:  # they are slow to import
    from gridproof.certificates.verifying import Verification
    from gridproof.core.explaining.steps import Step
    from gridproof.core.jobs.explanation import Explanation
    from gridproof.core.jobs.odds import Odds
    from gridproof.minesweeper.analysis import Analysis
    from gridproof.minesweeper.playing.advice import Advice
    from gridproof.minesweeper.playing.grading import Grade
    from gridproof.minesweeper.playing.reviews import Review
    from gridproof.regions.report import Capture

RECORD_VERSION = 1
FIGURES = "bbbv", "bbbv_solved", "duration", "bbbv_per_second", "clicks", "efficiency"

Record = dict[str, Any]


@dataclass(frozen=True)
class Samples(Partial):
    """The result of sampling one board of a batch."""

    position: Any
    caveats: list[str]
    layouts: list[frozenset[Any]]
    message: str | None = None
    stop: Stop | None = None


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
        notes += tuple(board._caveats(options.get("flags", "check")))
    if notes:
        record["notes"] = notes
    record["seconds"] = round(outcome.seconds * 1e6) / 1e6
    return record


def prove_fields(outcome: Outcome[Any, Verdicts], options: Record) -> Record:
    verdicts, certificate = outcome.result, outcome.certificate
    record = _verdict_fields(outcome, verdicts, options)
    by = verdicts.settled_by if verdicts else None
    record["settled_by"] = by and {"presolve": by.presolve, "solver": by.solver, "total": by.total}
    if options.get("certificate"):
        record["certificate"] = certificate and certificate.name
        record["uncertified"] = certificate and certificate.uncertified
        record["fingerprint"] = certificate and certificate.fingerprint
        if isinstance(system := outcome.entry.board, System):
            record["constraints"] = system._numbered()
    return record


def analyze_fields(outcome: Outcome[Any, "Analysis"], options: Record) -> Record:
    analysis = outcome.result
    odds = analysis.odds if analysis else None
    record = _verdict_fields(outcome, analysis.verdicts if analysis else None, options)
    if odds and odds.missing:
        record["notes"] = (*outcome.entry.notes, *odds.verdicts.caveats, odds.missing)
    record |= {"probabilities": None, "exact": None, "log10_layouts": odds and odds.log10_layouts}
    if odds and odds.grid is not None:
        record |= {"probabilities": _rows(odds.grid, odds), "exact": odds.exact}
    if odds and odds._margins is not None:
        record["margins"] = _rows(odds._margins, odds)
    if options.get("fractions"):
        record |= {"layouts": None, "fractions": None}
    if odds and odds.fractions is not None:
        texts, width = {cell: str(each) for cell, each in odds.fractions.items()}, len(odds.verdicts.rows[0])
        cells = [texts.get(odds._subject._cell(at)) for at in range(width * len(odds.verdicts.rows))]
        rows = (
            cells
            if isinstance(odds._subject, System)
            else [cells[at : at + width] for at in range(0, len(cells), width)]
        )
        record |= {"layouts": str(odds.layouts), "fractions": rows}
    if options.get("advice"):
        given = analysis.advice if analysis else None
        record["moves"] = given and given.moves
        record["advice"] = given and advice_record(given)
    if options.get("reasons"):
        record["steps"] = analysis and _steps(analysis.steps)
    return record


def advice_record(advice: "Advice") -> Record:
    return {"text": advice.text, "options": list(map(vars, advice.options))}


def explain_fields(outcome: Outcome[Any, "Explanation"], options: Record) -> Record:
    result = outcome.result
    record = _verdict_fields(outcome, result.verdicts if result else None, options)
    record |= {"steps": result and _steps(result.steps), "text": result and result.text}
    if result and result.witnesses:
        record["witnesses"] = {
            name: in_order(outcome.entry.board, cells) for name, cells in vars(result.witnesses).items()
        }
        record["probability"] = result.probability
    return record


def grade_fields(outcome: Outcome[Position, "Grade"], options: Record) -> Record:
    graded = outcome.result
    record = (
        _position_fields(outcome) | {"move": getattr(outcome.entry.board, "move", None)} | _graded(graded)
    )
    if options.get("reasons"):
        record |= {"text": graded and graded.text, "steps": graded and _steps(graded.reasons.steps)}
    return record


def review_fields(outcome: Outcome[Any, "Review"], _: Record) -> Record:
    if (review := outcome.result) is None:
        return dict.fromkeys(("height", "width", "mines", "won", "avoidable", "survival", *FIGURES, "moves"))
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
            "advised": move.advised and vars(move.advised),
        }
        for move in review.moves
    ]
    return record | {
        "won": review.won,
        "avoidable": review.avoidable,
        "survival": review.survival,
        **{name: getattr(review.figures, name) for name in FIGURES},
        "moves": moves,
    }


def _graded(graded: "Grade | None") -> Record:
    return {
        name: graded and getattr(graded, name)
        for name in ("grade", "chance", "best_chance", "safe_cells", "exact")
    }


def sample_fields(outcome: Outcome[Any, Samples], _: Record) -> Record:
    samples = (
        [in_order(outcome.entry.board, layout) for layout in outcome.result.layouts]
        if outcome.result
        else None
    )
    return _position_fields(outcome) | {"samples": samples}


def verify_fields(outcome: Outcome[Position, "Verification"], _: Record) -> Record:
    result = outcome.result if outcome.result and outcome.result.verified else None
    record = _position_fields(outcome) | {"verified": bool(result)}
    record["record_shown"] = bool(result) if outcome.entry._result else None
    for name in "safe", "mined", "undecided", "uncertified":
        record[name] = result and in_order(outcome.entry.board, getattr(result, name))
    record["trusted_flags"] = result and result.trusted_flags
    return record | {"fingerprint": outcome.result and outcome.result.fingerprint}


def capture_fields(outcome: Outcome[list[list[str]], "Capture"], _: Record) -> Record:
    result = outcome.result
    return {"rows": result and result.rows, "captured": result and result.captured}


def in_order(subject: Any, cells: Iterable[Any]) -> list[Any]:
    """Those of a system come as it lists them."""
    return sorted(cells, key=subject._find if isinstance(subject, System) else None)


def _position_fields(outcome: Outcome[Any, Any]) -> Record:
    position: Any = outcome.entry.board
    kept = "cells" if isinstance(position, System) else "rows"
    record: Record = {kept: position and getattr(position, kept), "mines": position and position.mines}
    if kept == "rows" and position and (sight := position.sight):
        record |= {"doubtful": sight.doubtful, "open_edges": sight.open_edges}
        if sight.seen != position.rows:
            record["seen"] = sight.seen
    if outcome.conflict:
        record["conflict"] = _conflict(outcome.conflict)
    return record


def _verdict_fields(outcome: Outcome[Any, Any], verdicts: Verdicts | None, options: Record) -> Record:
    record = _position_fields(outcome)
    record["verdicts"] = verdicts and (verdicts.rows[0] if "cells" in record else verdicts.rows)
    record["safe"] = verdicts and verdicts._cells("S")
    record["mined"] = verdicts and verdicts._cells("M")
    record["consistent"] = False if outcome.status == "inconsistent" else verdicts and verdicts.consistent
    record["uses_count"] = verdicts and verdicts.uses_count
    if "cells" in record:
        return record | {"unresolved": verdicts and verdicts._cells("~")}
    record["trusted_flags"] = verdicts and verdicts.trusted_flags
    if options.get("flags") != "trust":
        flags = verdicts.flags if verdicts else None
        record["flags"] = flags and {
            "proved": sorted(flags.proved),
            "wrong": sorted(flags.wrong),
            "unproved": sorted(flags.unproved),
        }
    return record


def _rows(grid: Any, odds: "Odds") -> Any:
    """A system's are one list."""
    return (
        grid[0].tolist()
        if isinstance(odds._subject, System)
        else rows_of_numbers(grid.ravel().data, grid.shape[1])
    )


def _conflict(conflict: Conflict) -> Record:
    return vars(conflict) | {"totals": conflict.totals and [(run[0], run[-1]) for run in conflict.totals]}


def _steps(steps: Iterable["Step"]) -> list[Record]:
    return [vars(step) for step in steps]
