"""The listening socket, and who may reach it."""

import ipaddress
import socket
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pgnlake import Database, DatabaseError, Error, OutputError

from .fields import FieldError
from .lichess.parameters import ParameterError
from .lichess.routes import make_lichess_routes
from .replies import make_routes

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def make_app(database: Database, host: str, origins: Iterable[str]) -> Starlette:
    page = Mount("/", StaticFiles(packages=[("pgnlake.web", "static")], html=True))
    return Starlette(
        routes=[*make_routes(database), *make_lichess_routes(database, origins), page],
        middleware=[Middleware(_HostGuard, host=host)],
        exception_handlers={Error: _error_response},
    )


def listen(database: Database, host: str, port: int, origins: Iterable[str], on_ready: Callable[[str], object]) -> None:
    """Serve the page and Lichess's API until interrupted. Pages of these `origins` may call the latter."""
    app = make_app(database, host, origins)
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        raise OutputError(f"cannot listen on {host}, port {port}: {error.strerror or error}") from None
    with listener:
        # Without this, a reply's body waits some 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="warning", timeout_graceful_shutdown=1))
        on_ready(f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}/")
        server.run([listener])


def _error_response(request: Request, error: Exception) -> Response:
    field = error.field if isinstance(error, FieldError | ParameterError) else None
    refusal = {"error": str(error)[:5000], "field": field}
    return JSONResponse(refusal, 500 if isinstance(error, DatabaseError) else 400)


class _HostGuard:
    """Refuses other sites' requests, and other host names, which a site could point at this machine to read replies."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._is_private = host == "localhost" or _is_address(host, loopback=True)
        self._names = {"localhost", host.lower(), *([] if self._is_private else [socket.gethostname().lower()])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        try:
            name = urlsplit(f"//{headers.get('host', '')}").hostname or ""
        except ValueError:
            name = ""
        if name not in self._names and not _is_address(name, loopback=self._is_private):
            return PlainTextResponse("This server does not go by that name.", 400)
        if scope["path"].startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return PlainTextResponse("Only this server's own page may ask that.", 403)
        return None


def _is_address(name: str, *, loopback: bool) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback or not loopback
    except ValueError:
        return False
