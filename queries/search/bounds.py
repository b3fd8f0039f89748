"""Telling the simple conditions on ratings, year and result, which the index decides far faster than DuckDB can."""

import re
from itertools import chain

from pgnlake.ext.game_summary import MAX_SUMMARY_VALUE, RESULTS, Bounds

_NUMBER = r"([0-9]{1,5})(?![\w.])"
_TERM = re.compile(
    rf"\s*(?:(white_elo|black_elo|year)(?:\s*(>=|<=|[=<>])\s*{_NUMBER}|\s+between\s+{_NUMBER}\s+and\s+{_NUMBER}"
    r"|\s+is\s+null)"
    r"|result\s*=\s*'([^']*)')(?:\s+and\s(?!\s*\Z)|\s*\Z)",
    re.IGNORECASE | re.ASCII,
)


def bounds_in(*conditions: str) -> Bounds | None:
    """What all the conditions leave. None unless the whole of each is such terms, joined by AND."""
    ranges: dict[str, tuple[int, int]] = {}
    results = Bounds().results
    terms_of_each = [_terms_in(condition) for condition in conditions]
    if not conditions or not all(terms_of_each):
        return None
    for term in chain.from_iterable(terms_of_each):
        column, comparison, number, first, last, result = term.groups()
        if column:
            if comparison or first:
                least, most = _range(comparison, int(number)) if comparison else (int(first), int(last))
                least = max(least, 1)  # NULL meets no comparison
            else:
                least = most = 0
            known = ranges.get(column.lower(), (0, MAX_SUMMARY_VALUE))
            ranges[column.lower()] = max(least, known[0]), min(most, known[1])
        else:
            results &= 1 << RESULTS.index(result) if result in RESULTS else 0
    return Bounds(**ranges, results=results)


def _terms_in(condition: str) -> list[re.Match[str]]:
    """Empty unless they make up all of it."""
    terms, place = [], 0
    while term := _TERM.match(condition, place):
        terms.append(term)
        place = term.end()
    return terms if place == len(condition) else []


def _range(comparison: str, number: int) -> tuple[int, int]:
    least = number + (comparison == ">") if comparison in (">", ">=", "=") else 0
    return least, number - (comparison == "<") if comparison in ("<", "<=", "=") else MAX_SUMMARY_VALUE
