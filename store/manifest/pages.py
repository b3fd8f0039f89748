"""A list that may be too long to read whenever a database is opened, or to write at each commit.

Its newest items are in manifest.json. The older ones are in pages: files that never change, and that are read only
when they are needed. Whoever reads one must hold the writer's lock or a reader's, as for any file of a commit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from pgnlake.store.errors import DatabaseError

from .stored_file import StoredFile

PAGES = "pages"

WritePage: TypeAlias = Callable[[bytes], StoredFile]


class Page(Struct, frozen=True, forbid_unknown_fields=True):
    file: StoredFile
    count: int


Item = TypeVar("Item")
ItemPage = TypeVar("ItemPage", bound=Page)


class PagedList(ABC, Generic[Item, ItemPage]):
    """It never changes: a change returns a new list, which shares the pages that were not touched."""

    item_type: ClassVar[Any]
    page_items: ClassVar[int]
    newest_items: ClassVar[int]
    """How many items stay in manifest.json when older ones move to a page."""

    def __init__(self, newest: Iterable[Item] = (), pages: Iterable[ItemPage] = (), folder: Path | None = None) -> None:
        self._older: list[ItemPage | list[Item]] = list(pages)
        """A page that has been changed is a plain list until the next commit."""
        self.newest = list(newest)
        self._folder = folder or Path()
        self._read_pages: dict[str, list[Item]] = {}

    def __iter__(self) -> Iterator[Item]:
        return self._in_pages(lambda page: True)

    def __len__(self) -> int:
        return len(self.newest) + sum(len(part) if isinstance(part, list) else part.count for part in self._older)

    def __eq__(self, other: object) -> bool:
        """Compare without reading a page, so that the same items in other pages count as different."""
        return isinstance(other, PagedList) and (self._older, self.newest) == (other._older, other.newest)

    __hash__: ClassVar[None] = None  # type: ignore[assignment]

    @property
    def pages(self) -> list[ItemPage]:
        return [part for part in self._older if not isinstance(part, list)]

    def appended(self, items: Iterable[Item]) -> Self:
        return self._with(self._older, [*self.newest, *items])

    def changed(
        self, change: Callable[[Item], Item | None], is_wanted: Callable[[ItemPage], bool] = lambda page: True
    ) -> Self:
        """Replace each item with what `change` returns, or drop it for None. Unwanted pages stay as they are."""

        def apply(items: list[Item]) -> list[Item]:
            return [item for item in map(change, items) if item is not None]

        older = self._older[:]
        for place, part in enumerate(older):
            if isinstance(part, list) or is_wanted(part):
                before = self._items_of(part)
                older[place] = part if (after := apply(before)) == before else after
        return self._with(older, apply(self.newest))

    def saved(self, folder: Path, write: WritePage) -> Self:
        """Write new pages for those that have changed, and for the oldest items if manifest.json has too many."""
        pages: list[ItemPage | list[Item]] = []
        loose: list[Item] = []

        def write_page(items: list[Item]) -> None:
            file = write(msgspec.json.encode(items) + b"\n")
            self._read_pages[file.path] = items
            pages.append(self._describe(file, items))

        for part in self._older:
            # What is left of a page that has shrunk joins the next one.
            if isinstance(part, list) or 0 < 2 * len(loose) < self.page_items:
                loose += self._items_of(part)
                continue
            count = -(-len(loose) // self.page_items)
            for number in range(count):
                write_page(loose[len(loose) * number // count : len(loose) * (number + 1) // count])
            loose = []
            pages.append(part)
        loose += self.newest
        paged = max(len(loose) - self.newest_items, 0) // self.page_items * self.page_items
        for start in range(0, paged, self.page_items):
            write_page(loose[start : start + self.page_items])
        saved = self._with(pages, loose[paged:])
        saved._folder = folder
        return saved

    @abstractmethod
    def _describe(self, file: StoredFile, items: Sequence[Item]) -> ItemPage:
        """Return what manifest.json is to say of a new page."""

    def _in_pages(self, is_wanted: Callable[[ItemPage], bool]) -> Iterator[Item]:
        """Yield the items in order, without those of the pages that are not wanted."""
        for part in self._older:
            if isinstance(part, list) or is_wanted(part):
                yield from self._items_of(part)
        yield from self.newest

    def _with(self, older: list[ItemPage | list[Item]], newest: list[Item]) -> Self:
        other = type(self)(folder=self._folder)
        other._older, other.newest, other._read_pages = older, newest, self._read_pages
        return other

    def _items_of(self, part: ItemPage | list[Item]) -> list[Item]:
        if isinstance(part, list):
            return part
        if (items := self._read_pages.get(part.file.path)) is None:
            items = self._read_pages[part.file.path] = self._read(part)
        return items

    def _read(self, page: ItemPage) -> list[Item]:
        from xxhash import xxh3_64_hexdigest  # which opening a database does not need

        path, item_type = self._folder / page.file.path, self.item_type
        try:
            text = path.read_bytes()
            if xxh3_64_hexdigest(text) != page.file.checksum:
                raise ValueError("its checksum is wrong")
            items: list[Item] = msgspec.json.decode(text, type=list[item_type])  # type: ignore[valid-type]
            if len(items) != page.count:
                raise ValueError("its count is not the manifest's")
        except (OSError, ValueError, msgspec.DecodeError) as error:
            fault = str(error.strerror).lower() if isinstance(error, OSError) else error
            raise DatabaseError(f"{path} is missing or damaged: {fault}") from None
        return items
