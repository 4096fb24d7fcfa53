"""The answer in a model's reply. Only what follows its thinking counts, and it must say one thing."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from gridproof.formats.literals import brackets_at
from gridproof.learning.making import TEMPLATE
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell

Answer = dict[str, frozenset[Cell]]
"""The cells under "safe" and under "mined"."""

_NAMES = {"safe": "safe", "mined": "mined", "mines": "mined", "mine": "mined"}
_NAME = r"(safe|mine[ds]?)(?:[ _]cells)?"
_START = re.compile(r"</think(?:ing)?>|<answer>|final answer(?: is)?[*_ ]{0,4}[:\n](?=\s*+\S)")
_OBJECT = re.compile(r"\{[^{}]*+\}")
_KEY = re.compile(rf"""["']{_NAME}["']\s*+:|[{{,]\s*+{_NAME}\s*+:""")
_CELL = r"[\[(]\s*+-?\d{1,9}\s*+,\s*+-?\d{1,9}\s*+[\])]"
_CELLS = rf"{_CELL}(?:(?:[\s,;*`-]|and)*+{_CELL})*+"
_LIST = re.compile(rf"\[\s*+(?:{_CELLS}[\s,]*+)?\]")
_LABEL = re.compile(rf"(?:^|(?<=[.;,]))[ \t*_`#>-]{{0,12}}{_NAME}[*_` ]{{0,4}}[:=]", re.MULTILINE)
_AFTER_LABEL = re.compile(
    rf"[\s*_`-]*+({_LIST.pattern}|{_CELLS}|none)[ \t*_`]*+"
    rf"(?:[.;,]?[ \t\r]*+(?:$|</)|[.;,](?={_LABEL.pattern}))"
    r"(?![\s*`-]*+[\d(\[])",  # the next line may go on with the list, in a form that is not known
    re.MULTILINE,
)


def answer_in(reply: str, asked: Collection[str]) -> Answer | None:
    """None if there is no answer, or if two differ. Where one list is `asked` for, it needs no name.

    >>> answer_in("(0, 0) might be safe. **Safe:** (1, 2). **Mines:** none", ["safe", "mined"])
    {'safe': frozenset({(1, 2)}), 'mined': frozenset()}
    """
    text = reply.lower().replace(TEMPLATE, "").replace("\\{", "{").replace("\\}", "}")
    if text.rfind("<think") > text.rfind("</think"):
        return None
    text = _START.split(text)[-1]
    with suppress(BoardError):
        answers = _objects(text) or _lines(text, asked)
        if not answers and len(asked) == 1:
            answers = [dict.fromkeys(asked, _cells(each)) for each in _LIST.findall(text)]
        whole = [{name: each.get(name, frozenset()) for name in ("safe", "mined")} for each in answers]
        if whole and whole.count(whole[0]) == len(whole) and not whole[0]["safe"] & whole[0]["mined"]:
            return whole[0]
    return None


def cells_in(value: Any) -> frozenset[Cell]:
    """Of a list of pairs, or the text of one. Raises `BoardError` for anything else."""
    if isinstance(value, str) and _LIST.fullmatch(value.strip()):
        return _cells(value)
    if isinstance(value, list) and all(
        isinstance(at, list) and [*map(type, at)] == [int, int] for at in value
    ):
        return frozenset(map(tuple, value))
    raise BoardError("it is not a list of cells such as [[0, 1], [2, 3]]")


def _cells(text: str) -> frozenset[Cell]:
    return frozenset((int(row), int(column)) for row, column in re.findall(r"(-?\d+)\s*,\s*(-?\d+)", text))


def _objects(text: str) -> list[Answer]:
    """One list alone is an answer only if nothing stands beside it that might be the other."""
    answers = []
    for written in filter(_KEY.search, _OBJECT.findall(text)):
        fields = brackets_at(written, 0)[0]
        keys = [match for key in fields if (match := re.fullmatch(_NAME, str(key)))]
        if not isinstance(fields, dict) or len(keys) != len(_KEY.findall(written)):
            raise BoardError("a list is given twice")
        answers.append({_NAMES[key[1]]: cells_in(fields[key[0]]) for key in keys})
        if len(answers[-1]) < len(keys) or len(keys) < min(2, len(fields)):
            raise BoardError("the lists are not clear")
    if re.search(rf"""["']{_NAME}["']\s*+:""", _OBJECT.sub("", text)):
        raise BoardError("an object is cut short")
    return answers


def _lines(text: str, asked: Collection[str]) -> list[Answer]:
    """As in "Safe: (1, 2), (3, 4)". Each list that is asked for must be there, and end its sentence."""
    answer: Answer = {}
    for label in _LABEL.finditer(text):
        listed = _AFTER_LABEL.match(text, label.end())
        if not listed or answer.setdefault(_NAMES[label[1]], _cells(listed[1])) != _cells(listed[1]):
            raise BoardError("a list is not clear")
    if answer and not answer.keys() >= set(asked):
        raise BoardError("a list is missing")
    return [answer] if answer else []
