"""What can be wrong with a source's bytes, and what that means for those already read."""

from enum import Enum


class DamageKind(Enum):
    CUT = "cut"
    """The data ends early. Everything that could be decoded has been delivered."""
    CORRUPT = "corrupt"
    """A bad checksum or bad data. Bytes from `Source.checksummed_to` on are not to be trusted."""
    UNREADABLE = "unreadable"
    """A read error, encryption or an unsupported method. The bytes delivered are good."""


class DamageError(Exception):
    """Why a source ended early. The message does not name the source.

    It is raised through the layers of decoding, up to `Source`, which keeps it as its `damage`.
    """

    def __init__(self, kind: DamageKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message


def cut_short(format_name: str) -> DamageError:
    return DamageError(DamageKind.CUT, f"the {format_name} data ends early: the file was cut short")


def read_failed(error: OSError) -> DamageError:
    return DamageError(DamageKind.UNREADABLE, f"the file cannot be read: {error.strerror or error}")


def decoding_failed(format_name: str, error: BaseException) -> DamageError:
    reason = str(error).rpartition(": ")[2]
    # zstd raises the same class of error for a window that it cannot allocate as for bad data.
    if isinstance(error, MemoryError) or "memory" in reason:
        return DamageError(DamageKind.UNREADABLE, f"there is too little memory for the {format_name} data")
    return DamageError(DamageKind.CORRUPT, f"the {format_name} data is corrupt ({reason})")
