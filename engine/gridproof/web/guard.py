"""Keeps other web sites out. Any page that the user visits can send requests to the loopback address."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gridproof.web.tasks import refusal

# With any port, so that a tunnel works. It is the name that a site cannot fake by rebinding its own.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or an upgrade would meet old scripts
}


class OriginGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (reason := _objection(Headers(scope=scope))):
            app = Response(**refusal(403, reason)._asdict())
        await app(scope, receive, with_headers)


def _objection(headers: Headers) -> str | None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return "this server answers only to 127.0.0.1 and localhost"
    if any(origin.lower() != f"http://{host.lower()}" for origin in headers.getlist("origin")):
        return "this server takes requests only from its own page"
    return None
