"""Choosing the members of a zip that may hold games, and reading them with `zipfile`."""

import sys
from contextlib import suppress
from typing import IO

from .damage import DamageError, DamageKind, cut_short, decoding_failed, read_failed
from .inputs import is_named_like_pgn
from .streams import CHECKSUM_PASSED, READ_SIZE, ByteStream, Pieces

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # which reads zstd, and bounds the output of one read of bzip2 or LZMA

_SPLIT_MARKER = b"PK\x07\x08"
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNSUPPORTED_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 95: "xz", 98: "PPMd"}


class ZipArchive:
    """An open zip. Raises DamageError if its directory cannot be used, or lists no file."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        is_split = file.read(len(_SPLIT_MARKER)) == _SPLIT_MARKER
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError) as error:
            cause = "is one part of a split archive" if is_split else "was cut short or damaged"
            raise DamageError(DamageKind.CUT, f"the zip directory is missing: the file {cause}") from error
        listed = self._zip.infolist()
        # Of two zips that were joined, or of a cut one that holds another, zipfile would read just the last.
        if listed and min(member.header_offset for member in listed) > len(_SPLIT_MARKER):
            message = "the zip directory leaves out members: the file was cut short, damaged or joined to another"
            raise DamageError(DamageKind.CUT, message)
        files = [(name, member) for member in listed if _is_visible_file(name := _name_of(member))]
        if not files:
            raise DamageError(DamageKind.UNREADABLE, "the zip archive has no files in it")
        self.members = [(name, member) for name, member in files if is_named_like_pgn(name)] or files
        self.position = 0
        """How far into the file reading has come."""
        self._file = file

    def open(self, member: zipfile.ZipInfo) -> ByteStream:
        return ByteStream(self._pieces(member))

    def _pieces(self, member: zipfile.ZipInfo) -> Pieces:
        if member.flag_bits & _ENCRYPTED:
            raise DamageError(DamageKind.UNREADABLE, "the zip member is encrypted: unpack the archive first")
        try:
            with self._zip.open(member) as file:
                while piece := file.read(READ_SIZE):
                    self.position = max(self.position, self._file.tell())
                    yield piece
        except NotImplementedError as error:
            method = _UNSUPPORTED_METHODS.get(member.compress_type, f"method {member.compress_type}")
            message = f"the zip member is packed with {method}, which is not supported: unpack it first"
            raise DamageError(DamageKind.UNREADABLE, message) from error
        except EOFError as error:
            raise cut_short("zip") from error
        except Exception as error:  # Each decompressor has an error of its own. That of bzip2 is OSError.
            if isinstance(error, OSError) and error.errno:
                raise read_failed(error) from error
            if isinstance(error, zipfile.BadZipFile) and "CRC" in str(error):
                raise decoding_failed("zip", ValueError("its checksum does not match")) from error
            raise decoding_failed("zip", error) from error
        yield CHECKSUM_PASSED


def _name_of(member: zipfile.ZipInfo) -> str:
    # Many archivers write UTF-8 without setting its flag, and some write Windows separators.
    name = member.orig_filename.replace("\\", "/")
    with suppress(UnicodeError):
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name


def _is_visible_file(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return not name.endswith("/") and not any(part.startswith(".") or part == "__MACOSX" for part in parts)
