"""Numbers and lists as messages give them."""

import json
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

_MOST_CELLS = 8  # that a sentence names
_IN_LOGIC = {
    "layout of mines fits": "assignment satisfies the formula",
    "has these mines": "makes these true",
    "total of mines": "total",
    "with a mine on": "with truth for",
    "chance of a mine": "chance of being true",
    "is a mine": "is true",
    "are mines": "are true",
    "is safe": "is false",
    "are safe": "are false",
    "touches no mine": "allows no true variable",
    "mines": "true variables",
    "mine": "true variable",
    "cells": "variables",
    "cell": "variable",
    "layouts": "models",
    "layout": "model",
    "touches": "contains",
    "touch": "contain",
    "system": "formula",
}
_OF_MINES = re.compile(rf"\b(?:{'|'.join(_IN_LOGIC)})\b")


def percent(chance: float) -> str:
    """A chance in a sentence: to one decimal, and never rounded to a certainty.

    >>> [percent(chance) for chance in (0, 1e-9, 0.0002, 0.25, 0.998, 0.99999, 1)]
    ['0%', '<0.1%', '<0.1%', '25.0%', '99.8%', '>99.9%', '100%']
    """
    if chance in (0, 1):
        return f"{chance:.0%}"
    if not 0.001 <= chance <= 0.999:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{_rounded(chance, 1000) / 10:.1f}%"


def whole_percent(chance: float) -> str:
    """The number that a cell shows for a chance that is no certainty.

    >>> [whole_percent(chance) for chance in (0.001, 0.0588, 0.125, 0.999)]
    ['<1', '6', '13', '99']
    """
    return "<1" if chance < 0.005 else str(min(max(_rounded(chance, 100), 1), 99))


def _rounded(chance: float, parts: int) -> int:
    """A half goes up, also where floating point has left it a little short."""
    return int(parts * chance + 0.5 + 1e-7)


def joined(
    items: Sequence[Any],
    most: int = sys.maxsize,
    more: str = "",
    comma: str = ",",
    name: Callable[[Any], str] = str,
) -> str:
    """A list in prose. Past `most` items, the rest are only counted, as so many `more`.

    >>> joined("ab", 3, "other"), joined("abcd", 3, "other")
    ('a and b', 'a, b and 2 others')
    """
    names = [name(item) for item in (items if len(items) <= most else items[: most - 1])]
    if len(items) > most:
        names.append(counted(len(items) - len(names), more))
    return f"{f'{comma} '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "mine"), counted(8250, "mine"), counted(18, "guess")
    ('1 mine', '8,250 mines', '18 guesses')
    """
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def sentence(text: str) -> str:
    """A formula's variable keeps its small letter."""
    return f"{text}." if re.match(r"x\d", text) else f"{text[0].upper()}{text[1:]}."


def listed(cells: Iterable[Any], name: Callable[[Any], str] = str) -> str:
    """Cells in order, each by its `name`.

    >>> listed({(1, 0), (0, 2)})
    '(0, 2) and (1, 0)'
    """
    return joined(sorted(cells), _MOST_CELLS, "more cell", name=name)


def stated(facts: Mapping[Any, bool], name: Callable[[Any], str] = str) -> str:
    """Which of some cells are mines, and which are safe.

    >>> stated({(0, 0): True, (0, 1): False, (0, 2): False})
    '(0, 0) is a mine, and (0, 1) and (0, 2) are safe'
    """
    parts = []
    for value, one, many in ((True, "is a mine", "are mines"), (False, "is safe", "are safe")):
        if some := [cell for cell, mined in facts.items() if mined == value]:
            parts.append(f"{listed(some, name)} {one if len(some) == 1 else many}")
    return ", and ".join(parts)


def in_logic(text: str) -> str:
    """A text about mines as it is said of a formula, in which a mine is a true variable.

    >>> in_logic("Constraint 3 needs 1 mine, with only 1 cell left for it. So x2 is a mine.")
    'Constraint 3 needs 1 true variable, with only 1 variable left for it. So x2 is true.'
    """
    return _OF_MINES.sub(lambda found: _IN_LOGIC[found[0]], text)


def uncovered(why: str, cells: Sequence[object]) -> str:
    """The message for a certificate that falls short."""
    if not cells:
        return f"the certificate falls short: {why}"
    return f"{why}, so these cells are uncertified: {joined(cells, 12, 'more cell')}"


def name_of(identifier: object) -> str:
    """A board's id, which may be any JSON value."""
    return identifier if isinstance(identifier, str) else json.dumps(identifier, ensure_ascii=False)


def escaped(text: str) -> str:
    """Users' text, with what cannot be printed spelled out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def wrapped(text: str, width: int) -> list[str]:
    """Lines that never break within a cell's name."""
    glued = re.sub(r"(\(\d+,) ", "\\1\0", text)
    lines = (textwrap.wrap(line, width, break_on_hyphens=False) or [""] for line in glued.split("\n"))
    return [line.replace("\0", " ") for paragraph in lines for line in paragraph]
