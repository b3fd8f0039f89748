"""An entry is one game as one source has it: where it stands, and hashes by which it is known again.

The hashes are made from stored rows, so they are blind to line ends, wrapping and notation, and a first import need
not keep them. Databases do keep some, so how they are made must never change.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.store import schemas
from pgnlake.store.matches import match_ids, second_board_id
from pgnlake.store.number_sets import distinct
from pgnlake.store.rows import Mask, has_label, hash_columns, is_present, row_game_ids

ENTRY = np.dtype([(name, np.int64) for name in schemas.HOLDINGS.names if name != "source"])
Entries: TypeAlias = NDArray[np.void]
Hashes: TypeAlias = NDArray[np.int64]
NO_ENTRIES: Entries = np.empty(0, ENTRY)

# Named after PGN's Seven Tag Roster, without the site and the result.
ROSTER_COLUMNS = ("event", "date", "year", "round", "white", "black")
IDENTIFYING_COLUMNS = ("event", "year", "round", "white", "black")
_TAG_COLUMNS = (
    *("site", "played_at", "result", "white_elo", "black_elo", "white_title", "black_title", "white_fide_id"),
    *("black_fide_id", "eco", "opening", "opening_variation", "time_control", "termination", "start_fen"),
    *("tag_names", "tag_values"),
)
_NOTE_COLUMNS = {
    "comments": ("variation", "ply", "seq", "text"),
    "nags": ("variation", "ply", "seq", "nag"),
    "variations": ("variation", "parent_variation", "start_ply", "packed_moves"),
    "problems": ("unread",),
}
_LINK_TAGS = b"GameURL\nChapterURL\nLink"
_START_TAGS = b"UTCTime\nStartTime\nGameStartTime\nTime"
_URL_WITH_PATH = r"^https?://[^/]+/[^/]"


class Flag:
    """The bits of an entry's `flags`. They are plain numbers, which numpy can combine with an array."""

    # These follow from the game's text.
    MATCH = 1  # it is a bughouse match, and the entry stands for both boards
    NAMED = 2  # it names a player
    IDENTIFIED = 4  # it has an event, a date, a round and both players
    UNFINISHED = 8
    # These record what has happened since.
    REMOVED = 16  # by a condition
    UNSEEN = 32  # the last import of the source did not see it
    DUPLICATE = 64  # it was left out for a copy, which may be spelt or annotated another way
    OTHER_VERSION = 128  # the stored game is a longer, richer or later version of it
    MISSING = 256  # it is unseen, and the file is known not to have it
    INHERITED = REMOVED | DUPLICATE | OTHER_VERSION  # by a new entry with the same text
    # This one is set only while a source is compared.
    OPEN = 512  # it ends its source with no result, and so may have been cut anywhere


def entries_of(tables: Mapping[str, pa.Table]) -> tuple[Entries, Mask]:
    """Return an entry for each game or match, and which rows of `games` they are for: all but second boards."""
    import pyarrow.compute as pc  # which is slow to load, and which a first import does not need

    games = tables["games"]
    entries = np.zeros(len(games), ENTRY)
    entries["game_id"], entries["line"] = row_game_ids(games), arrow.table_numbers(games, "source_line")
    entries["plies"] = arrow.table_numbers(games, "ply_count")
    entries["roster"] = hash_columns(games, ROSTER_COLUMNS)
    entries["moves"] = hash_columns(games, ["packed_moves"])
    tags_and_readings = hash_columns(games, [*_TAG_COLUMNS, "packed_readings"])
    entries["fingerprint"] = mix_hashes(tags_and_readings, entries["roster"], entries["moves"])
    for name, columns in _NOTE_COLUMNS.items():
        if notes := tables.get(name):
            is_own = is_present(notes, "game_id") & is_present(notes, columns[-1])
            rows = entries["game_id"].searchsorted(row_game_ids(notes)[is_own])
            np.add.at(entries["fingerprint"], rows, hash_columns(notes, columns)[is_own])
    has_url = np.asarray(pc.match_substring_regex(games["site"], _URL_WITH_PATH).fill_null(False))
    link = _hash_tag(games, _LINK_TAGS)
    entries["link"] = np.where(link, link, has_url * hash_columns(games, ["site"]))
    played_at = is_present(games, "played_at") * hash_columns(games, ["played_at"])
    entries["start"] = np.where(played_at, played_at, _hash_tag(games, _START_TAGS))
    is_unfinished = has_label(games, "result", {"*"}) | ~np.asarray(games["complete"])
    entries["flags"] = (
        Flag.MATCH * is_present(games, "board")
        | Flag.NAMED * (is_present(games, "white") | is_present(games, "black"))
        | Flag.IDENTIFIED * np.all([is_present(games, name) for name in IDENTIFYING_COLUMNS], axis=0)
        | Flag.UNFINISHED * is_unfinished
    )
    is_second_board = match_ids(games) != entries["game_id"]
    seconds = np.flatnonzero(is_second_board)
    for name in ("fingerprint", "moves"):
        entries[name][seconds - 1] = mix_hashes(entries[name][seconds - 1], entries[name][seconds])
    return entries[~is_second_board], ~is_second_board


def mix_hashes(first: Hashes, *others: NDArray[np.int64]) -> Hashes:
    hashes = first.astype(np.uint64)
    for other in others:
        native.hash_numbers(np.ascontiguousarray(other), hashes)
    return hashes.view(np.int64)


def has_flag(entries: Entries, flags: int) -> Mask:
    """Tell for each entry whether it has any of the flags."""
    found: Mask = entries["flags"] & flags != 0
    return found


def is_stub(entries: Entries) -> Mask:
    """Tell for each entry whether the stored game is just what its source had of it when the text ended."""
    return has_flag(entries, Flag.OPEN) & ~has_flag(entries, Flag.DUPLICATE | Flag.OTHER_VERSION)


def held_ids(entries: Entries) -> GameIds:
    """Return the games of these entries that have not been removed."""
    return board_ids(entries[~has_flag(entries, Flag.REMOVED)])


def board_ids(entries: Entries) -> GameIds:
    """Return the sorted ids of the entries' games, with both boards of each match."""
    return distinct(entries["game_id"], second_board_id(entries["game_id"][has_flag(entries, Flag.MATCH)]))


def concat_entries(parts: Iterable[Entries]) -> Entries:
    # Far faster than concatenating arrays that have fields.
    return np.frombuffer(bytearray().join(np.ascontiguousarray(part).data for part in parts), ENTRY)


def split_by_source(entries: Entries, codes: NDArray[np.int64], sources: list[str]) -> dict[str, Entries]:
    ends = np.cumsum(np.bincount(codes, minlength=len(sources)))
    return dict(zip(sources, np.split(entries[np.argsort(codes, kind="stable")], ends[:-1]), strict=True))


def _hash_tag(games: pa.Table, names: bytes) -> Hashes:
    hashes = np.empty(len(games), np.uint64)
    tag_names, tag_values = (
        arrow.borrow_strings(arrow.as_one_array(games[name])) for name in ("tag_names", "tag_values")
    )
    native.hash_tags(tag_names, tag_values, names, hashes)
    return hashes.view(np.int64)
