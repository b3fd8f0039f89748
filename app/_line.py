"""The line on the explorer's board: a start, some moves, and how many of them have been played."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pgnlake.ext import arrow, native
from pgnlake.queries import kernels
from pgnlake.store.errors import QueryError

from .fields import Fields, blamed_on, choice_in, number_in, text_in


@dataclass(frozen=True)
class Line:
    variant: str | None
    """None takes the rules from the FEN, and is otherwise standard chess."""
    fen: str | None
    """None for the variant's usual start."""
    movetext: str = ""
    at: int | None = None
    """None for the line's end."""

    @classmethod
    def of(cls, fields: Fields) -> Self:
        """Raises FieldError unless the position and the moves are legal."""
        variant = choice_in(fields, "variant", native.VARIANTS)
        line = cls(variant, text_in(fields, "fen"), text_in(fields, "moves") or "", number_in(fields, "at"))
        with blamed_on("fen"):
            line.tags()
        with blamed_on("moves"):
            line.check()
        return line

    def check(self) -> None:
        """Raises QueryError unless the position and the moves are legal."""
        _ = self.sans

    def tags(self) -> str:
        """Give the PGN that sets up the start. A short FEN gets all the rights that it could have."""
        return f'[FEN "{self._start.completions[0].fen}"]\n\n' if self._start else ""

    @cached_property
    def sans(self) -> list[str]:
        return self._column("san")

    @cached_property
    def fens(self) -> list[str]:
        """From the start on, as the board shows them."""
        if self.has_bughouse_pockets:
            assert self._start
            fens = [self._start.completions[0].fen]
            for uci in self._column("uci"):
                fens.append(next(fen for _, each, fen in self.moves_from(fens[-1]) if each == uci))
            return fens
        return self._column("position_fen")

    @property
    def ply(self) -> int:
        return len(self.sans) if self.at is None else min(self.at, len(self.sans))

    @property
    def rules(self) -> str:
        return self.variant or variant_of(self._packed)

    @property
    def has_position(self) -> bool:
        return bool(self.fen or self.ply)

    @property
    def has_bughouse_pockets(self) -> bool:
        return self.variant == "bughouse" and self._start is not None and not self._start.ignores_pockets_and_checks

    def search_terms(self) -> dict[str, Any]:
        """Give the keywords of a `Selection` for the position. What a short FEN leaves open stays open after moves."""
        if self._start and self._start.short_fen:
            return {"fen": self._as_short(self.fens[self.ply]), "variant": self.variant or self._unusual_rules()}
        return {
            "moves": self.tags() + " ".join(self.sans[: self.ply]),
            "variant": self.variant or self._unusual_rules(),
        }

    def open_moves(self) -> dict[str, str]:
        """Give the short FEN after each move, by UCI, that what a short FEN leaves open could allow."""
        if not (self._start and self._start.short_fen):
            return {}
        position = kernels.position(**self.search_terms())
        return {
            uci: self._as_short(fen)
            for each in position.completions
            for _, uci, fen in each.moves(any_drop=position.ignores_pockets_and_checks).values()
        }

    def described(self) -> dict[str, Any]:
        """Give what the board needs. It takes nothing from the database, so that no search can hold it up."""
        fen = self.fens[self.ply]
        moves = zip(self.sans, self._column("uci"), self.fens[1:], strict=True)
        return {
            "start": self.fens[0],
            "rules": self.rules,
            "line": [{"san": san, "uci": uci, "fen": after} for san, uci, after in moves],
            "legal": [
                {"san": san, "uci": uci, "fen": after} for san, uci, after in self.moves_from(fen) if san != "--"
            ],
            "ending": kernels.position(fen, self.rules).ending,
        }

    def under(self, variant: str | None) -> "Line | None":
        """Give as much of the line as other rules allow, or None if they do not allow its start."""

        def part(plies: int) -> "Line":
            return replace(self, variant=variant, movetext=" ".join(self.sans[:plies]))

        first_illegal = bisect_left(range(len(self.sans) + 1), True, key=lambda plies: not part(plies)._is_legal())
        return part(first_illegal - 1) if first_illegal else None

    def _as_short(self, fen: str) -> str:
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

    def _unusual_rules(self) -> str | None:
        return None if self.rules in ("standard", "chess960") else self.rules

    def _column(self, name: str) -> list[str]:
        values: list[str] = kernels.replay(name, self._packed)[0].as_py()
        return values

    def moves_from(self, fen: str) -> list[tuple[str, str, str]]:
        """A bughouse partner may yet send any piece."""
        return list(kernels.position(fen, self.rules).moves(any_drop=self.rules == "bughouse").values())


def variant_of(packed_moves: arrow.Array) -> str:
    """Of the first game. docs/storage.md has the layout."""
    number: int = packed_moves[0].as_py()[1] & 0x1F
    return native.VARIANTS[number]
