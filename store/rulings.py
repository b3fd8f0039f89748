"""The user's statements that two players are, or are not, one person, as the manifest keeps them."""

from typing import TypeAlias

from msgspec import Struct

Party: TypeAlias = str | int
"""A spelling, in the games that give it no FIDE id; or a FIDE id."""


class Ruling(Struct, frozen=True, forbid_unknown_fields=True):
    is_same: bool
    names: list[str]
    fide_ids: list[int]

    def __post_init__(self) -> None:
        if len(set(self.parties)) != 2 or not all(self.names) or not all(0 < each < 10**18 for each in self.fide_ids):
            raise ValueError("a ruling is about two players")

    @staticmethod
    def about(one: Party, other: Party, *, is_same: bool) -> "Ruling":
        names = [party for party in (one, other) if isinstance(party, str)]
        return Ruling(is_same, names, [party for party in (one, other) if isinstance(party, int)])

    @property
    def parties(self) -> tuple[Party, ...]:
        return *self.names, *self.fide_ids
