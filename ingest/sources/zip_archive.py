"""Chooses the members of a zip that may hold games, and decodes them.

`zipfile` puts no bound on what one read of bzip2 or LZMA expands to, and cannot read a cut archive.
"""

import zlib
from collections.abc import Iterator
from typing import IO

from .damage import DamageError, DamageKind, cut_short
from .decompress import LZMA, decode_member
from .inputs import is_named_like_pgn
from .streams import VERIFIED, Pieces, Stream
from .zip_directory import CODEC_BY_METHOD, ENCRYPTED, LZMA_HAS_END_MARKER, STORED, Member, ZipReader

_UNSUPPORTED_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 98: "PPMd"}


class ZipArchive:
    """`members` are those worth reading; `error` is damage that reading them will not show."""

    def __init__(self, file: IO[bytes]) -> None:
        self._reader = ZipReader(file)
        self.position = 0
        self.error: DamageError | None = None
        listed = self._reader.listed_members()
        self.members = self._recover() if listed is None else _choose(listed)
        if not self.members and not self.error:
            self.error = DamageError(DamageKind.UNREADABLE, "the zip archive has no files in it")

    def open(self, member: Member) -> Stream:
        return Stream(self._checked_pieces(member))

    def _recover(self) -> list[Member]:
        found = dict(self._reader.walk_members())
        members = _choose(list(found))
        if not any(found[member] for member in members):
            message = "the zip directory is missing: the file was cut short, damaged or joined to another"
            self.error = DamageError(DamageKind.CUT, message)
        return members

    def _checked_pieces(self, member: Member) -> Pieces:
        crc = 0
        for piece in self._unpack(member):
            crc = zlib.crc32(piece, crc)
            yield piece
        if member.crc is None:
            raise cut_short("zip")
        if crc != member.crc:
            raise DamageError(DamageKind.CORRUPT, "the zip data is corrupt (its checksum does not match)")
        yield VERIFIED

    def _unpack(self, member: Member) -> Iterator[bytes]:
        if member.flags & ENCRYPTED:
            raise DamageError(DamageKind.UNREADABLE, "the zip member is encrypted: unpack the archive first")
        if member.method == STORED:
            yield from self._packed_blocks(member)
            return
        if not (codec := CODEC_BY_METHOD.get(member.method)):
            method = _UNSUPPORTED_METHODS.get(member.method, f"method {member.method}")
            message = f"the zip member is packed with {method}, which is not supported: unpack it first"
            raise DamageError(DamageKind.UNREADABLE, message)
        packed = Stream(self._packed_blocks(member))
        if codec is LZMA:
            _rewrite_lzma_header(packed, member)
        # Some archivers store an empty file as no bytes at all, whatever the method.
        if member.packed_size and not (yield from decode_member(packed, codec)):
            raise DamageError(DamageKind.CORRUPT, "the zip data is corrupt (the member has no proper end)")

    def _packed_blocks(self, member: Member) -> Iterator[bytes]:
        _, offset = self._reader.local_header(member.header_offset)
        for block in self._reader.blocks(offset, member.packed_size):
            offset += len(block)
            self.position = max(self.position, offset)
            yield block


def _choose(members: list[Member]) -> list[Member]:
    files = [member for member in members if _is_visible_file(member.name)]
    return [member for member in files if is_named_like_pgn(member.name)] or files


def _is_visible_file(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return not name.endswith("/") and not any(part.startswith(".") or part == "__MACOSX" for part in parts)


def _rewrite_lzma_header(packed: Stream, member: Member) -> None:
    """Turn zip's header (version, length, five bytes of settings) into that of a .lzma file."""
    header = packed.peek(9)
    packed.read(9)
    size = b"\xff" * 8 if member.flags & LZMA_HAS_END_MARKER else member.size.to_bytes(8, "little")
    packed.unread(header[4:] + size if len(header) == 9 else b"")
