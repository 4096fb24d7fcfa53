"""What is said about every board that comes from a picture."""

from collections.abc import Iterable, Sequence

from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import Edge
from gridproof.support.arguments import argument
from gridproof.support.english import joined
from gridproof.support.rectangles import Cell

_MOST_NAMED = 12
_STANDARD = {(9, 9): ("beginner", 10), (16, 16): ("intermediate", 40), (16, 30): ("expert", 99)}


def doubt(cells: Iterable[Cell]) -> str:
    """
    >>> doubt([(0, 2), (3, 1)])
    'the picture is unclear at (0,2) (3,1), so the answer takes those cells as hidden'
    """
    names = [f"({row},{column})" for row, column in cells]
    more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    where = " ".join(names[:_MOST_NAMED]) + more
    return f"the picture is unclear at {where}, so the answer takes those cells as hidden"


def going_on(edges: Sequence[Edge], total: int | None) -> str:
    where = f"the {joined(edges)} {'edge' if len(edges) == 1 else 'edges'} of what the picture shows"
    unused = "the numbers there" + f" and the total of {total}" * (total is not None)
    advice = f"if it is all there, give {argument('whole', True)}"
    return f"the board may go on past {where}, so {unused} were not used; {advice}"


def notes_on(position: Position, total: int | None) -> list[str]:
    """`total` is the one that was given, which the position lacks if an edge is open."""
    assert position.sight
    notes = [doubt(position.sight.doubtful)] if position.sight.doubtful else []
    size = min(position.height, position.width), max(position.height, position.width)
    if position.sight.open_edges:
        notes.append(going_on(position.sight.open_edges, total))
    elif total is None and size in _STANDARD:
        level, mines = _STANDARD[size]
        notes.append(f"the total is not read from a picture; the standard {level} game has {mines} mines")
    return notes
