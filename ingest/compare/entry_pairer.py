"""The ways to pair the games just read from one source with those that it, or a relative, gave before."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, starmap

import numpy as np

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import Entries, Flag, Hashes, has_flag, is_stub, mix_hashes
from pgnlake.store.matches import second_board_id
from pgnlake.store.number_sets import Numbers, is_in
from pgnlake.store.rows import Mask

from .pairing_rules import RowNumbers, pair_equal, pair_versions, without_shared_identity
from .pending_revision import PendingRevision
from .versions import (
    SourceRole,
    Verdict,
    Version,
    derived_values_in,
    judge,
    may_be_cut_from,
    may_be_misread,
    outlines_in,
)

_PAIRS_AT_ONCE = 8192
# Where the boards of a match get different verdicts, the first of these counts.
_VERDICT_ORDER = (Verdict.ADD, Verdict.BROKEN, Verdict.REPLACE, Verdict.KEEP, Verdict.SAME)


class EntryPairer:
    """Pairs new entries with known ones. An entry that is paired takes the id of the known game.

    Each `pair_` method looks only at the new entries that are left, and returns which of the known ones it used.
    """

    def __init__(self, new: Entries, revision: PendingRevision, own_game_ids: GameIds, unchanged: Entries) -> None:
        self.entries = new.copy()
        self.is_paired = np.zeros(len(new), bool)
        self.replaced: dict[int, int] = {}
        """For a known game, the new one whose rows it takes."""
        self.broken_lines: list[int] = []
        self.has_stale_relatives = False
        """An older pgnlake imported some of the family's games."""
        self._new = new
        self._revision = revision
        self._own_game_ids = own_game_ids
        self._unchanged = unchanged

    @property
    def paired_ids(self) -> Numbers:
        return self.entries["game_id"][self.is_paired]

    def pair_same_text(self, known: Entries) -> RowNumbers:
        left = np.flatnonzero(~self.is_paired)
        known_rows, new_rows = pair_equal(known["fingerprint"], self._new["fingerprint"][left])
        old, new = known[known_rows], self._new[left[new_rows]]
        self._pair(old, left[new_rows])
        # A game that was cut just before a * has the fingerprint of the whole game.
        has_ended = is_stub(old) & ~has_flag(old, Flag.REMOVED) & ~has_flag(new, Flag.OPEN)
        self._replace_stale(old[has_ended], new[has_ended])
        return known_rows

    def pair_unchanged(self, known: Entries, field: str) -> RowNumbers:
        """Pair the games whose text is unchanged, as `field` shows, and replace those now parsed differently."""
        seen = np.flatnonzero(~has_flag(known, Flag.UNSEEN) & (known["fingerprint"] != 0))
        left = np.flatnonzero(~self.is_paired)
        old_rows, rows_left = pair_equal(_key(known[seen], (field,)), _key(self._new[left], (field,)))
        old, new_rows = known[seen[old_rows]], left[rows_left]
        self._pair(old, new_rows)
        is_stored_text = ~has_flag(old, Flag.INHERITED)
        self._replace_stale(old[is_stored_text], self._new[new_rows[is_stored_text]])
        return seen[old_rows]

    def pair_versions(
        self, known: Entries, is_free: Mask, *, is_own: bool, is_doubtful: Mask | None = None
    ) -> RowNumbers:
        """Pair different versions of games. One that `is_doubtful` may be among those that a condition left out."""
        left = np.flatnonzero(~self.is_paired)
        free = np.flatnonzero(is_free if len(left) else [])
        free = free[np.unique(known["game_id"][free], return_index=True)[1]]
        if not len(free):
            return free[:0]
        old, new = (without_shared_identity(entries, self._unchanged) for entries in (known, self._new))
        if is_doubtful is not None:
            old["flags"][is_doubtful] &= ~Flag.IDENTIFIED
        outlines_of = partial(self._revision.summaries, outlines_in)
        old_rows, new_rows = pair_versions(old[free], new[left], outlines_of, is_own=is_own)
        known_rows, new_rows = free[old_rows], left[new_rows]
        is_linked = (old["link"][known_rows] != 0) & (old["link"][known_rows] == new["link"][new_rows])
        return known_rows[self._pair_judged(known[known_rows], new_rows, is_own=is_own, is_certain=is_linked)]

    def pair_reread(self, known: Entries, is_free: Mask, fields: tuple[str, ...]) -> RowNumbers:
        """Pair the entries that agree in these fields, where the rest may have been parsed with other options."""
        left, free = np.flatnonzero(~self.is_paired), np.flatnonzero(is_free & ~has_flag(known, Flag.DUPLICATE))
        old_rows, new_rows = pair_equal(_key(known[free], fields), _key(self._new[left], fields))
        return free[old_rows][self._pair_judged(known[free[old_rows]], left[new_rows], is_own=True, is_certain=True)]

    def pair_continued(self, stub: Entries, row: int) -> bool:
        """Pair a new entry with the one whose text it is known to go on from."""
        if self.is_paired[row] or (stub["flags"][0] ^ self._new["flags"][row]) & Flag.MATCH:
            return False
        return bool(self._pair_judged(stub, np.array([row]), is_own=True, is_certain=True)[0])

    def pair_cut(self, known: Entries, is_free: Mask) -> RowNumbers:
        """Pair a game that is cut anywhere, even among its tags, with the whole game on the same line."""
        used = []
        left = np.flatnonzero(~self.is_paired)
        new = self._new[left]
        may_pair = has_flag(known, Flag.OPEN) | is_in(known["line"], new["line"][has_flag(new, Flag.OPEN)])
        for row in np.flatnonzero(is_free & may_pair).tolist():
            old = known[row : row + 1]
            fits = (new["line"] == old["line"]) & ((new["flags"] ^ old["flags"]) & Flag.MATCH == 0)
            for new_row in left[fits & ~self.is_paired[left]][-1:].tolist():
                if old["game_id"][0] not in self.paired_ids and self._is_cut(old, new_row):
                    is_paired = self._pair_judged(old, np.array([new_row]), is_own=False, is_certain=False)
                    used += [row] * int(is_paired[0])
        return np.array(used, np.intp)

    def pair_format1_removed(self, known: Entries, *, with_ends: bool) -> RowNumbers:
        """Pair the games that format 1 removed, whose entries have only an id, with new ones that just fill their gap.

        A gap at an end of the file has a known game on one side only, so it counts only `with_ends`.
        """
        blanks = {int(known["game_id"][row]): row for row in np.flatnonzero(known["fingerprint"] == 0).tolist()}
        shifts = self.entries["game_id"] - self._new["game_id"]
        edges = [-1, *np.flatnonzero(self.is_paired).tolist(), len(self._new)] if blanks else []
        used = []
        for before, after in pairwise(edges):
            sides = [shifts[row] for row in (before, after) if 0 <= row < len(shifts)]
            if after > before + 1 and len(set(sides)) == 1 and (len(sides) == 2 or with_ends):
                rows = np.arange(before + 1, after)
                found = [blanks.get(game_id, -1) for game_id in (self._new["game_id"][rows] + sides[0]).tolist()]
                if -1 not in found:
                    self._pair(known[found], rows)
                    used += found
        return np.array(used, np.intp)

    def continuation(self, stub: Entries, earlier: Entries) -> int | None:
        """Find the row of the new game, paired or not, that is the whole of one that was cut.

        It stands on the same line, or after the game that came before the stub among its source's `earlier` entries.
        """
        before = earlier[(earlier["line"] < stub["line"]) & ~has_flag(earlier, Flag.UNSEEN)]
        previous_id = before["game_id"][np.argsort(before["line"])[-1:]]
        is_predecessor = self.is_paired & is_in(self.entries["game_id"], previous_id)
        rows = [*np.flatnonzero(self._new["line"] == stub["line"])[-1:], *np.flatnonzero(is_predecessor[:-1])[-1:] + 1]
        return next((int(row) for row in rows if is_stub(stub)[0] and self._is_cut(stub, int(row))), None)

    def _replace_stale(self, old: Entries, new: Entries) -> None:
        """Replace those of these paired games that are now parsed to other values."""
        is_stale = old["fingerprint"] != new["fingerprint"]
        alike = np.flatnonzero(~is_stale)
        for rows in _in_batches(alike[np.argsort(old["game_id"][alike])]):
            old_ids, new_ids = old["game_id"][rows], new["game_id"][rows]
            before, now = (self._revision.summaries(derived_values_in, ids) for ids in (old_ids, new_ids))
            is_stale[rows] = [before.get(one) != now.get(other) for one, other in zip(old_ids, new_ids, strict=True)]
        for pair in zip(old[is_stale], new[is_stale], strict=True):
            self.replaced |= _boards(*pair)

    def _pair(self, known: Entries, rows: RowNumbers) -> None:
        self.is_paired[rows] = True
        self.entries["game_id"][rows] = known["game_id"]
        self.entries["flags"][rows] |= known["flags"] & Flag.INHERITED

    def _is_cut(self, old: Entries, row: int) -> bool:
        game_id = int(old["game_id"][0])
        stored, new = self._revision.versions({game_id: int(self._new["game_id"][row])})
        if game_id not in stored:
            return bool(old["roster"][0] == self._new["roster"][row])
        was_cut = old["flags"][0] & Flag.OPEN and may_be_cut_from(stored[game_id], new[game_id])
        return bool(was_cut or (self._new["flags"][row] & Flag.OPEN and may_be_cut_from(new[game_id], stored[game_id])))

    def _pair_judged(self, known: Entries, rows: RowNumbers, *, is_own: bool, is_certain: Mask | bool) -> Mask:
        """Pair versions of games, replace those whose new one is better, and tell which known entries are used up.

        Versions that conflict are two games. The source's old entry is then used up, unless the game is its own.
        """
        is_used = np.ones(len(rows), bool)
        is_certain = is_used & is_certain
        is_own_game = is_in(known["game_id"], self._own_game_ids)
        for part in _in_batches(np.argsort(known["game_id"])):
            boards = {each: _boards(known[each], self._new[rows[each]]) for each in part}
            stored, fresh = self._revision.versions({old: new for ids in boards.values() for old, new in ids.items()})
            for each in part:
                old, row = known[each : each + 1], int(rows[each])
                versions = [(stored[game_id], fresh[game_id]) for game_id in boards[each] if game_id in stored]
                role = _source_role(int(old["flags"][0]), is_own, is_own_game[each], is_certain[each])
                verdict = _verdict(old, int(self._new["flags"][row]), versions, role)
                if verdict is Verdict.ADD and self.has_stale_relatives and all(starmap(may_be_misread, versions)):
                    verdict = Verdict.REPLACE
                if verdict is Verdict.ADD:
                    is_used[each] = is_own and not is_own_game[each]
                else:
                    self._pair_version(old, row, verdict, boards[each])
        return is_used

    def _pair_version(self, old: Entries, row: int, verdict: Verdict, boards: dict[int, int]) -> None:
        self._pair(old, np.array([row]))
        entry = self.entries[row]
        if verdict is Verdict.REPLACE:
            self.replaced |= boards
            entry["flags"] &= ~Flag.INHERITED
        elif verdict is not Verdict.SAME:
            entry["flags"] |= Flag.OTHER_VERSION
        if verdict is Verdict.BROKEN:
            self.broken_lines.append(int(entry["line"]))
        if verdict is Verdict.CUT:  # What is left of its tags might never find the game again.
            for field in ("fingerprint", "roster", "moves", "link", "start", "plies"):
                entry[field] = old[field][0]
            entry["flags"] |= old["flags"][0] & (Flag.NAMED | Flag.IDENTIFIED)


