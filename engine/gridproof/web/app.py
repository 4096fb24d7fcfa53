"""The routes, and the limits on a request."""

import asyncio
import mimetypes
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gridproof.formats import FORMATS, REGION_FORMATS
from gridproof.minesweeper.playing.deals import PRESETS
from gridproof.render.pictures import looks
from gridproof.support.workers.pools import WorkerLost
from gridproof.web import tasks
from gridproof.web.crew import Crew
from gridproof.web.fields import MOST_CELLS
from gridproof.web.guard import OriginGuard
from gridproof.web.tasks import HttpReply, refusal

MOST_BYTES = 16_000_000

_STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_SLACK = 5.0  # seconds for all but the reasoning
_GONE = 499


def make_app(crew: Crew, time_limit: float) -> Starlette:
    """`time_limit` is for the reasoning on one request. A conflict gets it again."""
    for suffix, kind in _TYPES.items():  # on Windows, other programs can change what Python guesses
        mimetypes.add_type(kind, suffix)
    patience = 2 * time_limit + _SLACK

    async def api(route: str, request: Request) -> Response:
        try:
            async with asyncio.timeout(patience):
                reply = await _reply(route, request, crew, time_limit)
        except TimeoutError:
            reply = refusal(
                504, f"there was no answer within {patience:g} s, which is as long as this server waits"
            )
        except ClientDisconnect:
            reply = refusal(_GONE, "the request was withdrawn")
        except WorkerLost as error:
            reply = refusal(500, f"there is no answer: {error}")
        return Response(**reply._asdict())

    routes = [
        Route("/", lambda _: FileResponse(_STATIC / "index.html", media_type="text/html")),
        Route("/static/settings.json", lambda _: JSONResponse(_settings(time_limit))),
        Mount("/static", StaticFiles(directory=_STATIC)),
        *(Route(f"/api/{route}", partial(api, route), methods=["POST"]) for route in tasks.TAKES),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OriginGuard)])


async def _reply(route: str, request: Request, crew: Crew, time_limit: float) -> HttpReply:
    # A browser sends these types to another site only after asking it, and this server never agrees.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != tasks.TAKES[route]:
        return refusal(415, f"the Content-Type must be {tasks.TAKES[route]}")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            return refusal(413, f"a request is limited to {MOST_BYTES // 10**6} MB; use the command for more")
    task = partial(tasks.answer, route, bytes(body), dict(request.query_params), time_limit)
    work, leaving = asyncio.create_task(crew.run(task)), asyncio.ensure_future(request.receive())
    try:  # after the body, all that can still arrive is that the client has gone
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise ClientDisconnect
        return work.result()
    finally:
        work.cancel()
        leaving.cancel()


def _settings(time_limit: float) -> dict[str, Any]:
    """What the scripts share with the engine."""
    return {
        "looks": {name: look._asdict() for name, look in looks.LOOKS.items()},
        "presets": PRESETS,
        "grid": looks.GRID,
        "accent": looks.ACCENT,
        "formats": {"position": FORMATS, "regions": REGION_FORMATS, "deal": (), "replay": ()},
        "time_limit": time_limit,
        "most_cells": MOST_CELLS,
        "most_bytes": MOST_BYTES,
    }
