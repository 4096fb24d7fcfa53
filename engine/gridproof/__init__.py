"""Prove Minesweeper cells safe or mined, count their odds, and capture surrounded regions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridproof.budget import Unfinished
from gridproof.errors import BoardError, Inconsistent, OptionError
from gridproof.formats import load, parse
from gridproof.position import Position
from gridproof.proving.prover import prove
from gridproof.proving.verdicts import Verdicts
from gridproof.version import __version__

if TYPE_CHECKING:
    from gridproof.analysis.analysis import Analysis, analyze
    from gridproof.analysis.odds import Odds
    from gridproof.analysis.probabilities import probabilities
    from gridproof.analysis.sampling import sample
    from gridproof.counting.cache import Cache

__all__ = [
    "Analysis",
    "BoardError",
    "Cache",
    "Inconsistent",
    "Odds",
    "OptionError",
    "Position",
    "Unfinished",
    "Verdicts",
    "__version__",
    "analyze",
    "load",
    "parse",
    "probabilities",
    "prove",
    "sample",
]

# Imported on first use, so that proving does not wait for NumPy.
_LATER = {
    "Analysis": "analysis.analysis",
    "analyze": "analysis.analysis",
    "Cache": "counting.cache",
    "Odds": "analysis.odds",
    "probabilities": "analysis.probabilities",
    "sample": "analysis.sampling",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name: str) -> Any:
        if name not in _LATER:
            raise AttributeError(f"module 'gridproof' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"gridproof.{_LATER[name]}"), name)
        return found
