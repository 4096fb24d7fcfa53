"""Checking a certificate against a board. No solver is called."""

from pathlib import Path

from gridproof.certificates.version1.claims import (
    CLAIMS,
    FORMULA,
    LAYOUT,
    PROOF,
    SUFFIXES,
    Claims,
    fingerprint,
    stem,
)
from gridproof.certificates.version1.formula import Cnf, Premises
from gridproof.minesweeper.position import Position
from gridproof.support.rectangles_kernel import cells_marked
from gridproof_check import Rejected


def exists(position: Position, folder: str) -> bool:
    return Path(folder, stem(position) + CLAIMS).exists()


def checked(position: Position, folder: str) -> tuple[Claims, str]:
    """The claims, once dratify has checked the proof against a rebuilt formula; and a fingerprint."""
    paths = [Path(folder, stem(position) + suffix) for suffix in SUFFIXES]
    claims = _check(position, Path(folder, stem(position)))
    return claims, fingerprint(path.read_bytes() if path.is_file() else b"" for path in paths)


def _check(position: Position, base: Path) -> Claims:
    from dratify import check_proof, parse_dimacs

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
