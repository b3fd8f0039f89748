"""Exported positions: as rows with their games' tags and next moves, and as lines of EPD or FEN."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pgnlake.ext import arrow
from pgnlake.queries.search.game_list import game_rows, read_batches
from pgnlake.queries.search.hits import Hits, ids_of
from pgnlake.queries.search.replay.texts import fens_at, moves_from
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.number_sets import distinct

_BATCH_HITS = 1 << 17


def position_rows(snapshot: Snapshot, hits: Hits, plies: int, notation: str) -> pa.Table:
    """Return each hit's game and its `ply`, its `fen`, and so many of the next `moves`."""
    rows = game_rows(snapshot, ids_of(hits)).append_column("ply", arrow.number_array(hits["ply"]))
    rows = rows.append_column("fen", fens_at(snapshot.partitions, hits))
    return rows.append_column("moves", moves_from(snapshot.partitions, hits, plies, notation))


def diagram_rows(snapshot: Snapshot, hits: Hits, plies: int, notation: str) -> pa.Table:
    """Return `position_rows` with each game's `year`, which is known even where its `date` is not."""
    game_ids = distinct(ids_of(hits))
    batches = read_batches(snapshot, ["year"], game_ids)
    years = pa.chunked_array([each["year"].cast(pa.int32()) for each in batches], pa.int32())
    own_years = years.take(arrow.number_array(game_ids.searchsorted(hits["game_id"])))
    return position_rows(snapshot, hits, plies, notation).append_column("year", own_years)


def position_lines(snapshot: Snapshot, hits: Hits, format_: str) -> Iterator[memoryview]:
    """Yield the text of a line of EPD, or of a FEN, for each hit."""
    for first in range(0, len(hits), _BATCH_HITS):
        batch = hits[first : first + _BATCH_HITS]
        if format_ == "fen":
            lines = _join(fens_at(snapshot.partitions, batch), "\n")
        else:
            lines = _epd_lines(position_rows(snapshot, batch, 1, "san"))
        yield arrow.joined_bytes(arrow.as_one_array(lines))


def _epd_lines(rows: pa.Table) -> Any:
    """The operations are in ASCII order, as the standard asks. `sm` is the move that was played."""
    fen = pc.extract_regex(rows["fen"], r"^(?P<position>.*) (?P<halfmoves>\d+) (?P<number>\d+)$")
    position, halfmoves, number = (pc.struct_field(fen, index) for index in range(3))
    move = pc.struct_field(pc.extract_regex(rows["moves"], r" (?P<move>[^ -]\S*)$"), 0)
    white, black, event = (_or_else(rows[name], "?") for name in ("white", "black", "event"))
    # EPD has no escapes, and many programs split a line at each semicolon.
    game: Any = pc.replace_substring_regex(_join(white, " - ", black, ", ", event), r'["\\;\pC\pZ]+', " ")
    place = _join("game ", rows["game_id"].cast(pa.string()), ", ply ", rows["ply"].cast(pa.string()))
    played = _or_else(_join(" sm ", move, ";"), "")
    game = pc.utf8_slice_codeunits(game, 0, 120)
    return _join(position, ' c0 "', game, '"; fmvn ', number, "; hmvc ", halfmoves, '; id "', place, '";', played, "\n")


def _or_else(texts: Any, for_null: str) -> Any:
    return texts.fill_null(for_null)


def _join(*parts: Any) -> Any:
    return pc.call_function("binary_join_element_wise", [*parts, ""])
