"""Files in which it is hard to tell where a game starts."""

import json
import random

from helpers.support import ROOT
from pgnlake.ext import native

CASES = [case["pgn"].encode() for case in json.loads((ROOT / "tests/cases/files.json").read_bytes()) if "pgn" in case]
CLASSICS = (ROOT / "examples/classics.pgn").read_bytes()
LOOKAHEAD = native.LOOKAHEAD_BYTES
GAME = b'[Event "Plain"]\n[Result "1-0"]\n\n1. e4 {[%clk 0:03:00]} e5 $1 (1... c5) 2. Nf3 {good} 1-0\n\n'
DOUBTFUL = [
    b'[TimeControl "90+30"]\n\n1. e4 {[%clk 1:30]} e5 {[%eval 27,21] so} *',
    b'[TimeControl "5400"]\n\n1. e4 {[%clk 1:30]} e5 {[%clk 1:\n29][%timestamp 3]} *',
    b'[Site "ChessGUI"]\n\n{[%evp 0,1,5,9]} 1. e4 {0.30/9 4} e5 {[%eval 0,05]} *',
]


def joined(seed, texts, separators=(b"",), size=20 * LOOKAHEAD):
    chance = random.Random(seed)
    text = b""
    while len(text) < size:
        text += b"".join(each + chance.choice(separators) for each in chance.sample(texts, len(texts)))
    return text


def quoting_game(lines):
    return b'[Event "Real"]\n\n1. e4 {compare\n' + b'\n[Event "Quoted"]\n1. d4 d5\n' * lines + b"} e5 *\n\n"


AWKWARD = {
    "cases": joined(1, CASES),
    "cases with gaps": joined(2, CASES, [b"\n", b"\n\n", b" ", b"\r\n\r\n"]),
    "quoted tags": joined(3, [GAME, *map(quoting_game, [1, 2, 30, 300])]),
    "CR": joined(4, [*CASES, CLASSICS]).replace(b"\r\n", b"\n").replace(b"\n", b"\r"),
    "CRLF": joined(5, [*CASES, CLASSICS]).replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "one line": joined(6, [CLASSICS, GAME, '[White "Réti"] 1. e4 Ke7 * é '.encode()]).replace(b"\n", b" "),
    "no tags": joined(7, [b"1. e4 e5 2. Nf3 1-0", b"1. d4 d5", b"1.c4 Ke7 *", b"e4 c5 *"], [b"\n", b"\n\n"]),
    "no numbers": joined(12, [b"e4 e5 Nf3 Nc6", b"d4 d5 c4 Ke3 a3", b"f3 e5 g4 Qh4#", b"Sf3 d5 g3"], [b"\n", b"\n\n"]),
    "French": b"1. Cf3 Cf6 *\n\n" * 5 + joined(13, [b"1. e4 e5 2. Re2 *", b"1. h4 a5 2. Rh3 *", GAME], [b"\n\n"]),
    "headings": joined(14, [GAME, b'[Event "Open"]\n\n1. e4 e5\n\n#2\n' + b"word " * 600], [b"\n\n"]) + GAME[:40],
    "doubtful readings": joined(15, [GAME, *DOUBTFUL], [b"\n\n"]),
    "stray text": joined(8, [GAME, b"Round 3\n\n[see below]\n", b"words " * 900, b"{a note}\n", b"%skip\n"]),
    "unclosed comments": joined(9, [GAME, CLASSICS, b'[Event "Open"]\n\n1. e4 {' + b"and on " * 700 + b"\n\n"]),
    "no closing brace at all": joined(10, [b'[Event "Open"]\n\n1. e4 {so\n\n', b'[Event "B"]\n\n1. d4 *\n\n']),
    "long gaps": joined(11, [GAME, b'[Event "Tags"]', b"1. e4"], [b"\n" * 3000, b" " * 3000, b"\r\n" * 1501]),
}
