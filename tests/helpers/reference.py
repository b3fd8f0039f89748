"""A second opinion: seeded random games, and the rows that python-chess says each view should hold."""

import io
import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

import chess
import chess.pgn
import chess.polyglot

# Each leads quickly to something that games from the usual start seldom show.
RICH_STARTS = (
    "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 3 17",
    "5k2/8/8/8/8/8/8/R3K2R w KQ - 0 30",  # castling gives check
    "4k3/pppppppp/8/1P1P1P1P/p1p1p1p1/8/8/4K3 b - - 0 30",
    "8/2p1p3/8/K2P3r/R2p3k/8/2P1P3/8 w - - 0 40",  # en passant would clear a rank and expose a king
    "3r3k/2p1p3/8/3P4/8/8/8/3K4 b - - 0 40",  # the pawn that could take en passant is pinned
    "1n2k1n1/P1P3PP/8/8/8/8/pp3p1p/1N1K2N1 w - - 0 50",
    "6rk/6pp/8/Q1Q5/8/Q1Q5/6PP/6RK w - - 0 60",
    "7k/8/1n3n2/8/1n3n2/8/R6R/K7 b - - 0 60",
    "7k/8/5K2/8/8/8/8/6Q1 w - - 0 70",
    "4k3/8/2b5/8/3n4/4B3/8/4K3 w - - 0 80",
    "4k2r/8/8/8/8/8/8/R3K3 w - - 96 90",
)

_COMMAND = re.compile(r"\[%(clk|emt|eval)\s+([-+#\d:.]+)(?:,(\d+))?\s*\]")
_REMARKS = ("a plan", "not 1. e4 (or 1-0)", " two\n  lines ", "Grünfeld; [sic]", "[%csl Ga1]", "$5 !")


def random_start(rng, *, chess960=False):
    if not chess960:
        return chess.Board(rng.choice(RICH_STARTS) if rng.random() < 0.7 else chess.STARTING_FEN)
    board = chess.Board.from_chess960_pos(rng.randrange(960))
    if rng.random() < 0.7:  # clear the way for castling
        for square in chess.SquareSet(board.knights | board.bishops | board.queens):
            if rng.random() < 0.8:
                board.remove_piece_at(square)
    return board


def random_move(rng, board):
    """A legal move, with the rare kinds made likely; None if there is none."""
    moves = list(board.legal_moves)
    return rng.choices(moves, [_weight(board, move) for move in moves])[0] if moves else None


def _weight(board, move):
    if board.is_castling(move) or board.is_en_passant(move):
        return 40
    if len(board.move_stack) > 1 and move.to_square == board.move_stack[-2].from_square:
        return 8
    is_double_step = board.pawns >> move.from_square & 1 and abs(move.to_square - move.from_square) == 16
    return 4 if move.promotion or is_double_step or board.is_capture(move) else 1


def random_position(rng, *, chess960=False):
    board = random_start(rng, chess960=chess960)
    for _ in range(rng.randrange(30)):
        if move := random_move(rng, board):
            board.push(move)
    return board


def random_game(rng, *, chess960=False, plies=60, variations=False, notes=False, clocks=False):
    """The PGN of a game of at most `plies` plies. `notes` are comments and NAGs; `clocks` include evals."""
    board = random_start(rng, chess960=chess960)
    tags = {"Event": "Random", "White": f"W{rng.randrange(9)}", "WhiteElo": rng.randrange(1000, 2900)}
    if clocks:
        tags["TimeControl"] = rng.choice(["300+0", "180+2", "600+5", "-"])
    words = _random_line(rng, board, rng.randint(1, plies), 3 * variations, notes, clocks)
    tags["Result"] = board.result()
    return game_text(board.root(), " ".join([*words, tags["Result"]]), **tags)


def game_text(start, movetext, **tags):
    if start.chess960:
        tags["Variant"] = "Chess960"
    if start.fen() != chess.STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": start.fen()}
    header = "".join(f'[{name} "{value}"]\n' for name, value in ({"Event": "?"} | tags).items())
    return f"{header}\n{movetext}\n\n"


