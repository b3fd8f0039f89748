"""The user's word on who is who, as the manifest keeps it."""

from dataclasses import dataclass
from typing import TypeAlias

Party: TypeAlias = str | int
"""A spelling, in the games that give it no FIDE id; or a FIDE id."""


@dataclass(frozen=True)
class Ruling:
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
