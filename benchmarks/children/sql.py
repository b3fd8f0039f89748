"""``DATABASE THREADS QUERY``: run a query to warm up, and again to time it. Prints a line of JSON."""

import hashlib
import json
import sys
import time

import pgnlake


def main(folder: str, threads: int, query: str) -> None:
    with pgnlake.open(folder) as database:
        database.sql(f"SET threads = {threads}")
        database.sql(query)
        cpu, wall = time.process_time(), time.perf_counter()
        rows = database.sql(query)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    digest = hashlib.sha256("".join(sorted(map(repr, rows.to_pylist()))).encode()).hexdigest()[:8]
    print(json.dumps({"cpu_seconds": cpu, "wall_seconds": wall, "note": f"{len(rows):,} rows, checksum {digest}"}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
