"""What an answer about a position rests on, where that is more or less than the open cells of the board."""

from gridproof.minesweeper.position import Position
from gridproof.support.english import counted


def trusted_flags(position: Position, flags: str) -> int:
    """How many flags are taken as mines."""
    return "".join(position.rows).count("F") if flags == "trust" else 0


def caveats(position: Position, flags: str) -> list[str]:
    """Sentences that must go with every answer.

    >>> caveats(Position(["F1H"]), "trust"), caveats(Position(["F1H"]), "check")
    (['The answer rests on 1 flag, taken on trust.'], [])
    """
    trusted = trusted_flags(position, flags)
    lines = [f"The answer rests on {counted(trusted, 'flag')}, taken on trust."] if trusted else []
    if position.sight and not position.sight.complete:
        lines.append(
            "What is proved holds for the true board. Undecided cells, chances and grades hold only for "
            "what could be read of the picture."
        )
    return lines
