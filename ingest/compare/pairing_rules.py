"""The rules that say whether two entries are one game, as it was or in another version."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import Entries, Flag, Hashes, concat_entries, mix_hashes
from pgnlake.store.coverage import PLY_CHARACTERS
from pgnlake.store.number_sets import distinct, is_in
from pgnlake.store.rows import Mask, hash_columns

RowNumbers = NDArray[np.intp]

# Games of one roster are sorted by their moves, and each is compared with so many on either side.
_NEIGHBOURS = 8
# A version with a corrected move still has this share of its plies in place.
_MIN_SHARE_ALIKE = 0.8


class Outline(NamedTuple):
    """As much of a game's rows as it takes to pair it."""

    line: str
    """As `coverage.main_line` gives it."""
    plies: int
    result: str
    names: tuple[str | None, ...]
    """Its round and its players."""
    packed_moves: bytes | None


class _Game(NamedTuple):
    row: int
    roster: int
    moves: int
    link: int
    start: int
    plies: int
    flags: int
    outline: Outline | None
    """None if it has been removed."""


def pair_equal(old: Hashes, new: Hashes) -> tuple[RowNumbers, RowNumbers]:
    """Return the rows of equal hashes. Where one comes several times, the first goes with the first, and so on."""
    _, old_rows, new_rows = np.intersect1d(unique_keys(old), unique_keys(new), assume_unique=True, return_indices=True)
    return old_rows, new_rows


def unique_keys(hashes: Hashes) -> Hashes:
    """Mix into each hash how many times it has come before."""
    order = np.argsort(hashes, kind="stable")
    ordered = hashes[order]
    counts = np.empty(len(hashes), np.int64)
    counts[order] = np.arange(len(hashes)) - ordered.searchsorted(ordered)
    return mix_hashes(hashes, counts)


def without_shared_identity(entries: Entries, neighbours: Entries) -> Entries:
    """Return the entries without any link or Flag.IDENTIFIED flag that does not single out one game.

    A link that games of several rosters have is an event's, and a roster that several games have identifies none.
    """
    count, entries = len(entries), concat_entries([entries, neighbours])
    is_event_link = _is_shared(entries["link"], entries["roster"]) & _is_shared(entries["link"], entries["game_id"])
    entries["link"][is_event_link] = 0
    entries["flags"][_is_shared(entries["roster"], entries["game_id"])] &= ~Flag.IDENTIFIED
    return entries[:count]


def pair_versions(
    old: Entries, new: Entries, outlines_of: Callable[[GameIds], Mapping[int, Outline]], *, is_own: bool
) -> tuple[RowNumbers, RowNumbers]:
    """Return the rows of entries that are versions of one game. Less evidence is needed if `is_own`."""
    old_rows, new_rows = (np.flatnonzero(_has_candidate(*sides)) for sides in ((old, new), (new, old)))
    outlines = outlines_of(distinct(old["game_id"][old_rows], new["game_id"][new_rows]))
    unpaired_old, unpaired_new = _games(old, old_rows, outlines), _games(new, new_rows, outlines)
    pairs: dict[int, int] = {}
    rules: list[tuple[Callable[[_Game], object], Callable[[_Game, _Game, bool], bool]]] = [
        (lambda game: game.link, _fits_link),
        (lambda game: (game.roster, game.start, game.moves), _fits_roster),
        (lambda game: game.start and (game.roster, game.start), _fits_roster),
        (lambda game: game.roster, _fits_roster),
    ]
    for key, fits in rules:
        groups: dict[object, list[_Game]] = defaultdict(list)
        for game in sorted(unpaired_old, key=_line):
            groups[key(game), game.flags & Flag.MATCH].append(game)
        for game in filter(key, unpaired_new):
            group = groups.get((key(game), game.flags & Flag.MATCH), [])
            place = next((each for each in _nearest(group, game) if fits(group[each], game, is_own)), None)
            if place is not None:
                pairs[group.pop(place).row] = game.row
        paired_new = set(pairs.values())
        unpaired_old = [game for game in unpaired_old if game.row not in pairs]
        unpaired_new = [game for game in unpaired_new if game.row not in paired_new]
    return np.array(list(pairs), np.intp), np.array(list(pairs.values()), np.intp)


