"""The same games as a table with Lichess's columns, and as the PGN that Lichess would write."""

import datetime
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq

import pgnlake

from .support import rows

_MOVES = (
    "1. e4 { [%clk 0:03:00] } 1... e5 { [%clk 0:02:59] } 2. Nf3?! { [%clk 0:02:58] } 2... Nc6 { [%clk 0:02:50] }",
    "1. d4 d5 2. c4 $1 (2. Nf3 {quiet}) 2... e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 6. Nf3 h6 7. Bh4 b6 8. cxd5 Nxd5",
    "1. c4 e5 ; a reversed Sicilian\n2. Nc3",
    "1. e4 e5 2. Ke3 Nc6",
)
_TYPES = {"WhiteElo": pa.int16(), "BlackElo": pa.int16(), "WhiteRatingDiff": pa.int16(), "UTCTime": pa.time32("ms")}


def lichess_games(count, seed=0):
    """Return a table and a text."""
    rng = random.Random(seed)
    records, text = [], ""
    for number in range(count):
        when = datetime.datetime(2024, 1, 31) + datetime.timedelta(seconds=rng.randrange(10**7))
        result, change = rng.choice(["1-0", "0-1", "1/2-1/2"]), rng.choice([None, -7, 0, 5])
        tags = {
            "Event": "Rated Blitz game",
            "Site": f"https://lichess.org/{rng.randbytes(4).hex()}",
            "White": f"w{number}",
            "Black": rng.choice(["Réti", 'The "Hawk"', "back\\slash"]),
            "Result": result,
            "WhiteTitle": rng.choice([None, "GM"]),
            "WhiteElo": rng.randrange(800, 3000),
            "BlackElo": rng.choice([None, 1500]),
            "WhiteRatingDiff": change,
            "UTCDate": when.date(),
            "UTCTime": when.time(),
            "TimeControl": "180+0",
        }
        movetext = f"{rng.choice(_MOVES)} {result}"
        records.append(tags | {"movetext": movetext})
        tags |= {"UTCDate": f"{when:%Y.%m.%d}", "WhiteRatingDiff": None if change is None else f"{change:+}"}
        tags["Black"] = tags["Black"].replace("\\", "\\\\").replace('"', '\\"')
        text += "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None)
        text += f"\n{movetext}\n\n"
    table = pa.Table.from_pylist(records)
    return table.cast(pa.schema((field.name, _TYPES.get(field.name, field.type)) for field in table.schema)), text


def as_parquet(table, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


def games_in(folder):
    """Every stored row, but for where it came from."""
    left_out = "COLUMNS(lambda name: name NOT LIKE 'source%')"
    with pgnlake.open(folder) as db:
        views = ("games", "tags", "moves", "variations", "comments", "nags", "problems")
        return {view: rows(db, f"SELECT {left_out} FROM {view} ORDER BY ALL") for view in views}
