"""Getting stored games' tags back, and setting them together with every column and warning that depends on them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError
from pgnlake.store.matches import match_id, second_board_id
from pgnlake.store.number_sets import distinct, is_in
from pgnlake.store.rows import Tables, row_game_ids, row_tuples, sorted_by_game, with_rows_replaced

from .known_tags import BOARD_TAGS, COLUMN_OF_TAG, KNOWN_TAGS, Tags, check_storable, minimal_game, read_games

_MAX_TAGS = 1000  # as in ext/pgn/lex/limits.pxi
_TYPED_COLUMNS = [*dict.fromkeys(COLUMN_OF_TAG.values()), "year"]
_TIMED_COLUMNS = ("base_seconds", "increment_seconds", "speed", "packed_readings")
_TIMING_TAGS = {"timecontrol", "whiteberserk", "blackberserk"}

_Problem: TypeAlias = dict[str, Any]
"""A row of `problems`."""


class _Edit(NamedTuple):
    old: Tags
    new: Tags
    changed: set[str]
    """The names of the tags that differ, in lower case."""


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


def with_tags(tables: Tables, changes: Mapping[int, Mapping[str, str]]) -> Tables:
    """Return the tables as if their PGN had had these tags, by game_id. An empty value removes a tag.

    A new Result stands for the result at the end of the moves too. A change to either board of a match is made to
    both, and ids that are not in `games` are passed over. Only `games` and `problems` change: `moves` and the index
    must be derived again. Raises UsageError for what cannot be stored; `check_tag` also catches mistakes.
    """
    games = tables["games"]
    rows, edits = _find_edits(games, changes)
    if not edits:
        return dict(tables)
    problems = tables.get("problems", schemas.PROBLEMS.empty_table())
    edited, warnings = _reparse(arrow.rows_at(games, np.array(rows)), edits, _conflicting_markers(problems))
    games = with_rows_replaced(games, rows, edited)
    revised = tables | {"games": games, "problems": _revised_problems(problems, edited, edits, warnings)}
    return {name: table for name, table in revised.items() if name != "problems" or len(table)}


def _column_texts(games: pa.Table) -> dict[str, list[Any]]:
    """Return the texts of each tag that is stored as a typed column, as store/tag_sql.py does."""
    columns = {tag: games[column] for tag, column in COLUMN_OF_TAG.items()} | {"FEN": games["start_fen"]}
    moments = games["played_at"].cast(pa.timestamp("s"))
    columns |= {"UTCDate": moments.cast(pa.date32()), "UTCTime": moments.cast(pa.time32("s"))}
    texts: dict[str, list[Any]] = {tag: column.cast(schemas.TEXT).to_pylist() for tag, column in columns.items()}
    for tag in ("Date", "UTCDate"):
        texts[tag] = [text and text.replace("-", ".") for text in texts[tag]]
    return texts


def _find_edits(games: pa.Table, changes: Mapping[int, Mapping[str, str]]) -> tuple[list[int], dict[int, _Edit]]:
    """Return the rows whose tags would change, and in the same order their edits, by game_id."""
    asked = {}
    named = distinct(changes)
    near = np.flatnonzero(is_in(row_game_ids(games), named - 1, named, named + 1))  # with the other boards
    boards = arrow.rows_at(games.select(["game_id", "board"]), near)
    for row, (game_id, board) in zip(near.tolist(), row_tuples(boards, "game_id", "board"), strict=True):
        if wanted := _match_changes(changes, match_id(game_id, board)) if board else changes.get(game_id):
            asked[row] = game_id, board, wanted
    rows, edits = [], {}
    headers = tags_of(arrow.rows_at(games, np.array(list(asked), np.intp)))
    for (row, (game_id, board, wanted)), tags in zip(asked.items(), headers, strict=True):
        edit = _edit(tags, wanted)
        if len(edit.new) > _MAX_TAGS:
            raise UsageError(f"game {game_id} would have more than {_MAX_TAGS:,} tags")
        if board and (shared := [name for name, _ in edit.new if name in BOARD_TAGS and name.lower() in edit.changed]):
            own_tags = " or ".join(BOARD_TAGS[shared[0]])
            raise UsageError(f"game {game_id} is in a bughouse match: for {shared[0]}, set {own_tags}")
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


def _edit(old: Tags, wanted: Mapping[str, str]) -> _Edit:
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
    return _Edit(old, tags, changed)


def _reparse(
    games: pa.Table, edits: Mapping[int, _Edit], markers: Mapping[int, str]
) -> tuple[pa.Table, list[_Problem]]:
    """Return the games' rows with their new tags, and the warnings about their dates and time controls.

    The core is shown only the tags that fill columns, since an odd name or FEN might upset it.
    """
    texts, game_ids, count = [], {}, 0
    for game_id, result, board in row_tuples(games, "game_id", "result", "board"):
        known = [tag for tag in edits[game_id].new if tag[0].lower() in KNOWN_TAGS]
        texts.append(minimal_game(known, markers.get(game_id) or _match_result(result, board), is_match=bool(board)))
        game_ids[count + game_id - match_id(game_id, board)] = game_id
        count += 2 if board else 1
    batches = read_games(texts)
    read = arrow.rows_at(pa.Table.from_batches([batches["games"]]), np.array(list(game_ids)))

    names, values, warnings = [], [], []
    for edit, (old_lines,), (lines,) in zip(
        edits.values(), row_tuples(games, "tag_values"), row_tuples(read, "tag_values"), strict=True
    ):
        names.append("\n".join([name for name, _ in edit.new]) or None)
        values.append(_tag_values(edit, old_lines, lines) if edit.new else None)
    columns: dict[str, Any] = {name: (read if name in _TYPED_COLUMNS else games)[name] for name in games.column_names}
    timed, control_warnings = _retimed(games, edits)
    columns |= {"tag_names": names, "tag_values": values, **timed}

    for row in batches["problems"].to_pylist() if "problems" in batches else []:
        if row["game_id"] in game_ids and _is_of_date(row) and "date" in edits[game_ids[row["game_id"]]].changed:
            warnings.append(row | {"game_id": game_ids[row["game_id"]]})
    return pa.Table.from_pydict(columns, games.schema), warnings + control_warnings


def _tag_values(edit: _Edit, old_lines: str | None, read_lines: str) -> str:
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


def _retimed(games: pa.Table, edits: Mapping[int, _Edit]) -> tuple[dict[str, list[Any]], list[_Problem]]:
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
            token = control.strip(" ").encode()[:100].decode(errors="ignore")
            kind = {"ply": None, "severity": "warning", "code": "unsettled"}
            warnings.append({"game_id": game_id, **kind, "token": token, "message": warning})
    return columns, warnings


def _conflicting_markers(problems: pa.Table) -> dict[int, str]:
    """Return by game the result at the end of its moves, where the Result tag contradicts it."""
    rows = row_tuples(problems, "game_id", "code", "token", "message")
    return {
        game_id: token
        for game_id, code, token, message in rows
        if code == "result_conflict" and message.startswith("the Result tag says")
    }


def _revised_problems(
    problems: pa.Table, games: pa.Table, edits: Mapping[int, _Edit], warnings: list[_Problem]
) -> pa.Table:
    """Return the problems with the warnings that the edits cause, and without those that they cure.

    `games` are the edited games' new rows, and `warnings` what the core says of their dates and time controls.
    """
    with_new_result = arrow.rows_where(games, np.array(["result" in edit.changed for edit in edits.values()]))
    to_add = {(row["game_id"], row["message"]): row for row in warnings + _mate_conflicts(with_new_result)}
    is_kept = np.ones(len(problems), bool)
    for index, row in enumerate(problems.select(["game_id", "ply", "code", "token", "message"]).to_pylist()):
        edit = edits.get(row["game_id"])
        # Any tag may decide a time control's unit.
        if edit and (_is_of_control(row) or _tag_behind(row, edit.old) in edit.changed):
            # One that still holds keeps its place in the source.
            has_other_token = _is_of_control(row) and "timecontrol" in edit.changed
            is_kept[index] = not has_other_token and to_add.pop((row["game_id"], row["message"]), None) is not None
    # A new one stands at its game's first line, since the edited text is in no file.
    places = {row["game_id"]: row for row in games.select(["game_id", "source", "source_line"]).to_pylist()}
    rows = [row | places[row["game_id"]] | {"source_column": 1} for row in to_add.values()]
    added = [pa.Table.from_pylist(rows, schemas.PROBLEMS)] if rows else []
    return sorted_by_game(pa.concat_tables([arrow.rows_where(problems, is_kept), *added]))


def _is_of_date(problem: _Problem) -> bool:
    return bool(problem["code"] == "repaired" and problem["message"].startswith("the date '"))


def _is_of_control(problem: _Problem) -> bool:
    return problem["code"] == "unsettled" and problem["ply"] is None


def _tag_behind(problem: _Problem, tags: Tags) -> str | None:
    """Return the name, in lower case, of the tag that caused a problem, if one did."""
    if problem["code"] == "result_conflict":
        return "result"
    if _is_of_date(problem):
        return "date"
    if problem["code"] != "repaired" or problem["ply"] is not None or not problem["token"].startswith("["):
        return None
    # Bad quoting, or a repeat: the token is the whole tag.
    text = problem["token"][1:].lstrip()
    return max((name.lower() for name, _ in tags if text.startswith(name)), key=len, default=None)


def _mate_conflicts(games: pa.Table) -> list[_Problem]:
    may_be_mate = [ending in ("checkmate", "variant") for ending in games["ending"].to_pylist()]
    ended = arrow.rows_where(games, np.array(may_be_mate))
    if not len(ended):
        return []
    raw = native.apply("last_fen", arrow.borrow_strings(arrow.as_one_array(ended["packed_moves"])))
    fens: list[Any] = arrow.to_array(raw, schemas.TEXT).to_pylist()
    rows = ended.select(["game_id", "result", "variant", "board", "ply_count"]).to_pylist()
    # The core judges each last position, as a game with no moves.
    read = read_games(
        f'[Variant "{game["variant"]}"]\n[FEN "{fen}"]\n\n{game["result"]}\n\n'
        for game, fen in zip(rows, fens, strict=True)
    )
    conflicts = []
    for problem in read["problems"].to_pylist() if "problems" in read else []:
        if problem["code"] == "result_conflict":
            game = rows[problem["game_id"]]
            token = _match_result(game["result"], game["board"])
            conflicts.append(problem | {"game_id": game["game_id"], "ply": game["ply_count"], "token": token})
    return conflicts


def _match_result(result: str, board: str | None) -> str:
    """Return a game's result as its PGN has it. That of a match is board A's."""
    return {"1-0": "0-1", "0-1": "1-0"}.get(result, result) if board == "B" else result