def _source_role(flags: int, is_own: bool, is_own_game: bool, is_certain: bool) -> SourceRole:
    if (flags & Flag.DUPLICATE and not is_own_game) or not (flags & Flag.NAMED or is_certain):
        return SourceRole.COPY
    if not is_own:
        return SourceRole.HOLDER if is_certain else SourceRole.RELATIVE
    return SourceRole.AUTHOR if is_own_game or not flags & Flag.OTHER_VERSION else SourceRole.HOLDER


def _verdict(old: Entries, new_flags: int, boards: list[tuple[Version, Version]], role: SourceRole) -> Verdict:
    """Judge a game, or both boards of a match. `boards` has the stored and the new version of each."""
    if old["flags"][0] & Flag.REMOVED or not boards:
        return Verdict.SAME
    if is_stub(old)[0] and all(may_be_cut_from(stored, new) for stored, new in boards):
        return Verdict.REPLACE
    if new_flags & Flag.OPEN and all(may_be_cut_from(new, stored) for stored, new in boards):
        return Verdict.CUT
    verdicts = {judge(stored, new, role) for stored, new in boards}
    return min(verdicts, key=_VERDICT_ORDER.index)


def _boards(old: np.void, new: np.void) -> dict[int, int]:
    """Map a known game's id, or those of both boards of a match, to the new one's."""
    old_id, new_id = int(old["game_id"]), int(new["game_id"])
    return {old_id: new_id} | ({second_board_id(old_id): second_board_id(new_id)} if old["flags"] & Flag.MATCH else {})


def _in_batches(rows: RowNumbers) -> Iterator[list[int]]:
    return (rows[first : first + _PAIRS_AT_ONCE].tolist() for first in range(0, len(rows), _PAIRS_AT_ONCE))


def _key(entries: Entries, fields: tuple[str, ...]) -> Hashes:
    return mix_hashes(entries["flags"] & Flag.MATCH, *(entries[field] for field in fields))
