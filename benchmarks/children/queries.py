"""``DATABASE METHOD KEYWORDS...``: call a method of an open database once for each JSON object.

Prints a line of JSON for each call, as scid/search.tcl does: its wall time and its matches.
"""

import json
import sys
import time
from collections.abc import Sequence

import pgnlake


def main(folder: str, method: str, calls: Sequence[str]) -> None:
    with pgnlake.open(folder) as database:
        query = getattr(database, method)
        for keywords in map(json.loads, calls):
            started = time.perf_counter()
            answer = query(**keywords)
            seconds = time.perf_counter() - started
            matches = answer if isinstance(answer, int) else len(answer)
            if method == "explore":
                matches = sum(answer["games"].to_pylist())
            print(json.dumps({"seconds": seconds, "matches": matches}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
