"""A database as its writer has changed it so far: its manifest, its sources' records and their stored entries."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ingest.report import Totals
from pgnlake.ingest.revise.revision import Reviser, Revision
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.parquet import read_parquet, write_parquet
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import Staging, Transaction, new_stem
from pgnlake.store.manifest import HoldingsFile
from pgnlake.store.workers import Workers

from .entries import ENTRY, NO_ENTRIES, Entries, concat_entries


class PendingCommit:
    def __init__(self, transaction: Transaction, workers: Workers, *, compact: bool | None = None) -> None:
        """`compact` sets the layout of a database that is still empty."""
        self.transaction = transaction
        self.manifest = transaction.base if compact is None else replace(transaction.base, compact=compact)
        """Its `sources` and `holdings` are out of date until a commit: use `records` and `holdings` below."""
        self.writer = SegmentWriter(transaction.staging, workers, compact=self.manifest.compact)
        self.locate = transaction.staging.locate
        self.records = {record.name: record for record in self.manifest.sources}
        self.holdings = Holdings(transaction.staging, self.manifest.holdings)
        self.stored = StoredGames(transaction.staging)
        self._first_new_id = self.manifest.next_game_id

    def revise(self, revision: Revision) -> Totals:
        """Apply a revision. Return the totals that it removed of this writer's new games, and of stray problems."""
        before = self.manifest
        reviser = Reviser(self.stored, self.writer, revision, self._first_new_id)
        self.manifest = reviser.revise(before)
        needed = {*self.manifest.files(), *self.transaction.base.files()}
        for file in set(before.files()) - needed:
            self.locate(file).unlink()
        return reviser.removed_totals

    def commit(self) -> None:
        """Commit the changes, if there are any."""
        manifest = replace(self.manifest, sources=list(self.records.values()), holdings=self.holdings.save())
        if replace(manifest, retired=[]) != replace(self.transaction.base, retired=[]):
            self.transaction.commit(manifest)
        self.manifest = manifest


class Holdings:
    """The `holdings` table: by source, the entries that no row implies. Each file is read when it is first needed."""

    def __init__(self, staging: Staging, files: list[HoldingsFile]) -> None:
        self._staging = staging
        self._files = files
        self._file_of = {source: each for each in files for source in each.sources}
        self._entries: dict[str, Entries] = {}
        self.changed: set[str] = set()

    def __getitem__(self, source: str) -> Entries:
        if source not in self._entries and source in self._file_of:
            self._entries = self._read(self._file_of[source]) | self._entries
        return self._entries.get(source, NO_ENTRIES)

    def __setitem__(self, source: str, entries: Entries) -> None:
        if not np.array_equal(entries, self[source]):
            self._entries[source] = entries
            self.changed.add(source)

    def items(self) -> Iterator[tuple[str, Entries]]:
        return ((source, self[source]) for source in sorted({*self._file_of, *self._entries}))

    def drop_files(self, paths: Collection[str]) -> list[str]:
        """Forget these files, and return the sources whose entries were in them."""
        sources = [source for each in self._files if each.file.path in paths for source in each.sources]
        self._entries |= dict.fromkeys(sources, NO_ENTRIES)
        self.changed.update(sources)
        return sources

    def save(self) -> list[HoldingsFile]:
        """Stage the changed entries as one file, and return all the files that still have current entries."""
        if not self.changed:
            return self._files
        files = [
            replace(each, sources=[name for name in each.sources if name not in self.changed]) for each in self._files
        ]
        if sources := sorted(name for name in self.changed if len(self[name])):
            entries = concat_entries(map(self.__getitem__, sources))
            codes = np.repeat(np.arange(len(sources)), [len(self[name]) for name in sources])
            numbers = (arrow.number_array(entries[name]) for name in schemas.HOLDINGS.names[1:])
            rows = pa.Table.from_arrays([arrow.label_array(codes, sources), *numbers], schema=schemas.HOLDINGS)
            write = partial(write_parquet, table="holdings", rows=rows)
            file = self._staging.write(f"holdings/{new_stem(0)}.parquet", write)
            files.append(HoldingsFile(self._staging.make_durable(file), sources))
        self._files = [each for each in files if each.sources]
        self.changed.clear()
        return self._files

    def _read(self, stored: HoldingsFile) -> dict[str, Entries]:
        rows = read_parquet(self._staging.locate_undamaged(stored.file), "holdings")
        entries = np.empty(len(rows), ENTRY)
        for name in schemas.HOLDINGS.names[1:]:
            entries[name] = arrow.table_numbers(rows, name)
        found = split_by_source(entries, *arrow.table_labels(rows, "source"))
        return {source: found[source] for source in stored.sources}


def split_by_source(entries: Entries, codes: NDArray[np.int64], sources: list[str]) -> dict[str, Entries]:
    ends = np.cumsum(np.bincount(codes, minlength=len(sources)))
    return dict(zip(sources, np.split(entries[np.argsort(codes, kind="stable")], ends[:-1]), strict=True))
