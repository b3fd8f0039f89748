"""Working out the entries that a segment's rows imply, by hashing no more of its games than are asked for."""

from typing import NamedTuple

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.store.manifest import Segment, StoredFile
from pgnlake.store.matches import in_matches_of
from pgnlake.store.number_sets import distinct, is_in
from pgnlake.store.rows import Tables, concat_tables, row_game_ids, rows_of_games

from .entries import NO_ENTRIES, Entries, entries_of, split_by_source

_CACHED_SEGMENTS = 16


class _Hashed(NamedTuple):
    game_ids: GameIds | None
    """None if they are all of the segment's."""
    by_source: dict[str, Entries]

    def has(self, game_ids: GameIds | None) -> bool:
        return self.game_ids is None or (game_ids is not None and bool(is_in(game_ids, self.game_ids).all()))


class ImpliedEntries:
    def __init__(self, stored: StoredGames) -> None:
        self._stored = stored
        self._latest: dict[tuple[StoredFile, ...], _Hashed] = {}

    def of_source(self, segment: Segment, source: str) -> Entries:
        known = self._latest.get(tuple(segment.files))
        takes_all = segment.sources == [source] or (known and known.has(None))
        game_ids = None if takes_all else self._stored.games_from([segment], [source])
        return self.including(segment, game_ids).get(source, NO_ENTRIES)

    def including(self, segment: Segment, game_ids: GameIds | None) -> dict[str, Entries]:
        """Return by source the entries of these games, or with None of all. Those of others may come with them."""
        key = tuple(segment.files)
        known = self._latest.pop(key, None)
        if not (known and known.has(game_ids)):
            known = self._hash(segment, game_ids)
        self._latest[key] = known
        if len(self._latest) > _CACHED_SEGMENTS:
            del self._latest[next(iter(self._latest))]
        return known.by_source

    def _hash(self, segment: Segment, game_ids: GameIds | None) -> _Hashed:
        if game_ids is None or self._stored.should_read_whole(segment, game_ids):
            return _Hashed(None, _entries_by_source(self._stored.read(segment.files)))
        # A game on either side may be the other board of a match.
        near = self._stored.rows_in(segment, distinct(game_ids - 1, game_ids, game_ids + 1))
        if "games" not in near:
            return _Hashed(game_ids, {})
        wanted = row_game_ids(near["games"])[in_matches_of(near["games"], game_ids)]
        tables = concat_tables([{name: rows_of_games(rows, wanted) for name, rows in near.items()}])
        return _Hashed(game_ids, _entries_by_source(tables))


def _entries_by_source(tables: Tables) -> dict[str, Entries]:
    if "games" not in tables:
        return {}
    entries, rows = entries_of(tables)
    codes, sources = arrow.table_labels(tables["games"], "source")
    return split_by_source(entries, codes[rows], sources)
