"""Getting stored games' tags back, and setting them together with every column that depends on them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError
from pgnlake.store.matches import match_id, second_board_id
from pgnlake.store.rows import row_tuples

from .tag_checks import check_storable
from .tag_parser import BOARD_TAGS, COLUMN_OF_TAG, KNOWN_TAGS, Tags, minimal_game, read_games
from .tag_warnings import Edit, Row, conflicting_markers, control_warning, is_of_date, match_result, revised_problems

_MAX_TAGS = 1000  # as in ext/pgn/lex/limits.pxi
_TYPED_COLUMNS = [*dict.fromkeys(COLUMN_OF_TAG.values()), "year"]
_TIMED_COLUMNS = ("base_seconds", "increment_seconds", "speed", "packed_readings")
_TIMING_TAGS = {"timecontrol", "whiteberserk", "blackberserk"}


def tags_of(games: pa.Table) -> list[Tags]:
    """Return each game's tags in order, as the `tags` view gives them."""
    texts = _column_texts(games)
    split = lru_cache(None)(lambda names: names.split("\n"))  # games share a few lists of names
    return [
        [
            (name, line[1:] if line else texts[name][row])
            for name, line in zip(split(names), lines.split("\n"), strict=True)
        ]
        if names
        else []
        for row, (names, lines) in enumerate(row_tuples(games, "tag_names", "tag_values"))
    ]


def with_tags(tables: Mapping[str, pa.Table], changes: Mapping[int, Mapping[str, str]]) -> dict[str, pa.Table]:
    """Return the tables as if their PGN had had these tags, by game_id. An empty value removes a tag.

    A new Result stands for the result at the end of the moves too. A change to either board of a match is made to
    both, and ids that are not in `games` are passed over. Only `games` and `problems` change: `moves` and the index
    must be derived again. Raises UsageError for what cannot be stored; `check_tag` also catches mistakes.
    """
    games = tables["games"]
    result = dict(tables)
    rows, edits = _find_edits(games, changes)
    if edits:
        problems = tables.get("problems", schemas.PROBLEMS.empty_table())
        edited, warnings = _reparse(arrow.rows_at(games, np.array(rows)), edits, conflicting_markers(problems))
        order = np.arange(len(games))
        order[rows] = len(games) + np.arange(len(rows))
        result["games"] = pa.concat_tables([games, edited]).take(arrow.number_array(order))
        result["problems"] = revised_problems(problems, edited, edits, warnings)
    return {
        name: table for name, table in result.items() if name == "games" or name not in schemas.TABLES or len(table)
    }


def _column_texts(games: pa.Table) -> dict[str, list[Any]]:
    """Return the texts of each tag that is stored as a typed column, as tag_columns.sql does."""
    columns = {tag: games[column] for tag, column in COLUMN_OF_TAG.items()} | {"FEN": games["start_fen"]}
    moments = games["played_at"].cast(pa.timestamp("s"))
    columns |= {"UTCDate": moments.cast(pa.date32()), "UTCTime": moments.cast(pa.time32("s"))}
    texts: dict[str, list[Any]] = {tag: column.cast(schemas.TEXT).to_pylist() for tag, column in columns.items()}
    for tag in ("Date", "UTCDate"):
        texts[tag] = [text and text.replace("-", ".") for text in texts[tag]]
    return texts


def _find_edits(games: pa.Table, changes: Mapping[int, Mapping[str, str]]) -> tuple[list[int], dict[int, Edit]]:
    """Return the rows whose tags would change, and in the same order their edits, by game_id."""
    asked = {}
    for row, (game_id, board) in enumerate(row_tuples(games, "game_id", "board")):
        if wanted := _match_changes(changes, match_id(game_id, board)) if board else changes.get(game_id):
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


def _match_changes(changes: Mapping[int, Mapping[str, str]], a_id: int) -> dict[str, str]:
    b_id = second_board_id(a_id)
    of_a, of_b = changes.get(a_id, {}), changes.get(b_id, {})
    values_of_a = {name.lower(): value for name, value in of_a.items()}
    for name, value in of_b.items():
        if values_of_a.get(name.lower(), value) != value:
            raise UsageError(f"games {a_id} and {b_id} are one match, so they cannot differ in {name}")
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


def _reparse(games: pa.Table, edits: Mapping[int, Edit], markers: Mapping[int, str]) -> tuple[pa.Table, list[Row]]:
    """Return the games' rows with their new tags, and the warnings about their dates and time controls.

    The core is shown only the tags that fill columns, since an odd name or FEN might upset it.
    """
    texts, game_ids, count = [], {}, 0
    for game_id, result, board in row_tuples(games, "game_id", "result", "board"):
        known = [tag for tag in edits[game_id].new if tag[0].lower() in KNOWN_TAGS]
        texts.append(minimal_game(known, markers.get(game_id) or match_result(result, board), is_match=bool(board)))
        game_ids[count + game_id - match_id(game_id, board)] = game_id
        count += 2 if board else 1
    batches = read_games(texts)
    read = arrow.rows_at(pa.Table.from_batches([batches["games"]]), np.array(list(game_ids)))

    names, values = [], []
    for edit, (old_lines,), (lines,) in zip(
        edits.values(), row_tuples(games, "tag_values"), row_tuples(read, "tag_values"), strict=True
    ):
        names.append("\n".join([name for name, _ in edit.new]) or None)
        values.append(_tag_values(edit, old_lines, lines) if edit.new else None)
    columns: dict[str, Any] = {name: (read if name in _TYPED_COLUMNS else games)[name] for name in games.column_names}
    timed, control_warnings = _retimed(games, edits)
    columns |= {"tag_names": names, "tag_values": values, **timed}

    problems = batches["problems"].to_pylist() if "problems" in batches else []
    date_warnings = [
        row | {"game_id": game_ids[row["game_id"]]}
        for row in problems
        if row["game_id"] in game_ids and is_of_date(row)
    ]
    return pa.Table.from_pydict(columns, games.schema), date_warnings + control_warnings


def _tag_values(edit: Edit, old_lines: str | None, read_lines: str) -> str:
    known = iter(read_lines.split("\n")[1:])  # after the minimal game's Variant
    # The core did not see the FEN, for which start_fen may stand.
    old = zip(edit.old, (old_lines or "").split("\n"), strict=False)
    fens = (line for (name, _), line in old if name == "FEN")
    return "\n".join(
        [
            next(known) if name.lower() in KNOWN_TAGS else next(fens) if name == "FEN" else "=" + value
            for name, value in edit.new
        ]
    )


def _retimed(games: pa.Table, edits: Mapping[int, Edit]) -> tuple[dict[str, list[Any]], list[Row]]:
    """Return the columns that follow from the time control, and a warning for each that is not fully understood.

    A unit that was inferred from a game's site or clocks is kept until its time control or a berserk tag is changed.
    """
    columns = {name: games[name].to_pylist() for name in _TIMED_COLUMNS}
    warnings = []
    for row, ((game_id, edit), (moves,)) in enumerate(
        zip(edits.items(), row_tuples(games, "packed_moves"), strict=True)
    ):
        control = next((value for name, value in reversed(edit.new) if name.lower() == "timecontrol"), None)
        if not edit.changed & _TIMING_TAGS and (control is None or columns["base_seconds"][row] is not None):
            continue
        tags = [(name.encode(), value.encode()) for name, value in edit.new]
        timed, warning = native.retime(tags, moves, columns["packed_readings"][row])
        for name, value in timed.items():
            columns[name][row] = value
        if warning and control:
            warnings.append(control_warning(game_id, control, warning))
    return columns, warnings
