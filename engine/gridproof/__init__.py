"""Prove Minesweeper cells safe or mined, and capture surrounded regions."""

from gridproof.errors import BoardError, Inconsistent, OptionError
from gridproof.formats import load, parse
from gridproof.position import Position
from gridproof.proving.prover import prove
from gridproof.proving.verdicts import Verdicts
from gridproof.version import __version__

__all__ = [
    "BoardError",
    "Inconsistent",
    "OptionError",
    "Position",
    "Verdicts",
    "__version__",
    "load",
    "parse",
    "prove",
]
