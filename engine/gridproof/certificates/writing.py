"""Making a certificate: a derivation for each proved cell, and a chain of layouts for the undecided ones."""

import os
from dataclasses import dataclass, field
from typing import Any

from gridproof.certificates.deriving import Deriver
from gridproof.certificates.facts import Fact, Script, at_least
from gridproof.certificates.layouts import Chain
from gridproof.certificates.packs import parts_of, posed
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.marking import GIVEN_MINE, MINE, SAFE, Clash
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.prover import proved_in_full
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.subject import Subject
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.english import uncovered
from gridproof.support.errors import Inconsistent
from gridproof.support.files import Guard
from gridproof_check import FOOTER, Stored, name_of


@dataclass(frozen=True)
class Certificate:
    """The evidence for the verdicts of one position or system."""

    name: str
    stored: Stored = field(repr=False)
    uncertified: tuple[Any, ...] = ()
    """The cells whose verdicts it does not show."""
    message: str | None = None
    """Why it does not show everything, if it does not."""
    stop: Stop | None = None

    @property
    def fingerprint(self) -> str:
        return str(self.stored.entry["fingerprint"])

    @property
    def files(self) -> dict[str, str]:
        """By name, the files of a pack that holds just this certificate."""
        parts = parts_of(self.stored, 0)
        return {self.name + suffix: text + FOOTER * (suffix == ".pbp") for suffix, text in parts.items()}

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write those files, in place of any that this method wrote for the same board."""
        os.makedirs(folder, exist_ok=True)
        for name, text in self.files.items():
            Guard().write(os.path.join(folder, name), text, ours=True)  # only this board has that name


def certify(position: Subject, **options: Any) -> Certificate:
    """A certificate of all verdicts, or that no layout fits. It takes what `prove` takes."""
    proving = resolve(**options)
    try:
        verdicts = Inquiry(position, proving).verdicts()
    except Inconsistent:
        return certify_verdicts(position, None, proving)
    certificate = certify_verdicts(position, verdicts, proving)
    if verdicts.message and not certificate.message:
        return Certificate(certificate.name, certificate.stored, (), verdicts.message, verdicts.stop)
    return certificate


def certify_verdicts(subject: Subject, verdicts: Verdicts | None, options: Options) -> Certificate:
    """`verdicts` is None if no layout fits. The layouts and the proof each get the time limit afresh."""
    work, reasons = _Work(subject, verdicts, options.flags), []
    for task in work.find_layouts, work.derive:
        try:
            task(Deadline(options.time_limit))
        except Unfinished as reason:
            reasons.append(reason)
        except Clash:
            reasons.append(Unfinished("no layout was found, though the prover had one"))
    stored, missing = work.stored(posed(subject)), work.missing()
    if not reasons:
        return Certificate(stored.entry["name"], stored)
    cells = tuple(subject._cell(v - 1) for v in missing)
    return Certificate(
        stored.entry["name"], stored, cells, uncovered(str(reasons[0]), cells), reasons[0].stop
    )


class _Work:
    """A cell's variable is its place in the joined rows of verdicts, counted from 1."""

    def __init__(self, subject: Subject, verdicts: Verdicts | None, flags: str) -> None:
        self._verdicts, self._flags, self._marking = verdicts, flags, subject._marking(flags)
        self._blank = "".join(self._marking.verdicts("?"))
        self._said = "".join(verdicts.rows) if verdicts else self._blank.replace("?", "~")
        hidden = [v for v, mark in enumerate(self._blank, 1) if mark == "?"]
        self._variables = dict(zip(self._marking.own().places("H"), hidden, strict=True))
        self._goals = [v if mark == "M" else -v for v, mark in enumerate(self._said, 1) if mark in "SM"]
        self._mines: set[int] | None = None
        self._changes: list[list[int]] = []
        self._deriver: Deriver | None = None

    def find_layouts(self, deadline: Deadline) -> None:
        if not (self._verdicts and self._verdicts.consistent):
            return
        chain, variables = Chain(self._verdicts._marking(), deadline), self._variables
        self._mines = {variables[at] for at in chain.first if at in variables}
        try:
            chain.cover({at for at, v in variables.items() if self._said[v - 1] == "?"})
        finally:
            self._changes = [
                sorted([variables[at] for at in each if at in variables]) for each in chain.changes
            ]

    def derive(self, deadline: Deadline) -> None:
        hidden, verdicts, own = list(self._variables.values()), self._verdicts, self._marking.own()
        if verdicts and not self._goals:
            return
        self._deriver = deriver = Deriver(self._clues(), hidden, deadline)
        if deriver.learner.contradiction or (verdicts and not verdicts.uses_count):
            return deriver.without_total(self._goals)
        try:
            marks = proved_in_full(self._marking.without_total(), deadline).marks
        except Clash as clash:
            clash = self._marking.own_clash(clash)
            near = [
                max(at, ~at) for label, (cells, _, _) in own.sums() if label == clash.label for at in cells
            ]
            return deriver.refute(
                [self._variables[at] for at in (*clash.cells, *near) if at in self._variables]
            )
        proved = {MINE: 1, SAFE: -1}
        deriver.without_total(
            [proved[marks[at]] * v for at, v in self._variables.items() if marks[at] in proved]
        )
        left, opposite = own.left(), [-v for v in hidden]
        totals = {1: at_least(len(hidden) - left, opposite, "premise"), -1: at_least(left, hidden, "premise")}
        layout = None if self._mines is None else {v if v in self._mines else -v for v in hidden}
        deriver.with_total(totals, self._goals if verdicts else [0], layout)

    def _clues(self) -> list[Fact]:
        variables, own, facts = self._variables, self._marking.own(), []
        for _, (cells, low, high) in own.sums():
            literals = [
                variables[at] if at >= 0 else -variables[~at] for at in cells if at < 0 or at in variables
            ]
            given = len(cells) - len(literals) and [own.marks[at] for at in cells].count(GIVEN_MINE)
            facts.append(at_least(low - given, literals, "premise"))
            facts.append(at_least(len(literals) - high + given, [-each for each in literals], "premise"))
        return facts

    def missing(self) -> list[int]:
        known = self._deriver.learner.known if self._deriver else {}
        shown = {
            *(abs(goal) for goal in self._goals if goal in known),
            *(v for each in self._changes for v in each),
        }
        return [v for v, mark in enumerate(self._said, 1) if mark in "SM?" and v not in shown]

    def stored(self, record: dict[str, Any]) -> Stored:
        script, layout = Script(), None
        if self._deriver and (learner := self._deriver.learner):
            for fact in [learner.contradiction] if learner.contradiction else learner.findings:
                script.derive(fact)
        if self._mines is not None:
            layout = "".join([".*"[mark == "F" or v in self._mines] for v, mark in enumerate(self._blank, 1)])
        entry = {
            "format": "gridproof certificate",
            "version": 2,
            "name": name_of(record),
            "flags": self._flags,
        }
        entry |= {"rows": record.get("rows"), "layout": layout, "changes": self._changes}
        stored = Stored(entry, "".join(script.formula), "".join(script.proof))
        entry["fingerprint"] = stored.fingerprint()
        return stored
