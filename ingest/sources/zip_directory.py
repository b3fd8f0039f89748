"""Lists a zip's members: from its central directory or, when that is lost, from the members' own headers.

Layouts and numbers are those of PKWARE's APPNOTE.TXT.
"""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO

from .damage import DamageError, DamageKind, cut_short, read_failed
from .decompress import BZIP2, DEFLATE, LZMA, XZ, ZSTD, decode_member
from .streams import READ_SIZE, Stream

_MEMBER_MAGIC = b"PK\x03\x04"
_DESCRIPTOR_MAGIC = b"PK\x07\x08"

STORED = 0
CODEC_BY_METHOD = {8: DEFLATE, 12: BZIP2, 14: LZMA, 93: ZSTD, 95: XZ}

ENCRYPTED = 0x1
LZMA_HAS_END_MARKER = 0x2
_SIZES_FOLLOW_DATA = 0x8
_UTF8_NAME = 0x800

# Magic, flags, method, CRC, packed size, size, and the lengths of the name and of the extra fields.
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_ZIP64_FIELD = 1
_SEE_ZIP64_FIELD = 0xFFFFFFFF
_UNKNOWN_SIZE = 2**63


@dataclass(frozen=True)
class Member:
    name: str
    header_offset: int
    flags: int
    method: int
    packed_size: int
    size: int
    crc: int | None
    """None when the file was cut before it."""


class ZipReader:
    """Reads ranges of a zip file. Each read seeks, so members do not disturb one another."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.size = file.seek(0, os.SEEK_END)

    def read(self, offset: int, size: int) -> bytes:
        if not 0 <= offset < self.size:
            return b""
        try:
            self._file.seek(offset)
            return self._file.read(size)
        except OSError as error:
            raise read_failed(error) from error

    def blocks(self, offset: int, size: int) -> Iterator[bytes]:
        end = offset + size
        while offset < end:
            if not (block := self.read(offset, min(READ_SIZE, end - offset))):
                raise cut_short("zip")
            offset += len(block)
            yield block

    def local_header(self, offset: int) -> tuple[Member, int]:
        """The member that starts at `offset`, as its own header has it, and where its data starts."""
        header = self.read(offset, _LOCAL_HEADER.size)
        if len(header) < _LOCAL_HEADER.size or not header.startswith(_MEMBER_MAGIC):
            raise DamageError(DamageKind.CORRUPT, "the zip member's header is corrupt")
        _, flags, method, crc, packed_size, size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        rest = self.read(offset + len(header), name_size + extra_size)
        if len(rest) < name_size + extra_size:
            raise cut_short("zip")
        if _SEE_ZIP64_FIELD in (size, packed_size):
            size, packed_size = _zip64_sizes(rest[name_size:])
        member = Member(_decode_name(rest[:name_size]), offset, flags, method, packed_size, size, crc)
        return member, offset + len(header) + len(rest)

    def listed_members(self) -> list[Member] | None:
        """What the central directory lists, or None if the file has no usable one."""
        import zipfile

        try:
            with zipfile.ZipFile(self._file) as archive:
                entries = archive.infolist()
        except (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError):
            return None
        # A directory that leaves out the first member is another zip's, stored in this one or joined to it.
        if self.read(0, 4) == _MEMBER_MAGIC and not any(entry.header_offset == 0 for entry in entries):
            return None
        return [
            Member(
                _decode_name(entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437")),
                entry.header_offset,
                entry.flag_bits,
                entry.compress_type,
                entry.compress_size,
                entry.file_size,
                entry.CRC,
            )
            for entry in entries
        ]

    def walk_members(self) -> Iterator[tuple[Member, bool]]:
        """Each member that can be found without the directory, and whether the file ends inside it."""
        offset = 0
        while True:
            try:
                member, start = self.local_header(offset)
                if member.flags & _SIZES_FOLLOW_DATA:
                    member, offset = self._measure(member, start)
                else:
                    offset = start + member.packed_size
            except DamageError:
                return
            yield member, offset > self.size

    def _measure(self, member: Member, start: int) -> tuple[Member, int]:
        """Decode a member that was written as a stream, to find its CRC and where the next one starts."""
        codec = CODEC_BY_METHOD.get(member.method)
        if codec is None or codec is LZMA or member.flags & ENCRYPTED:
            raise DamageError(DamageKind.UNREADABLE, "nothing shows where the zip member ends")
        unfinished = replace(member, packed_size=_UNKNOWN_SIZE, crc=None), _UNKNOWN_SIZE
        packed = Stream(self.blocks(start, _UNKNOWN_SIZE))
        try:
            size = sum(map(len, decode_member(packed, codec)))
        except DamageError:
            return unfinished  # Reading the member meets the same damage, and reports it.
        end = start + packed.position
        if self.read(end, 4) == _DESCRIPTOR_MAGIC:
            end += 4
        if len(crc := self.read(end, 4)) < 4:
            return unfinished
        # The CRC is followed by two sizes, of four bytes each or, in zip64, of eight.
        end += 12 if self.read(end + 12, 4) == _MEMBER_MAGIC else 20
        measured = replace(member, packed_size=packed.position, size=size, crc=int.from_bytes(crc, "little"))
        return measured, min(end, self.size)


def _zip64_sizes(extra: bytes) -> tuple[int, int]:
    offset = 0
    while offset + 20 <= len(extra):
        field, length, size, packed_size = struct.unpack_from("<HHQQ", extra, offset)
        if field == _ZIP64_FIELD:
            return size, packed_size
        offset += 4 + length
    return _UNKNOWN_SIZE, _UNKNOWN_SIZE


def _decode_name(name: bytes) -> str:
    # Many archivers write UTF-8 without setting its flag, and some write Windows separators.
    try:
        text = name.decode()
    except UnicodeDecodeError:
        text = name.decode("cp437")
    return text.replace("\\", "/")
