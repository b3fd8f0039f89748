"""Reading the text of a pattern or of a material balance. docs/searching.md gives the syntax."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import Arrivals, Bounds, as_arrivals
from pgnlake.store.errors import QueryError

_ALL = 2**64 - 1
_ROLES = "PNBRQK"
_BLACK = 8
_PIECES = {letter: 1 << role for role, letter in enumerate(_ROLES, 1)} | {"A": 0b1111110}
_PIECES |= {letter.lower(): pieces << _BLACK for letter, pieces in _PIECES.items()} | {"_": 1}
_CASTLING = 1 << 7
_TURNS = {"w": 0, "white": 0, "b": 1, "black": 1}


class Term(NamedTuple):
    """From `least` to `most` of these pieces stand in this area. Both are sets of bits, as the core has them."""

    pieces: int
    area: int
    least: int
    most: int


class MoveTerm(NamedTuple):
    kinds: int
    roles: int = 0
    victims: int = 0
    wings: int = 0
    origins: int = 0
    targets: int = 0


class Pattern(NamedTuple):
    terms: tuple[Term, ...] = ()
    turn: int | None = None
    move: MoveTerm | None = None

    def mirrored(self) -> "Pattern":
        """With the colours swapped, and the board turned so that each side keeps its own end."""
        terms = tuple(term._replace(pieces=_swapped(term.pieces), area=_flipped(term.area)) for term in self.terms)
        move = self.move and self.move._replace(
            origins=_flipped(self.move.origins), targets=_flipped(self.move.targets)
        )
        return Pattern(terms, None if self.turn is None else 1 - self.turn, move)


def _swapped(pieces: int) -> int:
    return pieces & 1 | (pieces & 0xFE) << _BLACK | pieces >> _BLACK


def _flipped(area: int) -> int:
    return int.from_bytes(area.to_bytes(8, "little"), "big")


def _box(files: str, ranks: str) -> int:
    """Each is one line, or the two at the edges."""
    columns, rows = ([ord(each) - ord(first) for each in sorted(ends)] for ends, first in ((files, "a"), (ranks, "1")))
    return sum(
        1 << 8 * row + file for row in range(rows[0], rows[-1] + 1) for file in range(columns[0], columns[-1] + 1)
    )


_REGIONS = {
    "any": _ALL,
    "center": _box("de", "45"),
    "extended_center": _box("cf", "36"),
    "queenside": _box("ad", "18"),
    "kingside": _box("eh", "18"),
    "white_side": _box("ah", "14"),
    "black_side": _box("ah", "58"),
    "light": 0x55AA55AA55AA55AA,
    "dark": _ALL ^ 0x55AA55AA55AA55AA,
}


class _Fault(Exception):
    def __init__(self, place: int, reason: str) -> None:
        self.place = place
        self.reason = reason

    def pointing_into(self, text: str, kind: str) -> QueryError:
        shown = re.sub(r"\s", " ", text)
        return QueryError(f"bad {kind} at column {self.place + 1}: {self.reason}\n  {shown}\n  {' ' * self.place}^")


@lru_cache(maxsize=256)
def parse_pattern(text: str) -> Pattern:
    try:
        words = list(re.finditer(r"\S+", text))
        if not words:
            raise _Fault(0, "it is empty")
        pattern = Pattern()
        if "/" in words[0][0]:
            pattern = Pattern(_placement_terms(words[0][0], words[0].start()))
            # Only the side to move counts, of a whole FEN's other fields.
            words = [word for word in words[1:] if not re.fullmatch(r"-|\d+|[KQkqA-H]+|[a-h][36]", word[0])]
        for word in words:
            pattern = _with_word(pattern, word[0], word.start())
            if len(pattern.terms) > native.MAX_PATTERN_TERMS - 2 * len(_ROLES):
                raise _Fault(word.start(), "there are too many terms")
        return pattern
    except _Fault as fault:
        raise fault.pointing_into(text, "pattern") from None


def _with_word(pattern: Pattern, word: str, place: int) -> Pattern:
    name, _, value = word.partition(":")
    if word in _TURNS or name == "turn":
        turn = _TURNS.get(value or word)
        if turn is None or pattern.turn is not None:
            raise _Fault(place, "the side to move is given once, as turn:white or turn:black")
        return pattern._replace(turn=turn)
    if name == "move":
        if pattern.move:
            raise _Fault(place, "a pattern has one move; for a series of moves, give several patterns")
        return pattern._replace(move=_move_term(value, place + len("move:")))
    return pattern._replace(terms=(*pattern.terms, _piece_term(word, place)))


def _piece_term(word: str, place: int) -> Term:
    parts = re.fullmatch(r"(!?)([PNBRQKApnbrqka_]*)(:?)([^<>=]*)([<>]?=?)(.*)", word)
    assert parts
    is_negated, letters, colon, areas, comparison, number = parts.groups()
    if not letters or not colon:
        raise _Fault(place + parts.end(2), "a term is piece letters, a colon and squares, as in Nn:d4,e5")
    area = 0
    for part in re.finditer(r"(?:^|(?<=,))[^,]*", areas):
        starts = re.finditer(r"(?:^|(?<=&))[^&]*", part[0])
        area |= reduce(and_, (_area(each[0], place + parts.start(4) + part.start() + each.start()) for each in starts))
    pieces = reduce(or_, map(_PIECES.__getitem__, letters))
    if not comparison:
        return Term(pieces, area, 0, 0) if is_negated else Term(pieces, area, 1, 64)
    if is_negated:
        raise _Fault(place + parts.start(5), "! means none, so it takes no count")
    count = int(number) if re.fullmatch("[0-9]{1,2}", number) else -1
    bounds = {"=": (count, count), ">=": (count, 64), ">": (count + 1, 64), "<=": (0, count), "<": (0, count - 1)}
    least, most = bounds[comparison]
    if count < 0 or not least <= most <= 64:
        raise _Fault(place + parts.start(6), "a count must be a number that a board can meet, as in P:d>=2")
    return Term(pieces, area, least, most)


def _area(text: str, place: int) -> int:
    if text in _REGIONS:
        return _REGIONS[text]
    if re.fullmatch("[a-h](-[a-h])?", text):
        return _box(text[::2], "18")
    if re.fullmatch("[1-8](-[1-8])?", text):
        return _box("ah", text[::2])
    if not re.fullmatch("[a-h][1-8](-[a-h][1-8])?", text):
        regions = ", ".join(_REGIONS)
        raise _Fault(place, f"expected a square, a file, a rank, a line such as a1-h8, or one of {regions}")
    files, ranks = ord(text[-2]) - ord(text[0]), ord(text[-1]) - ord(text[1])
    if abs(files) != abs(ranks) or not files:
        return _box(text[::3], text[1::3])
    step = 8 * (ranks // abs(ranks)) + files // abs(files)
    first = _box(text[0], text[1]).bit_length() - 1
    return sum(1 << first + step * index for index in range(abs(files) + 1))


def _move_term(text: str, place: int) -> MoveTerm:
    """The kinds are those of packed moves."""
    if text.endswith(("+", "#")):
        raise _Fault(place + len(text) - 1, "a pattern cannot ask for check or mate; the view moves has both")
    if castling := re.fullmatch(r"[O0]-[O0](-[O0])?", text):
        return MoveTerm(kinds=_CASTLING, wings=1 if castling[1] else 2, origins=_ALL)
    parts = re.fullmatch(r"([PNBRQK]?)([a-h]?)([1-8]?)([-x@]?)([a-h][1-8])(?:=?([NBRQKnbrqk]))?", text)
    if not parts:
        raise _Fault(place, "expected a move such as Nf5, Bxh7, e2e4, e8=Q or O-O")
    letter, file, rank, sign, target, promotion = parts.groups()
    roles = _PIECES[letter or ("A" if file and rank else "P")]
    kinds = _PIECES[promotion.upper()] if promotion else roles << 8 if sign == "@" else 0b1111111
    victims = 0xFE if sign == "x" else 0xFF
    if roles == _PIECES["P"] and not file and sign not in ("x", "@"):
        file = target[0]
    wings = {"e1c1": 1, "e8c8": 1, "e1g1": 2, "e8g8": 2}.get(text, 0)
    return MoveTerm(
        kinds | _CASTLING * bool(wings), roles, victims, wings, _box(file or "ah", rank or "18"), _box(*target)
    )


def _placement_terms(text: str, place: int) -> tuple[Term, ...]:
    areas: dict[str, int] = {}
    ranks = list(re.finditer(r"(?:^|(?<=/))[^/]*", text))
    for row, rank in enumerate(ranks[:8]):
        if odd := re.search(r"[^PNBRQKApnbrqka_1-8?*]", rank[0]):
            raise _Fault(place + rank.start() + odd.start(), "expected a piece, a count of squares, _, ? or *")
        squares = re.sub("[1-8]", lambda digit: "?" * int(digit[0]), rank[0])
        squares = squares.replace("*", "?" * (9 - len(squares)), 1)
        if len(squares) != 8 or "*" in squares:
            raise _Fault(place + rank.start(), "this rank does not have 8 squares")
        for file, letter in enumerate(squares):
            areas[letter] = areas.get(letter, 0) | 1 << 8 * (7 - row) + file
    if len(ranks) != 8:
        raise _Fault(place + (ranks[8].start() if ranks[8:] else len(text)), "a board has 8 ranks")
    areas.pop("?", None)
    return tuple(Term(_PIECES[letter], area, area.bit_count(), 64) for letter, area in areas.items())


def parse_material(text: str) -> Pattern:
    """A term for each piece but the kings, which are taken for granted."""
    try:
        sides = list(re.finditer(r"(?:^|(?<=[vV]))[^vV]*", text))
        if len(sides) != 2:
            raise _Fault(sides[2].start() - 1 if sides[2:] else len(text), "expected one v, as in KRPvKR")
        return Pattern(tuple(term for color, side in enumerate(sides) for term in _army(side[0], side.start(), color)))
    except _Fault as fault:
        raise fault.pointing_into(text, "material") from None


def _army(text: str, place: int, color: int) -> list[Term]:
    least, most = dict.fromkeys(_ROLES, 0), dict.fromkeys(_ROLES, 0)
    for part in re.finditer(r"([PNBRQK])([*+?]?)|A\*|(\S)", text, re.IGNORECASE | re.ASCII):
        if part[3]:
            raise _Fault(place + part.start(), "expected a piece's letter, perhaps with *, + or ? after it")
        for letter in part[1].upper() if part[1] else _ROLES:
            least[letter] += part[2] in ("", "+")
            most[letter] += 1 if part[2] in ("", "?") else 64
    if max(least.values()) > 64:
        raise _Fault(place, "no board holds so many pieces")
    return [Term(_PIECES[each] << _BLACK * color, _ALL, least[each], min(most[each], 64)) for each in "QRPBN"]


def army_bounds(material: Pattern) -> tuple[bytes, bytes]:
    """The least and the most of each piece, as `Run.games_with` takes them."""
    least, most = bytearray(16), bytearray([0, 0, 0, 0, 0, 0, 1, 0] * 2)
    for term in material.terms:
        piece = term.pieces.bit_length() - 1
        least[piece], most[piece] = term.least, term.most
    return bytes(least), bytes(most)


ORTHODOX = ("standard", "chess960")


@dataclass(frozen=True)
class Scan:
    series: tuple[tuple[Pattern, ...], ...]
    """A game matches if any of these does: each has patterns that must hold one after another."""
    plies_in_a_row: int
    variants: tuple[str, ...]
    is_only_material: bool

    @staticmethod
    def of(
        patterns: Sequence[str], material: str | None, either_color: bool, plies: int, variant: str | None
    ) -> "Scan":
        army = () if material is None else parse_material(material).terms
        parsed = [parse_pattern(text) for text in patterns] or [Pattern()]
        series = tuple(pattern._replace(terms=army + pattern.terms) for pattern in parsed)
        mirrored = [tuple(pattern.mirrored() for pattern in series)] if either_color else []
        variants = ORTHODOX if variant is None or variant in ORTHODOX else (variant,)
        return Scan((series, *mirrored), plies, variants, not patterns)

    @property
    def is_in_material_log(self) -> bool:
        """Whether an index can answer it without the moves."""
        return self.is_only_material and self.variants == ORTHODOX

    def first_plies(self, packed_moves: arrow.Array, *, trusted: bool) -> NDArray[np.int32]:
        """-1 where there is no match."""
        variants = sum(1 << native.VARIANTS.index(name) for name in self.variants)
        games = arrow.borrow_strings(packed_moves)
        plies = np.empty((len(self.series), len(packed_moves)), np.int32)
        for series, found in zip(self.series, plies, strict=True):
            native.Matcher(series, self.plies_in_a_row).first_plies(games, found, variants=variants, trusted=trusted)
        earliest: NDArray[np.int32] = plies.view(np.uint32).min(axis=0).view(np.int32)
        return earliest

    def logged_arrivals(self, run: native.Run, game_ids: arrow.GameIds | None, bounds: Bounds | None) -> list[Arrivals]:
        """Search a run's material log. There is a part for each way round, so a game may be in both."""
        armies = (army_bounds(material) for [material] in self.series)
        return [as_arrivals(run.games_with(*army, self.plies_in_a_row, game_ids, bounds)) for army in armies]
