"""A request as a task for a worker, which parses it and encodes the reply too, to keep the server free."""

import gc
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gridproof.render.records import Record
from gridproof.support.arguments import spelled
from gridproof.support.deadlines import Unfinished
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.json_text import encoded
from gridproof.web import answers, fields, files, games

JSON, BYTES = "application/json", "application/octet-stream"

_OF_FIELDS: dict[str, tuple[type, Callable[[Any, float], Record | bytes]]] = {
    "analyze": (fields.BoardRequest, answers.analyze),
    "explain": (fields.CellRequest, answers.explain),
    "grade": (fields.CellRequest, answers.grade),
    "advise": (fields.BoardRequest, answers.advise),
    "regions": (fields.BoardRequest, answers.regions),
    "write": (fields.Download, files.write),
    "play": (fields.PlayRequest, games.play),
}
TAKES = dict.fromkeys(_OF_FIELDS, JSON) | {"read": BYTES}
"""Each route below /api, with the type of its body."""


class HttpReply(NamedTuple):
    content: bytes
    status_code: int = 200
    media_type: str = JSON


def refusal(status: int, message: str) -> HttpReply:
    return HttpReply(encoded({"status": "error", "message": message}).encode(), status)


def answer(route: str, body: bytes, query: Mapping[str, str], time_limit: float) -> HttpReply:
    try:
        with spelled("page"):
            if route == "read":
                result: Record | bytes = files.read(body, query, time_limit)
            else:
                kind, job = _OF_FIELDS[route]
                result = job(fields.decoded(body, kind), time_limit)
    except (BoardError, OptionError, Unfinished) as error:
        return refusal(400, str(error))
    if isinstance(result, bytes):
        return HttpReply(result, media_type=BYTES)
    return HttpReply(encoded(result).encode())


def warm_up() -> None:
    """Finish the imports before anyone waits for them."""
    for route, body in (("analyze", b'{"rows": ["1H", "HH"], "mines": 1}'), ("regions", b'{"rows": ["XO"]}')):
        answer(route, body, {}, 60)
    answer("read", b"1?", {}, 60)
    gc.collect()
    gc.freeze()  # or a full collection walks all the modules, in the middle of an answer
