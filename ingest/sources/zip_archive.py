"""Choosing the members of a zip that may hold games, and reading them with `zipfile`."""

import copy
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from .inputs import is_named_like_pgn
from .streams import (
    CHECKSUM_PASSED,
    READ_SIZE,
    ByteStream,
    DamageError,
    DamageKind,
    DownloadError,
    Pieces,
    cut_short,
    decoding_failed,
    read_failed,
)

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # which reads zstd, and bounds the output of one read of bzip2 or LZMA

_SPLIT_MARKER = b"PK\x07\x08"
_LOCAL_HEADER = struct.Struct("<6xH18xH2x")  # its flags, and the size of the name that follows
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_XZ_METHOD = 95
_UNSUPPORTED_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 98: "PPMd"}


def zip_members(file: IO[bytes]) -> list[tuple[str, Callable[[], ByteStream]]]:
    """Return the name of each member that is worth reading, and a function that opens it.

    Raises DamageError if the directory cannot be used, or lists no file.
    """
    file.seek(0)
    is_split = file.read(len(_SPLIT_MARKER)) == _SPLIT_MARKER
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError) as error:
        if isinstance(failure := error.__context__ or error, DownloadError):  # which zipfile takes for a bad file
            raise read_failed(failure) from None
        cause = "is one part of a split archive" if is_split else "was cut short or damaged"
        raise DamageError(DamageKind.CUT, f"the zip directory is missing: the file {cause}") from error
    listed = archive.infolist()
    # Of two zips that were joined, or of a cut one that holds another, zipfile would read just the last.
    if listed and min(member.header_offset for member in listed) > len(_SPLIT_MARKER):
        message = "the zip directory leaves out members: the file was cut short, damaged or joined to another"
        raise DamageError(DamageKind.CUT, message)
    files = [(name, member) for member in listed if _is_visible_file(name := _name_of(member))]
    if not files:
        raise DamageError(DamageKind.UNREADABLE, "the zip archive has no files in it")
    chosen = [(name, member) for name, member in files if is_named_like_pgn(name)] or files
    return [(name, partial(_open, archive, file, member)) for name, member in chosen]


def _open(archive: zipfile.ZipFile, file: IO[bytes], member: zipfile.ZipInfo) -> ByteStream:
    return ByteStream(_pieces(member, _unpack(archive, file, member)))


def _pieces(member: zipfile.ZipInfo, blocks: Iterator[bytes]) -> Pieces:
    """Pass a member's blocks on, test its CRC, and turn any error into damage."""
    if member.flag_bits & _ENCRYPTED:
        raise DamageError(DamageKind.UNREADABLE, "the zip member is encrypted: unpack the archive first")
    crc = 0
    try:
        for block in blocks:
            crc = zlib.crc32(block, crc)
            yield block
    except NotImplementedError as error:
        method = _UNSUPPORTED_METHODS.get(member.compress_type, f"method {member.compress_type}")
        message = f"the zip member is packed with {method}, which is not supported: unpack it first"
        raise DamageError(DamageKind.UNREADABLE, message) from error
    except EOFError as error:
        raise cut_short("zip") from error
    except Exception as error:  # Each decompressor has an error of its own. That of bzip2 is OSError.
        if isinstance(error, OSError) and error.errno:
            raise read_failed(error) from error
        raise decoding_failed("zip", error) from error
    if crc != member.CRC:
        raise DamageError(DamageKind.CORRUPT, "the zip data is corrupt (its checksum does not match)")
    yield CHECKSUM_PASSED


def _unpack(archive: zipfile.ZipFile, file: IO[bytes], member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield a member's bytes. zipfile is given an altered entry, so that it reads what other programs do."""
    opened = copy.copy(member)
    del opened.CRC
    # Some archivers spell the name another way in the member's own header, as with Windows separators.
    file.seek(member.header_offset)
    flags, name_size = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
    opened.orig_filename = file.read(name_size).decode("utf-8" if flags & _UTF8_NAME else "cp437")
    if member.compress_type == zipfile.ZIP_DEFLATED:
        opened.file_size = sys.maxsize  # The data marks its own end, and macOS records the size modulo 4 GiB.
    elif member.compress_type == _XZ_METHOD:  # which zipfile lacks, so it is asked for the packed bytes
        opened.compress_type, opened.file_size = zipfile.ZIP_STORED, member.compress_size
    with archive.open(opened) as data:
        if member.compress_type == _XZ_METHOD:
            import lzma

            data = lzma.open(data)  # noqa: SIM115 (it holds nothing but the member)
        yield from iter(partial(data.read, READ_SIZE), b"")


def _name_of(member: zipfile.ZipInfo) -> str:
    # Many archivers write UTF-8 without setting its flag, and some write Windows separators.
    name = member.orig_filename.replace("\\", "/")
    with suppress(UnicodeError):
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name


def _is_visible_file(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return not name.endswith("/") and not any(part.startswith(".") or part == "__MACOSX" for part in parts)
