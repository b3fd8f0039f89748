"""Mutated input for every native reader. `fuzz.py SECONDS [SEED]`, best under scripts/sanitize.

Each round has its own seed, which a failure prints: add it to test_fuzz.py.
"""

import itertools
import json
import random
import struct
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native, portable
from pgnlake.queries.tensors.batches import empty_batch
from pgnlake.store import schemas
from pgnlake.store.duck import connect_with_extension

HERE = Path(__file__).parent
BUILDS = (native, portable)
CONTROLS = ["90+30", "40/90, SD/30 +30", "1h30 + 30s/move", "1 in 3 days", "40/5400+30:1800+30", "G/60;d5", "1:30:00"]
WORDS = [
    *(bytes([byte]) for byte in b'{}()[]";%\\$*.@~|/+#=:-\r\n\0\xff\xc3 019abhKQPpk'),
    *(b"\n\n", b" 1-0 ", b" -- ", b"O-O", b" 1A. ", b" 1b. ", b"P@e4 ", b"=K", b"[%clk 0:01:00]", b"[%eval #-3]"),
    *(b"\0" * 5, b"9" * 20, b"(" * 40, b"\xe2\x80", b"\xe2\x99\x98", b" N ", b"P-K4 ", b"PxP ", b"[QRqp]", b" 1+2"),
    *(b"...", b" D ", b" O - O ", b" Resigns. ", b" 5254 ", b" Sf3 ", b'[Variant "giveaway"]\n', "↑".encode()),
    *(b"[%clk 1:30]", b"[%eval 27,21]", b"[%eval -32766,3]", b"[%timestamp 3]", b"{[%evp 0,2,19,29997,-5]}"),
    *(b"{0:02:58}", b"{(e4) -1000.03/9 1:05}", b"{+M3/9 2s, tl=9.5s}", b"{0.5s}", b'[WhiteBerserk "true"]\n'),
    *(f'[TimeControl "{control}"]\n'.encode() for control in CONTROLS),
    *(f'[Variant "{name}"]\n'.encode() for name in native.VARIANTS),
]
PATTERNS = ["P:d !P:c,e w", "Nn_:a1-h8&light,c3-f5>=2 move:Bxh7", "*k?/8/8/8/8/8/5P_P/6K1 b", "move:O-O-O", "move:N@f3"]
PATTERNS += ["nq:pinned&c-f,attacked(NB)&!defended>=1|mate", "P:passed,backward balance<=-3 ply>9", "!castled:Kq|check"]
PATTERNS += ["move:x,AxR+,=N#|stalemate", "|".join(f"motif:{name}" for name in native.MOTIFS)]
LONE_MOVES = [b"Nf3+", b"e7e8q", b"O-O", b"exd6 e.p.", b"P@e4", b"--", b"Ke2"]
MOVE_COLUMNS = schemas.MOVES.names[1:]


def mutated(rng, data, others=WORDS):
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 2, 3, 8])):
        at = rng.randint(0, len(data))
        new = rng.choice([b"", rng.randbytes(1), rng.choice(others), data[rng.randint(0, at) :][: rng.randrange(40)]])
        data[at : at + rng.choice([0, 1, len(new), len(new), rng.randrange(20)])] = new
    return bytes(data[: rng.choice([None, None, None, rng.randint(0, len(data))])])


def exact(data):
    """With no spare byte after it, so that the sanitizer sees a read one past the end."""
    return np.frombuffer(data, np.uint8).copy()


def strings(build, data):
    return build.BorrowedStrings(1, 0, None, np.array([0, len(data)]), exact(data))


def games_of(text, build=native, **options):
    batch = build.Batch(exact(text), stop=len(text), **{"end": "end", "column": 0, "keep_games": True} | options)
    return {table: arrow.to_arrays(raw, schemas.READ_TABLES[table]) for table, raw in batch.export().items()}


@cache
def seeds():
    cases = [case for path in sorted(HERE.glob("cases/*.json")) for case in json.loads(path.read_bytes())]
    texts = [case["pgn"].encode() for case in cases if len(case.get("pgn", "")) in range(1, 3000)]
    texts += [b"[Event" + game for game in (HERE.parent / "examples/classics.pgn").read_bytes().split(b"[Event")[1:]]
    games = games_of(b"\n\n".join(texts))["games"]
    blobs = [blob for blob in games["packed_moves"].to_pylist() if blob]
    readings = [blob for blob in games["packed_readings"].to_pylist() if blob]
    fens = arrow.to_array(native.apply("last_fen", arrow.borrow_strings(pa.array(blobs))), schemas.TEXT).to_pylist()
    return texts, blobs, readings, [fen.encode() for fen in fens]


