"""Telling of the games that only the earlier editions of a source have, since pruning leaves those."""

import os
import shlex
from collections import defaultdict
from collections.abc import Collection

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import Flag, board_ids, has_flag
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.store.manifest import SourceRecord
from pgnlake.store.number_sets import difference, distinct

_MAX_EDITIONS_NAMED = 3


def notes_on_earlier_editions(pending: PendingCommit, names: Collection[str], *, is_pruning: bool) -> list[str]:
    """Return a note for each family whose latest edition among these sources lacks games of the earlier ones."""
    records = pending.records
    families: dict[str, list[SourceRecord]] = defaultdict(list)
    tokens = {records[name].family for name in names if name in records} - {""}
    for record in records.values() if tokens else ():  # the oldest first
        if record.family in tokens:
            families[record.family].append(record)
    notes = []
    for members in families.values():
        editions = [each for each in members if not each.copy_of]
        place = max((place for place, each in enumerate(editions) if each.name in names), default=0)
        if place and _is_read_whole(latest := editions[place]):
            notes += _note(pending, latest, editions[:place], members, is_pruning=is_pruning)
    return notes


def _note(
    pending: PendingCommit,
    latest: SourceRecord,
    earlier: list[SourceRecord],
    members: list[SourceRecord],
    *,
    is_pruning: bool,
) -> list[str]:
    own = _held_ids(pending, latest.name)
    lacked = {each.name: ids for each in earlier if len(ids := difference(_held_ids(pending, each.name), own))}
    count = len(distinct(*lacked.values()))
    # An excerpt of a large source, or the latest of many exports, is not meant to replace what came before.
    if not count or (count > len(own) and not is_pruning):
        return []
    games, them = ("1 game", "it") if count == 1 else (f"{count:,} games", "them")
    holders = [each for each in members if (each.copy_of or each.name) in lacked]
    if len(holders) > _MAX_EDITIONS_NAMED:
        return [f"{latest.name} lacks {games} of {len(holders):,} earlier editions; only remove --source drops {them}"]
    paths = [word for each in holders for word in ("--source", _path_of(each))]
    command = shlex.join(["pgnlake", "remove", str(pending.transaction.folder), *paths])
    editions = "an earlier edition" if len(holders) == 1 else "earlier editions"
    return [f"{latest.name} lacks {games} of {editions}; if it is a replacement, drop {them} with: {command}"]


def _path_of(record: SourceRecord) -> str:
    """Return the source's name if that leads to its file from here, and else its full path."""
    return record.name if record.origin in ("", os.path.realpath(record.name)) else record.origin


def _is_read_whole(record: SourceRecord) -> bool:
    """Tell whether a game that the source does not hold is known not to be in its file."""
    is_cut = record.resume_at != record.read_to
    return record.is_finished and not (is_cut or record.failure or "where" in record.options)


def _held_ids(pending: PendingCommit, name: str) -> GameIds:
    stored = pending.holdings[name]
    named = pending.stored.games_from(pending.manifest.segments.of_sources([name]), [name])
    return distinct(named, board_ids(stored[~has_flag(stored, Flag.REMOVED)]))
