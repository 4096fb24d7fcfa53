"""Telling gridproof's own results from the boards beside them, so that a folder can hold both."""

import os

from gridproof.support.files import RESULTS, is_own
from gridproof.support.regexes import regex

LABELS_FILE = "label.json"
LABEL_ARRAYS = ("verdicts", "probabilities", "status")

_CERTIFICATE = regex(r"[0-9a-f]{20}\.(?:opb|pbp|layouts|claims\.json|cnf|drat|layout)")


def other_names(folder: str) -> list[str]:
    """The names in a folder that are neither hidden nor those of results."""
    names = set(os.listdir(folder))
    if is_own(os.path.join(folder, LABELS_FILE), "labels"):
        names -= {LABELS_FILE, *(f"{name}.npy" for name in LABEL_ARRAYS)}
    if "boards.npy" in names:  # of generate --positions. The headers show that these two hold no boards.
        names -= {f"{kind}.npy" for kind in ("layouts", "games") if is_own(f"{folder}/{kind}.npy", kind)}
    return [
        name
        for name in names
        if not (
            name.startswith(".")
            or _CERTIFICATE.fullmatch(name)
            or is_own(os.path.join(folder, name), *RESULTS)
        )
    ]
