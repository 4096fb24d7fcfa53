"""`verify`. The checking itself is done by `gridproof_check`, or for old certificates by `version1`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import gridproof_check
from gridproof.certificates.packs import is_stored, posed
from gridproof.certificates.version1 import checking as version1
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import resolve
from gridproof.core.subject import Subject
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Stop
from gridproof.support.english import uncovered
from gridproof_check import Folder, Rejected, Shown, name_of, require


@dataclass(frozen=True)
class Verification:
    """What a certificate shows of a position or a system. A rejected one shows nothing."""

    position: Any = field(repr=False)
    status: Literal["ok", "partial", "inconsistent", "error"]
    """`partial` if cells are left uncertified, `inconsistent` if no layout is shown to fit, else `error`."""
    message: str | None = None
    safe: frozenset[Any] = frozenset()
    mined: frozenset[Any] = frozenset()
    undecided: frozenset[Any] = frozenset()
    uncertified: frozenset[Any] = frozenset()
    trusted_flags: int = 0
    fingerprint: str | None = None

    @property
    def stop(self) -> Stop | None:
        return Stop.EFFORT if self.status == "partial" else None

    @property
    def verified(self) -> bool:
        """Whether the certificate passed, and shows all that the record says if one was given."""
        return self.status != "error"


def verify(
    position: Subject, folder: str | os.PathLike[str], record: Mapping[str, Any] | None = None
) -> Verification:
    """Check the certificate of a position or a system and, if it is given, the `record` of `prove`."""
    Inquiry(position, resolve())  # which refuses anything else
    problem, path = posed(position), os.path.abspath(folder)
    try:
        require(os.path.isdir(path), f"there is no folder {folder}")
        require(
            not record or _is_of(record, problem), "the record is of another board than the one that was read"
        )
        old = isinstance(position, Position) and version1.exists(position, path)
        if old and not any(_folder(path).entries(name_of(problem), search=False)):
            assert isinstance(position, Position)
            return _of_version_1(position, path, record)
        shown, stored = gridproof_check.check(dict(record or problem), _folder(path), claims=bool(record))
    except Rejected as reason:
        return Verification(position, "error", f"certificate rejected: {reason}")
    flags = record["options"] if record else stored.entry
    return _verification(position, shown, flags["flags"], stored.entry["fingerprint"])


def stands(
    stored: Mapping[str, Any], position: Subject, folder: str, record: Mapping[str, Any] | None
) -> bool:
    """Whether what a `stored` record of `prove` or `verify` says of a certificate still holds.

    It does if the certificate is unchanged. Otherwise that is checked again.
    """
    claimed, path = bool(stored.get("verified", stored.get("certificate"))), os.path.abspath(folder)
    if not (claimed or "verified" in stored):
        return True
    if is_stored(_folder(path), name_of(posed(position)), stored.get("fingerprint")):
        return True
    now = verify(position, folder, record)
    said = {repr(cell) for name in ("safe", "mined") for cell in stored.get(name) or ()}
    shown = {
        repr(list(cell) if isinstance(cell, tuple) else cell)
        for cell in now.safe | now.mined | now.uncertified
    }
    return now.verified == claimed and said <= shown


@lru_cache(maxsize=4)
def _folder(path: str) -> Folder:
    """It remembers only where to look, and reads each certificate afresh."""
    (folder := Folder(path)).index()
    return folder


def _is_of(record: Mapping[str, Any], problem: dict[str, Any]) -> bool:
    return gridproof_check.same({name: record.get(name) for name in problem}, problem)


def _verification(position: Subject, shown: Shown, flags: str, fingerprint: str) -> Verification:
    trusted = len(position._flags()) if flags == "trust" else 0
    if shown.consistent is False:
        message = "verified: no layout of mines fits"
        return Verification(position, "inconsistent", message, trusted_flags=trusted, fingerprint=fingerprint)
    cells = [
        [position._cell(at) for at, each in enumerate(shown.verdicts) if each == mark] for mark in "SM?~"
    ]
    lack = "the certificate is not complete" if shown.consistent else "it is not shown that any layout fits"
    whole = shown.consistent and not cells[-1]
    safe, mined, undecided, uncertified = map(frozenset, cells)
    return Verification(
        position,
        "ok" if whole else "partial",
        None if whole else uncovered(lack, cells[-1]),
        *(safe, mined, undecided, uncertified, trusted, fingerprint),
    )


def _of_version_1(position: Position, folder: str, record: Mapping[str, Any] | None) -> Verification:
    """It has nothing on undecided cells. So the evidence for a record is made now, and checked as usual."""
    claims, fingerprint = version1.checked(position, folder)
    if record:
        from gridproof.certificates.writing import certify

        fresh = certify(position, flags=claims.flags).stored
        shown, _ = gridproof_check.check_against(dict(record), fresh)
        return _verification(position, shown, record["options"]["flags"], fingerprint)
    marks = dict.fromkeys(claims.uncertified, "~")
    marks |= dict.fromkeys(claims.safe + claims.safe_by_total, "S")
    marks |= dict.fromkeys(claims.mined + claims.mined_by_total, "M")
    verdicts = "".join(marks.get(position._cell(at), ".") for at in range(position.height * position.width))
    return _verification(position, Shown(verdicts, claims.consistent, None), claims.flags, fingerprint)
