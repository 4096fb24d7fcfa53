"""The backbone of a part: the values that hold in all of its layouts.

Each value that no layout has shown yet is asked for in turn. A refusal proves its opposite. A layout shows
it and usually many others, as the search is told to prefer all that are still wanted.
"""

from collections.abc import Callable, Iterable

from gridproof.core.proving.layouts_kernel import fits, unmet
from gridproof.core.proving.part import Layout, LayoutSearch, Part
from gridproof.support.deadlines import Unfinished


class WrongLayout(Unfinished):
    """A solver returned a layout that is none, so nothing else that it said of this part counts."""

    def __init__(self) -> None:
        super().__init__("the solver returned a layout that breaks a constraint")


def checked(layout: Layout, part: Part, counts: range | None = None) -> Layout:
    """The layout, if it fits the part's constraints and has one of the `counts` of mines."""
    if not fits(layout, part.clues) or (counts is not None and layout.count(1) not in counts):
        raise WrongLayout
    return layout


def unseen(part: Part, layouts: Iterable[Layout]) -> list[int]:
    """The literals of the part that hold in none of the layouts."""
    size = len(part.cells)
    literals = [*range(1, size + 1), *range(-1, -size - 1, -1)]
    for layout in layouts:
        literals = unmet(literals, layout)
    return literals


def refute(
    search: LayoutSearch,
    part: Part,
    wanted: list[int],
    refuted: list[int],
    found: Callable[[Layout], object],
    counts: range | None = None,
) -> None:
    """Append to `refuted` those of the `wanted` literals that hold in no layout.

    `found` gets each layout on the way. If the search is cut short, `refuted` holds what was proved so far.
    """
    wanted = list(wanted)
    search.prefer(wanted)
    try:
        while wanted:
            literal = wanted.pop()
            layout = search.find(literal)
            if layout is None:
                refuted.append(literal)
                continue
            if unmet([literal], layout):
                raise WrongLayout
            found(checked(layout, part, counts))
            wanted = unmet(wanted, layout)
            search.prefer(wanted)
    except WrongLayout:
        refuted.clear()
        raise
