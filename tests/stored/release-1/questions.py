"""What each frozen database is asked. The release gave the answers that are stored beside it."""

import hashlib
import io
import json

import pgnlake

VIEWS = ("games", "player_games", "tags", "moves", "positions", "variations", "nags", "comments", "problems")
LINES = ("", "1. e4", "1. d4 d5", "1. e4 e5 2. Nf3")


def digest(rows):
    return hashlib.sha256(json.dumps(rows, default=str).encode()).hexdigest()[:16]


def columns_of(folder):
    with pgnlake.open(folder) as db:
        return {view: db.sql(f"FROM {view} LIMIT 0").column_names for view in (*VIEWS, "game_openings")}


def answers(folder, columns):
    """`columns` are those that the release's views had, since later ones may be added."""
    with pgnlake.open(folder) as db:
        found = {"games": db.sql("SELECT game_id, source, source_line FROM games ORDER BY 1").to_pydict()}
        for view, names in columns.items():
            texts = ", ".join(f'"{name}"::VARCHAR AS "{name}"' for name in names)
            rows = db.sql(f"SELECT {texts} FROM {view} ORDER BY ALL")
            found[f"view {view}"] = {"rows": len(rows)} | {name: digest(rows[name].to_pylist()) for name in names}
        for line in LINES:
            found[f"find {line}"] = db.find(moves=line)["game_id"].to_pylist()
            found[f"explore {line}"] = db.explore(moves=line).to_pylist()
        found["rated"] = db.explore(where="white_elo >= 2000").to_pylist()
        found["player"] = db.find(player="Amber, Ada")["game_id"].to_pylist()
        found["material"] = db.find(material="KQRRBBNNP*vKRRBBNNP*")["game_id"].to_pylist()
        found["pattern"] = db.find(pattern="P:e4 N:f3")["game_id"].to_pylist()
        db.export(pgn := io.BytesIO())
        found["export"] = digest(pgn.getvalue().decode())
    return json.loads(json.dumps(found, default=str))
