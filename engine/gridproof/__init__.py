"""Prove Minesweeper cells safe or mined, and capture surrounded regions."""

from gridproof.errors import BoardError, Inconsistent, OptionError
from gridproof.position import Position
from gridproof.version import __version__

__all__ = ["BoardError", "Inconsistent", "OptionError", "Position", "__version__"]
