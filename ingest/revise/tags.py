"""Stored games' tags: getting them back, and setting them so that all that depends on them follows."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError

from .tag_checks import check_storable, check_tag
from .tag_parser import BOARD_TAGS, COLUMN_OF_TAG, KNOWN_TAGS, Tags, read_games, stand_in_game
from .tag_warnings import Edit, Row, conflicting_markers, control_warning, is_of_date, match_result, revised_problems

__all__ = ["check_tag", "tags_of", "with_tags"]

_MAX_TAGS = 1000  # as in ext/pgn/lex/limits.pxi
_TYPED_COLUMNS = [*dict.fromkeys(COLUMN_OF_TAG.values()), "year"]
_TIMED_COLUMNS = ("base_seconds", "increment_seconds", "speed", "packed_readings")
_TIMING_TAGS = {"timecontrol", "whiteberserk", "blackberserk"}


def tags_of(games: pa.Table) -> list[Tags]:
    """Each game's tags in order, as the `tags` view gives them."""
    texts = _column_texts(games)
    split = lru_cache(None)(lambda names: names.split("\n"))  # games share a few lists of names
    return [
        [
            (name, line[1:] if line else texts[name][row])
            for name, line in zip(split(names), lines.split("\n"), strict=True)
        ]
        if names
        else []
        for row, (names, lines) in enumerate(_rows(games, "tag_names", "tag_values"))
    ]


def with_tags(tables: Mapping[str, pa.Table], changes: Mapping[int, Mapping[str, str]]) -> dict[str, pa.Table]:
    """The tables as if their PGN had had these tags, by game_id; an empty value removes a tag.

    A new Result stands for the result at the end of the moves too. A change to either board of a match is made to
    both, and ids that are not in `games` are passed over. Only `games` and `problems` change: `moves` and the index
    must be derived again. Raises UsageError for what cannot be stored; `check_tag` also catches slips.
    """
    games = tables["games"]
    result = dict(tables)
    rows, edits = _find_edits(games, changes)
    if edits:
        problems = tables.get("problems", schemas.PROBLEMS.empty_table())
        edited, faults = _reread(arrow.rows_at(games, np.array(rows)), edits, conflicting_markers(problems))
        order = np.arange(len(games))
        order[rows] = len(games) + np.arange(len(rows))
        result["games"] = pa.concat_tables([games, edited]).take(arrow.number_array(order))
        result["problems"] = revised_problems(problems, edited, edits, faults)
    return {
        name: table for name, table in result.items() if name == "games" or name not in schemas.TABLES or len(table)
    }


def _rows(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[column].to_pylist() for column in columns), strict=True)


def _column_texts(games: pa.Table) -> dict[str, list[Any]]:
    """For each tag that a typed column may stand in for, the text that it gives back; as in tag_columns.sql."""
    columns = {tag: games[column] for tag, column in COLUMN_OF_TAG.items()} | {"FEN": games["start_fen"]}
    moments = games["played_at"].cast(pa.timestamp("s"))
    columns |= {"UTCDate": moments.cast(pa.date32()), "UTCTime": moments.cast(pa.time32("s"))}
    texts: dict[str, list[Any]] = {tag: column.cast(schemas.TEXT).to_pylist() for tag, column in columns.items()}
    for tag in ("Date", "UTCDate"):
        texts[tag] = [text and text.replace("-", ".") for text in texts[tag]]
    return texts


def _find_edits(games: pa.Table, changes: Mapping[int, Mapping[str, str]]) -> tuple[list[int], dict[int, Edit]]:
    """The rows whose tags would differ; and in the same order, by game_id, how."""
    asked = {}
    for row, (game_id, board) in enumerate(_rows(games, "game_id", "board")):
        if wanted := _match_changes(changes, game_id - (board == "B")) if board else changes.get(game_id):
            asked[row] = game_id, board, wanted
    rows, edits = [], {}
    headers = tags_of(arrow.rows_at(games, np.array(list(asked), np.intp)))
    for (row, (game_id, board, wanted)), tags in zip(asked.items(), headers, strict=True):
        edit = _edit(tags, wanted)
        if len(edit.new) > _MAX_TAGS:
            raise UsageError(f"game {game_id} would have more than {_MAX_TAGS:,} tags")
        if board:
            _check_names_its_board(game_id, edit)
        if edit.changed:
            rows.append(row)
            edits[game_id] = edit
    return rows, edits


