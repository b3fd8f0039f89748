"""Removing games, editing their tags, and merging duplicates. The caller selects the games."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.provenance.entries import NO_ENTRIES, Flag, board_ids, has_flag
from pgnlake.ingest.provenance.migration import migrate_sources
from pgnlake.ingest.provenance.ownership import Ownership
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.report import Change
from pgnlake.ingest.revise.revision import Revision
from pgnlake.ingest.revise.tags import with_tags
from pgnlake.ingest.sources.inputs import Input, is_url, origin_exists, shown_name
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Checkpoint, SourceRecord, read_manifest
from pgnlake.store.number_sets import difference, is_in
from pgnlake.store.rows import has_label, row_game_ids
from pgnlake.store.workers import start_workers

from .merging import merge_gathered, rebuild_old_index

_MAX_NAMES_SHOWN = 10


@contextmanager
def changing_games(folder: Path, threads: int | None, *, dry_run: bool = False) -> Iterator[PendingCommit]:
    """Hold the writer's lock, so that the games which a query selects in the block are the ones that get changed.

    A dry run takes only a reader's lock, unless migrating format 1 has to stage files.
    """
    only_reads = dry_run and not _has_format_1_copies(folder)
    with ExitStack() as held:
        if only_reads:
            held.enter_context(closing(ReadLock(folder)))
        transaction = Transaction(folder) if only_reads else held.enter_context(writing(folder))
        pending = PendingCommit(transaction, held.enter_context(start_workers(threads)))
        migrate_sources(pending)
        yield pending


def _has_format_1_copies(folder: Path) -> bool:
    with closing(ReadLock(folder)):
        return any(source.copies for source in read_manifest(folder).sources)


def remove_sources(pending: PendingCommit, sources: Sequence[str], *, dry_run: bool) -> Change:
    """Forget these sources, and remove the games that no other source holds."""
    ownership = Ownership(pending)
    names = {name for source in sources for name in _names_at_path(pending.records, source)}
    game_ids = pending.stored.games_from(pending.manifest.segments.of_sources(names), names)
    notes = [note for name in sorted(names) for note in _notes_on_others_games(pending, name, game_ids, names)]
    revision = _release(ownership, names, game_ids, notes)
    if not dry_run:
        for name in names:
            del pending.records[name]
            pending.holdings[name] = NO_ENTRIES
        notes += ownership.mark_for_reread(revision)
    return _commit(pending, replace(revision, cleared=dict.fromkeys(names, Checkpoint())), notes, dry_run=dry_run)


def remove_games(pending: PendingCommit, game_ids: GameIds, sources: Sequence[str], *, dry_run: bool) -> Change:
    """Remove these games for good, or if sources are given, just those of them that no other source holds."""
    ownership = Ownership(pending)
    game_ids = pending.stored.whole_matches(pending.manifest.segments, game_ids)
    notes: list[str] = []
    if names := {name for source in sources for name in _names_at_path(pending.records, source)}:
        game_ids = ownership.games_from_any(names, game_ids)
        game_ids = _release(ownership, names, game_ids, notes).removed
    if not dry_run:
        ownership.flag(game_ids, Flag.REMOVED)
    return _commit(pending, Revision(removed=game_ids), notes, dry_run=dry_run)


def edit_games(pending: PendingCommit, game_ids: GameIds, tags: Mapping[str, str], *, dry_run: bool) -> Change:
    game_ids = pending.stored.whole_matches(pending.manifest.segments, game_ids)
    _require_editable(pending, game_ids, tags)
    if not dry_run:
        Ownership(pending).pin(game_ids)
    revision = Revision(edited=game_ids, tags_for=lambda game_id: tags)
    return _commit(pending, revision, [], edited=len(game_ids), dry_run=dry_run)


def remove_duplicate_games(pending: PendingCommit, pairs: pa.Table) -> Change:
    """Remove each `game_id` of the table. Its sources hold its `duplicate_of` from then on."""
    copies, originals = (arrow.table_numbers(pairs, name).tolist() for name in ("game_id", "duplicate_of"))
    return _commit(pending, Ownership(pending).merge(dict(zip(copies, originals, strict=True)), {}), [])


def _release(ownership: Ownership, names: set[str], game_ids: GameIds, notes: list[str]) -> Revision:
    """Take the games from these sources, and add a note for each other source that keeps some of them."""
    ownership.detach_copies(name for name in names if not ownership.pending.records[name].copy_of)
    revision = ownership.release(names, game_ids)
    notes += [f"{len(ids):,} of the games stay, since {heir} holds them too" for heir, ids, _ in revision.places]
    return revision


def _require_editable(pending: PendingCommit, game_ids: GameIds, tags: Mapping[str, str]) -> None:
    """Try the tags on one bughouse match, if there is any, since a match refuses some that other games take."""
    for segment, own in pending.manifest.segments.holding(game_ids):
        rows = pending.stored.columns(segment, "games", ["game_id", "board"])
        if len(match := own[is_in(own, row_game_ids(rows)[has_label(rows, "board", {"A", "B"})])][:2]):
            with_tags(pending.stored.rows_in(segment, match), dict.fromkeys(match.tolist(), tags))
            return


def _commit(
    pending: PendingCommit, revision: Revision, notes: list[str], *, edited: int = 0, dry_run: bool = False
) -> Change:
    transaction = pending.transaction
    if not dry_run:
        pending.revise(revision)
        pending.commit()
        notes = notes + rebuild_old_index(transaction) + merge_gathered(transaction, pending.writer) + transaction.end()
    manifest = pending.manifest if dry_run else transaction.base
    return Change(len(revision.removed), len(manifest.segments), manifest.counts().runs, notes, edited)


def _notes_on_others_games(pending: PendingCommit, name: str, named_ids: GameIds, names: set[str]) -> list[str]:
    """Say why some of a source's games stay: it holds them, but another source brought them."""
    original, stored = pending.records[name].copy_of, pending.holdings[name]
    if original and original not in names:
        return [f"the games of {name} stay, since it is a copy of {original}"]
    count = len(difference(board_ids(stored[~has_flag(stored, Flag.REMOVED)]), named_ids))
    return [f"{count:,} of the games of {name} stay, since other sources brought them"] * bool(count)


