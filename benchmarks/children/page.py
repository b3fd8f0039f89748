"""``DATABASE FEN...``: ask a running explorer for each position, as a move does. Prints as child_queries."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from benchmarks.process import PGNLAKE


def main(folder: str, fens: Sequence[str]) -> None:
    with subprocess.Popen([*PGNLAKE, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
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
