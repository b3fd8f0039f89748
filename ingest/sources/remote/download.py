"""A URL as a file that can be read. A lost connection is made again, and must lead to the same bytes."""

import io
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pgnlake.ingest.sources.streams import DownloadError
from pgnlake.store.checksums import Hasher

from .response import Response, Version
from .urls import is_http

# The seconds before each further try. The count starts again whenever a try has brought new bytes.
PAUSES: Sequence[float] = (0, 0.5, 1, 2, 4, 8, 15, 30)
_FIRST_CONTACT_PAUSES = 3  # a mistyped URL should fail soon
_MAX_PAUSE = 120
_OVERLAP_BYTES = 256  # read again after a break, in case the file has changed and kept its version
_MIN_RANGE_BYTES = 64 << 10

_T = TypeVar("_T")


@dataclass(frozen=True)
class Remote:
    url: str = field(repr=False)
    """With its secrets."""
    version: Version
    """As it was when the file was found."""
    is_pinned: bool = False
    """No other version will do, since several readers share the file."""

    def open(self) -> "Download":
        return Download(self)


def find_remotes(url: str) -> Iterator[tuple[bool, list[Remote]]]:
    """For each match of a URL, tell whether it is a folder, and list its files. Raises DownloadError."""
    pauses = PAUSES[:_FIRST_CONTACT_PAUSES]
    if is_http(url):
        from . import web

        yield False, [Remote(url, _with_retries(lambda: web.version_of(url), pauses))]
    else:
        from . import stores

        for is_folder, versions in _with_retries(lambda: stores.find_files(url), pauses):
            yield is_folder, [Remote(*each) for each in versions.items()]


class Download(io.RawIOBase):
    """Streams the file on one connection. A read fills its buffer, unless the file ends or fails for good."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._response: Response | None = None
        self._first: Response | None = None
        """The one that tells which version is being read, and what the server can do."""
        self._failure: DownloadError | None = None
        self._move_to(0)

    def _move_to(self, position: int) -> None:
        self._disconnect()
        self._position = self._start = self._received = position
        self._held = memoryview(b"")
        self._tail = b""
        self._hasher = Hasher()
        """Of the bytes from `_start` to `_received`, as `_tail` is their end."""
        self._doubtful_end: int | None = None
        self._has_ended = False

    @property
    def has_content_encoding(self) -> bool:
        return self._first is not None and self._first.has_content_encoding

    @property
    def _size(self) -> int | None:
        return (self._first or self._remote).version.size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        """Tell whether seeking is cheap. Without ranges it works too, by downloading from the start."""
        return self._size is not None and (self._first is None or self._first.is_range)

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size or 0}[whence]
        if position < 0:
            raise OSError("a position cannot be negative")
        if self._position <= position <= self._received:
            self._held, self._position = self._held[position - self._position :], position
        else:
            self._move_to(position)
        return position

    def readinto(self, buffer: Any) -> int:
        view, filled = memoryview(buffer).cast("B"), 0
        while filled < len(view) and (self._held or self._receive(len(view) - filled)):
            count = min(len(self._held), len(view) - filled)
            view[filled : filled + count], self._held = self._held[:count], self._held[count:]
            filled += count
            self._position += count
        if self._failure and not filled:
            raise self._failure
        return filled

    def read(self, size: int | None = -1) -> bytes:
        """Unlike `readinto`, never return a part and leave the failure for later: a library would blame the file."""
        data = super().read(-1 if size is None else size) or b""
        if self._failure:
            raise self._failure
        return data

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _receive(self, wanted: int) -> bool:
        """Fetch more bytes, and tell whether there are any."""
        size = self._first.version.size if self._first else None
        if self._failure or self._has_ended or (size is not None and self._received >= size):
            return False
        try:
            data = _with_retries(lambda: self._next_bytes(wanted), PAUSES)
        except DownloadError as error:
            self._failure = error
            return False
        self._held, self._has_ended = memoryview(data), not data
        self._received += len(data)
        self._hasher.update(data)
        self._tail = (self._tail + data[-_OVERLAP_BYTES:])[-_OVERLAP_BYTES:]
        return bool(data)

    def _next_bytes(self, wanted: int) -> bytes:
        try:
            if self._response and ((data := self._response.read()) or self._is_at_end(self._response)):
                return data
            response, data = self._connect(wanted)
            if (data := data or response.read()) or self._is_at_end(response):
                return data
            raise _lost()
        except DownloadError:
            self._disconnect()
            raise

    def _is_at_end(self, response: Response) -> bool:
        """Tell whether a response that has run out has reached the file's end."""
        if response.version.size is not None:
            return self._received >= response.version.size
        # Where nothing marks the end, only a second response that stops at the same byte shows it.
        is_confirmed = self._doubtful_end == self._received >= (self._remote.version.size or 0)
        self._doubtful_end = self._received
        return response.marks_its_end or is_confirmed

    def _connect(self, wanted: int) -> tuple[Response, bytes]:
        """Ask for the bytes from `_received` on. Return the response, and any of them that it has given already."""
        # Just after a seek only a little is asked for, which leaves the connection fit for the next request.
        stop = self._start + max(wanted, _MIN_RANGE_BYTES) if 0 < self._start == self._received else None
        response = self._request(self._received - len(self._tail), stop)
        self._first = self._first or response
        if self._start == 0 and (response.version != self._first.version or not response.start):
            # The file may only have grown, or been made anew for each request. Then all that was read is still there.
            self._first = response = self._request(0, None) if response.start else response
            return response, _pass_known(response, self._received, self._hasher)
        if response.version != self._first.version:
            raise _changed()
        skipped = self._received - len(self._tail) - response.start
        return response, _pass_known(response, len(self._tail), Hasher(self._tail), skipped)

    def _request(self, start: int, stop: int | None) -> Response:
        self._disconnect()
        if is_http(self._remote.url):
            from .web import request
        else:
            from .stores import request
        self._response = request(self._remote.url, start, stop)
        is_other_file = self._remote.is_pinned and self._remote.version.contradicts(self._response.version)
        if is_other_file or self._response.start > start:
            raise _changed()
        return self._response

    def _disconnect(self) -> None:
        if self._response:
            self._response.close()
        self._response = None


def _pass_known(response: Response, size: int, known: Hasher, skipped: int = 0) -> bytes:
    """Read past `skipped` bytes, and then `size` that must be the known ones. Return what came after them."""
    hasher, data = Hasher(), b""
    position, end = 0, skipped + size
    while position < end:
        if not (data := response.read()):
            is_whole = response.marks_its_end or response.start + position == response.version.size
            raise _changed() if is_whole else _lost()
        hasher.update(data[max(0, skipped - position) : end - position])
        position += len(data)
    if hasher.hexdigest() != known.hexdigest():
        raise _changed()
    return data[len(data) - (position - end) :]


def _changed() -> DownloadError:
    return DownloadError("it changed on the server while it was being read")


def _lost() -> DownloadError:
    return DownloadError("the connection was lost", may_pass=True)


def _with_retries(step: Callable[[], _T], pauses: Sequence[float]) -> _T:
    for pause in pauses:
        try:
            return step()
        except DownloadError as error:
            if not error.may_pass:
                raise
            time.sleep(min(max(pause, error.retry_after), _MAX_PAUSE))
    return step()
