"""`export`: the formula of a position or a system, for other solvers."""

from typing import Any

from gridproof.core.jobs.exporting import EXPORTS, Export, problem_of
from gridproof.core.proving.options import Options, resolve
from gridproof.core.system import System
from gridproof.minesweeper.caveats import caveats
from gridproof.minesweeper.position import Position, marking_of
from gridproof.support.arguments import argument
from gridproof.support.errors import OptionError, check_choice
from gridproof_encodings import find_encoding


def export(
    position: Position | System,
    to: str = "dimacs",
    *,
    cell: Any = None,
    assume: str = "mine",
    flags: str = "check",
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    order: str | None = None,
) -> Export:
    """The formula as `dimacs`, `opb` or `knf`. Only DIMACS takes encodings; the others hold sums as they are.

    With a `cell`, it also says that this is a `mine` or is `safe`: if there is then no model, the opposite
    is proved. Raises `FormulaTooLarge` for an encoding that memory would not hold.

    >>> print(export(Position.from_rows(["H1H"]), "opb").text.splitlines()[-1])
    +1 x1 +1 x2 = 1 ;
    """
    check_choice("assume", assume, ("mine", "safe"))
    options = export_options(to, flags, encoding, clue_encoding, total_encoding, order)
    problem = problem_of(marking_of(position, flags), cell, assume == "mine", options)
    if isinstance(position, Position):
        problem.notes[1:1] = caveats(position, flags)
    return problem.written(to, options)


def export_options(
    to: str,
    flags: str = "check",
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    order: str | None = None,
) -> Options:
    """Raises `OptionError` unless they can be written in that format."""
    check_choice("to", to, EXPORTS)
    named = (encoding, clue_encoding, total_encoding)
    if to != "dimacs" and any(named):
        raise OptionError(
            f"{to} holds cardinality constraints as they are, so it takes no {argument('encoding')}"
        )
    options = resolve(
        flags,
        "sat",
        "minicard",
        encoding,
        clue_encoding or encoding or "direct",
        total_encoding,
        "full",
        order=order,
    )
    if to == "dimacs" and any(find_encoding(name).native for name in named if name):
        raise OptionError(
            "DIMACS has only clauses, so it cannot hold a native encoding; export to knf or opb"
        )
    return options
