"""Which other sites' pages may call the API."""

import re
from collections.abc import Collection, Iterable

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pgnlake import UsageError

_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def open_to(origins: Iterable[str]) -> list[Middleware]:
    """Return the middleware that lets these sites read a route, and refuses others. Raises UsageError for a bad one."""
    allowed = {_as_browsers_send(origin) for origin in origins}
    # Clients send Lichess a token or cookies. Neither means anything here, so neither need stop a request.
    cors = Middleware(
        CORSMiddleware, allow_origins=allowed, allow_headers=["*"], allow_credentials=True, allow_private_network=True
    )
    return [Middleware(_OriginGuard, allowed=allowed), cors]


def _as_browsers_send(origin: str) -> str:
    if not (parts := _ORIGIN.fullmatch(str(origin).lower())):
        raise UsageError(f"allow-origin names one site, as in https://example.org or http://localhost:3000: {origin!r}")
    scheme, host, port = parts.groups("")
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS.get(scheme) else port}"


class _OriginGuard:
    """CORS only hides the reply from another site. This keeps the site from starting a search at all."""

    def __init__(self, app: ASGIApp, allowed: Collection[str]) -> None:
        self._app = app
        self._allowed = allowed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") or (
            origin is not None and origin.partition("://")[2] != headers.get("host")
        )
        if is_foreign and origin not in self._allowed:
            await PlainTextResponse("Only the sites that --allow-origin names may ask that.", 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
