"""What a certificate claims, and the names and forms of its files."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any, Literal

import msgspec

from gridproof.minesweeper.position import Position
from gridproof.support.rectangles import Cell
from gridproof_check import Rejected

CERTIFICATE_VERSION = 1
SUFFIXES = CLAIMS, FORMULA, PROOF, LAYOUT = ".claims.json", ".cnf", ".drat", ".layout"
_FORMAT = "gridproof certificate"


class Claims(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Verdicts on one position. The last three fields shape the total's formula; none can make it unsound."""

    rows: tuple[str, ...]
    mines: int | None
    flags: Literal["trust", "check"]
    consistent: bool = True
    """If false, the claim is that no layout fits."""
    safe: tuple[Cell, ...] = ()
    mined: tuple[Cell, ...] = ()
    """These two follow from the clues alone, and the next two with the total."""
    safe_by_total: tuple[Cell, ...] = ()
    mined_by_total: tuple[Cell, ...] = ()
    uncertified: tuple[Cell, ...] = ()
    """Cells whose verdict the proof does not cover."""
    bounds: tuple[str, ...] = ()
    """Which of "at most" and "at least" the formula says of the total."""
    packing: tuple[Cell, ...] = ()
    """Clues that share no unsettled cell. Their mines are subtracted from the total, not counted."""
    groups: tuple[tuple[Cell, ...], ...] = ()
    """Cells that are summed together first."""

    @classmethod
    def from_json(cls, text: str) -> "Claims":
        """Raises `Rejected`."""
        try:
            head = msgspec.json.decode(text, type=dict[str, Any])
            if (head.pop("format", None), version := head.pop("version", None)) != (
                _FORMAT,
                CERTIFICATE_VERSION,
            ):
                raise Rejected(
                    f"the claims are of version {version!r}; this program reads {CERTIFICATE_VERSION}"
                )
            return msgspec.convert(head, cls)
        except (ValueError, RecursionError) as error:
            raise Rejected(f"the claims cannot be read: {error}") from None


def stem(position: Position) -> str:
    """The name of a board's files. It comes from the board alone, so that no id can steer it."""
    return sha256(f"{' '.join(position.rows)} {position.mines}".encode()).hexdigest()[:20]


def fingerprint(files: Iterable[bytes]) -> str:
    """Stands for the content of a certificate's files, in the order of `SUFFIXES`."""
    return sha256(b"".join(sha256(each).digest() for each in files)).hexdigest()[:20]
