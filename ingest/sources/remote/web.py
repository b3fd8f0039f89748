"""Requests over HTTP, on the session of fsspec's file system, so that its settings apply.

fsspec's own files will not do. They take a dropped connection for the end, report a 403 as a missing file, and do
not notice when a file changes between two ranges.
"""

import os
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_tz
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from fsspec.asyn import sync
from fsspec.config import apply_config
from fsspec.implementations.http import HTTPFileSystem

from pgnlake.ingest.sources.streams import DownloadError

from .response import Response, Version, mark_of

STALL_SECONDS = 60.0
_BUFFER_BYTES = 1 << 20
_PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
_HINTS = {
    401: "it needs a user and a password, or a token",
    403: "access is refused, or the link has expired",
    404: "there is no such file",
}
_CONTENT_RANGE = re.compile(r"bytes[ =](?:(\d+)-\d+|\*)/(\d+|\*)")
_CONTENT_ENCODINGS = ("gzip", "x-gzip", "zstd")

_T = TypeVar("_T")


def version_of(url: str) -> Version:
    # A signature may be good only for GET, and a server that makes the file on demand may tell HEAD that it is empty.
    with suppress(DownloadError):
        response = _request("HEAD", url, {})
        response.close()
        if response.version.size != 0:
            return response.version
    response = request(url, 0, 1)
    response.close()
    return response.version


def request(url: str, start: int, stop: int | None) -> Response:
    return _request("GET", url, {"Range": f"bytes={start}-{'' if stop is None else stop - 1}"})


def _request(method: str, url: str, headers: dict[str, str]) -> Response:
    # Left to itself, aiohttp would spell the URL its own way, which spoils a signature.
    settings = apply_config(HTTPFileSystem, {}).get("client_kwargs", {})
    client = {"trust_env": True, **settings, "requote_redirect_url": False}
    fs = HTTPFileSystem(encoded=True, client_kwargs=client)

    async def send() -> aiohttp.ClientResponse:
        options = fs.kwargs | {
            "headers": {**fs.kwargs.get("headers", {}), "Accept-Encoding": "identity", **headers},
            "timeout": aiohttp.ClientTimeout(sock_connect=STALL_SECONDS, sock_read=STALL_SECONDS),
            "auto_decompress": False,  # so that ranges and sizes count the same bytes
            "read_bufsize": _BUFFER_BYTES,
        }
        scheme, _, rest = quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="surrogateescape").partition(":")
        session = await fs.set_session()
        answer: aiohttp.ClientResponse = await session.request(
            method, fs.encode_url(f"{scheme.lower()}:{rest}"), **options
        )
        return answer

    answer = _wait(fs.loop, send)
    close = partial(fs.loop.call_soon_threadsafe, answer.close)
    try:
        return _response(answer, partial(_wait, fs.loop, partial(_read, answer.content)), close)
    except DownloadError:
        close()
        raise


async def _read(content: aiohttp.StreamReader) -> bytes:
    try:
        return await content.readany()
    except (aiohttp.ClientError, OSError):
        # aiohttp raises even while it holds bytes. Without them, a server that drops early and often would never end.
        if data := content._read_nowait(-1):
            return data
        raise


def _response(answer: aiohttp.ClientResponse, read: Callable[[], bytes], close: Callable[[], None]) -> Response:
    headers = answer.headers
    content_range = _CONTENT_RANGE.fullmatch(headers.get("Content-Range", ""))
    total = int(content_range[2]) if content_range and content_range[2] != "*" else None
    if answer.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and total is not None:
        return Response(_version(headers, total), total, lambda: b"", close)
    is_range = answer.status == HTTPStatus.PARTIAL_CONTENT and content_range is not None
    if not is_range and answer.status not in (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION):
        raise _refusal(answer.status, headers)
    encoding = headers.get("Content-Encoding", "").lower()
    if encoding in ("br", "deflate", "compress"):
        raise DownloadError(f"the server sends it with Content-Encoding: {encoding}, which is not supported")
    start = int(content_range[1] or 0) if content_range and is_range else 0
    version = _version(headers, total if is_range else answer.content_length)
    is_framed = answer.content_length is not None or "chunked" in headers.get("Transfer-Encoding", "").lower()
    # A server may send less of a range than was asked for, so the end of one says nothing.
    return Response(version, start, read, close, is_range, is_framed and not is_range, encoding in _CONTENT_ENCODINGS)


def _version(headers: Mapping[str, str], size: int | None) -> Version:
    etag, modified = headers.get("ETag"), headers.get("Last-Modified", "")
    # A time counts in seconds, so a file that was written in this one may be written again and keep it.
    then, now = parsedate_tz(modified), parsedate_tz(headers.get("Date", ""))
    return Version(size, mark_of(etag or modified), bool(etag or (then and now and then[:6] < now[:6])))


def _refusal(status: int, headers: Mapping[str, str]) -> DownloadError:
    phrase = next((f" {each.phrase}" for each in HTTPStatus if each == status), "")
    hint = f": {_HINTS[status]}" if status in _HINTS else ""
    delay = headers.get("Retry-After", "")
    return DownloadError(
        f"the server answered {status}{phrase}{hint}",
        may_pass=status in _PASSING_STATUSES,
        retry_after=float(delay) if delay.isdecimal() else 0,
    )


def _wait(loop: Any, step: Callable[[], Awaitable[_T]]) -> _T:
    try:
        result: _T = sync(loop, step)
        return result
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
        failure = _in_own_words(error)
    raise failure  # out here, so that it has no link to an error that quotes the URL


def _in_own_words(error: Exception) -> DownloadError:
    if isinstance(error, TimeoutError):
        return DownloadError(f"the server sent nothing for {STALL_SECONDS:g} seconds", may_pass=True)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return DownloadError("the server's certificate cannot be verified; SSL_CERT_FILE names the ones to trust")
    if isinstance(error, aiohttp.ClientSSLError):
        return DownloadError("no secure connection can be made to the server")
    if isinstance(error, aiohttp.ClientConnectorError):
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "its name is not known"
        return DownloadError(f"the server cannot be reached: {reason}", may_pass=True)
    if isinstance(error, aiohttp.TooManyRedirects):
        return DownloadError("the server redirects it too many times")
    if isinstance(error, ValueError | aiohttp.NonHttpUrlClientError):
        return DownloadError("it is not a valid URL, or is redirected to one that is not")
    return DownloadError("the connection was lost", may_pass=True)
