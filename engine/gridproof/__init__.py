"""Prove Minesweeper cells safe or mined, count their odds, and capture surrounded regions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridproof.analysis.proof import prove
from gridproof.budget import Unfinished
from gridproof.errors import BoardError, ClusterError, Conflict, Inconsistent, OptionError
from gridproof.formats import dumps, load, parse, read_positions, save
from gridproof.position import Position
from gridproof.proving.verdicts import Verdicts
from gridproof.version import __version__

if TYPE_CHECKING:
    from gridproof.analysis.explanation import Explanation, explain
    from gridproof.analysis.odds import Odds
    from gridproof.analysis.origins import Guess
    from gridproof.analysis.probabilities import probabilities
    from gridproof.analysis.sampling import sample
    from gridproof.analysis.witnesses import Witnesses
    from gridproof.batch.many import Failure, analyze_many, capture_many, prove_many
    from gridproof.capturing import Capture
    from gridproof.certificates.checking import Verification, verify
    from gridproof.certificates.writing import Certificate, certify
    from gridproof.counting.cache import Cache
    from gridproof.explaining.steps import Step
    from gridproof.exporting import Export, export
    from gridproof.finder import MinesFinder
    from gridproof.overview import Analysis, analyze
    from gridproof.pictures.drawing import Picture
    from gridproof.pictures.scenes import picture
    from gridproof.playing.advice import Advice
    from gridproof.playing.commentary import play_through
    from gridproof.playing.dealfiles import load_deal
    from gridproof.playing.deals import Deal
    from gridproof.playing.game import Game
    from gridproof.playing.generating import generate
    from gridproof.playing.hints import Hint
    from gridproof.playing.moves import Optimum, advise, best_play, next_moves
    from gridproof.playing.selfplay import Score, play
    from gridproof.playing.strategies import STRATEGIES, Strategy

__all__ = [
    "STRATEGIES",
    "Advice",
    "Analysis",
    "BoardError",
    "Cache",
    "Capture",
    "Certificate",
    "ClusterError",
    "Conflict",
    "Deal",
    "Explanation",
    "Export",
    "Failure",
    "Game",
    "Guess",
    "Hint",
    "Inconsistent",
    "MinesFinder",
    "Odds",
    "Optimum",
    "OptionError",
    "Picture",
    "Position",
    "Score",
    "Step",
    "Strategy",
    "Unfinished",
    "Verdicts",
    "Verification",
    "Witnesses",
    "__version__",
    "advise",
    "analyze",
    "analyze_many",
    "best_play",
    "capture_many",
    "certify",
    "dumps",
    "explain",
    "export",
    "generate",
    "load",
    "load_deal",
    "next_moves",
    "parse",
    "picture",
    "play",
    "play_through",
    "probabilities",
    "prove",
    "prove_many",
    "read_positions",
    "sample",
    "save",
    "verify",
]

# Imported on first use, so that proving does not wait for NumPy.
_LATER = {
    "Capture": "capturing",
    "Picture": "pictures.drawing",
    "picture": "pictures.scenes",
    "Hint": "playing.hints",
    "Game": "playing.game",
    "next_moves": "playing.moves",
    "advise": "playing.moves",
    "best_play": "playing.moves",
    "Optimum": "playing.moves",
    "Advice": "playing.advice",
    "Strategy": "playing.strategies",
    "STRATEGIES": "playing.strategies",
    "play": "playing.selfplay",
    "Score": "playing.selfplay",
    "play_through": "playing.commentary",
    "Deal": "playing.deals",
    "generate": "playing.generating",
    "load_deal": "playing.dealfiles",
    "export": "exporting",
    "Export": "exporting",
    "Failure": "batch.many",
    "prove_many": "batch.many",
    "analyze_many": "batch.many",
    "capture_many": "batch.many",
    "Certificate": "certificates.writing",
    "certify": "certificates.writing",
    "verify": "certificates.checking",
    "Verification": "certificates.checking",
    "Explanation": "analysis.explanation",
    "explain": "analysis.explanation",
    "Step": "explaining.steps",
    "Guess": "analysis.origins",
    "Witnesses": "analysis.witnesses",
    "MinesFinder": "finder",
    "Analysis": "overview",
    "analyze": "overview",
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
