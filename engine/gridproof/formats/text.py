"""From bytes to tidy text. Lines keep their numbers, so that messages can point into the file."""

import codecs
import json
import re
from typing import Any

from gridproof.support.errors import BoardError
from gridproof.support.limits import check_length
from gridproof.support.regexes import regex

_TYPOGRAPHY = (
    dict.fromkeys("\ufeff\u200b\ufe0f\u20e3", "")  # byte-order mark, zero-width space, and those of a keycap
    | dict.fromkeys("\u00a0\u202f\u3000", " ")
    | {chr(0xFEE0 + ord(each)): each for each in "0123456789:"}  # full-width
    | dict(zip("\u2212\u2018\u2019\u201c\u201d", "-''\"\"", strict=True))
)
_QUOTED_OR_FANCY = regex(rf"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|[{"".join(_TYPOGRAPHY)}]""")
_PLAIN = str.maketrans(_TYPOGRAPHY)
_FENCE = regex(r"^[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+[\w+-]*+[ \t]*+$", re.MULTILINE)
_MARKDOWN_RULE = regex(r"^(?:-{3,}+|\*{3,}+|_{3,}+)[ \t]*$", re.MULTILINE)
_AS_WINDOWS = "gridproof-cp1252"


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


def decode(data: str | bytes) -> str:
    r"""
    >>> decode("é1H".encode("utf-16")), decode(b"\xe91H")
    ('é1H', 'é1H')
    """
    return data if isinstance(data, str) else data.decode(json.detect_encoding(data), _AS_WINDOWS)


def plain(text: str) -> str:
    """The text with plain punctuation, and digits for keycaps."""
    return text.translate(_PLAIN)


def tidy(text: str) -> str:
    """The text with plain line ends and punctuation, and without Markdown fences.

    What stands in straight quotes may be a board's id, so it stays as it is.
    """
    check_length(len(text))
    if "\0" in text:
        raise BoardError("this is binary data; unpack it, or save the board as text, PNG, JPEG or WebP")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = _QUOTED_OR_FANCY.sub(lambda match: match[1] or plain(match[0]), text)
    if "```" in text or "~~~" in text:
        text = _unfenced(text)
    text = text.removesuffix("\x1a")  # DOS ends its files so
    if not text or text.isspace():
        raise BoardError("there is no board: the input is empty")
    return text


def _unfenced(text: str) -> str:
    parts = _FENCE.split(text)
    if len(parts) > 2:  # Outside the fence, a line of dashes is Markdown's and not a row.
        parts[::2] = [_MARKDOWN_RULE.sub("", part) for part in parts[::2]]
        # Keep blocks apart, or two boards would merge into one.
        parts[2:-1:2] = ["another fenced block" + part for part in parts[2:-1:2]]
    return "".join(parts)


def line_at(text: str, offset: int) -> int:
    """The line of an offset, counted from 1."""
    return text.count("\n", 0, offset) + 1