def games_file_of(blobs):
    return b"".join(len(blob).to_bytes(4, "little") + blob for blob in blobs if blob is not None) + bytes(8)


def run_of(build, blobs, *, checks_moves=False, key_bits=native.INDEX_KEY_BITS, pass_positions=10**9):
    writer, run = build.RunWriter(), bytearray()
    packed = pa.array(blobs, pa.large_binary())
    borrowed = build.BorrowedStrings(len(blobs), 0, *packed.buffers())
    ids = np.arange(len(blobs))
    writer.begin_part(exact(games_file_of(blobs)))
    writer.add(2 * ids + 1, borrowed, ids, np.zeros((2, len(blobs)), np.uint32))
    writer.finish(run.extend, key_bits=key_bits, pass_positions=pass_positions, checks_moves=checks_moves)
    return bytes(run)


def fuzz_text(rng, build):
    texts = seeds()[0]
    text = b"".join(mutated(rng, rng.choice(texts)) + rng.choice([b"", b"\n\n"]) for _ in range(rng.randint(1, 3)))
    text += b"\n" * rng.choice([0, rng.randrange(130)])  # the short cut keeps clear of the end
    options = {"end": rng.choice(["end", "cut"]), "notation": rng.choice([None] * 20 + list(native.NOTATIONS))}
    options["conventions"] = rng.choice([build.sample_conventions(exact(text))[:2], ("fr", 5)])
    tables = games_of(text, build, **options)
    for column in (column for table in tables.values() for column in table.values()):
        column.validate(full=True)
    assert games_of(text, build, skim=True, **options)["games"]["source_line"] == tables["games"]["source_line"]
    blobs = tables["games"]["packed_moves"].to_pylist()
    assert run_of(build, blobs, checks_moves=True) == run_of(build, blobs, pass_positions=rng.randint(20, 200))
    for blob in filter(None, blobs + tables["variations"]["packed_moves"].to_pylist()):
        build.replay(strings(build, blob), None, MOVE_COLUMNS)


def fuzz_table(rng, build):
    """Whatever its cells hold, a row is one game, or the two of a match, on a line of its own."""
    words = [*WORDS, native.ROW_END_BYTE, b'"]']
    names = strings(build, rng.choice([b"Event", b"Result", b"FEN", b"Variant"]))
    cells = [(mutated(rng, b"1-0", words), mutated(rng, rng.choice([b"", *seeds()[0]]), words)) for _ in range(3)]
    rows = [bytes(build.rows_as_text(names, [strings(build, tag)], strings(build, moves))) for tag, moves in cells]
    rows.append(
        bytes(build.rows_as_text(build.BorrowedStrings(0, 0, None, None, None), [], strings(build, cells[0][1])))
    )
    text = b"".join(rows)
    for skim in (False, True):
        games = games_of(text, build, is_table=True, skim=skim)["games"]
        assert set(games["source_line"].to_pylist()) == {0, 1, 2, 3}
    alone = [blob for row in rows for blob in games_of(row, build, is_table=True)["games"]["packed_moves"].to_pylist()]
    assert games_of(text, build, is_table=True)["games"]["packed_moves"].to_pylist() == alone
    cut = mutated(rng, text, words)
    build.sample_conventions(exact(cut), True)
    games_of(cut, build, is_table=True, end=rng.choice(["more", "end"]))


def fuzz_hashes(rng, build):
    """Both builds must agree, since a database keeps these."""
    names, values = mutated(rng, b"Event\nLink\nUTCTime"), mutated(rng, b"\n=https://example.org/1\n=?")
    found = []
    for each in (build, portable):
        hashes = np.zeros(1, np.uint64)
        each.hash_tags(strings(each, names), strings(each, values), b"Link\nUTCTime", hashes)
        each.hash_texts(strings(each, values), hashes)
        each.hash_texts(strings(each, names), hashes, skip_spaces=True)
        found.append(int(hashes[0]))
    assert found[0] == found[1]