def _match_changes(changes: Mapping[int, Mapping[str, str]], match_id: int) -> dict[str, str]:
    of_a, of_b = changes.get(match_id, {}), changes.get(match_id + 1, {})
    values_of_a = {name.lower(): value for name, value in of_a.items()}
    for name, value in of_b.items():
        if values_of_a.get(name.lower(), value) != value:
            raise UsageError(f"games {match_id} and {match_id + 1} are one match, so they cannot differ in {name}")
    return {**of_a, **of_b}


def _check_names_its_board(game_id: int, edit: Edit) -> None:
    for name, _ in edit.new:
        if name in BOARD_TAGS and name.lower() in edit.changed:
            raise UsageError(f"game {game_id} is in a bughouse match: for {name}, set {' or '.join(BOARD_TAGS[name])}")


def _edit(old: Tags, wanted: Mapping[str, str]) -> Edit:
    tags, changed = old, set()
    for name, value in wanted.items():
        key = name.lower()
        values = {text for other, text in tags if other.lower() == key}
        if values == {value} if value else not values:
            continue
        check_storable(name, value)
        changed.add(key)
        if not value:
            tags = [tag for tag in tags if tag[0].lower() != key]
        elif values:
            tags = [(KNOWN_TAGS.get(key, tag[0]), value) if tag[0].lower() == key else tag for tag in tags]
        else:
            tags = [*tags, (KNOWN_TAGS.get(key, name), value)]
    return Edit(old, tags, changed)


def _reread(games: pa.Table, edits: Mapping[int, Edit], markers: Mapping[int, str]) -> tuple[pa.Table, list[Row]]:
    """The games' rows with their new tags, and the warnings of their dates and time controls.

    The reader is shown only the tags that fill columns, since an odd name or FEN might upset it.
    """
    texts, game_ids, count = [], {}, 0
    for game_id, result, board in _rows(games, "game_id", "result", "board"):
        known = [tag for tag in edits[game_id].new if tag[0].lower() in KNOWN_TAGS]
        texts.append(stand_in_game(known, markers.get(game_id) or match_result(result, board), is_match=bool(board)))
        game_ids[count + (board == "B")] = game_id
        count += 2 if board else 1
    batches = read_games(texts)
    read = arrow.rows_at(pa.Table.from_batches([batches["games"]]), np.array(list(game_ids)))

    names, values = [], []
    for edit, (old_lines,), (lines,) in zip(
        edits.values(), _rows(games, "tag_values"), _rows(read, "tag_values"), strict=True
    ):
        names.append("\n".join([name for name, _ in edit.new]) or None)
        values.append(_tag_values(edit, old_lines, lines) if edit.new else None)
    columns: dict[str, Any] = {name: (read if name in _TYPED_COLUMNS else games)[name] for name in games.column_names}
    timed, control_faults = _retimed(games, edits)
    columns |= {"tag_names": names, "tag_values": values, **timed}

    problems = batches["problems"].to_pylist() if "problems" in batches else []
    date_faults = [
        row | {"game_id": game_ids[row["game_id"]]}
        for row in problems
        if row["game_id"] in game_ids and is_of_date(row)
    ]
    return pa.Table.from_pydict(columns, games.schema), date_faults + control_faults


def _tag_values(edit: Edit, old_lines: str | None, read_lines: str) -> str:
    known = iter(read_lines.split("\n")[1:])  # after the stand-in's Variant
    # The reader did not see the FEN, for which start_fen may stand.
    old = zip(edit.old, (old_lines or "").split("\n"), strict=False)
    fens = (line for (name, _), line in old if name == "FEN")
    return "\n".join(
        [
            next(known) if name.lower() in KNOWN_TAGS else next(fens) if name == "FEN" else "=" + value
            for name, value in edit.new
        ]
    )


def _retimed(games: pa.Table, edits: Mapping[int, Edit]) -> tuple[dict[str, list[Any]], list[Row]]:
    """The columns that follow from the time control, and the warnings of those controls that are not read in full.

    What a game's site or clocks once settled stands until its time control or a berserk tag is changed.
    """
    columns = {name: games[name].to_pylist() for name in _TIMED_COLUMNS}
    faults = []
    for row, ((game_id, edit), (moves,)) in enumerate(zip(edits.items(), _rows(games, "packed_moves"), strict=True)):
        control = next((value for name, value in reversed(edit.new) if name.lower() == "timecontrol"), None)
        if not edit.changed & _TIMING_TAGS and (control is None or columns["base_seconds"][row] is not None):
            continue
        tags = [(name.encode(), value.encode()) for name, value in edit.new]
        timed, warning = native.retime(tags, moves, columns["packed_readings"][row])
        for name, value in timed.items():
            columns[name][row] = value
        if warning and control:
            faults.append(control_warning(game_id, control, warning))
    return columns, faults
