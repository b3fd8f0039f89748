"""The public description of a person."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Player:
    """The person that a search takes a name to mean."""

    name: str | None
    fide_id: int | None
    spellings: list[str]
    games: int
    left_out: list[str]
    """Spellings that may be theirs, but could as well be someone else's."""

    def __str__(self) -> str:
        parts = [
            ", ".join(filter(None, [self.name, f"FIDE id {self.fide_id}" if self.fide_id else None])),
            self.spellings and f"spelt {_quoted(self.spellings)}",
            self.left_out and f"without {_quoted(self.left_out)}, which may be someone else",
        ]
        return "; ".join(map(str, filter(None, parts)))


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
