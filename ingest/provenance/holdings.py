"""The files of the `holdings` table, and the changes that a writer has made to them."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.write.parquet import read_parquet, write_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import Staging, new_stem
from pgnlake.store.manifest import HoldingsFile
from pgnlake.store.matches import second_board_id

from .entries import ENTRY, NO_ENTRIES, Entries, concat_entries, split_by_source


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

    def near(self, game_ids: GameIds) -> Iterator[tuple[str, Entries]]:
        """Do as `items`, but pass over the files that can have no entry for these games."""
        sources = set(self.changed)
        for each in self._files:
            if game_ids.searchsorted(each.first_game_id) < game_ids.searchsorted(each.next_game_id):
                sources.update(each.sources)
        return ((source, self[source]) for source in sorted(sources))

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
            first_id, last_id = int(entries["game_id"].min()), second_board_id(int(entries["game_id"].max()))
            files.append(HoldingsFile(self._staging.make_durable(file), sources, len(entries), first_id, last_id + 1))
        self._files = [each for each in files if each.sources]
        self.changed.clear()
        return self._files

    def _read(self, stored: HoldingsFile) -> dict[str, Entries]:
        return entries_by_source(read_parquet(self._staging.locate_undamaged(stored.file), "holdings"), stored)


def entries_by_source(rows: pa.Table, stored: HoldingsFile) -> dict[str, Entries]:
    """Return those of a file's entries that are current, given its rows."""
    entries = np.empty(len(rows), ENTRY)
    for name in schemas.HOLDINGS.names[1:]:
        entries[name] = arrow.table_numbers(rows, name)
    found = split_by_source(entries, *arrow.table_labels(rows, "source"))
    return {source: found[source] for source in stored.sources}
