"""Choosing, among games that may repeat each other, the keepers and the copies of each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pgnlake.ext import native
from pgnlake.store.coverage import Content

from .identity import Identity, conflict, is_same_game, without_names

# Where more games than this have the same moves, only those that share a look-up key are compared, to stay linear.
_MAX_COMPARED = 32
_MAX_PASSES = 3
_READINGS_IN_KEY = 10


class Board(NamedTuple):
    game_id: int
    ply_count: int
    result: str
    identity: Identity
    content: Content


@dataclass(slots=True, eq=False)
class Game:
    """The unit that is kept or listed whole: one game, or the two boards of a bughouse match."""

    boards: tuple[Board, ...]

    @property
    def line(self) -> str:
        return self.boards[0].content.line

    @property
    def identities(self) -> tuple[Identity, ...]:
        return tuple(board.identity for board in self.boards)


def find_copies(games: Iterable[Game]) -> list[tuple[Game, Game]]:
    """Return each copy with its keeper. A keeper has everything that its copy has, and is not a copy itself."""
    ranked = sorted(games, key=_rank)
    ranks = {game: rank for rank, game in enumerate(ranked)}
    vague: set[tuple[Identity, ...]] = set()
    for _ in range(_MAX_PASSES):
        # In this order a game comes after every possible keeper, and right after the games that continue its moves.
        # Games with vague tags come late, so that they become copies and not keepers.
        ordered = sorted(ranked, key=lambda game: (game.line, game.identities not in vague), reverse=True)
        keepers = _Keepers(ranks, vague)
        copies = [(game, keeper) for game in ordered if (keeper := keepers.place(game))]
        if not keepers.found_vague:
            break
        vague |= keepers.found_vague
    return copies


def may_be_one_game(one: Game, other: Game) -> bool:
    """Tell whether either game repeats the other, if it is taken for granted that their players' names match."""
    one, other = (
        Game(tuple(board._replace(identity=without_names(board.identity)) for board in game.boards))
        for game in (one, other)
    )
    return _repeats(one, other) or _repeats(other, one)


def _rank(game: Game) -> tuple[int, ...]:
    """Return a sort key that puts the best keeper first: longest, most annotated, with a result, and then earliest."""
    first = game.boards[0]
    plies = sum(board.ply_count for board in game.boards)
    return -plies, -sum(board.content.size for board in game.boards), first.result == "*", first.game_id


class _Keepers:
    """The games kept so far, in descending order of their moves."""

    def __init__(self, ranks: dict[Game, int], vague: set[tuple[Identity, ...]]) -> None:
        self.found_vague: set[tuple[Identity, ...]] = set()
        """The identities that are vague: each fits two games that conflict with each other."""
        self._ranks = ranks
        self._vague = vague
        self._kept: list[Game] = []
        self._copies: dict[Game, dict[tuple[Identity, ...], Game]] = defaultdict(dict)
        self._places_by_key: dict[int, list[int]] = defaultdict(list)
        self._indexed = 0

    def place(self, game: Game) -> Game | None:
        """Return the keeper that this game repeats, or else keep the game and return None."""
        for keeper in sorted(self._candidates(game), key=self._ranks.__getitem__):
            if _repeats(game, keeper) and self._admit(game, keeper):
                return keeper
        self._kept.append(game)
        return None

    def _admit(self, game: Game, keeper: Game) -> bool:
        """Record a copy, unless it conflicts with the keeper's other copies, which would merge two games into one."""
        identities = game.identities
        if identities == keeper.identities:
            return True
        copies = self._copies[keeper]
        if identities in copies and copies[identities].line == game.line:
            return True
        if keeper.identities in self._vague or (len(copies) >= _MAX_COMPARED and identities not in copies):
            return False
        if any(_conflict(game, copy) for copy in copies.values()):
            self.found_vague.add(keeper.identities)
            return False
        copies[identities] = game
        return True

    def _candidates(self, game: Game) -> Sequence[Game]:
        last_line = game.line + "~" if game.boards[0].ply_count >= native.MIN_PREFIX_PLIES else game.line
        first = bisect_left(self._kept, True, key=lambda keeper: keeper.line <= last_line)
        if len(self._kept) - first <= _MAX_COMPARED:
            return self._kept[first:]
        for place in range(self._indexed, len(self._kept)):
            for lookup_key in set(map(hash, _lookup_keys(self._kept[place]))):
                self._places_by_key[lookup_key].append(place)
        self._indexed = len(self._kept)
        found: set[int] = set()
        for lookup_key in map(hash, _lookup_keys(game)):
            places = self._places_by_key.get(lookup_key, [])
            start = bisect_left(places, first)
            # A key that so many share says little, but a copy with few tags may repeat any of them: try two.
            found.update(places[start:] if len(places) - start <= _MAX_COMPARED else (places[start], places[-1]))
        return [self._kept[place] for place in found]


def _lookup_keys(game: Game) -> Iterator[Hashable]:
    """Yield values that a game may share with its keeper, by which to find that among many with the same moves."""
    identity, content = game.boards[0].identity, game.boards[0].content
    notes = tuple(
        (content.notes.tobytes(), content.packed_readings, *content.variations) for *_, content in game.boards
    )
    yield game.identities
    yield game.identities, notes, tuple(board.content.line for board in game.boards)
    yield notes
    if content.packed_readings:
        yield content.readings[:_READINGS_IN_KEY].tobytes()
    yield from identity.unique_tags
    yield from identity.start_times + identity.links
    yield identity.white.fide_id, identity.black.fide_id
    players = identity.components
    yield players
    yield players, identity.date
    yield players, identity.round
    yield players, identity.round[:1]


def _repeats(copy: Game, keeper: Game) -> bool:
    return len(copy.boards) == len(keeper.boards) and all(map(_board_repeats, copy.boards, keeper.boards))


def _board_repeats(copy: Board, keeper: Board) -> bool:
    is_whole = copy.ply_count == keeper.ply_count
    is_chapter = copy.identity.all_tags is not None and keeper.identity.all_tags is not None
    return (
        copy.result in (keeper.result, "*")
        and (is_whole or copy.ply_count >= native.MIN_PREFIX_PLIES)
        and (not is_chapter or (is_whole and copy.content.variations == keeper.content.variations))
        and is_same_game(copy.identity, keeper.identity, copy.ply_count)
        and keeper.content.has_all(copy.content)
    )


def _conflict(one: Game, other: Game) -> bool:
    pairs = zip(one.boards, other.boards, strict=True)
    return any(conflict(a.identity, b.identity, min(a.ply_count, b.ply_count)) for a, b in pairs)
