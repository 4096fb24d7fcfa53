"""JSON, and nested brackets as Python, NumPy and the C family write them. Nothing is evaluated.

What the JSON decoder does not take goes to one forgiving grammar: any kind of bracket makes a list, commas
are optional, and braces with colons make an object. Innermost lists are cut out whole, for speed.
"""

import functools
import re
import warnings
from contextlib import suppress
from typing import Any

import msgspec

from gridproof.formats.text import line_at
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_CELLS, MAX_NESTING, check_size, too_deep
from gridproof.support.regexes import regex

_STRING = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+')"""
_INNER = rf"""(?:[\w\s.,+?*!-]++|{_STRING})*+"""
_WRAPPER = r"(?:[\w.]{0,20}(?:array|matrix|tensor)\()"
_TOKEN = regex(
    rf"""(?P<skip>[\s,]++|(?:\#|//|%)[^\n]*+|dtype=[\w.]*+{_STRING}?)
    |(?P<flat>\[{_INNER}\]|\({_INNER}\)|\{{{_INNER}\}})
    |(?P<scalar>np\.\w{{1,12}}\((?P<wrapped>[^()\n]{{1,40}})\))
    |(?P<open>[\[({{]|{_WRAPPER})|(?P<close>[\])}}])|(?P<colon>:)
    |(?P<item>b?{_STRING}|[\w.+?*!-]++)""",
    re.VERBOSE,
)
_ITEM = regex(rf"""b?{_STRING}|[^\s,"']++""")
_MISSING = regex(r"(?:^|,)\s*+,")
_FIRST_ROW = regex(r"\[\s*+\[([^\[\]]*+)\]")
_LAST_ROW = regex(r"\][\s,]*+\]")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_NUMBER = regex(r"-?(?:0|[1-9][0-9]{0,300})(?P<fraction>(?:\.[0-9]{0,30})?(?:[eE][+-]?[0-9]{1,3})?)")
_WORDS = {"None": None, "null": None, "True": True, "true": True, "False": False, "false": False}


def decoded(text: str) -> Any:
    """The value of a JSON text. NaN and 1e999 stay text, since as numbers they could not be written back."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        with suppress(BoardError):
            value, end = brackets_at(text, text.find("{"))
            if text.strip() == text[text.find("{") : end]:
                return value
        invalid = BoardError(f"not valid JSON ({error}); each line must be one whole object")
        raise too_deep() if isinstance(error, RecursionError) else invalid from None


def literal_at(text: str, start: int) -> tuple[Any, int]:
    """The list or object that opens at `start`, and where it ends.

    >>> literal_at("x = [[ 1 -1] [None '?']]", 4)
    ([[1, -1], [None, '?']], 24)
    """
    if len(text) > 2 * MAX_CELLS and (first := _FIRST_ROW.search(text, start)):
        last = _LAST_ROW.search(text, first.end() - 1)  # Refuse a huge matrix before it is decoded.
        height = text.count("]", first.start(), last.start() + 1 if last else len(text))
        check_size(height, len(_ITEM.findall(first[1])))
    end = text.rfind(_CLOSERS[text[start]]) + 1 if text[start : start + 1] in ("[", "{") else 0
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text[start:end]), end
    return brackets_at(text, start)


def check_nesting(value: Any, levels: int = MAX_NESTING) -> None:
    """Refuse a value that is nested past the limit."""
    if isinstance(value, list | dict):
        if levels < 0:
            raise too_deep()
        for item in value.values() if isinstance(value, dict) else value:
            check_nesting(item, levels - 1)


def brackets_at(text: str, start: int, levels: int = MAX_NESTING) -> tuple[Any, int]:
    """As `literal_at`, by the forgiving grammar alone."""
    if not (opening := _TOKEN.match(text, start)) or opening.lastgroup not in ("flat", "open"):
        raise _refusal("expected a list or an object", text, start)
    if not levels:
        raise too_deep()
    if opening.lastgroup == "flat":
        if _MISSING.search(inside := opening[0][1:-1]) and "'" not in inside and '"' not in inside:
            raise _refusal("a value is missing between commas; write null there", text, start)
        return {} if opening[0] == "{}" else list(map(_value, _ITEM.findall(inside))), opening.end()
    items: list[Any] = []
    at, colons = opening.end(), []
    while (token := _TOKEN.match(text, at)) and token.lastgroup != "close":
        at = token.end()
        if token.lastgroup in ("flat", "open"):
            inner, at = brackets_at(text, token.start(), levels - 1)
            items.append(inner)
        elif token.lastgroup == "colon":
            colons.append(len(items))
        elif token.lastgroup != "skip":
            items.append(_value(token["wrapped"] or token[0]))
    if at == len(text):
        raise _refusal("this bracket is never closed; is the file cut short?", text, start)
    if text[at] != _CLOSERS[opening[0][-1]]:
        raise _refusal(f"unexpected {text[at]!r}; check the brackets and quotes", text, at)
    if colons and (colons != list(range(1, len(items) + 1, 2)) or len(items) % 2):
        raise _refusal("this object must hold pairs written as key: value", text, start)
    if colons:
        return dict(zip(map(str, items[::2]), items[1::2], strict=True)), at + 1
    return items[0] if len(opening[0]) > 1 and items else items, at + 1  # array(...) is its first argument


@functools.lru_cache(maxsize=256)
def _value(word: str) -> Any:
    if word[-1] == '"' and "\\" in word:
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            # JSON's escapes are Python's too, and its surrogates pair up in UTF-16.
            text = word.replace("\\/", "/").encode("latin-1", "backslashreplace").decode("unicode_escape")
            word = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if word[-1] in "\"'":
        return word.removeprefix("b")[1:-1]
    if (number := _NUMBER.fullmatch(word)) and abs(float(word)) < float("inf"):
        return float(word) if number["fraction"] else int(word)
    if word == "...":
        raise BoardError("NumPy shortened this array with '...'; use numpy.save, or print array.tolist()")
    return _WORDS.get(word, word)


def _refusal(why: str, text: str, at: int) -> BoardError:
    return BoardError(f"line {line_at(text, at)}, character {at - text.rfind(chr(10), 0, at)}: {why}")
