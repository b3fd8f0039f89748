"""The options `result` and `eco`, as conditions on `games`."""

import re

from pgnlake.store.errors import UsageError

from .bounds import Filter

WINS = {"white": "1-0", "black": "0-1"}
PLAYER_RESULTS = ("win", "loss")

_RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "draw": "1/2-1/2", "*": "*"}
_ECO_RANGE = re.compile(r"([A-E])([0-9]{0,2})(?:\s*-\s*(?=.)([A-E]?)([0-9]{0,2}))?")


def result_filter(text: str) -> Filter:
    """Return the filter for a result that is the same from either side."""
    if (result := _RESULTS.get(text.lower())) is None:
        raise UsageError(f"there is no result {text!r}; there are {', '.join((*_RESULTS, *PLAYER_RESULTS))}")
    return Filter(f"result = '{result}'", [("result", "=", result)])


def eco_filter(text: str) -> Filter:
    """Return the filter for a code, the start of one, or a range between two of those."""
    if not (parts := _ECO_RANGE.fullmatch(text.strip().upper())):
        raise UsageError(f"eco is a code from A00 to E99, its start or a range, as in C65, C6 or B20-B99; not {text!r}")
    start = parts[1] + parts[2]
    end = start if parts[3] is None else (parts[3] or parts[1]) + parts[4]
    first, last = start.ljust(3, "0"), end.ljust(3, "9")
    if first > last:
        raise UsageError(f"the range {text} runs backwards, so no game could fit")
    return Filter(f"upper(left(eco, 3)) BETWEEN '{first}' AND '{last}'")  # Scid adds to a code, as in B20a
