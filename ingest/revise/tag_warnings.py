"""The rows of `problems` that come and go with a game's tags."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas

from .tag_parser import Tags, read_games

Row: TypeAlias = dict[str, Any]


class Edit(NamedTuple):
    old: Tags
    new: Tags
    changed: set[str]
    """The names of the tags that differ, in lower case."""


def conflicting_markers(problems: pa.Table) -> dict[int, str]:
    """Return by game the result at the end of its moves, where the Result tag contradicts it."""
    rows = problems.select(["game_id", "code", "token", "message"]).to_pylist()
    return {
        row["game_id"]: row["token"]
        for row in rows
        if row["code"] == "result_conflict" and row["message"].startswith("the Result tag says")
    }


def revised_problems(problems: pa.Table, games: pa.Table, edits: Mapping[int, Edit], warnings: list[Row]) -> pa.Table:
    """Return the problems with the warnings that the edits cause, and without those that they cure.

    `games` are the edited games' new rows, and `warnings` what the core says of their dates and time controls.
    """
    fresh = [row for row in warnings if _is_of_control(row) or "date" in edits[row["game_id"]].changed]
    fresh += _mate_conflicts(arrow.rows_where(games, np.array(["result" in edit.changed for edit in edits.values()])))
    to_add = {(row["game_id"], row["message"]): row for row in fresh}
    is_kept = np.ones(len(problems), bool)
    for index, row in enumerate(problems.select(["game_id", "ply", "code", "token", "message"]).to_pylist()):
        edit = edits.get(row["game_id"])
        # Any tag may decide a time control's unit.
        if edit and (_is_of_control(row) or _tag_behind(row, edit.old) in edit.changed):
            # One that still holds keeps its place in the source.
            has_other_token = _is_of_control(row) and "timecontrol" in edit.changed
            is_kept[index] = not has_other_token and to_add.pop((row["game_id"], row["message"]), None) is not None
    kept = arrow.rows_where(problems, is_kept)
    return _with_warnings(kept, games, list(to_add.values())) if to_add else kept


def is_of_date(problem: Row) -> bool:
    return bool(problem["code"] == "repaired" and problem["message"].startswith("the date '"))


def control_warning(game_id: int, control: str, message: str) -> Row:
    token = control.strip(" ").encode()[:100].decode(errors="ignore")
    kind = {"severity": "warning", "code": "unsettled"}
    return {"game_id": game_id, "ply": None, **kind, "token": token, "message": message}


def _is_of_control(problem: Row) -> bool:
    return problem["code"] == "unsettled" and problem["ply"] is None


def _tag_behind(problem: Row, tags: Tags) -> str | None:
    """Return the name, in lower case, of the tag that caused a problem, if one did."""
    if problem["code"] == "result_conflict":
        return "result"
    if is_of_date(problem):
        return "date"
    if problem["code"] != "repaired" or problem["ply"] is not None or not problem["token"].startswith("["):
        return None
    # Bad quoting, or a repeat: the token is the whole tag.
    text = problem["token"][1:].lstrip()
    return max((name.lower() for name, _ in tags if text.startswith(name)), key=len, default=None)


def _mate_conflicts(games: pa.Table) -> list[Row]:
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
            token = match_result(game["result"], game["board"])
            conflicts.append(problem | {"game_id": game["game_id"], "ply": game["ply_count"], "token": token})
    return conflicts


def match_result(result: str, board: str | None) -> str:
    """Return a game's result as its PGN has it. That of a match is board A's."""
    return {"1-0": "0-1", "0-1": "1-0"}.get(result, result) if board == "B" else result


def _with_warnings(problems: pa.Table, games: pa.Table, warnings: list[Row]) -> pa.Table:
    """Add warnings to the problems, each at its game's first line, since the edited text is in no file."""
    places = {row["game_id"]: row for row in games.select(["game_id", "source", "source_line"]).to_pylist()}
    rows = [row | places[row["game_id"]] | {"source_column": 1} for row in warnings]
    added = pa.Table.from_pylist(rows, schemas.PROBLEMS)
    # Stray text has no game, and stays behind the row before it.
    ids = np.maximum.accumulate(np.array([game_id or 0 for game_id in problems["game_id"].to_pylist()], np.int64))
    order = np.argsort(np.concatenate([ids, arrow.table_numbers(added, "game_id")]), kind="stable")
    return pa.concat_tables([problems, added]).take(arrow.number_array(order))
