"""Certificates in files. A pack is a formula, a proof and a file of layouts, which many share."""

import json
import os
from contextlib import ExitStack, suppress
from typing import IO, Any

from gridproof.core.system import System
from gridproof.support.files import Guard
from gridproof_check import FOOTER, HEADER, Folder, Rejected, Stored

_FULL = 500_000  # bytes in a pack. Checking one certificate reads all of its pack.


def posed(subject: Any) -> dict[str, Any]:
    """The fields of a record from which the checker builds the constraints."""
    if isinstance(subject, System):
        return {"cells": list(subject.cells), "constraints": subject._numbered(), "mines": subject.mines}
    return {"rows": list(subject.rows), "mines": subject.mines}


def parts_of(stored: Stored, place: int) -> dict[str, str]:
    """What a certificate adds to each file of a pack. Its variables and labels get a prefix."""
    prefix = f"x{place}_" if place else "x"
    title = f"certificate {stored.entry['name']} {prefix}\n"
    return {
        ".opb": f"* {title}{stored.formula.replace('x', prefix)}",
        ".pbp": f"{HEADER * (not place)}% {title}{stored.proof.replace('x', prefix)}",
        ".layouts": json.dumps(stored.entry | {"prefix": prefix}, separators=(",", ":")) + "\n",
    }


def is_stored(folder: Folder, name: str, fingerprint: str | None) -> bool:
    """Whether the folder has this very certificate, undamaged, in a pack that it knows of."""
    with suppress(Rejected):
        for pack, line in folder.entries(name, search=False):
            with suppress(Rejected, KeyError):
                stored = folder.load(pack, line)
                if stored.entry["fingerprint"] == stored.fingerprint() == fingerprint:
                    return True
    return False


class Packer:
    """Adds certificates to a folder, in new packs only. The files are whole after each certificate."""

    def __init__(self, stack: ExitStack, path: str, guard: Guard) -> None:
        self._path, self._guard, self._open = path, guard, stack.enter_context(ExitStack())
        self.folder = Folder(path)
        self.folder.index()
        self._files: dict[str, IO[bytes]] = {}
        self._written: set[str] = set()
        self._place = 0

    def add(self, stored: Stored) -> None:
        fingerprint = stored.entry["fingerprint"]
        if fingerprint in self._written or is_stored(self.folder, stored.entry["name"], fingerprint):
            return
        if not self._files or sum(file.tell() for file in self._files.values()) > _FULL:
            self._start(int(fingerprint, 16))
        for suffix, text in parts_of(stored, self._place).items():  # the layouts, which list it, come last
            file, footer = self._files[suffix], FOOTER * (suffix == ".pbp")
            file.write((text + footer).encode())
            file.flush()
            file.seek(-len(footer), os.SEEK_CUR)
        self._written.add(fingerprint)
        self._place += 1

    def _start(self, number: int) -> None:
        self._open.close()
        suffixes = ".opb", ".pbp", ".layouts"
        while any(os.path.lexists(os.path.join(self._path, f"{number:020x}{each}")) for each in suffixes):
            number = (number + 1) % 16**20
        paths = {each: os.path.join(self._path, f"{number:020x}{each}") for each in suffixes}
        self._files = {
            each: self._open.enter_context(self._guard.opened(path)) for each, path in paths.items()
        }
        self._place = 0
