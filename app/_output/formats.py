"""Choosing an output file's format by its suffix."""

from collections.abc import Sequence
from pathlib import Path

from pgnlake.store.errors import UsageError

COMPRESSION_SUFFIXES = (".zst", ".gz", ".bz2", ".xz", ".zip")

_SUFFIXES = {
    "table": (".txt", ".table"),
    "csv": (".csv",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet",),
    "pgn": (".pgn", ".txt"),
    "epd": (".epd",),
    "fen": (".fen",),
    "html": (".html", ".htm"),
    "book": (".bin",),
    "text": (".txt",),
    "svg": (".svg",),
}
# These suggest a format, but give way to one that is asked for. Any other, such as .bak or .2024, promises nothing.
_WEAK_SUFFIXES = {
    *(".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".md", ".html", ".htm", ".xml", ".yaml", ".yml", ".sql"),
    *(".pgn", ".epd", ".fen", ".bin"),
}
# A program that opens one of these counts on that very format: data, pictures, documents, archives, chess programs.
_STRICT_SUFFIXES = {
    *(".parquet", ".arrow", ".feather", ".orc", ".avro", ".npy", ".npz", ".pkl", ".h5", ".db", ".duckdb", ".sqlite"),
    *(".svg", ".svgz", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".ico", ".mp4"),
    *(".pdf", ".eps", ".ps", ".xls", ".xlsx", ".ods", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".epub"),
    *(".7z", ".rar", ".tar", ".tgz", ".lz4", ".lzma", ".br", ".zstd", ".gzip", ".bzip2"),
    *(".cbh", ".cbv", ".2cbh", ".ctg", ".abk", ".si4", ".si5"),
}


def format_for(path: Path, formats: Sequence[str], *, chosen: str | None = None, default: str | None = None) -> str:
    """Return which of `formats` to write: the one chosen, else the one that the suffix names, else the default.

    Raises UsageError if the name promises something else, or if nothing shows a format.
    """
    suffix = (Path(path.stem) if path.suffix.lower() in COMPRESSION_SUFFIXES else path).suffix.lower()
    named = [name for name in formats if suffix in _SUFFIXES[name]]
    if chosen is not None and (chosen in named or suffix not in _STRICT_SUFFIXES):
        return chosen
    if chosen is not None and named:
        raise UsageError(f"{path.name} is no name for {chosen}: end it in {_SUFFIXES[chosen][0]}")
    if named:
        return named[0]
    promises_nothing = suffix not in _WEAK_SUFFIXES and suffix not in _STRICT_SUFFIXES
    if promises_nothing and default is not None:
        return default
    suffixes = _join_with_or([_SUFFIXES[name][0] for name in formats])
    writable = f"{suffixes}, with or without {_join_with_or(COMPRESSION_SUFFIXES)}"
    if promises_nothing:
        raise UsageError(f"the name {path.name!r} does not show a format: add --format, or end it in {writable}")
    is_for_export = any(suffix in _SUFFIXES[name] for name in ("epd", "fen", "html"))
    advice = f"use pgnlake export, which writes positions as {suffix}; or " if is_for_export else ""
    raise UsageError(f"cannot write {suffix} here: {advice}end the name in {writable}")


def _join_with_or(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}" if len(words) > 1 else words[0]