def fuzz_fen(rng, build):
    fen = mutated(rng, rng.choice(seeds()[3]))
    variant = strings(build, rng.choice(["", "", "chaturanga", *native.VARIANTS]).encode())
    for function, text, second in (
        *((function, fen, variant) for function in ("epd", "position_key", "legal_moves")),
        ("material", fen, None),
        ("piece_at", fen, strings(build, mutated(rng, b"e4"))),
        ("attackers", fen, strings(build, mutated(rng, b"e4"))),
        ("bitboard", fen, strings(build, mutated(rng, b"Pk"))),
        ("pawn_structure", fen, None),
        ("mirror", fen, variant),
        (rng.choice(["play", "to_san", "to_uci"]), fen, strings(build, mutated(rng, rng.choice(LONE_MOVES)))),
    ):
        with suppress(ValueError):
            build.apply(function, strings(build, text), second)
    try:
        position = build.Position(fen.decode("latin-1"), rng.choice([None, None, *native.VARIANTS]))
    except ValueError:
        return
    assert build.Position(position.fen, position.variant).fen == position.fen
    moves = position.moves()
    assert len([uci for _, uci, _ in moves.values() if uci != "0000"]) == position.perft(1)  # no two share a code
    position.perft(2)


def matcher_for(rng, build, patterns, material=None):
    options = {"either_color": rng.random() < 0.5, "plies_in_a_row": rng.randint(1, 3), "variants": native.VARIANTS}
    options |= {"mirror": rng.random() < 0.3, "every": rng.random() < 0.5, "within": rng.choice([None, 1, 9])}
    return build.Matcher(patterns, material, preset=rng.choice([None, None, ("KA*vKA*", "P:d4", 3, (0, 1))]), **options)


def fuzz_pattern(rng, build):
    words = [bytes([byte]) for byte in b"!:,&|()+#-/*?_=<>@ vAaPk18hO"] + [b"move:", b"turn:", b"center", b"64"]
    pattern = mutated(rng, rng.choice(PATTERNS).encode(), words).decode("latin-1")
    material = mutated(rng, b"KRP*vKQ?P+A*", words).decode("latin-1")
    blob = strings(build, rng.choice(seeds()[1]))
    for patterns, balance in (([pattern] * rng.randint(1, 2), None), ([], material)):
        with suppress(ValueError):
            matcher_for(rng, build, patterns, balance).hits(blob)
    with suppress(ValueError):
        build.apply("pattern_ply", blob, strings(build, pattern.encode("latin-1")))


def novelties_in(build, blobs, lines, ply):
    run, file = build.Run(exact(run_of(build, blobs)), range(1)), exact(games_file_of(blobs))
    earlier, days, row = build.EarlierGames(run, lambda part: file, ply, ply), np.array([[1, 1]]), np.array([0])
    earlier.count_moves(lines, days, row, ply)
    earlier.skip_known_plies(lines, days, row, ply.copy())


