"""Each command's work on one board, with the record that it makes. Jobs pickle, and import late."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from gridproof.core.jobs.options import CountOptions, resolve_counting
from gridproof.core.proving.options import Options, resolve
from gridproof.formats import Entry
from gridproof.formats.moves import Tried
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.verdicts import Verdicts, prove_with
from gridproof.regions.report import capture
from gridproof.render import records
from gridproof.render.outcome import Outcome, attempt
from gridproof.render.records import Record
from gridproof.support.rectangles import Cell

if TYPE_CHECKING:
    from gridproof.minesweeper.analysis import Analysis


@dataclass(frozen=True)
class Job:
    name: str
    options: Record
    """Those that shape the answer."""
    run: Callable[[Any], Any]
    fields: Callable[[Outcome[Any, Any]], Record]
    """The fields of its record beyond the common ones."""
    then: Callable[[Outcome[Any, Any]], Outcome[Any, Any]] | None = None
    """More work, which may also concern a board that has no result."""
    summed: str | None = None
    """The field of its record whose values a batch counts up."""

    @property
    def winds_down(self) -> bool:
        """Whether it heeds a deadline, and so can give a partial answer after Ctrl-C."""
        return "time_limit" in self.options

    def outcome(self, entry: Entry[Any]) -> Outcome[Any, Any]:
        return attempt(entry, self.run, self.then)

    def record(self, outcome: Outcome[Any, Any]) -> Record:
        return records.common_fields(outcome, self.options, self.digest(outcome.entry)) | self.fields(outcome)

    def digest(self, entry: Entry[Any]) -> str:
        """Stands for the command and the entry. Stored results are resumed by it, so it must stay."""
        board = entry.board
        if isinstance(board, Tried):
            cells = json.dumps([board.rows, board.mines, board.move])
        elif isinstance(board, Position):  # as `json` writes them, in a third of the time
            cells = '[["{}"], {}]'.format(
                '", "'.join(board.rows), "null" if board.mines is None else board.mines
            )
        elif isinstance(board, list | None):
            cells = json.dumps(board and list(map("".join, board)))
        else:
            cells = json.dumps([sorted(board.deal.mines), board.moments])
        text = f"{json.dumps([self.name, entry.id, entry.meta])[:-1]}, {cells}]"
        return blake2b(text.encode(), digest_size=8).hexdigest()


def patience(time_limit: float | None) -> float | None:
    """How long a worker may spend on a board. A conflict or a certificate get the limit again."""
    return time_limit and 3 * time_limit + 20


def prove_job(certificate: bool, **choices: Any) -> Job:
    proving = resolve(**choices)
    fields = partial(records.prove_fields, flags=proving.flags, certified=certificate)
    options = vars(proving) | {"certificate": certificate}
    then = partial(_with_certificate, options=proving) if certificate else None
    return Job("prove", options, partial(prove_with, options=proving), fields, then)


def analyze_job(reasons: bool, advice: bool, strategy: str, **choices: Any) -> Job:
    from gridproof.minesweeper.analysis import analyze_with
    from gridproof.minesweeper.playing.players import player_for

    player_for(strategy)  # a wrong one is refused at once
    proving, counting = _resolved(choices)
    run = partial(analyze_with, proving=proving, counting=counting, strategy=strategy)
    asked: dict[str, Any] = {"reasons": reasons, "advice": advice}
    fields = partial(records.analyze_fields, flags=proving.flags, fractions=counting.fractions, **asked)
    options = vars(proving) | vars(counting) | asked | {"strategy": strategy}
    return Job("analyze", options, run, fields, partial(_with_more, **asked) if reasons or advice else None)


def explain_job(cell: Cell | None, **choices: Any) -> Job:
    from gridproof.minesweeper.explanation import explain_with

    proving, counting = _resolved(choices)
    run = partial(explain_with, cell=cell, proving=proving, counting=counting)
    return Job("explain", {"cell": cell} | choices, run, partial(records.explain_fields, flags=proving.flags))


def grade_job(reasons: bool, **choices: Any) -> Job:
    proving, counting = _resolved(choices)
    run = partial(_graded, proving=proving, counting=counting, reasons=reasons)
    fields = partial(records.grade_fields, reasons=reasons)
    return Job("grade", {"reasons": reasons} | choices, run, fields, summed="grade")


def _resolved(choices: Record) -> tuple[Options, CountOptions]:
    counting = {name: value for name, value in choices.items() if name in CountOptions.__dataclass_fields__}
    proving = {name: value for name, value in choices.items() if name not in counting}
    return resolve(**proving), resolve_counting(**counting)


def _graded(position: Tried, proving: Options, counting: CountOptions, reasons: bool) -> Any:
    from gridproof.minesweeper.playing.grading import Grader

    graded = Grader(position, proving, counting).grade(position.move)
    if reasons:
        graded.reasons  # noqa: B018
    return graded


def review_job(time_limit_a_move: float | None) -> Job:
    from gridproof.minesweeper.playing.reviews import review_replay

    run = partial(review_replay, options=resolve(time_limit=time_limit_a_move))
    return Job("review", {"time_limit_a_move": time_limit_a_move}, run, records.review_fields)


def sample_job(samples: int, seed: int | None, **choices: Any) -> Job:
    from gridproof.minesweeper.sampling import sample_in_batch

    _resolved(choices)  # a wrong one is refused at once
    options: Record = {"samples": samples, "seed": seed} | choices
    return Job("sample", options, partial(sample_in_batch, **options), records.sample_fields)


def verify_job(certificate: str) -> Job:
    from gridproof.minesweeper.certificates.checking import verify

    run = partial(verify, folder=os.path.abspath(certificate))
    return Job("verify", {"certificate": certificate}, run, records.verify_fields)


def certificate_stands(record: Record, position: Position, folder: str) -> bool:
    """Whether what a stored record of `prove` or `verify` says of a certificate still holds.

    It does if the files are unchanged. Otherwise they are checked again.
    """
    from gridproof.minesweeper.certificates.checking import stored_fingerprint, verify

    claimed = bool(record.get("verified", record.get("certificate")))
    if not (claimed or "verified" in record) or record.get("fingerprint") == stored_fingerprint(
        position, folder
    ):
        return True
    now = verify(position, folder)
    cells = {(row, column) for name in ("safe", "mined") for row, column in record.get(name) or ()}
    return now.verified == claimed and cells <= now.safe | now.mined | now.uncertified


def capture_job(method: str) -> Job:
    capture([["O"]], method)  # so that the first board's time leaves out the imports
    return Job("capture", {"method": method}, partial(capture, method=method), records.capture_fields)


def _with_certificate(outcome: Outcome[Position, Verdicts], options: Options) -> Outcome[Position, Verdicts]:
    from gridproof.minesweeper.certificates.writing import certify_verdicts

    assert outcome.entry.board
    certificate = certify_verdicts(outcome.entry.board, outcome.result, options)
    return replace(outcome, certificate=certificate).cut_short(certificate.message, certificate.stop)


def _with_more(
    outcome: Outcome[Position, "Analysis"], reasons: bool, advice: bool
) -> Outcome[Position, "Analysis"]:
    """Work out the lazy parts here, so that they are timed, and a fault in one costs only this board."""
    if outcome.result and advice:
        outcome.result.advice  # noqa: B018
    if outcome.result and reasons:
        return outcome.cut_short(outcome.result.explanation.message, outcome.result.explanation.stop)
    return outcome
