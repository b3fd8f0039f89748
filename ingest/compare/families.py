"""Sources that overlap are a family, and a game that one of them has is not added again for another."""

from collections.abc import Collection

import numpy as np

from pgnlake.ingest.provenance.entries import NO_ENTRIES, Entries, Flag, Hashes, concat_entries, has_flag, mix_hashes
from pgnlake.store.manifest import SourceRecord
from pgnlake.store.number_sets import is_in

from .pairing_rules import pair_equal, unique_keys, without_shared_identity


class Family:
    """The entries of its members together, the latest first. One that several members have comes once."""

    def __init__(self) -> None:
        self.members: dict[str, None] = {}
        self.entries = NO_ENTRIES
        self.open_ends = NO_ENTRIES
        self._keys: Hashes = np.empty(0, np.int64)

    def add(self, name: str, entries: Entries) -> None:
        self.members[name] = None
        keys = _keys(entries)
        is_other = ~is_in(self._keys, keys)
        self.entries = concat_entries([entries, self.entries[is_other]])
        self.entries["flags"] &= ~Flag.OPEN
        self._keys = np.concatenate([keys, self._keys[is_other]])
        self.open_ends = concat_entries([entries[has_flag(entries, Flag.OPEN)], self.open_ends])

    def note_replaced(self, game_ids: Collection[int]) -> None:
        for entries in (self.entries, self.open_ends):
            entries["flags"][is_in(entries["game_id"], game_ids)] |= Flag.OTHER_VERSION

    def excluding(self, entries: Entries) -> Entries:
        """Return the family's entries without those of one member."""
        return self.entries[~is_in(self._keys, _keys(entries))]


def are_relatives(known: Entries, new: Entries, *, are_pipes: bool, spans_known: bool) -> bool:
    """Tell whether a source is another edition of a known one, and not just a collection that shares games.

    Of the new entries, at least the first and all that resemble a known one must be given. `spans_known` says that the
    import had a condition, and saw the games at both ends of the known source.
    """
    seen = _seen(known)
    if not len(seen) or not len(new):
        return False
    first, new_first = seen[seen["line"].argmin()], new[0]
    may_have_grown = (first["flags"] | new_first["flags"]) & (Flag.OPEN | Flag.UNFINISHED * are_pipes)
    if first["fingerprint"] == new_first["fingerprint"] or (may_have_grown and first["roster"] == new_first["roster"]):
        return True
    links = (without_shared_identity(entries, NO_ENTRIES)["link"] for entries in (known, new))
    if is_in(*(each[each != 0] for each in links)).any():
        return True
    unchanged = int(is_in(seen["fingerprint"], new["fingerprint"]).sum())
    has_all = 2 * unchanged >= max(len(seen), 4) and bool(is_in(seen["roster"], new["roster"]).all())
    if has_all or (spans_known and unchanged > 0):
        return True
    # Paired one to one, so that a game which the known source has many times does not count for all of them.
    kept = len(pair_equal(seen["fingerprint"], new["fingerprint"])[0])
    return bool(first["roster"] == new_first["roster"]) and is_nearly_all(kept, len(seen))


def is_nearly_all(kept: int, games: int) -> bool:
    """Tell whether an edition keeps enough of a source's games to be a correction of it: four in five, and four."""
    return kept >= 4 * max(games - kept, 1)


def rules_out_relatives(beginning: Entries, new: Entries) -> bool:
    """Tell whether a known source's first entries show that `are_relatives` is false, unless `spans_known`.

    All of the new entries must be given.
    """
    seen = _seen(beginning)
    if not len(seen) or not len(new) or new["link"].any():
        return False
    first = seen[seen["line"].argmin()]
    begins_alike = any(first[name] == new[0][name] for name in ("fingerprint", "roster"))
    return not (begins_alike or is_in(seen["roster"], new["roster"]).all())


def with_open_end(entries: Entries, record: SourceRecord) -> Entries:
    """Return the entries with Flag.OPEN set on that of the source's last game, if it has no result."""
    rows = np.flatnonzero(~has_flag(entries, Flag.UNSEEN) & (entries["line"] > record.resume_at.lines))
    if not record.ends_in_open_game or not len(rows):
        return entries
    entries = entries.copy()
    last = entries[rows[np.lexsort((entries["game_id"][rows], entries["line"][rows]))[-1]]]
    last["flags"] |= Flag.OPEN
    if not last["plies"]:  # The cut may have fallen within one of these tags.
        last["link"] = last["start"] = 0
    return entries


def _seen(entries: Entries) -> Entries:
    seen: Entries = entries[~has_flag(entries, Flag.UNSEEN) & (entries["fingerprint"] != 0)]
    return seen


def _keys(entries: Entries) -> Hashes:
    return unique_keys(mix_hashes(entries["fingerprint"], entries["game_id"]))
