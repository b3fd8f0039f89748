"""Which sources hold which games, kept true while games are removed, edited or merged.

A game's row names one source that holds it, and implies that source's entry. An entry is stored in the holdings only
where no row implies it: the game is another source's too, or has been edited, replaced or removed. If a source has
any stored entry for a game, then all of its entries for that game are stored.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.revise.revision import Places, Revision
from pgnlake.ingest.revise.stored_games import edits_by_game
from pgnlake.store.manifest import ALL_IDS, Segment, SourceRecord
from pgnlake.store.matches import second_board_id
from pgnlake.store.number_sets import NO_NUMBERS, difference, distinct, is_in
from pgnlake.store.rows import has_label, row_game_ids

from .entries import NO_ENTRIES, Entries, Flag, board_ids, concat_entries, has_flag
from .implied import ImpliedEntries
from .pending_commit import PendingCommit


class Ownership:
    def __init__(self, pending: PendingCommit) -> None:
        self.pending = pending
        self._holdings = pending.holdings
        self._records = pending.records
        self._copies: dict[str, list[str]] = defaultdict(list)
        for record in self._records.values():
            self._copies[record.copy_of].append(record.name)
        self._implied = ImpliedEntries(pending.stored)

    def entries(self, source: str, *, ids: range = ALL_IDS, first_line: int = 0) -> Entries:
        """Return a source's stored entries, and its implied ones within `ids` and from about `first_line` on."""
        stored, implied = self._holdings[source], concat_entries(self.implied(source, ids=ids, first_line=first_line))
        return concat_entries([stored, implied[~is_in(implied["game_id"], stored["game_id"])]])

    def first_entries(self, source: str, count: int) -> Entries:
        """Return a source's stored entries, and the implied ones of the `count` other games that come first in it."""
        stored = self._holdings[source]
        pinned, ids, lines = board_ids(stored), NO_NUMBERS, NO_NUMBERS
        for segment in (each for each in self.pending.manifest.segments.of_sources([source]) if each.games):
            rows = self.pending.stored.columns(segment, "games", ["game_id", "source", "source_line"])
            is_implied = has_label(rows, "source", [source]) & ~is_in(row_game_ids(rows), pinned)
            ids = np.append(ids, row_game_ids(rows)[is_implied])
            lines = np.append(lines, arrow.table_numbers(rows, "source_line")[is_implied])
            first = lines.argsort(kind="stable")[:count]
            ids, lines = ids[first], lines[first]
        return concat_entries([stored, self.implied_for(source, distinct(ids))])

    def implied(self, source: str, *, ids: range = ALL_IDS, first_line: int = 0) -> Iterator[Entries]:
        """Yield the entries of the games whose rows name the source, a segment at a time.

        Segments in which no game stands at `first_line` or later are passed over.
        """
        for segment in self.pending.manifest.segments.of_sources([source]):
            overlaps = segment.first_game_id < ids.stop and ids.start < segment.next_game_id
            if overlaps and (not first_line or self._last_line(segment) >= first_line):
                entries = self._implied.of_source(segment, source)
                yield entries[slice(*entries["game_id"].searchsorted([ids.start, ids.stop]))]

    def implied_for(self, source: str, game_ids: GameIds) -> Entries:
        """Return the entries of those of the games whose rows name the source."""
        parts = []
        for segment, own in self.pending.manifest.segments.holding(game_ids):
            if source in segment.sources:
                entries = self._implied.including(segment, own).get(source, NO_ENTRIES)
                parts.append(entries[is_in(entries["game_id"], own)])
        return concat_entries(parts)

    def pin(self, game_ids: GameIds) -> None:
        """Store the implied entries of these games, before their rows change."""
        found: dict[str, list[Entries]] = {}
        for segment, own in self.pending.manifest.segments.holding(game_ids):
            for source, implied in self._implied.including(segment, own).items():
                if len(chosen := implied[is_in(implied["game_id"], own)]):
                    found.setdefault(source, []).append(chosen)
        for source, parts in found.items():
            stored, chosen = self._holdings[source], concat_entries(parts)
            self._holdings[source] = concat_entries([stored, chosen[~is_in(chosen["game_id"], stored["game_id"])]])

    def store(self, source: str, entries: Entries) -> None:
        """Make these the source's entries, leaving out those that rows imply."""
        game_ids, counts = np.unique(entries["game_id"], return_counts=True)
        implied = self.implied_for(source, game_ids)
        rows = np.minimum(implied["game_id"].searchsorted(entries["game_id"]), len(implied) - 1)
        needs_storing = entries != implied[rows] if len(implied) else np.ones(len(entries), bool)
        stored_ids = distinct(entries["game_id"][needs_storing], game_ids[counts > 1])
        self._update(source, entries[is_in(entries["game_id"], stored_ids)])

    def join_families(self, sources: Iterable[str]) -> str:
        """Make one family of these sources and all their relatives, and return its token."""
        names = {name for name in sources if name in self._records}
        families = {self._records[name].family for name in names} - {""}
        family = min(families, default=os.urandom(6).hex())
        for name in self._records if len(families) > 1 else names:
            record = self._records[name]
            if record.family != family and (name in names or record.family in families):
                self._records[name] = replace(record, family=family)
        return family

    def add_copy(self, copy: SourceRecord) -> None:
        self._records[copy.name] = replace(copy, family=self.join_families([copy.copy_of]))
        self._copies[copy.copy_of].append(copy.name)

    def detach_copies(self, sources: Iterable[str]) -> None:
        """Give each exact copy entries of its own, before it or the original whose entries it shares changes."""
        for source in sources:
            for record in map(self._records.__getitem__, [source, *self._copies.pop(source, ())]):
                if record.copy_of:
                    self._holdings[record.name] = self.entries(record.copy_of)
                    self._records[record.name] = replace(record, copy_of="")

    def release(self, sources: Collection[str], game_ids: GameIds) -> Revision:
        """Take games from the sources that their rows name.

        In the revision that is returned, each game passes to an heir, which is another source that holds it, or is
        removed.
        """
        inherited = []
        for ruled_out in (Flag.REMOVED | Flag.UNSEEN, Flag.REMOVED):  # a source that still has the game comes first
            for heir, stored in self._holdings.near(game_ids):
                is_held = is_in(stored["game_id"], game_ids) & ~has_flag(stored, ruled_out)
                if heir not in sources and is_held.any():
                    inherited.append(places_of(heir, stored[is_held]))
                    game_ids = difference(game_ids, inherited[-1].game_ids)
        return Revision(removed=game_ids, places=inherited)

    def mark_for_reread(self, revision: Revision) -> list[str]:
        """Make the next import reread the heirs that have another source's text of a game. Return notes."""
        notes = []
        for heir, game_ids, _ in revision.places:
            stored = self._holdings[heir].copy()
            has_other_text = stored["flags"] & (Flag.OTHER_VERSION | Flag.DUPLICATE) == Flag.OTHER_VERSION
            is_other = is_in(stored["game_id"], game_ids) & has_other_text
            if is_other.any() and self._records[heir].origin:
                self.detach_copies([heir])
                stored["fingerprint"][is_other] = ~stored["fingerprint"][is_other]  # so that its text is judged afresh
                self._holdings[heir] = stored
                self._records[heir] = self._records[heir].reset()
                notes.append(f"some games of {heir} have another source's version; to compare them, import it again")
        # Format 1 did not record the duplicates that it skipped, so such a source may have had a removed game.
        for name, record in self._records.items():
            if len(revision.removed) and "skip-duplicates" in record.options:
                self._records[name] = record.reset()
                cure = "to get them back, import it again with --skip-duplicates"
                notes.append(f"{name} may have had some of these games; {cure}")
        return notes

    def prune(self, sources: Iterable[str]) -> Revision:
        """Drop the entries of the games that these sources no longer have."""
        released = []
        for source in sources:
            stored = self._holdings[source]
            is_missing = stored["flags"] & (Flag.MISSING | Flag.REMOVED) == Flag.MISSING
            gone = difference(board_ids(stored[is_missing]), board_ids(stored[~is_missing]))
            released.append(self.games_from(source, gone))
            self._update(source, stored[~is_missing])
        return self.release([], distinct(*released))

    def games_from(self, source: str, game_ids: GameIds) -> GameIds:
        """Return those of the games whose rows name the source."""
        return self.games_from_any([source], game_ids)

    def games_from_any(self, sources: Collection[str], game_ids: GameIds) -> GameIds:
        segments = (segment for segment, _ in self.pending.manifest.segments.holding(game_ids))
        return game_ids[is_in(game_ids, self.pending.stored.games_from(segments, sources))]

    def flag(self, game_ids: GameIds, flag: int) -> None:
        """Set a flag in every source's entries for these games."""
        if not len(game_ids):
            return
        self.pin(game_ids)
        for source, stored in self._holdings.near(game_ids):
            stored = stored.copy()
            stored["flags"][is_in(stored["game_id"], game_ids)] |= flag
            self._update(source, stored)

    def merge(self, kept_for: Mapping[int, int], replaced: Mapping[int, int]) -> Revision:
        """Leave out each duplicate for the game that it maps to, which its sources hold from now on.

        A game in `replaced` is a duplicate too, but its id stays, and goes to the rows of the game that it maps to.
        """
        final_ids = {origin: target for target, origin in replaced.items()}
        final_ids |= {copy: final_ids.get(kept, kept) for copy, kept in {**kept_for, **replaced}.items()}
        before = distinct(final_ids)
        after = np.array([final_ids[game_id] for game_id in before.tolist()], np.int64)
        self.flag(distinct(kept_for, replaced), Flag.DUPLICATE)
        self.pin(distinct(before, after))
        for source, stored in self._holdings.near(before):
            stored = stored.copy()
            is_merged = is_in(stored["game_id"], before)
            stored["game_id"][is_merged] = after[before.searchsorted(stored["game_id"][is_merged])]
            self._update(source, stored)
        edits = self._inherited_edits({copy: final_ids[copy] for copy in kept_for})
        return Revision(before[before != after], replaced, edited=distinct(edits), tags_for=edits.__getitem__)

    def _inherited_edits(self, kept_for: Mapping[int, int]) -> dict[int, dict[str, str]]:
        """Return for each kept game the tags that were edited in its duplicates and not in itself."""
        game_ids = distinct(kept_for, kept_for.values())
        edits = edits_by_game(self.pending.stored.edits(self.pending.manifest.segments, game_ids))
        inherited: dict[int, dict[str, str]] = {}
        for copy in sorted(edits.keys() & kept_for.keys()):
            own = {name.lower() for name in edits.get(kept_for[copy], ())}
            tags = {name: value for name, value in edits[copy].items() if name.lower() not in own}
            inherited.setdefault(kept_for[copy], {}).update(tags)
        return inherited

    def _update(self, source: str, stored: Entries) -> None:
        self._holdings[source] = stored
        if record := self._records.get(source):  # a pipe may just have taken another's name
            unseen = int(has_flag(stored, Flag.UNSEEN).sum())
            self._records[source] = replace(record, unseen=unseen, missing=unseen and _count_missing(stored))

    def _last_line(self, segment: Segment) -> int:
        lines = self.pending.stored.columns(segment, "games", ["source_line"])
        return int(arrow.table_numbers(lines, "source_line").max())


def _count_missing(entries: Entries) -> int:
    """Count the games that are stored though their source is known not to have them."""
    is_missing = entries["flags"] & (Flag.MISSING | Flag.REMOVED) == Flag.MISSING
    return len(difference(board_ids(entries[is_missing]), board_ids(entries[~has_flag(entries, Flag.MISSING)])))


def places_of(source: str, entries: Entries) -> Places:
    """Return each game's place by the first of its entries, for both boards of a match."""
    matches = entries[has_flag(entries, Flag.MATCH)]
    both_boards = np.concatenate([entries["game_id"], second_board_id(matches["game_id"])])
    game_ids, first = np.unique(both_boards, return_index=True)
    return Places(source, game_ids, np.concatenate([entries["line"], matches["line"]])[first])
