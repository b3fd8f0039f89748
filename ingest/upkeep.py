"""Changing a database other than by an import, as `remove` does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pgnlake.ext.arrow import GameIds
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Manifest, Mark
from pgnlake.store.transaction import Transaction, writing
from pgnlake.store.workers import start_workers

from .inputs import Input
from .removal import listed_games, rest_of_sources, without
from .report import Change
from .segments import SegmentWriter


def remove_games(
    folder: Path, source: str | None, select: Callable[[set[str] | None], GameIds] | None, threads: int
) -> Change:
    """`select` is given the names of the sources to keep to, and is called once no other writer can come between."""
    with changing(folder, threads) as (transaction, writer):
        before = transaction.base
        names = None if source is None else _source_names(before, source)
        if select:
            after = without(before, writer, listed_games(select(names)))
        else:
            after = without(before, writer, rest_of_sources(names or set(), Mark()))
            after = replace(after, sources=[record for record in after.sources if record.name not in (names or ())])
        if after != before:
            transaction.commit(after)
        return summary(before, transaction)


@contextmanager
def changing(folder: Path, threads: int) -> Iterator[tuple[Transaction, SegmentWriter]]:
    with writing(folder) as transaction, start_workers(threads) as workers:
        yield transaction, SegmentWriter(transaction.staging, workers, compact=transaction.base.compact)


def summary(before: Manifest, transaction: Transaction) -> Change:
    after = transaction.base
    removed = sum(segment.games for segment in before.segments) - sum(segment.games for segment in after.segments)
    return Change(removed, len(after.segments), len(after.runs), transaction.end())


def _source_names(manifest: Manifest, source: str) -> set[str]:
    """By its name in the database, else by its path. That of a zip or a folder stands for all that is in it."""
    for spelling, wanted in (("name", source), ("origin", Input(source, Path(source).expanduser(), 0).origin)):
        inside = wanted.rstrip("/") + "/"
        found = {each.name for each in manifest.sources if (getattr(each, spelling) + "/").startswith(inside)}
        if found and source.strip("/"):
            return found
    for record in manifest.sources:
        if any(copy.origin == wanted for copy in record.copies):
            return {record.name}
    known = ", ".join(record.name for record in manifest.sources[:10]) + (", ..." if manifest.sources[10:] else "")
    raise SourceError(f"no source is named {source}; there are: {known or 'none'}")