def _names_at_path(records: Mapping[str, SourceRecord], source: str) -> set[str]:
    """Find the sources that were read from a path or a URL or, if it is a zip or a folder, from within it.

    The name in `games.source` does not say where the file was. So it is matched only for a pipe, and where neither
    that name nor the file's own path exists, as when a database has gone to another machine.
    """
    source = shown_name(source)
    path = Path(source).expanduser()

    def is_within(name: str, wanted: str) -> bool:
        return bool(source.strip("/")) and (name + "/").startswith(wanted.rstrip("/") + "/")

    origin = source if is_url(source) else Input(source, path, 0).origin
    if found := {each.name for each in records.values() if each.origin and is_within(each.origin, origin)}:
        return found
    pipe = "<stdin>" if source == "-" else source
    namesakes = [each for each in records.values() if is_within(each.name, pipe)]
    elsewhere = [each.origin for each in namesakes if each.origin and (path.exists() or origin_exists(each.origin))]
    if namesakes and not elsewhere:
        return {each.name for each in namesakes}
    if elsewhere:
        raise SourceError(f"{origin} is no source; the one named {source} came from {elsewhere[0]}, so give that path")
    # It is only suggested: once the file that was meant is gone, the same name would lead to another.
    if files := _files_named(records, source):
        raise SourceError(f"{origin} is no source; to remove a file named {source}, give its path: {_listed(files)}")
    known = [each.origin or each.name for each in records.values()]
    raise SourceError(f"no source is named {source}; there are: {_listed(known) or 'none'}")


def _files_named(records: Mapping[str, SourceRecord], name: str) -> list[str]:
    """Return the paths of the imported files, and of the zips and folders around them, that have this name."""
    origins = (Path(each.origin) for each in records.values() if not is_url(each.origin))
    paths = (path for origin in origins for path in (origin, *origin.parents))
    return list(dict.fromkeys(str(path) for path in paths if name and path.name == name))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMES_SHOWN]) + ", ..." * (len(names) > _MAX_NAMES_SHOWN)
