"""What a comparison has decided so far, and the games and entries as they will be once that is applied."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import NO_ENTRIES, Entries, Flag, concat_entries, has_flag
from pgnlake.ingest.provenance.ownership import Ownership, places_of
from pgnlake.ingest.report import Totals
from pgnlake.ingest.revise.revision import Places, Revision
from pgnlake.store.manifest import Checkpoint, SourceRecord
from pgnlake.store.number_sets import Numbers, distinct, is_in
from pgnlake.store.rows import Tables

from .versions import Version, versions_in

Summary = TypeVar("Summary")


class ComparedSource(Struct, frozen=True):
    """One source, once its games have been paired."""

    entries: Entries
    """The entries that the comparison looked at. The source's other games stay as their rows imply."""
    earlier_ids: Numbers
    """The games that it held before, among those that were looked at."""
    known_ids: GameIds
    """The provisional games that were there already."""
    superseded_ids: GameIds
    """A stub whose text has become part of another game."""


class PendingRevision:
    def __init__(self, ownership: Ownership) -> None:
        self.sources: dict[str, ComparedSource] = {}
        self.replaced: dict[int, int] = {}
        """For a known game, the provisional one whose rows it takes."""
        self.cleared: set[str] = set()
        """The sources that lose those of their problems that belong to no game."""
        self._ownership = ownership
        self._pending = ownership.pending
        self._new_fingerprints: dict[int, int] = {}
        self._renamed: dict[str, str] = {}

    def add_replacements(self, replaced: Mapping[int, int], entries: Entries) -> None:
        """Record games that are to be replaced, given the entries of their new versions."""
        self.replaced.update(replaced)
        self._new_fingerprints.update(entries[["game_id", "fingerprint"]].tolist())

    def take_over(self, name: str, earlier: str, superseded_ids: GameIds) -> None:
        """Make a new source stand for an earlier one from now on, under that one's name."""
        records = self._pending.records
        self._ownership.detach_copies([earlier])
        records[earlier] = replace(records.pop(name), name=earlier)
        self.sources[earlier] = replace(self.sources.pop(name), superseded_ids=superseded_ids)
        self._renamed[name] = earlier
        self.cleared.add(earlier)

    def all_entries(self, name: str) -> Entries:
        """Return all the entries of a source that has been compared."""
        compared, implied = self.sources[name], concat_entries(self._ownership.implied(name))
        is_other = ~is_in(implied["game_id"], compared.entries["game_id"], compared.known_ids)
        return self.with_other_versions(concat_entries([compared.entries, implied[is_other]]))

    def with_other_versions(self, entries: Entries) -> Entries:
        """Flag the entries whose game another text is to replace."""
        if self._new_fingerprints:
            pairs = entries[["game_id", "fingerprint"]].tolist()
            is_other = [self._new_fingerprints.get(game_id, own) != own for game_id, own in pairs]
            entries["flags"][np.array(is_other, bool)] |= Flag.OTHER_VERSION
        return entries

    def summaries(self, summarize: Callable[[Tables], dict[int, Summary]], game_ids: GameIds) -> dict[int, Summary]:
        """Summarize the rows that these games are to have, by id. A game that has been removed is left out."""
        origins = {game_id: self.replaced.get(game_id, game_id) for game_id in game_ids.tolist()}
        found = summarize(self._pending.stored.rows(self._pending.manifest.segments, distinct(origins.values())))
        return {game_id: found[origin] for game_id, origin in origins.items() if origin in found}

    def versions(self, new_ids: Mapping[int, int]) -> tuple[dict[int, Version], dict[int, Version]]:
        """Return by known game its stored version, and the new version that it maps to, with its edits."""
        stored, segments = self._pending.stored, self._pending.manifest.segments
        old_ids = {game_id: self.replaced.get(game_id, game_id) for game_id in new_ids}
        old, new = (versions_in(stored.rows_in_place_of(segments, ids)) for ids in (old_ids, new_ids))
        return old, new

    def apply(self, provisional_from: int, *, index: bool) -> Totals:
        """Revise the pending commit, and return the totals that this removed from the import's rows."""
        replaced_ids = distinct(self.replaced)
        revision = Revision(
            removed=distinct(*(each.known_ids for each in self.sources.values())),
            replaced=self.replaced,
            places=[self._moved_places(name, replaced_ids) for name in self.sources],
            cleared=dict.fromkeys(self.cleared, Checkpoint()),
            renamed=self._renamed,
            provisional_from=provisional_from,
            index=index,
        )
        self._ownership.flag(replaced_ids, Flag.OTHER_VERSION)
        entries = {name: self._with_replaced_games(name) for name in self.sources}
        removed_totals = self._pending.revise(revision)
        self._store_entries(entries, revision)
        for name, record in self._pending.records.items():
            if record.read_to.game_id > provisional_from:
                self._pending.records[name] = _renumbered(record, revision)
        self._release_stubs(revision)
        return removed_totals

    def _moved_places(self, name: str, replaced_ids: GameIds) -> Places:
        """Return the new places of the source's own games that now stand on another line, and are not replaced."""
        entries = self.sources[name].entries
        entries = entries[~has_flag(entries, Flag.UNSEEN | Flag.REMOVED) & ~is_in(entries["game_id"], replaced_ids)]
        entries = entries[np.lexsort((entries["line"], has_flag(entries, Flag.DUPLICATE), entries["game_id"]))]
        game_ids, first = np.unique(entries["game_id"], return_index=True)
        implied = self._ownership.implied_for(name, game_ids)
        entries = entries[first[game_ids.searchsorted(implied["game_id"])]]
        return places_of(name, entries[entries["line"] != implied["line"]])

    def _with_replaced_games(self, name: str) -> Entries:
        """Return a source's entries, with those that its rows implied until a later source replaced them."""
        compared = self.sources[name]
        names = [name, *(former for former, later in self._renamed.items() if later == name)]
        pinned = concat_entries(self._pending.holdings[each] for each in names)
        is_replaced = np.array([game_id in self.replaced for game_id in pinned["game_id"].tolist()], bool)
        is_new = is_replaced & ~is_in(pinned["game_id"], compared.entries["game_id"], compared.earlier_ids)
        return self.with_other_versions(concat_entries([compared.entries, pinned[is_new]]))

    def _store_entries(self, compared: Mapping[str, Entries], revision: Revision) -> None:
        holdings = self._pending.holdings
        for name in {*holdings.changed, *compared}:
            entries = compared.get(name, NO_ENTRIES if name in self._renamed else holdings[name]).copy()
            entries["game_id"] = revision.new_ids(entries["game_id"])
            entries["flags"] &= ~Flag.OPEN
            if name in compared:
                self._ownership.store(name, entries)
            else:
                holdings[name] = entries

    def _release_stubs(self, revision: Revision) -> None:
        """Release the superseded stubs. It comes last, once it is known which other sources hold them."""
        stubs = {name: revision.new_ids(each.superseded_ids) for name, each in self.sources.items()}
        game_ids = distinct(*(self._ownership.games_from(name, ids) for name, ids in stubs.items() if len(ids)))
        if len(game_ids):
            self._pending.revise(self._ownership.release([], game_ids))


def _renumbered(record: SourceRecord, revision: Revision) -> SourceRecord:
    record = record.with_checkpoints(lambda each: replace(each, game_id=revision.new_id(each.game_id)))
    return replace(record, uncompared_from=revision.new_id(record.uncompared_from))
