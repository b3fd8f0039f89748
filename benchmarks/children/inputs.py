"""``KIND TARGET ARGUMENT...``: write one of the awkward inputs that jobs/inputs.py times."""

import random
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FRAME_BYTES = 8 << 20  # as pzstd has it at its default level
PZSTD_MARK = b"\x50\x2a\x4d\x18\x04\0\0\0"  # a skippable frame of four bytes, which give the next one's size
MIB = 1 << 20
TAG = re.compile(rb"\[\w")


def frames(target: Path, source: str) -> None:
    """Pack a file as pzstd does."""
    with Path(source).open("rb") as plain, target.open("wb") as packed:
        while text := plain.read(FRAME_BYTES):
            compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.checksum_flag: 1})
            frame = compressor.compress(text) + compressor.flush()  # in two steps, so that it does not state its size
            packed.write(PZSTD_MARK + len(frame).to_bytes(4, "little") + frame)


def translation(target: Path, source: str, letters: str) -> None:
    """Give the pieces other letters, from the king's to the knight's, on every line that is no tag."""
    marks = [bytes([number]) for number in range(1, 6)]
    to_marks = bytes.maketrans(b"KQRBN", b"".join(marks))
    with Path(source).open("rb") as english, target.open("wb") as foreign:
        while lines := english.readlines(MIB):
            text = b"".join(line if TAG.match(line) else line.translate(to_marks) for line in lines)
            for mark, letter in zip(marks, letters.encode().split(), strict=True):
                text = text.replace(mark, letter)
            foreign.write(text)


def table(target: Path, source: str) -> None:
    """Write a file's games as Parquet: a column for each tag, with ratings as numbers, and one of movetext."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows: list[dict[str, str | int | None]] = []
    for game in re.split(r'(?=\[Event ")', Path(source).read_text("latin-1"))[1:]:
        tags, _, movetext = game.partition("\n\n")
        row = dict(re.findall(r'^\[(\w+) "(.*)"\]', tags, re.MULTILINE))
        ratings = {name: int(text) if text.isdecimal() else None for name, text in row.items() if name.endswith("Elo")}
        rows.append(row | ratings | {"movetext": movetext.strip()})
    names = dict.fromkeys(name for row in rows for name in row)
    pq.write_table(pa.table({name: [row.get(name) for row in rows] for name in names}), target)


def line(target: Path, mebibytes: str) -> None:
    target.write_bytes(b"x" * (int(mebibytes) * MIB) + b"\n\n1. e4 *\n")


def game(target: Path, note: str, mebibytes: str) -> None:
    """Write one game that has one move, and the same note on it again and again."""
    target.write_text(f"1. e4 {note * (int(mebibytes) * MIB // len(note))} *\n")


def archive(target: Path, members: str) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in _small_files(int(members)):
            packed.writestr(name, text)


def folder(target: Path, files: str) -> None:
    target.mkdir()
    for name, text in _small_files(int(files)):
        (target / name).write_text(text)


def _small_files(count: int) -> Iterator[tuple[str, str]]:
    """Yield the names and texts of files of one game, which differ in length."""
    rng = random.Random(count)
    for number in range(count):
        yield f"{number:05}.pgn", f'[White "Player {number}"]\n\n1. e4 {{{"la " * rng.randrange(1000)}}} e5 *\n'


if __name__ == "__main__":
    kinds: list[Callable[..., None]] = [frames, translation, table, line, game, archive, folder]
    {kind.__name__: kind for kind in kinds}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
