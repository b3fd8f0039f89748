"""Settling sources that have changed or that overlap others: which of their games are new, known, replaced or gone.

Such a source is first read like any other, into games with provisional ids. Those are then compared with the entries
that are known, and one revision takes out the games that were there already.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgnlake.ingest.provenance.entries import OPEN, Entries, board_ids, chained, has_flag
from pgnlake.ingest.provenance.ownership import ALL_IDS, Ledger
from pgnlake.store.manifest import READER_VERSION, SourceRecord
from pgnlake.store.number_sets import distinct, is_among

from .entry_pairer import SourceMatch
from .families import Family, are_relatives, with_open_end
from .imported_source import Outcome, SourceRead
from .pending_revision import Compared, Findings
from .source_pairing import SourcePairing

_MAX_LINES_NOTED = 10


class Comparison:
    """Compares some sources in order, each with all that came before it."""

    def __init__(self, ledger: Ledger, outcome: Outcome) -> None:
        self._ledger = ledger
        self._pending = ledger.pending
        self._records = ledger.pending.records
        self._outcome = outcome
        self._waiting: dict[str, SourceRead] = {}
        self._families: dict[str, Family] = {}
        self._findings = Findings(ledger)

    def run(self, reads: Sequence[SourceRead], *, index: bool) -> None:
        self._waiting = {read.name: read for read in reads}
        for read in reads:
            if read.name in self._records and self._records[read.name].reached.offset:  # else it had no game
                self._compare(read)
            del self._waiting[read.name]
        provisional_from = max(self._pending.transaction.base.next_game_id, min(read.first_id for read in reads))
        self._outcome.taken_out.add(self._findings.carry_out(provisional_from, index=index))
        self._outcome.replaced += len(self._findings.replaced)

    def _compare(self, read: SourceRead) -> None:
        family = self._family_of(read)
        record = self._records[read.name] = replace(self._records[read.name], uncompared_from=0)
        earlier = self._earlier_entries(read, is_whole=bool(family.members or (read.previous and read.previous.unseen)))
        pairing = SourcePairing(read, record, earlier)
        new, new_count = self._new_entries(read, chained([pairing.own, family.entries, family.open_ends]))
        named = self._ledger.implied_for(read.name, distinct(pairing.own["game_id"]))
        match = SourceMatch(new, self._findings, named["game_id"], pairing.settled)
        self._meet_stale_relatives(record, family, pairing, match)
        pairing.pair(match, family, named, self._pending.writer.workers)

        unseen, outgrown_ids = pairing.leftovers(match)
        entries = chained([pairing.settled, match.entries, unseen])
        known_ids = board_ids(new[match.is_paired])
        self._findings.sources[read.name] = Compared(entries, pairing.own["game_id"], known_ids, outgrown_ids)
        if match.replaced:
            self._findings.add_replacements(
                match.replaced, match.entries[is_among(new["game_id"], match.replaced.values())]
            )
            family.note_replaced(match.replaced)

        is_copy = not read.previous and match.is_paired.sum() == new_count > 0 and not match.replaced
        self._report(read, pairing, match, family, is_copy=is_copy)
        name = self._take_over_pipe(read.name, match, family)
        if is_copy and name == read.name and not record.failure:
            self._findings.clear_problems(name)  # its stray text has been reported too
        family.members.pop(name, None)  # so that the next relative takes in its entries as they are now

    def _meet_stale_relatives(
        self, record: SourceRecord, family: Family, pairing: SourcePairing, match: SourceMatch
    ) -> None:
        """What an earlier reader made of a relative's text must not pass for other games."""
        members = (self._records[name] for name in family.members if name in self._records)
        stale = [each for each in members if each.reader_version < READER_VERSION]
        match.has_stale_relatives = bool(stale)
        # That a pipe has the very same text shows only now, at its end.
        text = record.checked_bytes, record.checksum
        for twin in [each for each in stale if each.checksum and (each.checked_bytes, each.checksum) == text][:1]:
            pairing.renew_twin(match, self._entries_of(twin.name))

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
                new, _ = self._new_entries(read, theirs)
                spans = "where" in own.options and len(read.anchors_met.intersection(other.anchors)) > 1
                if are_relatives(theirs, new, are_pipes=not (own.origin or other.origin), spans_known=spans):
                    relatives.add(name)
                    families |= {other.family} - {""}
        return relatives

    def _entries_of(self, name: str) -> Entries:
        """All that a source holds, without the games that have yet to be compared."""
        if name in self._waiting:
            return self._earlier_entries(self._waiting[name], is_whole=True)
        if name in self._findings.sources:
            return self._findings.all_entries(name)
        return self._flagged(self._ledger.entries(name), self._records[name])

    def _flagged(self, entries: Entries, record: SourceRecord) -> Entries:
        return with_open_end(self._findings.with_other_versions(entries), record)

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
        members = (self._records.get(each) for each in family.members if each not in self._waiting)
        pipes = [each for each in members if each and not each.origin and each.name not in self._findings.sources]
        # One that was cut comes first, so that what the cut left is cleared away.
        for pipe in sorted(pipes, key=lambda each: each.reached == each.settled and not each.failure):
            theirs = self._entries_of(pipe.name)
            others = theirs[~is_among(theirs["game_id"], self._findings.sources[name].entries["game_id"])]
            if not len(others) or (len(others) == 1 and match.continuation(others, theirs) is not None):
                self._findings.take_over(name, pipe.name, board_ids(others))
                return pipe.name
        return name

    def _report(
        self, read: SourceRead, pairing: SourcePairing, match: SourceMatch, family: Family, *, is_copy: bool
    ) -> None:
        notes, routine, name = self._outcome.notes, self._outcome.routine_notes, read.name
        self._outcome.overlapping += 0 if read.previous or read.start.alike else pairing.shared
        if read.previous and not read.start.is_resumed:
            known = len(board_ids(match.entries[match.is_paired]))
            routine.append(f"{name} was read again from its start, and {known:,} of its games were known")
        elif pairing.shared:
            relative = min([each for each in read.related if each in family.members] or family.members)
            share = "the" if is_copy else f"{pairing.shared:,} of the"
            routine.append(f"{share} games of {name} are already imported, as {relative}")
        for lines, fate in (
            (match.broken_lines, "now have errors, so their whole versions are kept; see pgnlake check"),
            (pairing.untraced_lines, "stand where games were removed, and so stay out"),
        ):
            listed = ", ".join(map(str, sorted(lines)[:_MAX_LINES_NOTED])) + ", ..." * (len(lines) > _MAX_LINES_NOTED)
            notes += [f"{name}: the games at lines {listed} {fate}"] if lines else []
