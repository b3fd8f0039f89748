"""Migrating the source records of format 1, the first time that games are added, changed or removed.

That format kept no entries. A record had the name of the first file with its text, the path of the longest, and the
other files as `copies`. Removed games left only gaps in the ids.
"""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.parse.tables import source_names
from pgnlake.ingest.revise.revision import Revision
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.ingest.sources.resume import unused_name
from pgnlake.ingest.sources.source import open_source
from pgnlake.store.checksums import Hasher
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Format1Copy, Segments, SourceRecord
from pgnlake.store.number_sets import NO_NUMBERS, is_in
from pgnlake.store.rows import row_game_ids

from .anchors import ANCHOR_COLUMNS, end_anchors, joined_ends
from .entries import ENTRY, Entries, Flag
from .ownership import Ownership, places_of
from .pending_commit import PendingCommit

_BLOCK_BYTES = 1 << 20


def migrate_sources(pending: PendingCommit) -> None:
    """Migrate the records, if they are of format 1, as part of the next commit."""
    if pending.manifest.is_migrated:
        return
    game_ids: dict[str, list[GameIds]] = defaultdict(list)
    anchors: dict[str, list[int]] = defaultdict(list)
    segments = []
    for segment in pending.manifest.segments:
        games = pending.stored.columns(segment, "games", ["game_id", "source", *ANCHOR_COLUMNS])
        codes, sources = arrow.table_labels(games, "source")
        for code in np.unique(codes).tolist():
            name, rows = sources[code], np.flatnonzero(codes == code)
            game_ids[name].append(row_game_ids(games)[rows])
            anchors[name] = joined_ends(anchors[name], end_anchors(arrow.rows_at(games, np.unique(rows[[0, -1]]))))
        problems = pending.stored.columns(segment, "problems", ["source"])
        segments.append(replace(segment, sources=source_names({"games": games, "problems": problems})))
    pending.manifest = replace(pending.manifest, segments=Segments(segments), is_migrated=True)
    ownership = Ownership(pending)
    for name, record in list(pending.records.items()):
        pending.holdings[name] = _removed_entries(record, np.concatenate([NO_NUMBERS, *game_ids[name]]))
        # Format 1 may have taken games back from a damaged file without saying where, so that is read from its start.
        checksum = "" if record.failure else record.checksum
        pending.records[name] = replace(record, anchors=anchors[name], copies=[], checksum=checksum)
        if record.copies:
            _separate_copies(ownership, pending.records[name], record.copies)


def _removed_entries(record: SourceRecord, game_ids: GameIds) -> Entries:
    """Return entries with only an id for the games that a condition removed, if the gaps in the ids show them."""
    removed = NO_NUMBERS
    count = record.read_to.games - len(game_ids)
    if count > 0 and len(game_ids) and record.options.keys().isdisjoint({"where", "skip-duplicates"}):
        ends = np.append(game_ids[1:], record.read_to.game_id)
        is_gap = (ends > game_ids + 1) & (ends <= game_ids + 1 + count)
        gaps = np.concatenate([NO_NUMBERS, *map(np.arange, game_ids[is_gap] + 1, ends[is_gap])])
        first = game_ids[0] - (count - len(gaps))
        if first == record.checksummed_to.game_id or (record.checksummed_to.offset and 0 < first <= game_ids[0]):
            removed = np.concatenate([np.arange(first, game_ids[0]), gaps])
    is_last_removed = record.ends_in_open_game and record.resume_at.game_id not in game_ids
    if is_last_removed:
        removed = np.append(removed[removed < record.resume_at.game_id], record.resume_at.game_id)
    entries = np.zeros(len(removed), ENTRY)
    entries["game_id"], entries["flags"] = removed, Flag.REMOVED
    entries["line"][-1:] = is_last_removed * (record.read_to.lines + 1)
    return entries


def _separate_copies(ownership: Ownership, longest: SourceRecord, copies: list[Format1Copy]) -> None:
    """Make each file a source of its own, and give the record's name back to the file that had it."""
    pending, name = ownership.pending, longest.name
    entries = ownership.entries(name)
    named = next((copy for copy in copies if _could_be_named(copy.origin, name)), None)
    if named and not _could_be_named(longest.origin, name):
        longest = replace(longest, name=unused_name(longest.origin, pending.records))
        pending.records[longest.name] = longest
    family = [longest.name]
    for copy in copies:
        takes_name_back = copy is named and longest.name != name
        own_name = name if takes_name_back else unused_name(copy.origin or "<stdin>", pending.records)
        record = replace(longest, name=own_name, origin=copy.origin, stamp=copy.stamp, head=copy.head)
        family.append(own_name)
        if (copy.checked_bytes, copy.checksum) == (longest.checked_bytes, longest.checksum) and own_name != name:
            pending.records[own_name] = replace(record, copy_of=longest.name)
            continue
        # Its own end was not recorded, so once it changes it is read from its start.
        record = replace(
            record.reset(), stamp=copy.stamp, checked_bytes=copy.checked_bytes, is_finished=bool(copy.stamp)
        )
        pending.records[own_name] = record
        lines = _lines_in(copy, [copy.origin, longest.origin])
        pending.holdings[own_name] = entries if lines is None else entries[entries["line"] <= lines]
    if longest.name != name:
        later = entries[~is_in(entries["game_id"], pending.holdings[name]["game_id"]) & (entries["fingerprint"] != 0)]
        pending.revise(Revision(places=[places_of(longest.name, later)]))
        ownership.store(longest.name, entries)
        ownership.store(name, pending.holdings[name])
    ownership.join_families(family)


def _could_be_named(origin: str, name: str) -> bool:
    parts = [part for part in Path(name).parts if part != ".."]
    return list(Path(origin).parts[-len(parts) :]) == parts if origin else name.startswith(("<stdin>", "/dev/"))


def _lines_in(copy: Format1Copy, paths: list[str]) -> int | None:
    """Count the lines that a copy had, if one of these files still begins with its text."""
    for path in filter(None, paths):
        with suppress(SourceError), open_source(find_inputs([path])[0], 0, None) as source:
            source.hasher = Hasher()
            block, line_feeds, returns, text = memoryview(bytearray(_BLOCK_BYTES)), 0, 0, b""
            while size := source.readinto(block[: copy.checked_bytes - source.position]):
                text = bytes(block[:size])
                line_feeds, returns = line_feeds + text.count(b"\n"), returns + text.count(b"\r")
            if source.checksum() == (copy.checked_bytes, copy.checksum):
                return max(line_feeds, returns) + (not text.endswith((b"\n", b"\r")))
    return None
