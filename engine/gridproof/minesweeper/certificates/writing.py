"""Making a certificate: the claims, and a fresh solver's refutation of their opposite."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gridproof.core.explaining.clues import Clue, groups_of, packing, short_of_mines
from gridproof.core.explaining.knowledge import Knowledge
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.witnesses import find_layout
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.solvers import drat_proof
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.certificates.claims import (
    CLAIMS,
    FORMULA,
    LAYOUT,
    PROOF,
    SUFFIXES,
    Claims,
    fingerprint,
    stem,
)
from gridproof.minesweeper.certificates.formula import Cnf, Premises, TooLarge
from gridproof.minesweeper.position import Position, check_position
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.english import uncovered
from gridproof.support.errors import Inconsistent
from gridproof.support.files import Guard
from gridproof.support.rectangles import Cell

MOST_CONFLICTS = 100_000
"""For a proof with the total. Each conflict is a line that the checker has to replay."""


@dataclass(frozen=True)
class Certificate:
    """The files of one board, by name. They all start with `name`."""

    name: str
    files: Mapping[str, str] = field(repr=False)
    uncertified: tuple[Cell, ...] = ()
    message: str | None = None
    """Why it does not cover everything, if it does not. There may then be no files."""
    stop: Stop | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.files.get(self.name + suffix, "").encode() for suffix in SUFFIXES)

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write the files, replacing an earlier certificate of the same board. Each appears whole."""
        os.makedirs(folder, exist_ok=True)
        for name, text in self.files.items():
            Guard().write(Path(folder, name), text, ours=True)  # only this board has that name


def certify(position: Position, **options: Any) -> Certificate:
    """A certificate of the position's verdicts, or that no layout fits. The options are those of `prove`."""
    proving, verdicts = resolve(**options), None
    with suppress(Inconsistent):
        verdicts = Inquiry(check_position(position), proving).verdicts()
    return certify_verdicts(position, verdicts, proving)


def certify_verdicts(position: Position, verdicts: Verdicts | None, options: Options) -> Certificate:
    """`verdicts` is None for an inconsistent board. The work gets a time limit of its own."""
    try:
        return _certificate(check_position(position), verdicts, options, Deadline(options.time_limit))
    except Unfinished as reason:
        cells = tuple(sorted(verdicts.safe | verdicts.mined)) if verdicts else ()
        return Certificate(stem(position), {}, cells, f"there is no certificate: {reason}", reason.stop)


def _certificate(
    position: Position, verdicts: Verdicts | None, options: Options, deadline: Deadline
) -> Certificate:
    files = {}
    if verdicts:
        verdicts._require_all()
        sheet = verdicts._marking()
        files[LAYOUT] = _drawn(set(map(sheet.cell, find_layout(sheet, deadline))), position)
    plain = Claims(
        position.rows, position.mines, "trust" if options.flags == "trust" else "check", verdicts is not None
    )
    board = Premises(plain)
    for claims in _candidates(plain, verdicts, options, deadline):
        try:
            if claims.bounds:
                deadline.check()
                proof = drat_proof((formula := Cnf(claims, board)).clauses, deadline, MOST_CONFLICTS)
            else:  # with the limit afresh, as a proof with the total may have used it up
                proof = drat_proof((formula := Cnf(claims, board)).clauses, Deadline(options.time_limit), inf)
        except (TooLarge, Unfinished) as reason:
            if not claims.bounds or (isinstance(reason, Unfinished) and reason.stop is Stop.FAULT):
                raise
            continue
        if proof is not None:
            files |= {FORMULA: formula.to_dimacs(), PROOF: proof, CLAIMS: claims.to_json()}
            name, message = stem(position), uncovered(claims.uncertified) if claims.uncertified else None
            named = {name + suffix: text for suffix, text in files.items()}
            return Certificate(name, named, claims.uncertified, message, Stop.EFFORT if message else None)
    raise Unfinished("no proof was found within the limits", Stop.TIME if deadline.passed() else Stop.EFFORT)


def _candidates(
    claims: Claims, verdicts: Verdicts | None, options: Options, deadline: Deadline
) -> Iterator[Claims]:
    """Claims to try, in order. One bound on the total usually does, and makes for a much smaller formula."""
    alone = verdicts
    if verdicts is None or verdicts.uses_count:
        try:
            alone = Inquiry(Position(claims.rows), options, deadline).verdicts()
        except Inconsistent:
            yield claims
            return
    assert alone is not None
    alone._require_all()
    claims = replace(claims, safe=tuple(sorted(alone.safe)), mined=tuple(sorted(alone.mined)))
    if alone is verdicts:
        yield claims
        return
    safe, mined = (verdicts.safe - alone.safe, verdicts.mined - alone.mined) if verdicts else ((), ())
    whole = replace(claims, safe_by_total=tuple(sorted(safe)), mined_by_total=tuple(sorted(mined)))
    sheet = alone._marking()
    sheet.mines = claims.mines
    known = Knowledge(sheet)
    clues = known.open_clues()
    packings = [packing(clues, of_mines) for of_mines in (True, False)]
    few_mines = short_of_mines(packings, known.left, known.unknown)
    sides = ("at most", "at least") if few_mines else ("at least", "at most")
    packed = packings[not few_mines]
    whole = replace(
        whole, packing=tuple(sheet.cell(clue.at) for clue in packed), groups=_groups(clues, packed, known)
    )
    yield replace(whole, bounds=sides[:1])
    yield replace(whole, bounds=sides)
    if verdicts:
        yield replace(claims, uncertified=tuple(sorted((*safe, *mined))))


def _groups(clues: list[Clue], packed: list[Clue], known: Knowledge) -> tuple[tuple[Cell, ...], ...]:
    """Each component's cells outside the packing, from one of its ends, so that partial sums are local."""
    covered = {cell for clue in packed for cell in clue.cells}
    groups = []
    for group in groups_of(clues):
        *_, end = known.near_clue(group[0].at)
        cells = (cell for clue in known.near_clue(end.at) for cell in sorted(clue.cells - covered))
        groups.append(tuple(map(known.marking.cell, dict.fromkeys(cells))))
    return tuple(filter(None, groups))


def _drawn(mines: set[Cell], position: Position) -> str:
    columns = range(position.width)
    return "".join(
        "".join("*" if (row, column) in mines else "." for column in columns) + "\n"
        for row in range(position.height)
    )
