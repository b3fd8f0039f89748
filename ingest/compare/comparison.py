"""Comparing sources that have changed or that overlap others: which of their games are new, known, replaced or gone.

Such a source is first imported like any other, into games with provisional ids. Those are then compared with the known
entries, and one revision takes out the games that were there already.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from pgnlake.ingest.provenance.entries import Entries, Flag, board_ids, concat_entries, has_flag
from pgnlake.ingest.provenance.ownership import Ownership
from pgnlake.ingest.report import Tally
from pgnlake.store.manifest import ALL_IDS, READER_VERSION, SourceRecord
from pgnlake.store.number_sets import distinct, is_in

from .entry_pairer import EntryPairer
from .families import Family, are_relatives, rules_out_relatives, with_open_end
from .pending_revision import ComparedSource, PendingRevision
from .source_pairing import ImportedSource, SourcePairing

_MAX_LINES_NOTED = 10
_FEW_GAMES = 2000


class Comparison:
    """Compares some sources in order, each with all that came before it."""

    def __init__(self, ownership: Ownership, tally: Tally) -> None:
        self._ownership = ownership
        self._pending = ownership.pending
        self._records = ownership.pending.records
        self._tally = tally
        self._waiting: dict[str, ImportedSource] = {}
        self._families: dict[str, Family] = {}
        self._revision = PendingRevision(ownership)

    def run(self, sources: Sequence[ImportedSource], *, index: bool) -> None:
        self._waiting = {source.name: source for source in sources}
        for source in sources:
            if source.name in self._records and self._records[source.name].read_to.offset:  # else it had no game
                self._compare(source)
            del self._waiting[source.name]
        provisional_from = max(self._pending.transaction.base.next_game_id, min(source.first_id for source in sources))
        self._tally.subtract(self._revision.apply(provisional_from, index=index))
        self._tally.replaced += len(self._revision.replaced)

    def _compare(self, source: ImportedSource) -> None:
        family = self._family_of(source)
        record = self._records[source.name] = replace(self._records[source.name], uncompared_from=0)
        needs_all = bool(family.members or (source.previous and source.previous.unseen))
        earlier = self._earlier_entries(source, is_whole=needs_all)
        pairing = SourcePairing(source, record, earlier)
        new, new_count = self._new_entries(source, concat_entries([pairing.own, family.entries, family.open_ends]))
        implied = self._ownership.implied_for(source.name, distinct(pairing.own["game_id"]))
        pairer = EntryPairer(new, self._revision, implied["game_id"], pairing.unchanged)
        self._pair_stale_relatives(record, family, pairing, pairer)
        pairing.pair(pairer, family, implied, self._pending.writer.workers)

        unseen, superseded_ids = pairing.leftovers(pairer)
        entries = concat_entries([pairing.unchanged, pairer.entries, unseen])
        known_ids = board_ids(new[pairer.is_paired])
        self._revision.sources[source.name] = ComparedSource(entries, pairing.own["game_id"], known_ids, superseded_ids)
        if pairer.replaced:
            replacements = pairer.entries[is_in(new["game_id"], pairer.replaced.values())]
            self._revision.add_replacements(pairer.replaced, replacements)
            family.note_replaced(pairer.replaced)

        is_copy = not source.previous and pairer.is_paired.sum() == new_count > 0 and not pairer.replaced
        name = self._take_over_pipe(source.name, pairer, family)
        self._report(source, name, pairing, pairer, family, is_copy=is_copy)
        if is_copy and name == source.name and not record.failure:
            self._revision.cleared.add(name)  # its stray text has been reported too
        family.members.pop(name, None)  # so that the next relative takes in its entries as they are now

    def _pair_stale_relatives(
        self, record: SourceRecord, family: Family, pairing: SourcePairing, pairer: EntryPairer
    ) -> None:
        """Keep the games that an older pgnlake misread in a relative from passing for different games."""
        members = (self._records[name] for name in family.members if name in self._records)
        stale = [each for each in members if each.reader_version < READER_VERSION]
        pairer.has_stale_relatives = bool(stale)
        # Only at a pipe's end does its checksum show that it has the same text as another source.
        text = record.checked_bytes, record.checksum
        for twin in [each for each in stale if each.checksum and (each.checked_bytes, each.checksum) == text][:1]:
            pairing.pair_identical_source(pairer, self._entries_of(twin.name))

    def _family_of(self, source: ImportedSource) -> Family:
        source.related = self._relatives_of(source)
        if not source.related and not self._records[source.name].family:
            return Family()
        token = self._ownership.join_families([source.name, *source.related])
        family = self._families.setdefault(token, Family())
        for name, record in self._records.items():
            if record.family == token and name != source.name and name not in family.members and not record.copy_of:
                family.add(name, self._entries_of(name))
        return family

    def _relatives_of(self, source: ImportedSource) -> set[str]:
        """Name the sources that it begins like, and one relative from each family whose anchors it has."""
        own = self._records[source.name]
        relatives = {name for name in source.start.alike if name in self._records and name != source.name}
        families = {self._records[name].family for name in (source.name, *relatives)} - {""}
        for name in sorted(source.related - relatives):
            other = self._records.get(name)
            if other and other.family not in families:
                spans = "where" in own.options and len(source.anchors_seen.intersection(other.anchors)) > 1
                if not spans and self._is_plainly_no_edition(source, other):
                    continue
                theirs = self._entries_of(other.copy_of or name)
                new, _ = self._new_entries(source, theirs)
                if are_relatives(theirs, new, are_pipes=not (own.origin or other.origin), spans_known=spans):
                    relatives.add(name)
                    families |= {other.family} - {""}
        return relatives

    def _is_plainly_no_edition(self, source: ImportedSource, other: SourceRecord) -> bool:
        """Try to tell a small source from a large one without hashing all of the large one's games."""
        name, new_ids = other.copy_of or other.name, range(source.first_id, self._pending.manifest.next_game_id)
        is_changing = name in self._waiting or name in self._revision.sources
        if is_changing or not len(new_ids) <= _FEW_GAMES < other.read_to.games:
            return False
        new = concat_entries(self._ownership.implied(source.name, ids=new_ids))
        new = new[~is_in(new["game_id"], self._pending.holdings[source.name]["game_id"])]
        return rules_out_relatives(self._ownership.first_entries(name, len(new) + 1), new)

    def _entries_of(self, name: str) -> Entries:
        """Return all of a source's entries, except those of games that have yet to be compared."""
        if name in self._waiting:
            return self._earlier_entries(self._waiting[name], is_whole=True)
        if name in self._revision.sources:
            return self._revision.all_entries(name)
        return self._flagged(self._ownership.entries(name), self._records[name])

    def _flagged(self, entries: Entries, record: SourceRecord) -> Entries:
        return with_open_end(self._revision.with_other_versions(entries), record)

    def _earlier_entries(self, source: ImportedSource, *, is_whole: bool) -> Entries:
        """Return a source's entries from before this import. A resumed one needs only the last, unless `is_whole`."""
        if source.previous is None:
            return concat_entries([])
        first_line = source.previous.resume_at.lines + 1 if source.start.is_resumed and not is_whole else 0
        entries = self._ownership.entries(source.name, ids=range(source.first_id), first_line=first_line)
        return self._flagged(entries, source.previous)

    def _new_entries(self, source: ImportedSource, known: Entries) -> tuple[Entries, int]:
        """Return the new entries that could be known games, and how many new entries there are in all.

        The others are left out so that a large source takes little memory.
        """
        takes_all = (known["fingerprint"] == 0).any() or bool(source.previous and not source.start.is_resumed)
        clues = {name: distinct(known[name][known[name] != 0]) for name in ("roster", "link")}
        clues["line"] = distinct(known["line"][has_flag(known, Flag.OPEN)])
        pinned = self._pending.holdings[source.name]["game_id"]
        parts, count = [], 0
        for part in self._ownership.implied(source.name, ids=ALL_IDS[source.first_id :]):
            part = part[~is_in(part["game_id"], pinned)]
            is_wanted = np.any([is_in(part[name], values) for name, values in clues.items()], axis=0) | takes_all
            is_wanted[:1] = is_wanted[-1:] = True  # either may have been cut
            parts.append(part[is_wanted])
            count += len(part)
        return with_open_end(concat_entries(parts), self._records[source.name]), count

    def _take_over_pipe(self, name: str, pairer: EntryPairer, family: Family) -> str:
        """Give a pipe the name of an earlier one whose games it has all of, and return its name."""
        if self._records[name].origin:
            return name
        members = (self._records.get(each) for each in family.members if each not in self._waiting)
        pipes = [each for each in members if each and not each.origin and each.name not in self._revision.sources]
        # One that was cut comes first, so that what the cut left is cleared away.
        for pipe in sorted(pipes, key=lambda each: each.read_to == each.resume_at and not each.failure):
            theirs = self._entries_of(pipe.name)
            others = theirs[~is_in(theirs["game_id"], self._revision.sources[name].entries["game_id"])]
            if not len(others) or (len(others) == 1 and pairer.continuation(others, theirs) is not None):
                self._revision.take_over(name, pipe.name, board_ids(others))
                self._tally.rename_source(name, pipe.name)
                return pipe.name
        return name

    def _report(
        self,
        source: ImportedSource,
        name: str,
        pairing: SourcePairing,
        pairer: EntryPairer,
        family: Family,
        *,
        is_copy: bool,
    ) -> None:
        """Add the notes on a source, under the name that it is stored by."""
        notes, routine = self._tally.notes, self._tally.routine_notes
        self._tally.overlapping += 0 if source.previous or source.start.alike else pairing.shared
        if source.previous and not source.start.is_resumed:
            known = len(board_ids(pairer.entries[pairer.is_paired]))
            routine.append(f"{name} was read again from its start, and {known:,} of its games were known")
        elif pairing.shared:
            relative = min([each for each in source.related if each in family.members] or family.members)
            share = "the" if is_copy else f"{pairing.shared:,} of the"
            where = f"as {relative}" if name == source.name else "from the earlier input whose name it takes over"
            routine.append(f"{share} games of {name} are already imported, {where}")
        for lines, fate in (
            (pairer.broken_lines, "now have errors, so their whole versions are kept; see pgnlake check"),
            (pairing.format1_removed_lines, "stand where games were removed, and so stay out"),
        ):
            listed = ", ".join(map(str, sorted(lines)[:_MAX_LINES_NOTED])) + ", ..." * (len(lines) > _MAX_LINES_NOTED)
            notes += [f"{name}: the games at lines {listed} {fate}"] if lines else []
