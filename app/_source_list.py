"""Listing a database's sources, each with the games that it holds."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ingest.provenance.entries import held_ids
from pgnlake.ingest.provenance.holdings import entries_by_source
from pgnlake.queries.results import fetch_with
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas
from pgnlake.store.commit.retirement import open_stored
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.number_sets import NO_NUMBERS

# A source holds the games whose rows name it, and those of other sources that it has a stored entry for.
_QUERY = """
WITH held AS (
    SELECT source::VARCHAR AS holder, date FROM games
    UNION ALL
    SELECT holder, date FROM games JOIN _stored_entries USING (game_id) WHERE holder != source::VARCHAR
), totals AS (
    SELECT holder, count(*) AS games, min(date) AS first_date, max(date) AS last_date FROM held GROUP BY holder
)
SELECT source, coalesce(games, 0) AS games, first_date, last_date
FROM _source_records LEFT JOIN totals USING (holder)
ORDER BY place
"""


def list_sources(snapshot: Snapshot) -> pa.Table:
    records = list(snapshot.manifest.sources)
    sources = {
        "place": pa.array(range(len(records)), pa.int64()),
        "source": pa.array([each.name for each in records], pa.string()),
        "holder": pa.array([each.copy_of or each.name for each in records], pa.string()),
    }
    tables = {"_source_records": pa.table(sources), "_stored_entries": _stored_entries(snapshot)}
    with snapshot.connection() as connection:
        return fetch_with(connection, _QUERY, tables)


def _stored_entries(snapshot: Snapshot) -> pa.Table:
    """Return a `holder` and a `game_id` for each game that the holdings give to a source."""
    held = {}
    for stored in snapshot.manifest.holdings:
        path = snapshot.folder / stored.file.path
        with as_database_error(path):
            rows = open_stored(path, TableFile).read().cast(schemas.HOLDINGS)
        for name, entries in entries_by_source(rows, stored).items():
            held[name] = held_ids(entries)
    codes = np.repeat(np.arange(len(held)), [len(ids) for ids in held.values()])
    game_ids = np.concatenate([NO_NUMBERS, *held.values()])
    return pa.table({"holder": pa.array(list(held), pa.string()).take(codes), "game_id": arrow.number_array(game_ids)})
