"""Telling of the games that only the previous edition of a source has, since pruning leaves those."""

from collections import defaultdict
from collections.abc import Collection

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import held_ids
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.store.manifest import SourceRecord
from pgnlake.store.number_sets import difference, distinct

from .families import is_nearly_all


def notes_on_earlier_editions(pending: PendingCommit, names: Collection[str]) -> list[str]:
    """Return a note for each family whose latest edition among these sources lacks a few games of the one before."""
    records = pending.records
    families: dict[str, list[SourceRecord]] = defaultdict(list)
    tokens = {records[name].family for name in names if name in records} - {""}
    for record in records.values() if tokens else ():  # the oldest first
        if record.family in tokens and not record.copy_of:
            families[record.family].append(record)
    notes = []
    for editions in families.values():
        place = max((place for place, each in enumerate(editions) if each.name in names), default=0)
        if place and _is_read_whole(editions[place]):
            notes += _note(pending, editions[place].name, editions[place - 1].name)
    return notes


def _note(pending: PendingCommit, latest: str, previous: str) -> list[str]:
    """It advises no command: the order of importing does not tell which of the two the user wants to keep."""
    earlier = _games_of(pending, previous)
    lacked = len(difference(earlier, _games_of(pending, latest)))
    if not lacked or not is_nearly_all(len(earlier) - lacked, len(earlier)):  # an excerpt replaces nothing
        return []
    games, stay = ("1 game", "it stays") if lacked == 1 else (f"{lacked:,} games", "they stay")
    return [f"{latest} lacks {games} of {previous}, another edition; {stay} for as long as that source does"]


def _is_read_whole(record: SourceRecord) -> bool:
    """Tell whether a game that the source does not hold is known not to be in its file."""
    is_cut = record.resume_at != record.read_to
    return record.is_finished and not (is_cut or record.failure or "where" in record.options)


def _games_of(pending: PendingCommit, name: str) -> GameIds:
    named = pending.stored.games_from(pending.manifest.segments.of_sources([name]), [name])
    return distinct(named, held_ids(pending.holdings[name]))
