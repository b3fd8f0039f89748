"""Comparing one source's reading with what was known: the order in which its games are paired, and what is left."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.parse.chunk_parser import Reading, Rows, read_sources
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.provenance.entries import (
    MISSING,
    OPEN,
    REMOVED,
    ROSTER_COLUMNS,
    STUB_FLAGS,
    UNSEEN,
    Entries,
    Hashes,
    Mask,
    board_ids,
    has_flag,
    hashed,
)
from pgnlake.ingest.sources.resume import Plan, Start
from pgnlake.ingest.sources.source import open_source
from pgnlake.store.manifest import Mark, SourceRecord
from pgnlake.store.number_sets import is_among, without
from pgnlake.store.workers import Workers

from .entry_pairer import SourceMatch
from .families import Family
from .imported_source import SourceRead
from .pairing_rules import RowNumbers, pair_equal


class SourcePairing:
    """`earlier` is all that the source held. Of one that is read on, only some of those could come again."""

    def __init__(self, read: SourceRead, record: SourceRecord, earlier: Entries) -> None:
        self._read = read
        self._record = record
        self._earlier = earlier
        is_due = has_flag(earlier, UNSEEN | OPEN) if read.start.is_resumed else np.ones(len(earlier), bool)
        self.settled = earlier[~is_due]
        own = earlier[is_due]
        self.own = own[np.lexsort((own["line"], own["flags"] & (REMOVED | UNSEEN)))]
        self.shared = 0
        """How many games were a relative's."""
        self.untraced_lines: list[int] = []
        self._is_free = np.ones(len(own), bool)
        self._is_unread = np.zeros(len(own), bool)
        self._is_outgrown = np.zeros(len(own), bool)

    def renew_twin(self, match: SourceMatch, theirs: Entries) -> None:
        """Pair by their lines the games of another source with the same text, and replace those that were misread."""
        theirs = theirs[~is_among(theirs["game_id"], self._earlier["game_id"])]
        self._count_shared(theirs, match.renew(theirs, "line"))

    def pair(self, match: SourceMatch, family: Family, implied: Entries, workers: Workers) -> None:
        """Try each way of pairing, the surest first: the same text, then versions, then what a cut has left.

        `implied` are the entries of the source's earlier games as their rows stand.
        """
        own, is_free = self.own, self._is_free
        theirs = family.without(self._earlier)
        is_own_game = is_among(theirs["game_id"], own["game_id"])

        if self._read.start.is_reread:
            is_free[match.renew(own, "line" if self._read.start.has_known_text else "fingerprint")] = False
        is_free[np.flatnonzero(is_free)[match.pair_same_text(own[is_free])]] = False
        self._count_shared(theirs[~is_own_game], match.pair_same_text(theirs[~is_own_game]))

        if self._read.is_read_another_way:
            for fields in (("moves", "line"), ("roster", "line"), ("moves",)):
                is_free[match.pair_reread(own, is_free, fields)] = False
        elif self._read.previous and not self._read.previous.reached.offset:
            # After a repair, an edited game may have no entry left with the tags that its file has.
            is_free[match.pair_reread(own, is_free, ("moves", "line"))] = False
        self._find_unread(match, workers)
        is_free[match.pair_versions(own, is_free, is_own=True, is_doubtful=self._is_unread)] = False
        # The file may have caught up with an edit.
        edited = implied[~is_among(implied["roster"], own["roster"])]
        match.pair_versions(edited, self._is_unclaimed(edited, match), is_own=True)
        # Only now, or a game that goes back to a relative's text would not be replaced.
        match.pair_same_text(theirs[is_own_game])
        # A relative's stub comes after its whole games, one of which may be what the stub was cut from.
        is_stub = is_among(
            theirs["game_id"], family.open_ends["game_id"][family.open_ends["flags"] & STUB_FLAGS == OPEN]
        )
        self._pair_their_versions(match, theirs, ~is_stub)
        self._pair_cut(match, family.open_ends)
        self._pair_their_versions(match, theirs, is_stub)

        self._pair_stub(match)
        is_free[match.pair_cut(own, is_free)] = False
        self._pair_cut(match, theirs)
        self._pair_untraced(match, theirs)
        if self._read.start.has_known_text and "where" not in self._record.options:
            # The text is all still there, so a game that it no longer gives was a piece of another, misread.
            self._is_outgrown |= is_free & ~has_flag(own, UNSEEN | REMOVED)

    def leftovers(self, match: SourceMatch) -> tuple[Entries, GameIds]:
        """The earlier entries that were not met; and the ids of the stubs whose text is now part of another game."""
        own = self.own
        is_whole = self._record.is_finished and not self._record.failure
        is_left = self._is_free & self._is_unclaimed(own, match) & ((own["fingerprint"] != 0) | (not is_whole))
        is_outgrown = is_left & self._is_outgrown & is_whole
        is_missing = ~self._is_unread & is_whole
        stays = is_left & ~is_outgrown
        unseen = own[stays]
        unseen["flags"] = unseen["flags"] & ~(OPEN | MISSING) | UNSEEN | MISSING * is_missing[stays]
        return unseen, without(board_ids(own[is_outgrown]), board_ids(unseen))

    def _pair_stub(self, match: SourceMatch) -> None:
        """Pair the source's last game, if it had no result, with the game that its text has become."""
        for place in np.flatnonzero(self._is_free & (self.own["flags"] & STUB_FLAGS == OPEN)).tolist():
            stub = self.own[place : place + 1]
            if self._read.start.is_resumed:  # It comes first, unless a condition now leaves it out.
                first = match.entries[:1]
                row = (
                    0 if (first["line"] == stub["line"]).any() or (len(first) and not stub["fingerprint"][0]) else None
                )
            else:
                row = match.continuation(stub, self.own)
            self._is_outgrown[place] = self._read.start.is_resumed or row is not None
            if row is not None:
                self._is_free[place] = not match.pair_continued(stub, row)

    def _pair_untraced(self, match: SourceMatch, theirs: Entries) -> None:
        was_paired = match.is_paired.copy()
        has_same_games = len(match.entries) == len(self.own) and not self.own["fingerprint"][self._is_free].any()
        self._is_free[match.pair_untraced(self.own, with_ends=has_same_games)] = False
        match.pair_untraced(theirs, with_ends=False)
        self.untraced_lines = match.entries["line"][match.is_paired & ~was_paired].tolist()

    def _pair_their_versions(self, match: SourceMatch, theirs: Entries, is_due: Mask) -> None:
        self._count_shared(
            theirs, match.pair_versions(theirs, is_due & self._is_unclaimed(theirs, match), is_own=False)
        )

    def _pair_cut(self, match: SourceMatch, theirs: Entries) -> None:
        self._count_shared(theirs, match.pair_cut(theirs, self._is_unclaimed(theirs, match)))

    def _find_unread(self, match: SourceMatch, workers: Workers) -> None:
        """A game that an import's condition left out is not missing, so the file's tags are read once more."""
        record, previous = self._record, self._read.previous
        rows = np.flatnonzero(self._is_free & ~has_flag(self.own, REMOVED))
        if not len(rows) or "where" not in record.options or not record.is_finished or previous is None:
            return
        if previous.is_finished and previous.checksum == record.checksum and not previous.missing:
            self._is_unread[rows] = True
            return
        rosters = _all_rosters(self._read.start, workers)
        met = np.concatenate([match.entries["roster"], self.settled["roster"]])
        unread = np.delete(rosters, pair_equal(rosters, met)[0])
        self._is_unread[rows[pair_equal(self.own["roster"][rows], unread)[0]]] = True

    def _is_unclaimed(self, known: Entries, match: SourceMatch) -> Mask:
        return ~is_among(known["game_id"], match.paired_ids, self.settled["game_id"])

    def _count_shared(self, known: Entries, rows: RowNumbers) -> None:
        self.shared += len(board_ids(known[rows]))


def _all_rosters(start: Start, workers: Workers) -> Hashes:
    """Of every game in a file, by a skim."""
    options = start.record.options

    def plan() -> Plan:
        with open_source(start.input, start.number, options.get("encoding")) as source:
            yield replace(start, record=replace(start.record, reached=Mark())), source

    rosters = [np.empty(0, np.int64)]
    with closing(read_sources(plan(), workers, Reading(True, skim=True))) as events:
        for event in events:
            if isinstance(event, Rows) and (games := to_batches(event.batch, event.record.name).get("games")):
                rosters.append(hashed(games, ROSTER_COLUMNS))
    return np.concatenate(rosters)