def _random_line(rng, board, plies, depth, notes, clocks):
    words = [f"{{{rng.choice(_REMARKS)}}}"] if notes and rng.random() < 0.2 else []
    for step in range(plies):
        if not (move := random_move(rng, board)):
            break
        if board.turn == chess.WHITE or step == 0 or words[-1][-1] in "})":
            words.append(f"{board.fullmove_number}{'.' if board.turn else '...'}")
        words.append(board.san(move))
        while notes and rng.random() < 0.15:
            words.append(rng.choice([f"${rng.randint(1, 255)}", "!", "?!", f"{{{rng.choice(_REMARKS)}}}"]))
        if clocks and rng.random() < 0.9:
            words.append(_random_commands(rng))
        while depth and rng.random() < 0.15:
            line = _random_line(rng, board.copy(), rng.randint(1, 5), depth - 1, notes, clocks)
            words.append(f"({' '.join(line)})")
        board.push(move)
        if board.is_insufficient_material() or (board.is_repetition() and rng.random() < 0.7):
            break
    return words


def _random_commands(rng):
    commands = [f"[%clk 0:{rng.randrange(3):02}:{rng.randrange(60):02}{rng.choice(['', '', '.7'])}]"]
    if rng.random() < 0.2:
        commands.append(f"[%emt 0:00:{rng.randrange(60):02}]")
    if rng.random() < 0.5:
        score = rng.choice([f"{rng.uniform(-9, 9):.2f}", f"#{rng.choice([-12, -1, 1, 7])}"])
        commands.append(f"[%eval {score}{rng.choice(['', ',24'])}]")
    rng.shuffle(commands)
    return f"{{ {' '.join(commands)} }}"


def position_key(board):
    """Polyglot's own rule ignores pins, so an en passant square that cannot be used is taken off first."""
    if board.ep_square is not None and not board.has_legal_en_passant():
        board = board.copy(stack=False)
        board.ep_square = None
    key = chess.polyglot.zobrist_hash(board)
    return key - (key >> 63 << 64)


def material(board):
    return "v".join(
        "".join(letter * len(board.pieces(chess.PIECE_SYMBOLS.index(letter), color)) for letter in "kqrbnp").upper()
        for color in (chess.WHITE, chess.BLACK)
    )


def ending(board):
    verdicts = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient_material": board.is_insufficient_material(),
        "repetition": board.is_repetition(3),
        "fifty_moves": board.halfmove_clock >= 100,
    }
    return next((name for name, holds in verdicts.items() if holds), None)


def expected_rows(games):
    """Rows as dicts, by view, for games that are numbered from 1. `keys` has each position's key.

    Raises ValueError for a game that python-chess cannot read.
    """
    views = defaultdict(list)
    for game_id, text in enumerate(games, 1):
        for view, rows in game_rows(text).items():
            views[view] += [{"game_id": game_id} | row for row in rows]
    return dict(views)


def game_rows(text):
    return chess.pgn.read_game(io.StringIO(text), Visitor=_RowCollector)


