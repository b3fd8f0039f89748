"""Finding where a zstd file of many frames can be divided among a cluster's workers.

A frame need not say how much text it holds, and the checksum of a source cannot be put together from those of its
parts. So one task goes through the whole file for both, and parses nothing.
"""

from bisect import bisect_left
from typing import cast

from msgspec import Struct

from pgnlake.ingest.parse.chunks import last_game_start
from pgnlake.ingest.sources.decompress import Decompressed, MemberStart
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.streams import BinaryFile, DamageError, DamageKind, FileStream
from pgnlake.store.checksums import Hasher
from pgnlake.store.workers import start_workers, thread_count

_MAX_THREADS = 8  # hashing is done on one, and keeps up with no more
_OVERLAP = 16  # a frame may end just before a game


class FrameCut(Struct, frozen=True):
    frame: MemberStart
    offset: int
    """Where in the text a game probably starts. It lies in the frame."""


class FrameSurvey(Struct, frozen=True):
    cuts: list[FrameCut] = []
    checksums: list[tuple[int, str]] = []
    """Sizes of the text, each with the checksum up to there: one a little past each cut, and last the whole."""

    def checksum_from(self, offset: int) -> tuple[int, str]:
        """Return the first of them that takes in the text up to `offset`, or else the last."""
        return self.checksums[bisect_left(self.checksums, (offset, ""), hi=len(self.checksums) - 1)]


def survey_frames(input: Input, part_bytes: int) -> FrameSurvey:
    """Find a cut for about every `part_bytes` of text.

    There is none in a file whose first frame is larger than that, or that has any damage but an early end.
    """
    cuts, checksums, hasher = [], [], Hasher()
    due, tail = part_bytes, b""
    with input.open() as file, start_workers(min(thread_count(None), _MAX_THREADS)) as workers:
        text = Decompressed(FileStream(cast(BinaryFile, file)), "zstd", workers)
        try:
            while piece := text.read():
                hasher.update(piece)
                frame = text.member_start
                if frame.in_text == 0 and text.position > part_bytes:
                    return FrameSurvey()
                if frame.in_text >= due:
                    window = tail + piece
                    if (found := last_game_start(window, len(window)) or -1) >= len(tail):
                        cuts.append(FrameCut(frame, text.position - len(window) + found))
                        checksums.append((text.position, hasher.hexdigest()))
                        due = frame.in_text + part_bytes
                tail = (tail + piece[-_OVERLAP:])[-_OVERLAP:]
        except DamageError as error:
            if error.kind is not DamageKind.CUT:
                return FrameSurvey()
    return FrameSurvey(cuts, [*checksums, (text.position, hasher.hexdigest())])
