"""Chess with no database, for the page: a line of moves, the first game of a text, and the core's tables of names."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from pgnlake.ext import arrow, native
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.queries import kernels
from pgnlake.queries.search.replay.probes import ORTHODOX as ORTHODOX
from pgnlake.queries.search.selection import Selection
from pgnlake.store.errors import QueryError

VARIANTS, SPEEDS, MOTIFS = native.VARIANTS, native.SPEEDS, native.MOTIFS
GLYPH_SIGNS, SIDED_SIGNS = native.GLYPH_SIGNS, native.SIDED_SIGNS


@dataclass(frozen=True)
class Line:
    """A start, some moves, and how many of them have been played."""

    variant: str | None
    """None takes the rules from the FEN, and is otherwise standard chess."""
    fen: str | None
    """None for the variant's usual start. As in a search by FEN, it keeps any castling right that Chess960 allows."""
    movetext: str = ""
    at: int | None = None
    """None for the line's end."""

    def check(self) -> None:
        """Raise QueryError unless the position and the moves are legal."""
        _ = self._packed

    def tags(self) -> str:
        """Return the PGN that sets up the start. A short FEN gets all the rights that it could have."""
        return f'[FEN "{_with_castling_files(self.full_start_fen)}"]\n\n' if self._start else ""

    @property
    def full_start_fen(self) -> str:
        return self._start.completions[0].fen if self._start else self.fens[0]

    @cached_property
    def sans(self) -> list[str]:
        return self._column("san") if self.movetext else []

    @cached_property
    def fens(self) -> list[str]:
        """The position at each ply, from the start on."""
        if self.has_bughouse_pockets:
            assert self._start
            fens = [self._start.completions[0].fen]
            for uci in self._column("uci"):
                fens.append(next(fen for _, each, fen in self.moves_from(fens[-1]) if each == uci))
            return fens
        return [kernels.start_fen(self._packed), *self._column("fen")]

    @property
    def ply(self) -> int:
        return len(self.sans) if self.at is None else min(self.at, len(self.sans))

    @cached_property
    def rules(self) -> str:
        """The variant that was given, or else the one in the low five bits of the packed moves' second byte."""
        return self.variant or str(VARIANTS[self._packed[0].as_py()[1] & 0x1F])

    @property
    def has_position(self) -> bool:
        return bool(self.fen or self.ply)

    @property
    def has_bughouse_pockets(self) -> bool:
        return self.variant == "bughouse" and self._start is not None and not self._start.ignores_pockets_and_checks

    def selection(self) -> Selection:
        """Return the keywords that search for the position. What a short FEN leaves open stays open after moves."""
        if self._start and self._start.short_fen:
            return {"fen": self._shorten(self.fens[self.ply]), "variant": self._searched_variant}
        return {"moves": self.tags() + " ".join(self.sans[: self.ply]), "variant": self._searched_variant}

    def moves_from(self, fen: str) -> list[tuple[str, str, str]]:
        """Return each legal move as SAN, UCI and the FEN after it. In bughouse any piece may yet come to be dropped."""
        return list(kernels.position(fen, self.rules).moves(any_drop=self.rules == "bughouse").values())

    def short_fens_after(self) -> dict[str, str]:
        """Return, by UCI, the short FEN after each move that some completion of a short FEN allows."""
        if not (self._start and self._start.short_fen):
            return {}
        position = kernels.position(self._shorten(self.fens[self.ply]), self._searched_variant)
        return {
            uci: self._shorten(fen)
            for each in position.completions
            for _, uci, fen in each.moves(any_drop=position.ignores_pockets_and_checks).values()
        }

    def describe(self) -> dict[str, Any]:
        """Return what the board needs. It takes nothing from the database, so that no search can hold it up."""
        fen = self.fens[self.ply]
        moves = zip(self.sans, self._column("uci"), self.fens[1:], strict=True)
        legal = (move for move in self.moves_from(fen) if move[0] != "--")
        return {
            "start": self.fens[0],
            "rules": self.rules,
            "line": [{"san": san, "uci": uci, "fen": after} for san, uci, after in moves],
            "legal": [{"san": san, "uci": uci, "fen": after} for san, uci, after in legal],
            "ending": kernels.position(fen, self.rules).ending,
        }

    def in_variant(self, variant: str | None) -> "Line | None":
        """Return as much of the line as other rules allow, or None if they do not allow its start."""

        def part(plies: int) -> "Line":
            return replace(self, variant=variant, movetext=" ".join(self.sans[:plies]))

        first_illegal = bisect_left(range(len(self.sans) + 1), True, key=lambda plies: not part(plies)._is_legal())
        return part(first_illegal - 1) if first_illegal else None

    def with_canonical_fen(self) -> "Line":
        """Rewrite a pasted FEN. Its castling rights are those that an import would keep, since KQkq is often stale."""
        if not (self.fen and self._start):
            return self
        fields = (self._start.short_fen or self._start.fen).split()
        if len(fields) > 2:
            imported = kernels.pack(f'[FEN "{" ".join(self.fen.split())}"]\n\n', self.variant or self._start.variant)
            fields[2] = kernels.start_fen(imported).split()[2]
        return Line(self.variant, " ".join(fields), self.movetext)

    def _shorten(self, fen: str) -> str:
        assert self._start
        assert self._start.short_fen
        fields = fen.split()[: len(self._start.short_fen.split())]
        if self._start.ignores_pockets_and_checks or self.variant == "bughouse":
            fields[0] = fields[0].partition("[")[0]
        return " ".join(fields)

    def _is_legal(self) -> bool:
        try:
            self.check()
        except QueryError:
            return False
        return True

    @cached_property
    def _start(self) -> native.Position | None:
        return kernels.position(self.fen, self.variant) if self.fen else None

    @cached_property
    def _packed(self) -> arrow.Array:
        start_rules = self._start.completions[0].variant if self._start else None
        return kernels.pack(self.tags() + self.movetext, self.variant or start_rules)

    @property
    def _searched_variant(self) -> str | None:
        """Unless the user chose one of them, standard chess and Chess960 are searched together."""
        return self.variant or (None if self.rules in ORTHODOX else self.rules)

    def _column(self, name: str) -> list[str]:
        values: list[str] = kernels.replay(name, self._packed)[0].as_py()
        return values


