"""The order in which one source's games are paired with known ones, and what becomes of those that are left."""

from contextlib import closing

import numpy as np
from msgspec import Struct

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.provenance.entries import ROSTER_COLUMNS, Entries, Flag, board_ids, has_flag, is_stub
from pgnlake.ingest.sources.resume import SourceStart, plan_again
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Checkpoint, SourceRecord
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, difference, is_in
from pgnlake.store.rows import Mask, hash_columns
from pgnlake.store.workers import Workers

from .entry_pairer import EntryPairer
from .families import Family
from .pairing_rules import RowNumbers, pair_equal


class ImportedSource(Struct):
    """A source that this import has read, and whose games are to be compared."""

    start: SourceStart
    previous: SourceRecord | None
    first_id: int
    """The id of its first game that has not been compared."""
    related: set[str]
    """The sources that may be its relatives."""
    anchors_seen: set[int] = set()

    @property
    def name(self) -> str:
        return self.start.record.name

    @property
    def is_read_another_way(self) -> bool:
        """Tell whether its unchanged text may have given other rows than last time."""
        now, before = self.start.record.options, (self.previous or self.start.record).options
        return self.start.is_reread or any(now.get(name) != before.get(name) for name in ("notation", "encoding"))


class SourcePairing:
    """Pairs one source. `earlier` has all that it held; if it is resumed, only its unseen and open games can recur."""

    def __init__(self, source: ImportedSource, record: SourceRecord, earlier: Entries) -> None:
        self._source = source
        self._record = record
        self._earlier = earlier
        is_due = has_flag(earlier, Flag.UNSEEN | Flag.OPEN) if source.start.is_resumed else np.ones(len(earlier), bool)
        self.unchanged = earlier[~is_due]
        own = earlier[is_due]
        self.own = own[np.lexsort((own["line"], own["flags"] & (Flag.REMOVED | Flag.UNSEEN)))]
        self.shared = 0
        """How many games were a relative's."""
        self.format1_removed_lines: list[int] = []
        self._is_free = np.ones(len(own), bool)
        self._is_filtered_out = np.zeros(len(own), bool)
        self._is_superseded = np.zeros(len(own), bool)

    def pair_identical_source(self, pairer: EntryPairer, theirs: Entries) -> None:
        """Pair by their lines the games of another source with the same text, and replace those that were misread."""
        theirs = theirs[~is_in(theirs["game_id"], self._earlier["game_id"])]
        self._count_shared(theirs, pairer.pair_unchanged(theirs, "line"))

    def pair(self, pairer: EntryPairer, family: Family, implied: Entries, workers: Workers) -> None:
        """Try each way of pairing, the surest first: the same text, then versions, then what a cut has left.

        `implied` are the entries of the source's earlier games as their rows stand.
        """
        own, is_free = self.own, self._is_free
        theirs = family.excluding(self._earlier)
        is_own_game = is_in(theirs["game_id"], own["game_id"])

        if self._source.start.is_reread:
            is_free[pairer.pair_unchanged(own, "line" if self._source.start.has_known_text else "fingerprint")] = False
        is_free[np.flatnonzero(is_free)[pairer.pair_same_text(own[is_free])]] = False
        self._count_shared(theirs[~is_own_game], pairer.pair_same_text(theirs[~is_own_game]))

        if self._source.is_read_another_way:
            for fields in (("moves", "line"), ("roster", "line"), ("moves",)):
                is_free[pairer.pair_reread(own, is_free, fields)] = False
        elif self._source.previous and not self._source.previous.read_to.offset:
            # After a repair, an edited game may have no entry left with the tags that its file has.
            is_free[pairer.pair_reread(own, is_free, ("moves", "line"))] = False
        self._find_filtered_out(pairer, workers)
        is_free[pairer.pair_versions(own, is_free, is_own=True, is_doubtful=self._is_filtered_out)] = False
        # The file may have caught up with an edit.
        edited = implied[~is_in(implied["roster"], own["roster"])]
        pairer.pair_versions(edited, self._is_unpaired(edited, pairer), is_own=True)
        # Only now, or a game that goes back to a relative's text would not be replaced.
        pairer.pair_same_text(theirs[is_own_game])
        # A relative's stub comes after its whole games, one of which may be what the stub was cut from.
        is_their_stub = is_in(theirs["game_id"], family.open_ends["game_id"][is_stub(family.open_ends)])
        self._pair_their_versions(pairer, theirs, ~is_their_stub)
        self._pair_cut(pairer, family.open_ends)
        self._pair_their_versions(pairer, theirs, is_their_stub)

        self._pair_stub(pairer)
        is_free[pairer.pair_cut(own, is_free)] = False
        self._pair_cut(pairer, theirs)
        self._pair_format1_removed(pairer, theirs)
        if self._source.start.has_known_text and "where" not in self._record.options:
            # The text is all still there, so a game that it no longer gives was a piece of another, misread.
            self._is_superseded |= is_free & ~has_flag(own, Flag.UNSEEN | Flag.REMOVED)

    def leftovers(self, pairer: EntryPairer) -> tuple[Entries, GameIds]:
        """Return the earlier entries that were not seen, and the ids of the stubs that another game superseded."""
        own = self.own
        is_whole = self._record.is_finished and not self._record.failure
        is_left = self._is_free & self._is_unpaired(own, pairer) & ((own["fingerprint"] != 0) | (not is_whole))
        is_superseded = is_left & self._is_superseded & is_whole
        is_missing = ~self._is_filtered_out & is_whole
        stays = is_left & ~is_superseded
        unseen = own[stays]
        unseen["flags"] = unseen["flags"] & ~(Flag.OPEN | Flag.MISSING) | Flag.UNSEEN | Flag.MISSING * is_missing[stays]
        return unseen, difference(board_ids(own[is_superseded]), board_ids(unseen))

    def _pair_stub(self, pairer: EntryPairer) -> None:
        """Pair the source's last game, if it had no result, with the game that its text has become."""
        for place in np.flatnonzero(self._is_free & is_stub(self.own)).tolist():
            stub = self.own[place : place + 1]
            if self._source.start.is_resumed:  # It comes first, unless a condition now leaves it out.
                first = pairer.entries[:1]
                is_first = (first["line"] == stub["line"]).any() or (len(first) and not stub["fingerprint"][0])
                row = 0 if is_first else None
            else:
                row = pairer.continuation(stub, self.own)
            self._is_superseded[place] = self._source.start.is_resumed or row is not None
            if row is not None:
                self._is_free[place] = not pairer.pair_continued(stub, row)

    def _pair_format1_removed(self, pairer: EntryPairer, theirs: Entries) -> None:
        was_paired = pairer.is_paired.copy()
        has_same_games = len(pairer.entries) == len(self.own) and not self.own["fingerprint"][self._is_free].any()
        self._is_free[pairer.pair_format1_removed(self.own, with_ends=has_same_games)] = False
        pairer.pair_format1_removed(theirs, with_ends=False)
        self.format1_removed_lines = pairer.entries["line"][pairer.is_paired & ~was_paired].tolist()

    def _pair_their_versions(self, pairer: EntryPairer, theirs: Entries, is_due: Mask) -> None:
        rows = pairer.pair_versions(theirs, is_due & self._is_unpaired(theirs, pairer), is_own=False)
        self._count_shared(theirs, rows)

    def _pair_cut(self, pairer: EntryPairer, theirs: Entries) -> None:
        self._count_shared(theirs, pairer.pair_cut(theirs, self._is_unpaired(theirs, pairer)))

    def _find_filtered_out(self, pairer: EntryPairer, workers: Workers) -> None:
        """Skim the file for the games that the import's condition left out, since those are not missing."""
        record, previous = self._record, self._source.previous
        rows = np.flatnonzero(self._is_free & ~has_flag(self.own, Flag.REMOVED))
        if not len(rows) or "where" not in record.options or not record.is_finished or previous is None:
            return
        if previous.is_finished and previous.checksum == record.checksum and not previous.missing:
            self._is_filtered_out[rows] = True
            return
        rosters = _all_rosters(self._source.start, record, workers)
        seen = np.concatenate([pairer.entries["roster"], self.unchanged["roster"]])
        filtered_out = np.delete(rosters, pair_equal(rosters, seen)[0])
        self._is_filtered_out[rows[pair_equal(self.own["roster"][rows], filtered_out)[0]]] = True

    def _is_unpaired(self, known: Entries, pairer: EntryPairer) -> Mask:
        return ~is_in(known["game_id"], pairer.paired_ids, self.unchanged["game_id"])

    def _count_shared(self, known: Entries, rows: RowNumbers) -> None:
        self.shared += len(board_ids(known[rows]))


def _all_rosters(start: SourceStart, record: SourceRecord, workers: Workers) -> Numbers:
    """Skim a file, and return the roster hash of every game."""
    rosters = [NO_NUMBERS]
    with closing(read_sources(plan_again(start, Checkpoint()), workers, ChunkParser(True, skim=True))) as events:
        for event in events:
            if isinstance(event, ParsedChunk) and (games := to_batches(event.batch, event.record.name).get("games")):
                rosters.append(hash_columns(games, ROSTER_COLUMNS))
            if isinstance(event, SourceEnd) and event.damage and not record.failure:  # The rest would count as missing.
                raise SourceError(f"{record.name}: {event.damage.message}")
    return np.concatenate(rosters)
