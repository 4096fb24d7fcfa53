"""What each cell of an analysis shows and says, so that the page rounds nothing and chooses no look."""

from typing import Any

import numpy as np

from gridproof.minesweeper.analysis import Analysis
from gridproof.render import summaries
from gridproof.render.kinds import proved
from gridproof.render.pictures.looks import LOOKS, painter
from gridproof.render.records import Record
from gridproof.support.english import percent
from gridproof.support.rectangles import Cell

_NAMES = {look.meaning or name: name for name, look in LOOKS.items()}


def drawn(analysis: Analysis) -> Record:
    """The different `kinds` of cell, and for each cell in reading order the index of its kind."""
    verdicts, odds = analysis.verdicts, analysis.odds
    look_of, width = painter(proved(verdicts), odds), verdicts.position.width
    marks = "".join(verdicts.position.rows)

    def values(grid: Any) -> list[float]:
        """Open cells get 0, since NaN differs even from itself."""
        return [0] * len(marks) if grid is None else np.nan_to_num(grid).ravel().tolist()

    def kind(cell: Cell, mark: str, verdict: str, chance: float, margin: float) -> Record:
        look, says = look_of(cell), None
        if verdict in "?~" and chance:
            flag, estimated = "flag, " * (mark == "F"), "an estimated " * (not odds.exact)
            within = f", {summaries.margin(margin)} points" if margin else ""
            says = f"{flag}{estimated}{percent(chance)} chance of a mine{within}"
        return {"look": _NAMES[look.meaning or mark], "fill": look.fill, "text": look.text, "says": says}

    kinds: list[Record] = []
    places: dict[tuple[str, str, float, float], int] = {}
    keys = list(zip(marks, "".join(verdicts.rows), values(odds.grid), values(odds.margins), strict=True))
    for at, key in enumerate(keys):
        if key not in places:
            places[key] = len(kinds)
            kinds.append(kind(divmod(at, width), *key))
    return {"kinds": kinds, "cells": list(map(places.__getitem__, keys))}
