"""Checking a certificate against a board. No solver is called."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from gridproof.minesweeper.certificates.claims import (
    CLAIMS,
    FORMULA,
    LAYOUT,
    PROOF,
    SUFFIXES,
    Claims,
    Rejected,
    fingerprint,
    stem,
)
from gridproof.minesweeper.certificates.formula import Cnf, Premises
from gridproof.minesweeper.position import Position, check_position
from gridproof.support.deadlines import Stop
from gridproof.support.english import uncovered
from gridproof.support.rectangles import Cell
from gridproof.support.rectangles_kernel import cells_marked


@dataclass(frozen=True)
class Verification:
    """What a certificate shows of a position. A rejected one shows nothing."""

    position: Position = field(repr=False)
    status: Literal["ok", "partial", "inconsistent", "error"]
    """`partial` if cells are left uncertified, `inconsistent` if no layout is shown to fit, else `error`."""
    message: str | None = None
    safe: frozenset[Cell] = frozenset()
    mined: frozenset[Cell] = frozenset()
    uncertified: frozenset[Cell] = frozenset()
    trusted_flags: int = 0
    fingerprint: str | None = None
    """Of the files, as they were before they were checked."""

    @property
    def stop(self) -> Stop | None:
        return Stop.EFFORT if self.uncertified else None

    @property
    def verified(self) -> bool:
        """Whether the proof and the layout passed."""
        return self.status != "error"


def verify(position: Position, folder: str | os.PathLike[str]) -> Verification:
    """Check the position's certificate in the folder: the proof with dratify, against a rebuilt formula."""
    before = stored_fingerprint(check_position(position), folder)
    return replace(_verified(position, Path(folder) / stem(position)), fingerprint=before)


def stored_fingerprint(position: Position, folder: str | os.PathLike[str]) -> str:
    """A file that is missing counts as empty."""
    paths = (Path(folder, stem(position) + suffix) for suffix in SUFFIXES)
    return fingerprint(path.read_bytes() if path.is_file() else b"" for path in paths)


def _verified(position: Position, base: Path) -> Verification:
    try:
        claims = _check(position, base)
    except Rejected as reason:
        return Verification(position, "error", f"certificate rejected: {reason}")
    flags = "".join(position.rows).count("F") if claims.flags == "trust" else 0
    if not claims.consistent:
        return Verification(
            position, "inconsistent", "verified: no layout of mines fits", trusted_flags=flags
        )
    return Verification(
        position,
        "partial" if claims.uncertified else "ok",
        uncovered(claims.uncertified) if claims.uncertified else None,
        frozenset(claims.safe + claims.safe_by_total),
        frozenset(claims.mined + claims.mined_by_total),
        frozenset(claims.uncertified),
        flags,
    )


def _check(position: Position, base: Path) -> Claims:
    from dratify import check_proof, parse_dimacs

    if not os.path.exists(f"{base}{CLAIMS}"):
        raise Rejected(f"{base.parent} has none for this board, with these clues and this total")
    claims = Claims.from_json(_read(base, CLAIMS))
    if (claims.rows, claims.mines) != (position.rows, position.mines):
        raise Rejected("it is for another board")
    board = Premises(claims)
    formula = Cnf(claims, board).to_dimacs()
    if claims.consistent:
        _check_layout(_read(base, LAYOUT).split(), position, board)
    if formula != _read(base, FORMULA):
        raise Rejected("its formula is not the one for this board and these claims")
    try:
        result = check_proof(parse_dimacs(formula), _read(base, PROOF))
    except ValueError as error:
        raise Rejected(f"the proof cannot be read: {error}") from None
    if not (result.ok and result.reached_empty):
        raise Rejected(f"the proof fails: {result.reason}")
    return claims


def _check_layout(rows: list[str], position: Position, board: Premises) -> None:
    """Without a layout, an inconsistent board would prove anything."""
    if list(map(len, rows)) != list(map(len, position.rows)) or not set("".join(rows)) <= set("*."):
        raise Rejected("the layout is not a grid of * and . of the board's size")
    mines = set(cells_marked(rows, "*"))
    if mines - board.variables.keys() != board.given:
        raise Rejected("the layout disagrees with the cells that are not hidden")
    if position.mines not in (None, len(mines)):
        raise Rejected(f"the layout has {len(mines):,} mines, not the total of {position.mines:,}")
    for at, (cells, need) in board.clues.items():
        if len(mines.intersection(cells)) != need:
            raise Rejected(f"the layout does not fit the clue at {at}")


def _read(base: Path, suffix: str) -> str:
    try:
        return Path(f"{base}{suffix}").read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Rejected(f"cannot read {base}{suffix}: {error.strerror or error}") from None