def _fits_link(old: _Game, new: _Game, is_own: bool) -> bool:
    """Tell whether games with one link are one game. The link may be the event's, so more must agree."""
    if old.outline is None or new.outline is None or old.roster == new.roster:
        return True
    names = zip(old.outline.names, new.outline.names, strict=True)
    names_alike = sum(one is not None and one == other for one, other in names)
    return names_alike >= 2 or _one_begins_other(old.outline, new.outline) or _are_alike(old.outline, new.outline)


def _fits_roster(old: _Game, new: _Game, is_own: bool) -> bool:
    if _conflict(old.link, new.link):
        return False
    is_identified = bool(old.flags & new.flags & Flag.IDENTIFIED)
    if _conflict(old.start, new.start):
        is_continued = bool(old.outline and new.outline and _one_begins_other(old.outline, new.outline))
        return is_own and is_identified and is_continued
    if not old.flags & Flag.NAMED:
        return is_own and old.moves == new.moves
    if old.moves == new.moves or (is_own and is_identified):
        return True
    if old.outline is None or new.outline is None:
        is_earlier_stage = is_identified and bool(new.flags & Flag.UNFINISHED) and new.plies < old.plies
        return is_earlier_stage or bool(old.start and new.start) or _goes_on_from_removed(new, old)
    if _one_begins_other(old.outline, new.outline):
        is_old_shorter = old.outline.plies <= new.outline.plies
        flags, shorter = (old.flags, old.outline) if is_old_shorter else (new.flags, new.outline)
        has_same_result = shorter.plies > 0 and old.outline.result == new.outline.result
        return is_identified or bool(flags & Flag.UNFINISHED) or has_same_result
    return is_own and _are_alike(old.outline, new.outline)


def _goes_on_from_removed(new: _Game, removed: _Game) -> bool:
    """Tell whether a game continues a removed one, of whose moves only the number and hash are left."""
    packed = new.outline and new.outline.packed_moves
    if not packed or new.plies < removed.plies or not removed.flags & Flag.UNFINISHED:
        return False
    header = len(packed) - (PLY_CHARACTERS * new.plies + 1) // 2
    digits = packed.hex()[: 2 * header + PLY_CHARACTERS * removed.plies]
    beginning = pa.table({"moves": [bytes.fromhex(digits + "0" * (len(digits) % 2))]})
    return bool(new.flags & Flag.MATCH or hash_columns(beginning, ["moves"])[0] == removed.moves)


def _conflict(one: int, other: int) -> bool:
    return bool(one and other and one != other)


def _one_begins_other(one: Outline, other: Outline) -> bool:
    return one.line.startswith(other.line) or other.line.startswith(one.line)


def _are_alike(one: Outline, other: Outline) -> bool:
    start = len(one.line) - PLY_CHARACTERS * one.plies
    if not other.line.startswith(one.line[:start]):
        return False
    plies = min(one.plies, other.plies)
    moves = [np.frombuffer(each.line.encode(), f"S{PLY_CHARACTERS}", plies, start) for each in (one, other)]
    return bool(np.count_nonzero(moves[0] == moves[1]) >= _MIN_SHARE_ALIKE * max(one.plies, other.plies))


def _nearest(group: list[_Game], game: _Game) -> Iterator[int]:
    middle = bisect_left(group, _line(game), key=_line)
    places = (place for distance in range(_NEIGHBOURS) for place in (middle + distance, middle - distance - 1))
    return (place for place in places if 0 <= place < len(group))


def _line(game: _Game) -> str:
    return game.outline.line if game.outline else ""


def _games(entries: Entries, rows: RowNumbers, outlines: Mapping[int, Outline]) -> list[_Game]:
    fields = entries[rows][["game_id", "roster", "moves", "link", "start", "plies", "flags"]].tolist()
    numbered = zip(rows.tolist(), fields, strict=True)
    return [_Game._make((row, *values, outlines.get(game_id))) for row, (game_id, *values) in numbered]


def _has_candidate(entries: Entries, others: Entries) -> Mask:
    has_link: Mask = (entries["link"] != 0) & is_in(entries["link"], others["link"])
    return has_link | is_in(entries["roster"], others["roster"])


def _is_shared(keys: Hashes, values: NDArray[np.int64]) -> Mask:
    """Tell for each key whether it comes with more than one value."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return is_in(keys, keys[values != values[first][inverse]])
