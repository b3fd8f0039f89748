"""``DATABASE FEN...``: time the explorer's request for each position, and print as ``queries`` does."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit


def main(folder: str, fens: Sequence[str]) -> None:
    command = [sys.executable, "-m", "pgnlake", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            connection = HTTPConnection(urlsplit(server.stdout.readline().split()[-3]).netloc)
            for fen in fens:
                started = time.perf_counter()
                connection.request("GET", f"/api/search?{urlencode({'fen': fen})}")
                total = json.load(connection.getresponse())["total"]
                print(json.dumps({"seconds": time.perf_counter() - started, "matches": total}))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
