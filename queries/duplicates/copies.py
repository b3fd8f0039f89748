"""Choosing, among games that may repeat each other, those to keep and the one that each of the rest repeats."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pgnlake.store.coverage import Content

from .likeness import Identity, conflict, is_one_game

FEWEST_CUT_PLIES = 10
"""A game with fewer is not taken for the beginning of a longer one."""

# More games than this with the same moves are not compared each with each, so that the work stays linear.
_CROWD = 32
_MAX_PASSES = 3
_FIRST_READINGS = 10


class Board(NamedTuple):
    game_id: int
    ply_count: int
    result: str
    identity: Identity
    content: Content


@dataclass(slots=True, eq=False)
class Game:
    """What is kept or listed whole: one game, or the two boards of a bughouse match."""

    boards: tuple[Board, ...]

    @property
    def line(self) -> str:
        return self.boards[0].content.line

    @property
    def identities(self) -> tuple[Identity, ...]:
        return tuple(board.identity for board in self.boards)


def find_copies(games: Iterable[Game]) -> list[tuple[Game, Game]]:
    """Give each copy with its keeper, which has all of it and is no copy itself."""
    ranked = sorted(games, key=_rank)
    ranks = {game: rank for rank, game in enumerate(ranked)}
    vague: set[tuple[Identity, ...]] = set()
    for _ in range(_MAX_PASSES):
        # In this order a game comes after all that could have all of it, and those that go on from its moves are
        # the last before it. Games with vague tags come late, so as to be copies and not keepers.
        ordered = sorted(ranked, key=lambda game: (game.line, game.identities not in vague), reverse=True)
        keepers = _Keepers(ranks, vague)
        copies = [(game, keeper) for game in ordered if (keeper := keepers.place(game))]
        if not keepers.found_vague:
            break
        vague |= keepers.found_vague
    return copies


def _rank(game: Game) -> tuple[int, ...]:
    """The best keeper comes first: the longest, the richest, one with a result, and then the earliest."""
    first = game.boards[0]
    plies = sum(board.ply_count for board in game.boards)
    return -plies, -sum(board.content.size for board in game.boards), first.result == "*", first.game_id


class _Keepers:
    """The games kept so far, by falling main line."""

    def __init__(self, ranks: dict[Game, int], vague: set[tuple[Identity, ...]]) -> None:
        self.found_vague: set[tuple[Identity, ...]] = set()
        """Tags that fit two games which conflict with each other."""
        self._ranks = ranks
        self._vague = vague
        self._kept: list[Game] = []
        self._copies: dict[Game, dict[tuple[Identity, ...], Game]] = defaultdict(dict)
        self._places_by_clue: dict[int, list[int]] = defaultdict(list)
        self._indexed = 0

    def place(self, game: Game) -> Game | None:
        """Give the keeper that this game repeats, or else keep it."""
        for keeper in sorted(self._candidates(game), key=self._ranks.__getitem__):
            if _repeats(game, keeper) and self._admit(game, keeper):
                return keeper
        self._kept.append(game)
        return None

    def _admit(self, game: Game, keeper: Game) -> bool:
        """The copies of one keeper must not conflict with each other, or two games would be left as one."""
        identities = game.identities
        if identities == keeper.identities:
            return True
        copies = self._copies[keeper]
        if identities in copies and copies[identities].line == game.line:
            return True
        if keeper.identities in self._vague or (len(copies) >= _CROWD and identities not in copies):
            return False
        if any(_conflict(game, copy) for copy in copies.values()):
            self.found_vague.add(keeper.identities)
            return False
        copies[identities] = game
        return True

    def _candidates(self, game: Game) -> Sequence[Game]:
        last_line = game.line + "~" if game.boards[0].ply_count >= FEWEST_CUT_PLIES else game.line
        first = bisect_left(self._kept, True, key=lambda keeper: keeper.line <= last_line)
        if len(self._kept) - first <= _CROWD:
            return self._kept[first:]
        for place in range(self._indexed, len(self._kept)):
            for clue in set(map(hash, _clues(self._kept[place]))):
                self._places_by_clue[clue].append(place)
        self._indexed = len(self._kept)
        found: set[int] = set()
        for clue in map(hash, _clues(game)):
            places = self._places_by_clue.get(clue, [])
            start = bisect_left(places, first)
            # A clue that so many share says little, but a bare copy may repeat any of them.
            found.update(places[start:] if len(places) - start <= _CROWD else (places[start], places[-1]))
        return [self._kept[place] for place in found]


def _clues(game: Game) -> Iterator[Hashable]:
    """Give things that a game may share with its keeper, by which that is found in a crowd."""
    identity, content = game.boards[0].identity, game.boards[0].content
    notes = tuple(
        (content.notes.tobytes(), content.packed_readings, *content.variations) for *_, content in game.boards
    )
    yield game.identities
    yield game.identities, notes, tuple(board.content.line for board in game.boards)
    yield notes
    if content.packed_readings:
        yield content.readings[:_FIRST_READINGS].tobytes()
    yield from identity.marks
    yield from identity.start_times + identity.links
    yield identity.white.fide_id, identity.black.fide_id
    players = identity.white.family, identity.black.family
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
        and (is_whole or copy.ply_count >= FEWEST_CUT_PLIES)
        and (not is_chapter or (is_whole and copy.content.variations == keeper.content.variations))
        and is_one_game(copy.identity, keeper.identity, copy.ply_count)
        and keeper.content.has_all(copy.content)
    )


def _conflict(one: Game, other: Game) -> bool:
    pairs = zip(one.boards, other.boards, strict=True)
    return any(conflict(a.identity, b.identity, min(a.ply_count, b.ply_count)) for a, b in pairs)
