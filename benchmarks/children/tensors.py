"""``DATABASE mask|no-mask``: time one shuffled pass over all of a database's tensors. Prints a line of JSON."""

import json
import sys
import time

import pgnlake


def main(folder: str, legal: bool) -> None:
    with pgnlake.open(folder) as database:
        list(database.tensors(shuffle=0, limit=10))  # as on the other side, loading libraries is not timed
        started = time.process_time()
        rows = sum(len(batch["ply"]) for batch in database.tensors(batch_size=1024, shuffle=1, legal=legal, threads=1))
        print(json.dumps({"seconds": time.process_time() - started, "rows": rows}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2] == "mask")
