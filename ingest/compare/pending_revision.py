"""What comparing some sources has found so far: the games and entries as they will be once it is carried out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import (
    DUPLICATE,
    NO_ENTRIES,
    OPEN,
    OTHER_VERSION,
    REMOVED,
    UNSEEN,
    Entries,
    chained,
    has_flag,
)
from pgnlake.ingest.provenance.ownership import Ledger, places_of
from pgnlake.ingest.report import Totals
from pgnlake.ingest.revise.revision import Places, Revision
from pgnlake.store.manifest import Mark, SourceRecord
from pgnlake.store.number_sets import Numbers, distinct, is_among

from .pairing_rules import Outline
from .versions import Conclusions, Version, conclusions_in, outlines_in, versions_in


@dataclass(frozen=True)
class Compared:
    """One source, once its games have been paired."""

    entries: Entries
    """Those that the comparison looked at. The source's other games stay as their rows imply."""
    earlier_ids: Numbers
    """The games that it held before, among those that were looked at."""
    known_ids: GameIds
    """The provisional games that were there already."""
    outgrown_ids: GameIds
    """A stub that it holds no more."""


class Findings:
    def __init__(self, ledger: Ledger) -> None:
        self.sources: dict[str, Compared] = {}
        self.replaced: dict[int, int] = {}
        """For a known game, the provisional one whose rows it takes."""
        self._ledger = ledger
        self._pending = ledger.pending
        self._new_fingerprints: dict[int, int] = {}
        self._cleared: dict[str, Mark] = {}
        self._renamed: dict[str, str] = {}

    def add_replacements(self, replaced: Mapping[int, int], entries: Entries) -> None:
        """`entries` are those of the new versions."""
        self.replaced.update(replaced)
        self._new_fingerprints.update(entries[["game_id", "fingerprint"]].tolist())

    def clear_problems(self, name: str) -> None:
        """Drop those of a source's problems that belong to no game."""
        self._cleared[name] = Mark()

    def take_over(self, name: str, earlier: str, outgrown_ids: GameIds) -> None:
        """Let a new source be an earlier one from now on, under that one's name."""
        records = self._pending.records
        self._ledger.part_from_copies([earlier])
        records[earlier] = replace(records.pop(name), name=earlier)
        self.sources[earlier] = replace(self.sources.pop(name), outgrown_ids=outgrown_ids)
        self._renamed[name] = earlier
        self.clear_problems(earlier)

    def all_entries(self, name: str) -> Entries:
        """Of a source that has been compared."""
        compared, implied = self.sources[name], chained(self._ledger.implied(name))
        is_other = ~is_among(implied["game_id"], compared.entries["game_id"], compared.known_ids)
        return self.with_other_versions(chained([compared.entries, implied[is_other]]))

    def with_other_versions(self, entries: Entries) -> Entries:
        """Flag the entries whose game another text is to replace."""
        if self._new_fingerprints:
            pairs = entries[["game_id", "fingerprint"]].tolist()
            is_other = [self._new_fingerprints.get(game_id, own) != own for game_id, own in pairs]
            entries["flags"][np.array(is_other, bool)] |= OTHER_VERSION
        return entries

    def outlines(self, game_ids: GameIds) -> dict[int, Outline]:
        """Of those of the games that have not been removed."""
        origins = {game_id: self.replaced.get(game_id, game_id) for game_id in game_ids.tolist()}
        found = outlines_in(self._pending.stored.rows(self._pending.manifest.segments, distinct(origins.values())))
        return {game_id: found[origin] for game_id, origin in origins.items() if origin in found}

    def conclusions(self, game_ids: GameIds) -> list[Conclusions | None]:
        origins = [self.replaced.get(game_id, game_id) for game_id in game_ids.tolist()]
        found = conclusions_in(self._pending.stored.rows(self._pending.manifest.segments, distinct(origins)))
        return [found.get(origin) for origin in origins]

    def versions(self, new_ids: Mapping[int, int]) -> tuple[dict[int, Version], dict[int, Version]]:
        """For each known game: its stored version; and that of the new game that it maps to, with its edits."""
        stored, segments = self._pending.stored, self._pending.manifest.segments
        old_ids = {game_id: self.replaced.get(game_id, game_id) for game_id in new_ids}
        old, new = (versions_in(stored.rows_in_place_of(segments, ids)) for ids in (old_ids, new_ids))
        return old, new

    def carry_out(self, provisional_from: int, *, index: bool) -> Totals:
        """Revise the pending commit. Returns what that took out of the rows that the import had added."""
        replaced_ids = distinct(self.replaced)
        revision = Revision(
            removed=distinct(*(each.known_ids for each in self.sources.values())),
            replaced=self.replaced,
            places=[self._moved_places(name).without(replaced_ids) for name in self.sources],
            cleared=self._cleared,
            renamed=self._renamed,
            provisional_from=provisional_from,
            index=index,
        )
        self._ledger.flag(replaced_ids, OTHER_VERSION)
        entries = {name: self._with_replaced_games(name) for name in self.sources}
        taken_out = self._pending.revise(revision)
        self._store_entries(entries, revision)
        for name, record in self._pending.records.items():
            if record.reached.game_id > provisional_from:
                self._pending.records[name] = _renumbered(record, revision)
        self._release_stubs(revision)
        return taken_out

    def _moved_places(self, name: str) -> Places:
        """Where the games whose rows name the source stand in it now, if that is another line."""
        entries = self.sources[name].entries
        entries = entries[~has_flag(entries, UNSEEN | REMOVED)]
        entries = entries[np.lexsort((entries["line"], has_flag(entries, DUPLICATE), entries["game_id"]))]
        game_ids, first = np.unique(entries["game_id"], return_index=True)
        named = self._ledger.implied_for(name, game_ids)
        entries = entries[first[game_ids.searchsorted(named["game_id"])]]
        return places_of(name, entries[entries["line"] != named["line"]])

    def _with_replaced_games(self, name: str) -> Entries:
        """A compared source's entries, and those that its rows implied until a later source replaced them."""
        compared = self.sources[name]
        names = [name, *(former for former, later in self._renamed.items() if later == name)]
        pinned = chained(self._pending.holdings[each] for each in names)
        is_replaced = np.array([game_id in self.replaced for game_id in pinned["game_id"].tolist()], bool)
        is_new = is_replaced & ~is_among(pinned["game_id"], compared.entries["game_id"], compared.earlier_ids)
        return self.with_other_versions(chained([compared.entries, pinned[is_new]]))

    def _store_entries(self, compared: Mapping[str, Entries], revision: Revision) -> None:
        holdings = self._pending.holdings
        for name in {*holdings.changed, *compared}:
            entries = compared.get(name, NO_ENTRIES if name in self._renamed else holdings[name]).copy()
            entries["game_id"] = revision.new_ids(entries["game_id"])
            entries["flags"] &= ~OPEN
            if name in compared:
                self._ledger.store(name, entries)
            else:
                holdings[name] = entries

    def _release_stubs(self, revision: Revision) -> None:
        """This comes last, once it is known which other sources hold them."""
        outgrown = ((name, each.outgrown_ids) for name, each in self.sources.items() if len(each.outgrown_ids))
        if len(game_ids := distinct(*(self._ledger.named_by(name, revision.new_ids(ids)) for name, ids in outgrown))):
            self._pending.revise(self._ledger.heirs_for([], game_ids))


def _renumbered(record: SourceRecord, revision: Revision) -> SourceRecord:
    def new_id(game_id: int) -> int:
        return int(revision.new_ids(np.array([game_id]))[0])

    marks = (record.reached, record.settled, record.verified)
    reached, settled, verified = (replace(mark, game_id=new_id(mark.game_id)) for mark in marks)
    first = new_id(record.uncompared_from)
    return replace(record, reached=reached, settled=settled, verified=verified, uncompared_from=first)