def rank_of(fen: str, number: int) -> str:
    """Return a rank's eight squares, from the a-file on, with a dot for each empty one."""
    rank = re.split(r"[/\[ ]", fen.replace("~", ""))[8 - number]
    return re.sub(r"\d", lambda empty: "." * int(empty[0]), rank)


def _with_castling_files(fen: str) -> str:
    """Name each castling right by its rook's file. In a FEN tag, a K or Q that only Chess960 allows may be dropped."""
    board, turn, rights, rest = fen.split(" ", 3)
    white, black = rank_of(fen, 1), rank_of(fen, 8)
    rights = rights.replace("K", "ABCDEFGH"[white.rfind("R")]).replace("Q", "ABCDEFGH"[white.find("R")])
    rights = rights.replace("k", "abcdefgh"[black.rfind("r")]).replace("q", "abcdefgh"[black.find("r")])
    return f"{board} {turn} {rights} {rest}"


class ParsedGame(NamedTuple):
    row: dict[str, Any]
    """Its columns of `games`."""
    sans: list[str]
    problems: list[dict[str, Any]]
    """Its rows of `problems`, and those that belong to no game."""
    games_in_text: int


def parse_first_game(pgn: str) -> ParsedGame | None:
    """Read the first game of a text, just as an import would. Return None if there is none."""
    text = f"{pgn}\n".encode()
    tables = to_batches(native.Batch(text, stop=len(text), end="end", column=0, keep_games=True), "")
    if "games" not in tables:
        return None
    first = tables["games"].slice(0, 1)
    [row] = first.to_pylist()
    problems = tables["problems"].to_pylist() if "problems" in tables else []
    own = [problem for problem in problems if problem["game_id"] in (None, row["game_id"])]
    sans = kernels.replay("san", first["packed_moves"])[0].as_py() if row["complete"] else []
    return ParsedGame(row, sans, own, len(tables["games"]))
