"""Deals as files: our own text and JSON, a grid that shows its mines, `.mbf`, and Simon Tatham's IDs."""

import os
import re
from contextlib import suppress
from hashlib import sha1
from typing import Any
from urllib.parse import unquote

from gridproof.formats import programs, registry
from gridproof.formats.layouts import is_mbf, mine_mark
from gridproof.formats.links import TATHAM
from gridproof.formats.literals import decoded
from gridproof.formats.own import DEAL_FORMAT
from gridproof.formats.symbols import spellings
from gridproof.formats.text import decode, tidy
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.support.errors import BoardError
from gridproof.support.limits import MAX_CHARACTERS, check_length, check_size
from gridproof.support.rectangles import check_rectangle
from gridproof.support.rectangles_kernel import cells_marked

DEAL_VERSION = 1
_MARKER = re.compile(
    rf"# {DEAL_FORMAT}, version (\d{{1,9}})\s*\n(?:\s*start:\s*(\d{{1,9}})\s*,\s*(\d{{1,9}}))?"
)
_TATHAM_LAYOUT = re.compile(r"(?:(\d{1,9}),(\d{1,9}),)?([um]?)([0-9a-fA-F]+)")


def deal_text(deal: Deal) -> str:
    start = [f"start: {deal.start[0]},{deal.start[1]}"] if deal.start else []
    return "\n".join([f"# {DEAL_FORMAT}, version {DEAL_VERSION}", *start, *deal._solution.rows(), ""])


def deal_record(deal: Deal) -> dict[str, Any]:
    """It is also a record of JSON Lines, for the position after the first click."""
    field = Minefield(deal)
    if deal.start:
        field.open(deal.start)
    return {
        "format": DEAL_FORMAT,
        "version": DEAL_VERSION,
        "rows": field.board.rows(),
        "mines": len(deal.mines),
        "start": deal.start,
        "layout": deal._solution.rows(),
    }


def load_deal(source: str | os.PathLike[str]) -> Deal:
    """The deal in a file, on standard input (`-`), or in a Tatham ID. Raises `BoardError` or `OSError`.

    >>> sorted(load_deal("3x2:0,0,u24").mines)
    [(0, 2), (1, 2)]
    """
    if isinstance(source, str) and TATHAM.fullmatch(source) and not os.path.exists(source):
        return _tatham(source)
    with open(0 if source == "-" else source, "rb", closefd=source != "-") as file:
        data = file.read(MAX_CHARACTERS + 1)
    return deal_in(data, os.fspath(source))


def deal_in(data: bytes, name: str) -> Deal:
    """The deal in the content of a file. Raises `BoardError`."""
    check_length(len(data))
    if name.lower().endswith(".mbf") or is_mbf(data):
        return _mbf(data)
    text = tidy(decode(data)).strip()
    if TATHAM.fullmatch(text):
        return _tatham(text)
    if marker := _MARKER.match(text):
        start = marker[2] and (int(marker[2]), int(marker[3]))
        return _own(int(marker[1]), text[marker.end() :].split(), start)
    record = None
    with suppress(BoardError):
        record = decoded(text)
    with suppress(TypeError, KeyError):
        if record and record["format"] == DEAL_FORMAT:
            start = record["start"] and tuple(record["start"])
            return _own(record["version"], list(map(str, record["layout"])), start)
    return _shown(programs.real_section(text) or text)


def _shown(text: str) -> Deal:
    with suppress(BoardError):
        table = registry.read_table(text, registry.POSITION_READERS, None)
        if not table.fixed and (mark := mine_mark(table, spelled := spellings(table))):
            rows = ["".join("*" if spelled[cell] == mark else "." for cell in row) for row in table.rows]
            return deal_of_rows(rows)
    raise BoardError(
        "this is not a layout of mines: give one board of gridproof generate, a .mbf, a Tatham ID, "
        "or a grid with * for each mine"
    )


def _own(version: object, rows: list[str], start: Any) -> Deal:
    if version != DEAL_VERSION:
        raise BoardError(f"this deal is saved in version {version!r}; reading it needs a newer gridproof")
    return deal_of_rows(rows, start)


def deal_of_rows(rows: list[str], start: Any = None) -> Deal:
    """From `*` for a mine, and a dot or its number for each other cell."""
    check_rectangle(rows)
    if stray := set("".join(rows)) - set("*.012345678"):
        raise BoardError(
            f"unknown symbol {min(stray)!r} in the layout; expected * for a mine, and . or a number"
        )
    deal = Deal(len(rows), len(rows[0]) if rows else 0, frozenset(cells_marked(rows, "*")), start)
    for row, (given, right) in enumerate(zip(rows, deal._solution.rows(), strict=True)):
        for column, mark in enumerate(given):
            if mark not in (".", right[column]):
                raise BoardError(
                    f"the {mark} at {(row, column)} touches {right[column]} mines; correct it, or write ."
                )
    return deal


def _mbf(data: bytes) -> Deal:
    count = int.from_bytes(data[2:4], "big")
    if len(data) != 4 + 2 * count:
        raise BoardError(
            f"a .mbf file with {count:,} mines has {4 + 2 * count:,} bytes, but this has {len(data):,}"
        )
    mines = frozenset(zip(data[5::2], data[4::2], strict=True))
    if len(mines) < count:
        raise BoardError("the .mbf file lists a mine twice")
    return Deal(data[1], data[0], mines)


def _tatham(text: str) -> Deal:
    head = TATHAM.fullmatch(unquote(text).removesuffix("."))
    if not head:
        raise BoardError("a Tatham ID is WIDTHxHEIGHT, a colon and the mines")
    width, height = int(head[1]), int(head[2])
    check_size(height, width)
    if head[3] == "#" or head[4].startswith("r"):
        raise BoardError(
            "this ID needs the game's own generator; make the first click there, then copy the game ID"
        )
    body, cells = _TATHAM_LAYOUT.fullmatch(head[4]), width * height
    if not body or len(body[4]) != -(-cells // 4):
        raise BoardError(
            f"a Tatham ID for {width}x{height} has {-(-cells // 4):,} hex digits after X,Y, and u or m"
        )
    data = bytearray.fromhex(body[4] + "0" * (len(body[4]) % 2))
    if body[3] == "m":
        half = len(data) // 2
        data[half:] = _masked(data[half:], data[:half])
        data[-1] &= 0xFF << (8 * len(data) - cells) & 0xFF
        data[:half] = _masked(data[:half], data[half:])
    mines = (divmod(index, width) for index in range(cells) if data[index // 8] >> (7 - index % 8) & 1)
    return Deal(height, width, frozenset(mines), (int(body[2]), int(body[1])) if body[1] else None)


def _masked(data: bytearray, seed: bytearray) -> bytes:
    blocks = (
        sha1(seed + str(index).encode(), usedforsecurity=False).digest()
        for index in range(len(data) // 20 + 1)
    )
    return bytes(byte ^ mask for byte, mask in zip(data, b"".join(blocks), strict=False))
