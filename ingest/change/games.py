"""Changing a database's games other than by an import: removing them, editing them, and merging duplicates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.import_options import FindDuplicates
from pgnlake.ingest.provenance.entries import REMOVED, board_ids, has_flag
from pgnlake.ingest.provenance.migration import trace_sources
from pgnlake.ingest.provenance.ownership import Ledger
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.report import Change
from pgnlake.ingest.revise.revision import Revision
from pgnlake.ingest.revise.stored_games import by_segment, has_label, owners
from pgnlake.ingest.revise.tags import with_tags
from pgnlake.ingest.sources.inputs import Input, is_there
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Manifest, Mark, SourceRecord, read_manifest
from pgnlake.store.number_sets import is_among, without
from pgnlake.store.workers import start_workers

Select = Callable[[], GameIds]
"""Gives the games that meet a condition. It is called once no other writer can come between."""

_MAX_NAMES_SHOWN = 10


def remove_games(folder: Path, sources: Sequence[str], select: Select | None, *, dry_run: bool, threads: int) -> Change:
    with _changing_games(folder, threads, dry_run=dry_run) as pending:
        ledger = Ledger(pending)
        names = {name for source in sources for name in _source_names(pending.records, source)}
        game_ids = pending.stored.named_by(pending.manifest.segments, names)
        if select:
            chosen = pending.stored.with_partners(pending.manifest.segments, select())
            game_ids = chosen[is_among(chosen, game_ids)] if sources else chosen
        notes = [note for name in sorted(names) for note in _notes_on_others_games(pending, name, game_ids, names)] * (
            not select
        )
        ledger.part_from_copies(name for name in names if not pending.records[name].copy_of)
        revision = ledger.heirs_for(names, game_ids)
        notes += [
            f"{len(places.game_ids):,} of the games stay, since {places.source} holds them too"
            for places in (revision.places if sources else ())
        ]
        if select:
            revision = Revision(removed=revision.removed if sources else game_ids)
        if dry_run:
            return Change(len(revision.removed), len(pending.manifest.segments), len(pending.manifest.runs), notes)
        if select:
            ledger.flag(revision.removed, REMOVED)
        else:
            revision = replace(revision, cleared=dict.fromkeys(names, Mark()))
            ledger.forget(names)
            notes += ledger.doubt_inherited(revision)
            notes += ledger.doubt_untraced_duplicates() if len(revision.removed) else []
        change = _commit(pending, revision)
        return replace(change, notes=notes + change.notes)


def edit_games(folder: Path, select: Select, tags: Mapping[str, str], *, dry_run: bool, threads: int) -> Change:
    with _changing_games(folder, threads, dry_run=dry_run) as pending:
        game_ids = pending.stored.with_partners(pending.manifest.segments, select())
        _require_editable(pending, game_ids, tags)
        if dry_run:
            return Change(0, len(pending.manifest.segments), len(pending.manifest.runs), games_edited=len(game_ids))
        Ledger(pending).pin(game_ids)
        return replace(
            _commit(pending, Revision(edited=game_ids, tags_for=lambda game_id: tags)), games_edited=len(game_ids)
        )


def remove_duplicate_games(folder: Path, find_duplicates: FindDuplicates, *, threads: int) -> Change:
    with _changing_games(folder, threads) as pending:
        pairs = find_duplicates(pending.manifest, pending.transaction.staging.locate)
        copies, originals = (arrow.table_numbers(pairs, name).tolist() for name in ("game_id", "duplicate_of"))
        return _commit(pending, Ledger(pending).merge(dict(zip(copies, originals, strict=True)), {}))


@contextmanager
def changing(folder: Path, threads: int) -> Iterator[tuple[Transaction, SegmentWriter]]:
    with writing(folder) as transaction, start_workers(threads) as workers:
        yield transaction, SegmentWriter(transaction.staging, workers, compact=transaction.base.compact)


def summary(before: Manifest, transaction: Transaction) -> Change:
    after = transaction.base
    removed = sum(segment.games for segment in before.segments) - sum(segment.games for segment in after.segments)
    return Change(removed, len(after.segments), len(after.runs), transaction.end())


@contextmanager
def _changing_games(folder: Path, threads: int, *, dry_run: bool = False) -> Iterator[PendingCommit]:
    """A dry run only reads, unless it must stage the rows that the copies of format 1 need."""
    only_reads = dry_run and not any(source.copies for source in read_manifest(folder).sources)
    with ExitStack() as held:
        if only_reads:
            held.enter_context(closing(ReadLock(folder)))
        transaction = Transaction(folder) if only_reads else held.enter_context(writing(folder))
        workers = held.enter_context(start_workers(threads))
        pending = PendingCommit(
            transaction, SegmentWriter(transaction.staging, workers, compact=transaction.base.compact)
        )
        trace_sources(pending)
        yield pending


def _require_editable(pending: PendingCommit, game_ids: GameIds, tags: Mapping[str, str]) -> None:
    """A match of bughouse refuses some tags that other games take, so one is tried."""
    for segment, own in by_segment(pending.manifest.segments, game_ids):
        rows = pending.stored.columns(segment, "games", ["game_id", "board"])
        if len(match := own[is_among(own, owners(rows)[has_label(rows, "board", {"A", "B"})])][:2]):
            with_tags(pending.stored.rows([segment], match), dict.fromkeys(match.tolist(), tags))
            return


def _commit(pending: PendingCommit, revision: Revision) -> Change:
    before = pending.transaction.base
    pending.revise(revision)
    pending.commit()
    return summary(before, pending.transaction)


def _notes_on_others_games(pending: PendingCommit, name: str, named_ids: GameIds, names: set[str]) -> list[str]:
    """Say why the games stay that a source holds but did not bring."""
    original, stored = pending.records[name].copy_of, pending.holdings[name]
    if original and original not in names:
        return [f"the games of {name} stay, since it is a copy of {original}"]
    count = len(without(board_ids(stored[~has_flag(stored, REMOVED)]), named_ids))
    return [f"{count:,} of the games of {name} stay, since other sources brought them"] * bool(count)


def _source_names(records: Mapping[str, SourceRecord], source: str) -> set[str]:
    """A path stands for the sources that were read from it or, if it is a zip or a folder, from within it.

    The name in `games.source` says nothing of where the file was. So it counts only for a pipe, and where neither
    that name nor the file's own path leads anywhere, as when a database has gone to another machine.
    """
    path = Path(source).expanduser()

    def is_within(name: str, wanted: str) -> bool:
        return bool(source.strip("/")) and (name + "/").startswith(wanted.rstrip("/") + "/")

    origin = Input(source, path, 0).origin
    if found := {each.name for each in records.values() if each.origin and is_within(each.origin, origin)}:
        return found
    pipe = "<stdin>" if source == "-" else source
    namesakes = [each for each in records.values() if is_within(each.name, pipe)]
    elsewhere = [each.origin for each in namesakes if each.origin and (path.exists() or is_there(each.origin))]
    if namesakes and not elsewhere:
        return {each.name for each in namesakes}
    if elsewhere:
        raise SourceError(f"{origin} is no source; the one named {source} came from {elsewhere[0]}, so give that path")
    known = [each.origin or each.name for each in records.values()]
    listed = ", ".join(known[:_MAX_NAMES_SHOWN]) + ", ..." * (len(known) > _MAX_NAMES_SHOWN)
    raise SourceError(f"no source is named {source}; there are: {listed or 'none'}")
