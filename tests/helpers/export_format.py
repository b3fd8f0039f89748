"""The rules of the PGN standard's export format, checked with none of pgnlake's code; and what other readers say."""

import io
import itertools
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

import chess.pgn

PGN_EXTRACT = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
ROSTER = ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")

_USUAL_NAMES = "Annotator BlackElo ECO EventDate FEN PlyCount SetUp TimeControl UTCDate UTCTime Variant WhiteElo"
_USUAL_CASE = {name.lower(): name for name in _USUAL_NAMES.split()}
_TAG = re.compile(r'\[([A-Z][A-Za-z0-9_]*) "((?:[^"\\]|\\["\\])*)"\]')
_DATE = re.compile(r"(\d{4}|\?{4})\.(0[1-9]|1[0-2]|\?\?)\.(0[1-9]|[12]\d|3[01]|\?\?)")
_TOKEN = re.compile(r"\{[^}]*\}|[^ \n]+")
_SAN = re.compile(
    r"([KQRBN][a-h]?[1-8]?x?[a-h][1-8]|([a-h]x)?[a-h][1-8](=[KQRBN])?|[QRBNP]@[a-h][1-8]|O-O(-O)?|--)[+#]?"
)
_PGN_EXTRACT_MESSAGE = re.compile(
    r"^(?:Ambiguous|Bishop's|End of|Failed|Illegal|Inconsistent|Indicated|Internal|King's|Kingside|Knight|Missing|No"
    r"|Null|Operator|Queen's|Queenside|Rook's|Single|Symbol|Too|Unknown|Unmatched|Warning:) \S*[a-z')](?=[ .:])",
    re.MULTILINE,
)


def games_in(text):
    """Each game's tags, as a list of pairs, and its movetext."""
    *sections, rest = text.split("\n\n")
    assert rest == "", "a game must end with an empty line"
    for header, movetext in zip(sections[::2], sections[1::2], strict=True):
        tags = [_TAG.fullmatch(line) for line in header.split("\n")]
        assert all(tags), header
        yield [(tag[1], re.sub(r"\\(.)", r"\1", tag[2])) for tag in tags], movetext


def assert_export_format(text, *, unplayed=()):
    """`unplayed` has the numbers, from 0, of games whose movetext is not SAN: matches, and unknown variants."""
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]", text)
    for number, (pairs, movetext) in enumerate(games_in(text)):
        tags = dict(pairs)
        _check_tags([name for name, _ in pairs], tags)
        _check_lines(movetext)
        *tokens, marker = _TOKEN.findall(movetext)
        assert marker == tags["Result"]
        if number not in unplayed:
            _check_moves(tokens, tags.get("FEN", "- w - - 0 1").split(" "))


def _check_tags(names, tags):
    assert names[:7] == ROSTER, names
    assert names[7:] == sorted(names[7:]), names
    assert len({name.lower() for name in names}) == len(names), names
    assert all(_USUAL_CASE.get(name.lower(), name) == name for name in names), names
    assert all(tags[name].strip() for name in ROSTER), tags
    assert tags["Result"] in RESULTS, tags
    assert tags.get("SetUp", "0") == ("1" if "FEN" in tags else "0"), tags
    for name, value in tags.items():
        if name.endswith("Date"):
            assert _DATE.fullmatch(value), tags
            assert "?" in value or date.fromisoformat(value.replace(".", "-"))


def _check_lines(movetext):
    for line in movetext.split("\n"):
        assert not re.search(r"^$|^[ %\[]|  | $", line), line
        # A word is never split, and a line never starts with [ or %.
        assert len(line) < 80 or not re.search(r" [^%\[]", line), line
    for line, below in itertools.pairwise(re.sub(r"\{[^}]*\}", _blotted, movetext).split("\n")):
        word = below.split(" ")[0]
        assert "~" in word or word[-2:].lower() in ("a.", "b.") or len(f"{line} {word}".encode()) >= 80, line


def _blotted(comment):
    """The standard does not say how to fill a comment's lines."""
    return "\n".join("~" * len(line.encode()) for line in comment[0].split("\n"))


def _check_moves(tokens, fen):
    assert len(fen) >= 6, fen
    ply = 2 * int(fen[-1]) + (fen[1] == "b")  # of the next move
    outer = []
    number = None
    follows_move = False
    for token in tokens:
        if _SAN.fullmatch(token):
            wanted = f"{ply // 2}." if ply % 2 == 0 else None if follows_move else f"{ply // 2}..."
            assert number == wanted, (number, token)
            ply, number, follows_move = ply + 1, None, True
            continue
        assert number is None, (number, token)
        if token == "(":
            outer.append(ply)
            ply -= 1
        elif token == ")":
            ply = outer.pop()
        elif re.fullmatch(r"\d+\.(\.\.)?", token):
            number = token
            continue
        else:
            assert re.fullmatch(r"\$\d+|\{[^}]+\}", token), token
        follows_move = False
    assert (outer, number) == ([], None)


class _ErrorsOnly(chess.pgn.BaseVisitor):
    def begin_game(self):
        self.errors = []

    def handle_error(self, error):
        self.errors.append(error)

    def result(self):
        return self.errors


def python_chess_errors(pgn):
    """How many errors of each kind it finds in these bytes."""
    file = io.TextIOWrapper(io.BytesIO(pgn), "utf-8", "replace")
    games = iter(lambda: chess.pgn.read_game(file, Visitor=_ErrorsOnly), None)
    return Counter(" ".join(re.findall("[a-z]+", str(error))[:2]) for errors in games for error in errors)


def pgn_extract_errors(pgn):
    """How many messages of each kind it prints for these bytes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.pgn").write_bytes(pgn)
        command = [PGN_EXTRACT, "-s", "--quiet", "-r", "in.pgn"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, check=False).stderr.decode(errors="replace")
    # Each message is told by its first words. The other lines give its place, the board and the players.
    return Counter(_PGN_EXTRACT_MESSAGE.findall(printed))


def new_errors(source, export):
    """The kinds of error that a reader finds more often in the export than in the source."""
    found = set()
    for errors_in in [python_chess_errors, pgn_extract_errors] if PGN_EXTRACT else [python_chess_errors]:
        if errors := errors_in(export):
            found |= set(errors - errors_in(source))
    return found
