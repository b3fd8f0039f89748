"""Judging between two versions of one game: the one that is stored, and the one that a source has now."""

from collections.abc import Callable
from enum import Enum
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from pgnlake.ext import arrow
from pgnlake.ingest.revise.tags import tags_of
from pgnlake.store.coverage import PLY_CHARACTERS, Content, main_line, read_contents
from pgnlake.store.rows import Tables, has_label, is_present, row_game_ids, row_tuples

from .pairing_rules import Outline


class Verdict(Enum):
    SAME = "there is nothing to choose between them"
    KEEP = "the stored game has more, and stays as it is"
    CUT = "the stored game stays, since the new version is only what a cut has left of it"
    BROKEN = "the stored game stays, since an error stops the new version short"
    REPLACE = "the new version takes its place"
    ADD = "each has something that the other lacks, so both are kept"


class SourceRole(Enum):
    """What a source is to a stored game, and so how much its new version may take out of it."""

    AUTHOR = "the stored text is its own"
    HOLDER = "it has had the game, or has its link, though the stored text is another source's"
    RELATIVE = "the game is a relative's"
    COPY = "all that is known is that its game is like this one"


class Version(NamedTuple):
    content: Content
    tags: list[tuple[str, str]]
    result: str
    plies: int
    is_complete: bool
    lasting_content: Callable[[], Content]
    """Without unread text, or the notes at the end of a game in progress, which change as it goes on."""


def versions_in(tables: Tables) -> dict[int, Version]:
    if "games" not in tables:
        return {}
    games = tables["games"]
    game_ids = row_game_ids(games)
    contents = read_contents(tables, game_ids)
    lasting = cache(lambda: read_contents(_without_transient_notes(tables), game_ids, with_unread=False))
    outcomes = row_tuples(games, "game_id", "result", "ply_count", "complete")
    return {
        game_id: Version(
            contents[game_id], tags, result, plies, is_complete, partial(lambda key: lasting()[key], game_id)
        )
        for (game_id, result, plies, is_complete), tags in zip(outcomes, tags_of(games), strict=True)
    }


def _without_transient_notes(tables: Tables) -> Tables:
    games = tables["games"]
    last_plies = np.where(has_label(games, "result", {"*"}), arrow.table_numbers(games, "ply_count"), -1)
    kept = dict(tables)
    for name in tables.keys() & {"comments", "nags"}:
        variations, plies = (arrow.table_numbers(tables[name], column) for column in ("variation", "ply"))
        rows = row_game_ids(games).searchsorted(row_game_ids(tables[name]))
        is_transient = (variations == 0) & (plies == last_plies[rows])
        kept[name] = arrow.rows_where(tables[name], ~is_transient)
    return kept


def outlines_in(tables: Tables) -> dict[int, Outline]:
    rows = row_tuples(tables.get("games"), "game_id", "packed_moves", "ply_count", "result", "round", "white", "black")
    return {
        game_id: Outline(main_line(packed_moves, plies), plies, result, tuple(rest), packed_moves)
        for game_id, packed_moves, plies, result, *rest in rows
    }


def derived_values_in(tables: Tables) -> dict[int, list[object]]:
    """Return what a fingerprint does not cover of each game: some columns, its problems, its comments' places."""
    names = ("game_id", "speed", "base_seconds", "increment_seconds", "variant", "notation", "complete", "ending")
    found = {game_id: values for game_id, *values in row_tuples(tables.get("games"), *names)}
    for game_id, *problem in row_tuples(tables.get("problems"), "game_id", "ply", "code"):
        found.get(game_id, []).append(problem)
    if comments := tables.get("comments"):
        placed = arrow.rows_where(comments, is_present(comments, "after_variation"))
        for game_id, *place in row_tuples(placed, "game_id", "seq", "after_variation"):
            found.get(game_id, []).append(place)
    return found


def judge(stored: Version, new: Version, role: SourceRole) -> Verdict:
    """Decide between two versions. Only a game's author may take a note or a clock out of it."""
    if _only_lacks(new, stored):
        return Verdict.SAME if _only_lacks(stored, new) else Verdict.KEEP
    if stored.is_complete and not new.is_complete and stored.plies > new.plies and _goes_on_from(stored, new):
        return Verdict.BROKEN
    is_earlier_stage = new.result == "*" and _goes_on_from(stored, new)
    if role is SourceRole.AUTHOR:
        return Verdict.KEEP if is_earlier_stage and stored.result != "*" else Verdict.REPLACE
    if new.content.has_all(stored.content):
        return Verdict.REPLACE
    if stored.content.has_all(new.content) and new.result in ("*", stored.result):
        return Verdict.KEEP
    if role is SourceRole.COPY:
        return Verdict.ADD
    if is_earlier_stage and stored.content.has_notes_of(new.lasting_content()):
        return Verdict.KEEP
    may_differ = role is SourceRole.HOLDER or _goes_on_from(new, stored)
    keeps_notes = new.content.has_notes_of(stored.lasting_content())
    loses_nothing = keeps_notes and new.content.has_readings_where(stored.content)
    return Verdict.REPLACE if may_differ and loses_nothing else Verdict.ADD


def may_be_misread(stored: Version, new: Version) -> bool:
    """Tell whether an older pgnlake, which left some clocks as comments, could have stored this for the new text."""
    if stored.tags != new.tags or stored.content.line != new.content.line:
        return False
    return new.content.has_notes_of(stored.content) or len(new.content.readings) > len(stored.content.readings)


def may_be_cut_from(cut: Version, whole: Version) -> bool:
    """Tell whether the text of a whole game, cut off anywhere, could give the other game.

    The last tag may be half there. So may the last move, and still be legal: O-O-O begins with O-O.
    """
    if not cut.plies:
        return cut.tags[:-1] == whole.tags[: max(len(cut.tags) - 1, 0)] and _last_tag_fits(cut, whole)
    line = cut.content.line[:-PLY_CHARACTERS] if cut.tags else cut.content.line
    return cut.tags == whole.tags and whole.plies >= cut.plies and whole.content.line.startswith(line)


def _last_tag_fits(cut: Version, whole: Version) -> bool:
    pairs = zip(cut.tags[-1:], whole.tags[len(cut.tags) - 1 :], strict=False)
    return all(
        name.startswith(cut_name) and value.startswith(cut_value) for (cut_name, cut_value), (name, value) in pairs
    )


def _goes_on_from(longer: Version, shorter: Version) -> bool:
    is_further = (longer.plies, longer.is_complete) > (shorter.plies, shorter.is_complete)
    return is_further and longer.content.line.startswith(shorter.content.line)


def _only_lacks(new: Version, stored: Version) -> bool:
    is_mended = new.is_complete and not stored.is_complete and new.plies == stored.plies
    if is_mended or not stored.content.has_all(new.content):
        return False
    # An earlier state of a game in progress differs in tags such as Termination and ECO too.
    if new.result == "*" and (new.plies < stored.plies or stored.result != "*"):
        return True
    return new.result == stored.result and _informative_tags(new) <= _informative_tags(stored)


def _informative_tags(version: Version) -> set[tuple[str, str]]:
    """Return the tags, without unknown values and without PlyCount, which follows from the moves."""
    return {(name.lower(), value) for name, value in version.tags if value.strip("?-.* ") and name != "PlyCount"}