class _RowCollector(chess.pgn.BaseVisitor):
    def __init__(self):
        self.views = defaultdict(list)
        self.tags = {}
        self.lines = [{"variation": 0, "ply": 0}]
        self.opened = 0
        self.board = None
        self.readings = defaultdict(dict)

    def visit_header(self, name, value):
        self.tags[name] = value
        self._add_numbered("tags", name=name, value=value)

    def visit_board(self, board):
        if len(self.lines) == 1:
            self.board = board
            place = {"ply": len(board.move_stack)}
            self.views["positions"].append(place | {"fen": board.fen(), "material": material(board)})
            self.views["keys"].append(place | {"key": position_key(board)})

    def begin_variation(self):
        self.opened += 1
        self.lines.append({"variation": self.opened, "ply": self.lines[-1]["ply"] - 1})

    def end_variation(self):
        self.lines.pop()

    def visit_move(self, board, move):
        self.lines[-1]["ply"] += 1
        row = {"ply": self.lines[-1]["ply"], "san": board.san(move), "uci": board.uci(move)}
        if len(self.lines) == 1:
            self.views["moves"].append(row | _move_facts(board, move))
            return
        board.push(move)
        row |= {"parent_variation": self.lines[-2]["variation"], "fen": board.fen()}
        board.pop()
        self.views["variations"].append(self.lines[-1] | row)

    def visit_nag(self, nag):
        self._add_numbered("nags", **self.lines[-1], nag=nag)

    def visit_comment(self, text):
        if len(self.lines) == 1 and (ply := self.lines[0]["ply"]):
            for command in _COMMAND.findall(text):
                self.readings[ply] |= _reading(*command)
            text = _COMMAND.sub(" ", text)
        if text.split():
            self._add_numbered("comments", **self.lines[-1], text=" ".join(text.split()))

    def result(self):
        fens = [row["fen"] for row in self.views["positions"]]
        for ply, row in enumerate(self.views["moves"], 1):
            row |= {"fen_before": fens[ply - 1], "fen": fens[ply], "match_ply": None} | self._readings_at(ply)
        self.views["variations"].sort(key=lambda row: row["variation"])
        self.views["games"].append(
            {
                "variant": "chess960" if self.board.chess960 else "standard",
                "start_fen": None if fens[0] == chess.STARTING_FEN else fens[0],
                "final_fen": fens[-1],
                "ply_count": len(fens) - 1,
                "ending": ending(self.board),
                "complete": True,
            }
        )
        return self.views

    def _add_numbered(self, view, **row):
        self.views[view].append({"seq": len(self.views[view]) + 1} | row)

    def _readings_at(self, ply):
        now = self.readings[ply]
        row = {name: now.get(name) for name in ("clock", "elapsed", "eval_cp", "eval_mate", "eval_depth")}
        row["clock_before"] = self.readings[ply - 2].get("clock")
        row |= {f"{name}_before": self.readings[ply - 1].get(name) for name in ("eval_cp", "eval_mate")}
        control = re.fullmatch(r"(\d+)(?:\+([\d.]+))?", self.tags.get("TimeControl", ""))
        if control and row["elapsed"] is None and None not in (row["clock"], row["clock_before"]):
            elapsed = round(row["clock_before"] + self._increment(ply, *control.groups()) - row["clock"], 3)
            row["elapsed"] = elapsed if elapsed >= 0 else None
        return row

    def _increment(self, ply, base, increment):
        """On Lichess a berserk player gets none, and neither does a move that ends the game."""
        if "lichess.org" in self.tags.get("Site", ""):
            is_berserk = abs(2 * self.readings[2 - ply % 2].get("clock", -9) - int(base)) <= 1
            is_berserk |= self.tags.get(("BlackBerserk", "WhiteBerserk")[ply % 2]) == "true"
            is_over = self.board.is_game_over() or self.board.halfmove_clock >= 100
            if is_berserk or (is_over and ply == len(self.board.move_stack)):
                return 0
        return float(increment or 0)


def _reading(command, value, depth):
    if command != "eval":
        seconds = sum(Decimal(part) * 60**place for place, part in enumerate(reversed(value.split(":"))))
        return {"clock" if command == "clk" else "elapsed": float(seconds)}
    reading = {"eval_depth": int(depth) if depth else None}
    if value.startswith("#"):
        return reading | {"eval_mate": int(value[1:])}
    return reading | {"eval_cp": int((Decimal(value) * 100).to_integral_value(ROUND_HALF_UP))}


def _move_facts(board, move):
    uci = board.uci(move)
    is_castling = bool(move) and board.is_castling(move)
    is_en_passant = board.is_en_passant(move)
    victim = chess.PAWN if is_en_passant else board.piece_type_at(move.to_square)
    facts = {
        "move_number": board.fullmove_number,
        "color": chess.COLOR_NAMES[board.turn],
        "piece": _letter(board.piece_type_at(move.from_square)) if move else None,
        "from_square": uci[:2] if move else None,
        "to_square": uci[2:4] if move else None,
        "captured": _letter(victim) if move and not is_castling else None,
        "promotion": _letter(move.promotion),
        "is_castling": is_castling,
        "is_en_passant": is_en_passant,
    }
    board.push(move)
    facts |= {"is_check": board.is_check(), "is_mate": board.is_checkmate()}
    board.pop()
    return facts


def _letter(piece_type):
    return chess.piece_symbol(piece_type).upper() if piece_type else None
