"""Settling sources that have changed or that overlap others: which of their games are new, known, replaced or gone.

Such a source is first read like any other, into games with provisional ids. Those are then compared with the entries
that are known, and one revision takes out the games that were there already.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pgnlake.ext.arrow import GameIds
from pgnlake.store.manifest import Mark, SourceRecord

from ..number_sets import Numbers, distinct, is_among
from ..revision import Places, Revision
from .entries import DUPLICATE, NO_ENTRIES, OPEN, OTHER_VERSION, REMOVED, UNSEEN, Entries, board_ids, chained, has_flag
from .families import Family, are_relatives, with_open_end
from .ledger import ALL_IDS, Ledger, places_of
from .pairing import Outline
from .reads import Outcome, SourceRead
from .source_match import SourceMatch
from .source_pairing import SourcePairing
from .versions import Version, outlines_in, versions_in

_MOST_LINES_NOTED = 10


class Comparison:
    """Compares some sources in order, each with all that came before it."""

    def __init__(self, ledger: Ledger, outcome: Outcome) -> None:
        self._ledger = ledger
        self._pending = ledger.pending
        self._records = ledger.pending.records
        self._outcome = outcome
        self._waiting: dict[str, SourceRead] = {}
        self._families: dict[str, Family] = {}
        self._entries: dict[str, Entries] = {}
        self._earlier_ids: dict[str, Numbers] = {}
        self._known_ids: dict[str, GameIds] = {}
        self._replaced: dict[int, int] = {}
        self._new_fingerprints: dict[int, int] = {}
        self._places: list[Places] = []
        self._cleared: dict[str, Mark] = {}
        self._renamed: dict[str, str] = {}
        self._let_go: dict[str, GameIds] = {}

    def run(self, reads: Sequence[SourceRead], *, index: bool) -> None:
        provisional_from = max(self._pending.transaction.base.next_game_id, min(read.first_id for read in reads))
        self._waiting = {read.name: read for read in reads}
        for read in reads:
            if read.name in self._records and self._records[read.name].reached.offset:  # else it had no game
                self._compare(read)
            del self._waiting[read.name]
        replaced_ids = distinct(self._replaced)
        revision = Revision(
            removed=distinct(*self._known_ids.values()),
            replaced=self._replaced,
            places=[each.without(replaced_ids) for each in self._places],
            cleared=self._cleared,
            renamed=self._renamed,
            provisional_from=provisional_from,
            index=index,
        )
        self._ledger.flag(replaced_ids, OTHER_VERSION)
        self._entries = {name: self._with_replaced_games(name) for name in self._entries}
        self._outcome.taken_out.add(self._pending.revise(revision))
        self._outcome.replaced += len(replaced_ids)
        self._record_entries(revision)
        self._release(revision)

    def outlines(self, game_ids: GameIds) -> dict[int, Outline]:
        origins = [self._replaced.get(game_id, game_id) for game_id in game_ids.tolist()]
        found = outlines_in(self._pending.stored.rows(self._pending.manifest.segments, distinct(origins)))
        return {
            game_id: found[origin]
            for game_id, origin in zip(game_ids.tolist(), origins, strict=True)
            if origin in found
        }

    def versions(self, new_ids: Mapping[int, int]) -> tuple[dict[int, Version], dict[int, Version]]:
        stored, segments = self._pending.stored, self._pending.manifest.segments
        old_ids = {game_id: self._replaced.get(game_id, game_id) for game_id in new_ids}
        old, new = (versions_in(stored.rows_in_place_of(segments, ids)) for ids in (old_ids, new_ids))
        return old, new

    def _compare(self, read: SourceRead) -> None:
        family = self._family_of(read)
        earlier = self._earlier_entries(read, is_whole=bool(family.members or (read.previous and read.previous.unseen)))
        pairing = SourcePairing(read, self._records[read.name], earlier)
        new, new_count = self._new_entries(read, chained([pairing.own, family.entries, family.open_ends]))
        named = self._ledger.implied_for(read.name, distinct(pairing.own["game_id"]))
        match = SourceMatch(new, self, named["game_id"], pairing.settled)
        pairing.pair(match, family, self._pending.writer.workers)
        unseen, self._let_go[read.name] = pairing.leftovers(match)

        self._earlier_ids[read.name] = pairing.own["game_id"]
        self._known_ids[read.name] = board_ids(new[match.is_paired])
        self._outcome.overlapping += 0 if read.previous or read.start.alike else pairing.shared
        if match.replaced:
            for others in (family.entries, family.open_ends):
                others["flags"][is_among(others["game_id"], match.replaced)] |= OTHER_VERSION
            replacing = match.entries[is_among(new["game_id"], match.replaced.values())]
            self._new_fingerprints.update(replacing[["game_id", "fingerprint"]].tolist())
        self._replaced |= match.replaced
        record = self._records[read.name]
        self._records[read.name] = replace(record, uncompared_from=0)
        is_copy = not read.previous and match.is_paired.sum() == new_count > 0 and not match.replaced
        self._note(read, pairing, match, family, is_copy=is_copy)

        entries = self._entries[read.name] = chained([pairing.settled, match.entries, unseen])
        name = self._take_over_pipe(read.name, match, family)
        if is_copy and name == read.name and not record.failure:
            self._cleared[name] = Mark()  # its stray text has been reported too
        self._places.append(self._moved_places(name, entries[~has_flag(entries, UNSEEN | REMOVED)]))
        if family.members:
            family.members.pop(name, None)  # so that the next relative takes in its entries as they are now

    def _family_of(self, read: SourceRead) -> Family:
        read.related = self._relatives_of(read)
        if not read.related and not self._records[read.name].family:
            return Family()
        token = self._ledger.join_families([read.name, *read.related])
        family = self._families.setdefault(token, Family())
        for name, record in self._records.items():
            if record.family == token and name != read.name and name not in family.members and not record.copy_of:
                family.add(name, self._entries_of(name))
        return family

    def _relatives_of(self, read: SourceRead) -> set[str]:
        """Those that it begins like; and of those with whose anchors it met, one of each family that is a relative."""
        own = self._records[read.name]
        relatives = {name for name in read.start.alike if name in self._records and name != read.name}
        families = {self._records[name].family for name in (read.name, *relatives)} - {""}
        for name in sorted(read.related - relatives):
            other = self._records.get(name)
            if other and other.family not in families:
                theirs = self._entries_of(other.copy_of or name)
                if are_relatives(
                    theirs, self._new_entries(read, theirs)[0], are_pipes=not (own.origin or other.origin)
                ):
                    relatives.add(name)
                    families |= {other.family} - {""}
        return relatives

    def _entries_of(self, name: str) -> Entries:
        """All that a source holds, without the games that have yet to be compared."""
        if name in self._waiting:
            return self._earlier_entries(self._waiting[name], is_whole=True)
        if name not in self._entries:
            return self._flagged(self._ledger.entries(name), self._records[name])
        compared, implied = self._entries[name], chained(self._ledger.implied(name))
        is_other = ~is_among(implied["game_id"], compared["game_id"], self._known_ids.get(name, ()))
        return self._with_other_versions(chained([compared, implied[is_other]]))

    def _flagged(self, entries: Entries, record: SourceRecord) -> Entries:
        return with_open_end(self._with_other_versions(entries), record)

    def _with_other_versions(self, entries: Entries) -> Entries:
        """Flag the entries whose game another text is to replace."""
        if self._new_fingerprints:
            pairs = entries[["game_id", "fingerprint"]].tolist()
            is_other = [self._new_fingerprints.get(game_id, own) != own for game_id, own in pairs]
            entries["flags"][np.array(is_other, bool)] |= OTHER_VERSION
        return entries

    def _with_replaced_games(self, name: str) -> Entries:
        """A compared source's entries, with those that its rows implied until a later source replaced them."""
        compared = self._entries[name]
        pinned = chained(self._pending.holdings[each] for each in (name, *self._former_names(name)))
        is_replaced = np.array([game_id in self._replaced for game_id in pinned["game_id"].tolist()], bool)
        is_new = is_replaced & ~is_among(pinned["game_id"], compared["game_id"], self._earlier_ids.get(name, ()))
        for each in self._former_names(name):
            self._pending.holdings[each] = NO_ENTRIES
        return self._with_other_versions(chained([compared, pinned[is_new]]))

    def _former_names(self, name: str) -> list[str]:
        return [former for former, later in self._renamed.items() if later == name]

    def _earlier_entries(self, read: SourceRead, *, is_whole: bool) -> Entries:
        """Unless they must be whole, a source that is read on needs few of them."""
        if read.previous is None:
            return chained([])
        first_line = read.previous.settled.lines + 1 if read.start.is_resumed and not is_whole else 0
        entries = self._ledger.entries(read.name, ids=range(read.first_id), first_line=first_line)
        return self._flagged(entries, read.previous)

    def _new_entries(self, read: SourceRead, known: Entries) -> tuple[Entries, int]:
        """Only those that could be known, so that a large source takes little memory; and how many there are in all."""
        takes_all = (known["fingerprint"] == 0).any() or bool(read.previous and not read.start.is_resumed)
        clues = {name: distinct(known[name][known[name] != 0]) for name in ("roster", "link")}
        clues["line"] = distinct(known["line"][has_flag(known, OPEN)])
        pinned = self._pending.holdings[read.name]["game_id"]
        parts, count = [], 0
        for part in self._ledger.implied(read.name, ids=ALL_IDS[read.first_id :]):
            part = part[~is_among(part["game_id"], pinned)]
            is_wanted = np.any([is_among(part[name], values) for name, values in clues.items()], axis=0) | takes_all
            is_wanted[:1] = is_wanted[-1:] = True  # either may have been cut
            parts.append(part[is_wanted])
            count += len(part)
        return with_open_end(chained(parts), self._records[read.name]), count

    def _take_over_pipe(self, name: str, match: SourceMatch, family: Family) -> str:
        """A pipe that has every game of an earlier one is that pipe again, and takes its name. Returns the name."""
        if self._records[name].origin:
            return name
        pipes = (
            self._records[each] for each in family.members if each in self._records and not self._records[each].origin
        )
        # One that was cut comes first, so that what the cut left is cleared away.
        for record in sorted(pipes, key=lambda pipe: pipe.reached == pipe.settled and not pipe.failure):
            earlier = record.name
            if earlier in self._waiting or earlier in self._entries:
                continue
            theirs = self._entries_of(earlier)
            others = theirs[~is_among(theirs["game_id"], self._entries[name]["game_id"])]
            if not len(others) or (len(others) == 1 and match.continuation(others, theirs) is not None):
                self._ledger.part_from_copies([earlier])
                self._records[earlier] = replace(self._records.pop(name), name=earlier)
                self._entries[earlier] = self._entries.pop(name)
                self._let_go[earlier] = board_ids(others)
                self._renamed[name] = earlier
                self._cleared[earlier] = Mark()
                return earlier
        return name

    def _moved_places(self, name: str, entries: Entries) -> Places:
        """Where the games whose rows name the source stand in it now, if that is another line."""
        entries = entries[np.lexsort((entries["line"], has_flag(entries, DUPLICATE), entries["game_id"]))]
        game_ids, first = np.unique(entries["game_id"], return_index=True)
        named = self._ledger.implied_for(name, game_ids)
        entries = entries[first[game_ids.searchsorted(named["game_id"])]]
        return places_of(name, entries[entries["line"] != named["line"]])

    def _note(
        self, read: SourceRead, pairing: SourcePairing, match: SourceMatch, family: Family, *, is_copy: bool
    ) -> None:
        notes, name = self._outcome.notes, read.name
        if read.previous and not read.start.is_resumed:
            known = len(board_ids(match.entries[match.is_paired]))
            notes.append(f"{name} was read again from its start, and {known:,} of its games were known")
        elif pairing.shared:
            relative = min([each for each in read.related if each in family.members] or family.members)
            share = "the" if is_copy else f"{pairing.shared:,} of the"
            notes.append(f"{share} games of {name} are already imported, as {relative}")
        for lines, fate in (
            (match.broken_lines, "now have errors, so their whole versions are kept; see pgnlake check"),
            (pairing.untraced_lines, "stand where games were removed, and so stay out"),
        ):
            listed = ", ".join(map(str, sorted(lines)[:_MOST_LINES_NOTED])) + ", ..." * (len(lines) > _MOST_LINES_NOTED)
            notes += [f"{name}: the games at lines {listed} {fate}"] if lines else []

    def _record_entries(self, revision: Revision) -> None:
        """Give all that mentions a provisional id the final one."""
        holdings = self._pending.holdings
        for name in [*holdings.changed, *self._entries]:
            entries = self._entries.get(name, holdings[name]).copy()
            entries["game_id"] = revision.new_ids(entries["game_id"])
            entries["flags"] &= ~OPEN
            if name in self._entries:
                self._ledger.store(name, entries)
            else:
                holdings[name] = entries
        for name, record in self._records.items():
            if record.reached.game_id > (revision.provisional_from or 0):
                marks = (record.reached, record.settled, record.verified)
                *ids, first = revision.new_ids(
                    np.array([*(mark.game_id for mark in marks), record.uncompared_from])
                ).tolist()
                reached, settled, verified = (
                    replace(mark, game_id=each) for mark, each in zip(marks, ids, strict=True)
                )
                self._records[name] = replace(
                    record, reached=reached, settled=settled, verified=verified, uncompared_from=first
                )

    def _release(self, compared: Revision) -> None:
        """Let go of the stubs that have been outgrown, once it is known which other sources hold them."""
        stubs = (self._ledger.named_by(name, compared.new_ids(ids)) for name, ids in self._let_go.items() if len(ids))
        if len(game_ids := distinct(*stubs)):
            self._pending.revise(self._ledger.heirs_for([], game_ids))
