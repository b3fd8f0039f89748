"""A web server on 127.0.0.1 that can misbehave in the ways that real ones do."""

import gzip
import re
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FileServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        """By path, or by path and query: bytes, a status, or a URL to redirect to."""
        self.has_ranges = self.has_etag = self.has_head = True
        self.framing = "length"
        """Or "chunked", or "close"."""
        self.gzips = self.stalls = False
        self.headers = {}
        self.cut = lambda start, size: None
        """Returns how many bytes of a body to send before the connection drops, or None for all."""
        self.requests = []
        self.sent = 0

    def url(self, path, user=""):
        return f"http://{user}127.0.0.1:{self.server_port}/{path}"

    def serve(self, path, data):
        self.files[f"/{path}"] = data.encode() if isinstance(data, str) else data
        return self.url(path)

    def handle_error(self, request, client_address):
        """Clients hang up whenever they have read enough."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_HEAD(self):
        self.do_GET() if self.server.has_head else self._start(403, {"Content-Length": 0})

    def do_GET(self):
        server = self.server
        server.requests.append((self.command, self.path, self.headers))
        data = server.files.get(self.path, server.files.get(self.path.partition("?")[0], 404))
        data = data() if callable(data) else data
        if isinstance(data, int):
            return self._start(data, {"Content-Length": 0})
        if isinstance(data, str):
            return self._start(302, {"Location": data, "Content-Length": 0})
        headers = {"ETag": f'"{zlib.crc32(data)}"'} if server.has_etag else {}
        if server.gzips:
            data, headers["Content-Encoding"] = gzip.compress(data, 1, mtime=0), "gzip"
        status, start, size = 200, 0, len(data)
        if server.has_ranges and (asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            status, start = 206, int(asked[1])
            if start >= size:
                return self._start(416, headers | {"Content-Range": f"bytes */{size}", "Content-Length": 0})
            data = data[start : int(asked[2] or size) + 1]
            headers["Content-Range"] = f"bytes {start}-{start + len(data) - 1}/{size}"
        framings = {"length": ("Content-Length", len(data)), "chunked": ("Transfer-Encoding", "chunked")}
        self._start(status, headers | server.headers | dict([framings.get(server.framing, ("Connection", "close"))]))
        return self._send(data, start) if self.command == "GET" else None

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, data, start):
        cut = self.server.cut(start, len(data))
        data = data[:cut]
        self.server.sent += len(data)
        if self.server.framing == "chunked":
            data = b"%x\r\n%s\r\n" % (len(data), data) * bool(data) + b"0\r\n\r\n" * (cut is None)
        with suppress(OSError):
            self.wfile.write(data)
        if cut is not None:
            time.sleep(1 if self.server.stalls else 0)
            self.close_connection = True


@contextmanager
def file_server():
    with FileServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
