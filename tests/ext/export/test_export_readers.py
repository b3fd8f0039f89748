"""Other programs read the export of every case and corpus file, and it imports as what was exported."""

import os

import pyarrow as pa
import pytest
from helpers.cases import CASES, load, pgn_of
from helpers.export_format import assert_export_format, new_errors
from helpers.round_trip import assert_same_games, exported, unplayed_games
from helpers.support import SHARED, needs_shared

CORPUS = SHARED / "corpus"
# python-chess takes about twenty minutes over all of them, so the usual run reads only the start of each file.
CORPUS_BYTES = None if os.environ.get("PGNLAKE_WHOLE_CORPUS") else 150_000

MATE_WITH_NO_RESULT = "Warning: Result"
# Where a reader refused the source too, in other words.
OTHER_WORDS = {
    "crazyhouse-drops": {"Unknown move"},  # pgn-extract has no drops, and splits P@e4 otherwise than @e4
    "drops-without-a-variant-tag": {"unsupported variant"},  # python-chess has no bughouse
    "unnumbered-games-one-to-a-line": {MATE_WITH_NO_RESULT},
}


def assert_exports_well(imported, source, *, other_words=frozenset(), repeats_a_move=False, **options):
    db = imported(source, compact=True, **options)
    text = exported(db)
    assert_export_format(text, unplayed=unplayed_games(db))
    assert new_errors(source, text.encode()) <= other_words
    if text:
        again = imported(text, compact=True)
        if not repeats_a_move:
            assert_same_games(db, again)
        assert exported(again) == text


@pytest.mark.parametrize(
    "case", [case for path in sorted(CASES.glob("*.json")) for case in load(path)], ids=lambda case: case["id"]
)
def test_a_case_exports_well(imported, case):
    flags = case.get("args", [])
    options = {flag.removeprefix("--"): value for flag, value in zip(flags[::2], flags[1::2], strict=False)}
    options["other_words"] = OTHER_WORDS.get(case["id"], set())
    options["repeats_a_move"] = case["id"] == "variation-that-continues-the-game"
    assert_exports_well(imported, pgn_of(case), **options)


@needs_shared
def test_real_descriptive_games_export_well(imported):
    source = b"\n".join(map(pgn_of, load(CORPUS / "descriptive.json")))
    assert_exports_well(imported, source, other_words={MATE_WITH_NO_RESULT})


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*pgn*")), ids=lambda path: path.name)
def test_a_corpus_file_exports_well(imported, path):
    with pa.input_stream(path) as file:
        source = file.read(CORPUS_BYTES)
    if len(source) == CORPUS_BYTES:
        source = source[: source.rindex(b"[Event ")]
    assert_exports_well(imported, source)
