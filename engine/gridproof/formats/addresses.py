"""gridproof's own links: the address of the web page, with a whole board after the `#`.

Version 1 is `#position=1.WIDTHxHEIGHT[xMINES].CELLS` or `#regions=1.WIDTHxHEIGHT.CELLS`. CELLS is the rows,
joined, compressed by zlib and written in URL-safe Base64. The checksum of zlib catches a damaged link.

Version 2 is for a picture that left doubt, which a release that knows only version 1 refuses. Its rows are
those that were seen. After them, CELLS has a mark for each cell and then for each of `EDGES`: `?` if the cell
is doubtful or the edge is open, and otherwise `.`.
"""

import base64
import zlib
from collections.abc import Sequence
from itertools import product
from typing import Any, Literal
from urllib.parse import unquote

from gridproof.formats import links
from gridproof.formats.entry import Table, several_boards
from gridproof.minesweeper.sight import EDGES, Sight
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.regexes import regex

DEFAULT_PORT = 8642

Holding = Literal["position", "regions"]
_BODY = regex(r"([0-9]{1,9})x([0-9]{1,9})(?:x([0-9]{1,18}))?\.([A-Za-z0-9_-]+)[.,;!?]*")
_VERSIONS = {"position": ("1", "2"), "regions": ("1",)}
_OTHER_KIND = {
    "position": "this link holds a board of Surrounded Regions, not a Minesweeper position",
    "regions": "this link holds a Minesweeper position, not a board of Surrounded Regions",
}


def address(kind: Holding, rows: Sequence[str], mines: int | None = None, sight: Sight | None = None) -> str:
    """A `sight` that is not complete takes the place of the rows.

    >>> address("position", ["1H"], 1).startswith("http://127.0.0.1:8642/#position=1.2x1x1.")
    True
    """
    size = f"{len(rows[0]) if rows else 0}x{len(rows)}" + ("" if mines is None else f"x{mines}")
    version, cells = 1, "".join(rows)
    if sight and not sight.complete:
        unsure = {*sight.doubtful, *sight.open_edges}
        marks = (".?"[each in unsure] for each in _places(len(rows), len(rows[0])))
        version, cells = 2, "".join([*sight.seen, *marks])
    code = base64.urlsafe_b64encode(zlib.compress(cells.encode())).decode().rstrip("=")
    return f"http://127.0.0.1:{DEFAULT_PORT}/#{kind}={version}.{size}.{code}"


def _places(height: int, width: int) -> list[Any]:
    """What each mark of version 2 is about: a cell, or an edge."""
    return [*product(range(height), range(width)), *EDGES]


def detect(text: str, symbols: str) -> bool:
    return ("=" in text or "%" in text) and links.stands_alone(links.OWN, unquote(text), symbols)


def read(text: str, kind: Holding) -> Table:
    """
    >>> read("#position=1.2x1x1.eJwz9AAAAKwAeg", "position").rows
    ['1H']
    """
    found = set(links.OWN.findall(unquote(text)))
    if len(found) > 1:
        raise several_boards(f"{len(found):,} links")
    if not found:
        raise BoardError(f"this is no link of gridproof's: it lacks #{kind}=")
    given, version, rest = found.pop()
    if given != kind:
        raise BoardError(_OTHER_KIND[kind])
    if version not in _VERSIONS[kind]:
        raise BoardError(f"this link is in version {version}; reading it needs a newer gridproof")
    if not (body := _BODY.fullmatch(rest)):
        raise _damaged()
    width, height = int(body[1]), int(body[2])
    check_size(height, width)
    count, places = width * height, _places(height, width) if version == "2" else []
    cells = _unpacked(body[4], count + len(places))
    rows, marks = links.rows_of(cells[:count], width), cells[count:]
    if marks.strip(".?"):
        raise _damaged()
    unsure = [place for place, mark in zip(places, marks, strict=True) if mark == "?"]
    edges = tuple(edge for edge in EDGES if edge in unsure)
    sight = Sight(tuple(rows), tuple(each for each in unsure if each not in edges), edges) if unsure else None
    return Table(rows, body[3] and int(body[3]), fixed=True, sight=sight)


def _unpacked(code: str, count: int) -> str:
    """It never builds more cells than the board has, whatever the code would expand to."""
    unpacker = zlib.decompressobj()
    try:
        cells = unpacker.decompress(base64.urlsafe_b64decode(code + "=="), count + 1).decode("ascii")
    except (ValueError, zlib.error):
        raise _damaged() from None
    if len(cells) != count or not unpacker.eof or unpacker.unused_data:
        raise _damaged()
    return cells


def _damaged() -> BoardError:
    return BoardError("the link is cut short or damaged; copy it again, on one line")