def fuzz_packed(rng, build):
    _, blobs, readings, _ = seeds()
    moves = mutated(rng, rng.choice(blobs), [rng.randbytes(2), rng.choice(blobs)[:9]])
    times = mutated(rng, rng.choice(readings), [b"\xff" * 6])
    blob, timed = strings(build, moves), strings(build, times)
    one, none, nothing = np.array([1]), np.empty(0, np.int64), build.BorrowedStrings(0, 0, None, None, None)
    game = dict.fromkeys(["tag_names", "tag_values", "unread", "marker", "board"], strings(build, b""))
    game |= {"game_id": one, "ordinal": one, "packed_moves": blob, "packed_readings": strings(build, b"\2\0\0\0\0\0\0")}
    game |= {"marks": one, "first_mark": one * 0, "end_mark": one}
    position, ply = build.Position("8/8/8/8/8/8/8/K1k5 w"), np.array([rng.randrange(-1, 30)])
    game |= {"first_line": one * rng.choice([0, 0, 1]), "first_ply": ply // 4, "last_ply": ply * rng.choice([1, 99])}
    notes = dict.fromkeys(["line", "ply", "number"], none.astype(np.int32)) | {"game": none, "text": nothing}
    matcher = matcher_for(rng, build, [rng.choice(PATTERNS)])
    control = mutated(rng, rng.choice(CONTROLS).encode(), [b"999999", b" weeks", b"/", b":", b"+"])
    for read in (
        lambda: build.replay(blob, timed, MOVE_COLUMNS),
        lambda: build.apply(rng.choice(["movetext", "fen_at", "last_fen", "branch"]), blob, ply),
        lambda: build.write_pgn(game, notes, notes, notes, rng.choice(list(native.NOTATIONS))),
        lambda: matcher.hits(blob),
        lambda: build.position_hits(blob, position, every=True),
        lambda: build.nearest_hits(blob, position, either_color=True, mirror=True),
        lambda: build.texts_at(blob, one * 0, ply, next_moves=rng.choice([None, 5])),
        lambda: build.variation_lines(blob, strings(build, rng.choice(blobs)), -one, ply, one * 0, one * 0),
        lambda: build.retime([(b"Site", b"lichess.org"), (b"TimeControl", control)], moves, times),
        lambda: build.book_counts(blob, one, one, 40),
        lambda: build.bucket_lines(one, blob, np.zeros(1, np.uint64)),
        lambda: build.shared_lines(one * 0, one, np.ones(1, np.int8), blob),
        lambda: novelties_in(build, rng.sample(blobs, 20), blob, ply),
        lambda: build.OpeningTable(["8/8/8/8/8/8/8/K1k5 w"]).deepest(blob),
        lambda: run_of(build, [moves] * 17, checks_moves=rng.random() < 0.5, key_bits=rng.randint(1, 28)),
    ):
        with suppress(ValueError):
            read()


def fuzz_tensors(rng, build):
    """Samples pass through a temporary file, so they are damaged too."""
    _, blobs, readings, _ = seeds()
    blob = strings(build, mutated(rng, rng.choice(blobs), [rng.randbytes(2), rng.choice(blobs)[:9]]))
    timed = strings(build, rng.choice([b"", mutated(rng, rng.choice(readings), [b"\xff" * 6])]))
    one, facts, shards = np.array([1]), [np.ones(1, np.float32)] * 3, rng.choice([1, 1, 3])
    matches = rng.choice([None, (np.array([0, 1, 1, 2]), np.array([rng.randrange(-1, 30) for _ in range(4)]))])
    with suppress(ValueError):
        counts, chosen = build.SampleChooser(0, shards, rng.randrange(99)).choose(one, blob, matches)
        [count], [bits] = arrow.to_array(counts, pa.int64()).to_pylist(), arrow.to_array(chosen, schemas.BLOB)
        samples = np.empty((count, build.SAMPLE_WORDS), np.uint64)
        build.make_samples(samples, one, blob, timed, strings(build, mutated(rng, bits.as_py())), *facts)
        fill_batch(rng, build, samples)
    noise = exact(rng.randbytes(8 * build.SAMPLE_WORDS * 20)).view(np.uint64).reshape(20, -1)
    fill_batch(rng, build, noise & np.roll(noise, rng.randrange(2)))


def fill_batch(rng, build, samples):
    order, hashes = np.empty(len(samples), np.uint32), np.empty(len(samples), np.uint64)
    order = order[: build.first_samples(samples, order, hashes, 0, rng.randint(1, 2))]
    build.shuffle(order, rng.getrandbits(64))
    build.fill_tensors(empty_batch(len(order), legal=True), 0, samples, order)


@cache
def extension():
    """A connection with the extension, and the names of its functions of a blob and a ply."""
    connection = connect_with_extension(threads=1)
    query = "SELECT function_name FROM duckdb_functions() WHERE parameter_types = ['BLOB', 'INTEGER'] ORDER BY 1"
    return connection, [name for (name,) in connection.sql(query).fetchall() if name.startswith("_")]


def fuzz_sql(rng, build):
    """Each column must refuse a damaged game or get through it, with its neighbours in the same chunk."""
    connection, ply_functions = extension()
    _, blobs, readings, fens = seeds()
    games = [
        {
            "moves": rng.choice(
                [None, *[mutated(rng, rng.choice(blobs), [rng.randbytes(2), rng.choice(blobs)[:9]])] * 9]
            ),
            "times": mutated(rng, rng.choice(readings), [b"\xff" * 6]),
            "fen": mutated(rng, rng.choice(fens)).decode("latin-1"),
            "text": mutated(rng, rng.choice([b"e2e4", b"Event\nA\nA", b"\n=1\n="])).decode("latin-1"),
            "number": rng.getrandbits(45),
        }
        for _ in range(rng.choice([1, 1, 3]))
    ]
    connection.register("games", pa.Table.from_pylist(games))
    plies = rng.choice(["_plies(0, 3)", "_plies(1, 200)", "[9, NULL, 2, -1, 2147483647, 1]"])
    calls = [f"{name}({rng.choice(['moves', 'moves', 'times'])}, ply)" for name in rng.sample(ply_functions, 4)]
    others = [
        *("movetext(moves)", "fen_at(moves, ply)", "pattern_ply(moves, 'K:g1')", "_first_arrival(fen, '', moves)"),
        *("_opening(moves, fen)", "_stored_fen_before(1, ply, text, fen, number)", "_headers(text, fen, text)"),
    ]
    for call in (*calls, rng.choice(others)):
        with suppress(duckdb.InvalidInputException):
            found = connection.sql(f"SELECT {call} FROM (SELECT *, unnest({plies}) AS ply FROM games)").to_arrow_table()
            found.validate(full=True)


@cache
def sound_run(key_bits):
    run = run_of(native, seeds()[1] * 5, key_bits=key_bits)
    assert with_right_checksums(bytearray(run), run) == run
    return run


def mix64(key, word):
    for _ in range(2):
        key = (key ^ word) * 0x9E3779B97F4A7C15 % 2**64
        word = key >> 32
    return key ^ word


def checksum(data, seed):
    whole = len(data) // 8 * 8
    totals = np.frombuffer(data[:whole], np.uint64).cumsum()
    for word in (len(data) + 1, int(totals[-1:].sum()), int(totals.sum()), int.from_bytes(data[whole:], "little")):
        seed = mix64(seed, word)
    return seed % 2**32


def with_right_checksums(run, sound):
    """Mend the checksums of a damaged run's footer and blocks, so that the damage gets past them."""
    games, parts, id_offsets, log_bytes, _, slot_bits = struct.unpack("<8x4I2H20x", sound[-48:])
    slots_start = len(sound) - 48 - log_bytes - 4 * id_offsets - 32 * games - 8 * (parts + 1) - (20 << slot_bits)
    for number in range(1 << slot_bits):
        offset, size, lists, entries = struct.unpack_from("<4I", run, slots_start + 20 * number)
        total = checksum(run[offset : offset + size], mix64(number, lists << 32 | entries))
        struct.pack_into("<I", run, slots_start + 20 * number + 16, total)
    struct.pack_into("<Q", run, len(run) - 16, checksum(run[-48:-16], 0))
    return run


def fuzz_run(rng, build):
    sound = sound_run(rng.choice([3, 12, 28]))
    data, games = bytearray(sound), bytearray(games_file_of(seeds()[1] * 5))
    for _ in range(rng.choice([1, 3, 100, 3000])):
        damaged = rng.choice([data, data, games])
        damaged[-rng.randint(1, rng.choice([40, len(damaged)]))] = rng.choice([0, 255, rng.randrange(256)])
    fen = rng.choice(["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", rng.choice(seeds()[3]).decode()])
    data = with_right_checksums(data, sound)
    games, blob, zero = exact(games), strings(build, rng.choice(seeds()[1])), np.zeros(1, np.int64)
    among = rng.choice([None, np.arange(0, 3000, rng.randint(1, 900))]), rng.choice([None, ((0, 9), (0, 9), (0, 9), 5)])
    for read in (
        lambda run: run.look_up(build.Position(fen), lambda part: games).arrivals(*among),
        lambda run: run.look_up(build.Position(fen), lambda part: games).tally(build.MoveTallies(), *among),
        lambda run: run.scan(matcher_for(rng, build, [], "KA*vKP*"), games, *among),
        lambda run: run.scan(matcher_for(rng, build, [rng.choice(PATTERNS)]), games, *among),
        lambda run: build.games_along(run, lambda part: games, blob, zero, zero),
        lambda run: (run.games_of(True, 0), run.digest()),
    ):
        with suppress(ValueError):
            read(build.Run(exact(data), range(1)))
    with tempfile.TemporaryDirectory() as folder, suppress(duckdb.InvalidInputException):
        Path(folder, "run").write_bytes(data)
        Path(folder, "games").write_bytes(games)
        extension()[0].execute(
            "SELECT _arrivals(?, '', ?, 0, [?])", [fen, f"{folder}/run", f"{folder}/games"]
        ).fetchall()


TARGETS = [fuzz_text] * 4 + [fuzz_fen, fuzz_packed] * 2 + [fuzz_pattern, fuzz_run, fuzz_hashes, fuzz_sql, fuzz_table]
TARGETS += [fuzz_tensors]


def fuzz(seed):
    rng = random.Random(seed)
    rng.choice(TARGETS)(rng, rng.choice(BUILDS))


def main(seconds, first_seed=0):
    deadline = time.monotonic() + seconds
    for seed in itertools.count(first_seed):
        print(seed, end="\r", flush=True)  # a sanitizer ends the process with no traceback
        fuzz(seed)
        if time.monotonic() > deadline:
            print(f"\n{seed + 1 - first_seed:,} rounds")
            return


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
