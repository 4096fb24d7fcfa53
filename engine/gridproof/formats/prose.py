"""The words around a board: titles, comments, and a stated size or total."""

import functools
import re
import reprlib
from collections.abc import Iterable, Sequence

from gridproof.formats.entry import Line, check_promise
from gridproof.support.arguments import argument
from gridproof.support.errors import BoardError
from gridproof.support.regexes import regex

TOTAL_NAME = (
    r"(?:(?:total|num|number|n|nb|no\.?)[ _]?(?:number )?(?:of[ _])?)?"
    r"(?:mines?|bombs?)(?:[ _]?(?:count|total))?"
)
NAMED_NUMBER = regex(r"\s*([a-z]) ?= ?(\d{1,9})[\s;]*", re.IGNORECASE)

_NULL = regex(r"\b(?:nan|null|none|na)\b", re.IGNORECASE)
_LETTERS = regex(r"[^\W\d_]{2,}")
_ROWS_AND_COLUMNS = r"(\d[\d,]{0,12}) rows?(?:,| and| by| x)? (\d[\d,]{0,12}) col(?:umn)?s?"
_SIZE = rf"(?:(?:\d+ ?[x\u00d7] ?\d+|(?:.*: )?{_ROWS_AND_COLUMNS})[ ,;]+(?:with )?)?"
_STATED_SIZE = regex(
    rf"(?:.*: )?{_ROWS_AND_COLUMNS}(?:, [\w ,]+)?"
    r"|(?:rows|height) ?[:=] ?(\d{1,9})|(?:col(?:umn)?s|width) ?[:=] ?(\d{1,9})",
    re.IGNORECASE,
)
_TOTAL = regex(
    rf"{_SIZE}(?:(?:{TOTAL_NAME}|total)(?:\"? ?[:=][ ,;\"]*(?P<named>[^ ;\"]+)|[ ,;\"]+(?P<after>-?\d+))"
    r"|(?:total:? )?(?P<before>-?\d[\d,]*) (?:mines?|bombs?)(?: in total| total)?)",
    re.IGNORECASE,
)
_MENTION = regex(r"\d (?:mines|bombs)\b|\b(?:mines|bombs)(?: \w+)? ?[:=] ?\d", re.IGNORECASE)
_OTHER_SHAPE = regex(r"\b(?:hexagon(?:al|s)?|toroidal|torus)\b|^(?:hex|wrap\w*)$", re.IGNORECASE)
_LONGEST_STATEMENT = 1000


def is_cells(line: str, symbols: str) -> bool:
    """Whether the line holds nothing but symbols, numbers, missing values and separators."""
    return bool(_cells(symbols).fullmatch(line))


@functools.lru_cache(maxsize=16)
def _cells(symbols: str) -> re.Pattern[str]:
    return re.compile(rf"""(?:[{re.escape(symbols)}0-9 \t,;|"'`]++|e\+|(?i:{_NULL.pattern}))*+""")


def has_word(line: str, symbols: str) -> bool:
    """Whether the line holds a word, as opposed to cells and slips of the finger.

    A word has two different letters that are neither cells nor look like digits. One will do in a word such
    as "No" or "Mini", which is cased like one and mostly not cells.

    >>> has_word("Game 1", "HM"), has_word("OOl1HqH", "HM")
    (True, False)
    """
    for word in _LETTERS.findall(_NULL.sub("", line)):
        letters = [letter for letter in word.lower() if letter not in symbols.lower()]
        spelled = word[1:].islower() and 2 * len(letters) >= len(word) and len(set(letters)) > 1
        if len(set(letters) - set("oli")) >= 2 - spelled:
            return True
    return False


def is_comment(line: str) -> bool:
    """Whether the line starts like a comment. With `#` it may yet be a row."""
    return line.lstrip().startswith(("#", "%", "//"))


def total_in(line: str) -> str | None:
    """The total, if the line says that and nothing else.

    >>> total_in("Mines: 10"), total_in("# 99 mines"), total_in("3 mines left")
    ('10', '99', None)
    """
    match = _TOTAL.fullmatch(_statement(line))
    return (match["named"] or match["after"] or match["before"]) if match else None


def states_a_number(line: str) -> bool:
    return bool(total_in(line) or NAMED_NUMBER.fullmatch(line))


def _statement(line: str) -> str:
    line = line.strip(" \t#%/*,;.|()\"'")
    return " ".join(line.split()) if len(line) <= _LONGEST_STATEMENT else ""


def check_stated_size(prose: Iterable[Line], rows: Sequence[Sequence[str]]) -> None:
    """Refuse a board that is not as large as its `rows: 4` or its `4 rows, 5 columns` says."""
    for number, line in prose:
        if match := _STATED_SIZE.fullmatch(_statement(line)):
            words = match[1] or match[3], match[2] or match[4]
            check_promise(
                f"line {number}", rows, *(int(each.replace(",", "")) if each else None for each in words)
            )


def refuse_other_shape(place: str, text: str) -> None:
    """The cells of such a board have other neighbours, so its verdicts would be false."""
    if shape := _OTHER_SHAPE.search(text):
        raise BoardError(f"{place} says {shape[0]!r}; only flat boards of squares are read, or a System")


def stated_total(prose: Iterable[Line], notes: list[str], known: object = None) -> object:
    """The one total that the prose and the board itself (`known`) agree on, if any."""
    mentions = []
    for number, line in prose:
        refuse_other_shape(f"line {number}", line)
        if (word := total_in(line)) is None or word.lower() in ("?", "unknown", "none", "null"):
            mentions += [number] if _MENTION.search(line) else []
            continue
        if not (match := re.fullmatch(r"(\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.0)?", word)):
            raise BoardError(
                f"the total of mines on line {number} is {reprlib.repr(word)}; "
                "it must be a whole number and cannot be negative"
            )
        if known not in (None, total := int(match[1].replace(",", ""))):
            other = reprlib.repr(known)
            raise BoardError(f"line {number} gives a total of {total}, but another is {other}; keep only one")
        known = total
    if known is None and mentions:
        notes.append(
            f"line {mentions[0]} mentions mines but was not taken as the total; "
            f"write 'mines: N' on a line of its own, or give {argument('mines')}"
        )
    return known
