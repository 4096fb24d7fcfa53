"""The numbers or letters that may label a grid's rows and columns. They count up from 0, 1 or A."""

from collections.abc import Sequence
from string import ascii_uppercase

from gridproof.formats.entry import Line
from gridproof.support.regexes import regex

_NAME = r"""["\[(]?(?:[A-Za-z]{1,6}_?(?=[0-9]))?([0-9]{1,7}|[A-Za-z])["\]).]?"""
_COLUMN = regex(rf"{_NAME}:?")
_LEFT = regex(rf"[ |]*+{_NAME}(?: *+([|:,;\t])| )")
_RIGHT = regex(r"(?:[,;\t]|(?<=[ |]))([0-9]{1,7}|[A-Za-z])$")
_WORD = regex(r'[^\s|,;"]+')


def _highest(names: Sequence[str]) -> int:
    """What the names count up to, or 0 if they do not. Letters are no clues, so they count as high."""
    if len(names) > 1 and "".join(names).upper() == ascii_uppercase[: len(names)]:
        return len(ascii_uppercase)
    for first in (0, 1) if len(names) > 1 else ():
        labels = enumerate(map(_COLUMN.fullmatch, names), first)
        if all(label and label[1] in (str(at), f"{at:02}", str(at % 10)) for at, label in labels):
            return first + len(names) - 1
    return 0


def ruler_of(line: str) -> dict[int, int]:
    """If the line labels columns, how many, with the highest label. Its first item may be a corner.

    >>> ruler_of("0,1,2"), ruler_of("0 1 1")
    ({3: 2, 2: 2}, {})
    """
    words = _WORD.findall(line)
    ways = [words, words[1:], *words[-1:] * (len(words) < 3)]
    return {len(names): last for names in ways if (last := _highest(names))}


def are_tens(line: str, last: int) -> bool:
    """Whether the line holds the higher digits of column numbers that are written downward."""
    return (
        last > 9
        and line[0] in " 0"
        and any(
            "".join(_WORD.findall(line)).lstrip("0") == "".join(str(at // unit % 10) for at in places)
            for unit in (10, 100, 1000)
            for places in (range(unit, last + 1), range(unit, last + 1, unit))
            if places
        )
    )


def without_labels(lines: list[Line], left: bool) -> tuple[list[Line], int]:
    """The rows without the labels on one side, and the highest label; or nothing, if they have none."""
    rows, names = [], []
    for number, line in lines:
        end = len(line.rstrip(" |"))
        if not (label := _LEFT.match(line) if left else _RIGHT.search(line[:end], max(0, end - 8))):
            return [], 0
        names.append(label[1])
        bar = "|" * (left and label[2] == "|")  # It is one side of a frame, if there is another.
        rest = line[label.end() :] if left else line[: label.start()]
        rows.append((number, bar + rest if rest.rstrip().endswith("|") else rest))
    last = _highest(names) or _highest(names[::-1])
    return (rows, last) if last and any(row.strip() for _, row in rows) else ([], 0)
