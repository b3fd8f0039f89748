"""What can be wrong with a source's bytes, and what that means for those already read."""

from dataclasses import dataclass
from enum import Enum


class DamageKind(Enum):
    CUT = "cut"
    """The data ends early. Everything that could be decoded has been delivered."""

    CORRUPT = "corrupt"
    """A bad checksum or bad data. Bytes from `Source.member_start` on are not to be trusted."""

    UNREADABLE = "unreadable"
    """A read error, encryption or an unsupported method. The bytes delivered are good."""


@dataclass(frozen=True)
class Damage:
    """Why a source ended before its time. The message does not name the source."""

    kind: DamageKind
    message: str


class DamageError(Exception):
    """Carries damage up through the layers of decoding. `Source` catches it, so callers never see it."""

    def __init__(self, kind: DamageKind, message: str) -> None:
        super().__init__(message)
        self.damage = Damage(kind, message)


def cut_short(format_name: str) -> DamageError:
    return DamageError(DamageKind.CUT, f"the {format_name} data ends early: the file was cut short")


def read_failed(error: OSError) -> DamageError:
    return DamageError(DamageKind.UNREADABLE, f"the file cannot be read: {error.strerror or error}")
