"""The public functions that look after a database. Each is as safe against a kill as an import is."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from pgnlake.ingest.report import Change, Verification
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.store.conditions import Where, one_condition
from pgnlake.store.errors import UsageError

from ._arguments import PathName, SourceNames, local_path, source_names

if TYPE_CHECKING:
    from pgnlake.ext.arrow import GameIds


def verify(db: PathName, *, repair: bool = False, threads: int | None = None) -> Verification:
    """Test each file's checksum and counts, and the index against the games. Damaged derived files are rebuilt.

    `repair` gives up any other damaged file, with its games, so that their sources can be imported again.
    """
    from pgnlake.ingest.change.verify import verify_database

    return verify_database(local_path(db), threads, repair=repair)


def optimize(
    db: PathName, *, compact: bool | None = None, index: bool | None = None, threads: int | None = None
) -> Change:
    """Merge small segments, and index runs. No view's rows change.

    `compact` converts to that layout or, if false, to the default. `index` builds the index where it is missing or,
    if false, drops it.
    """
    from pgnlake.ingest.change.optimize import optimize_database

    return optimize_database(local_path(db), compact=compact, index=index, threads=threads)


def remove(
    db: PathName,
    *,
    source: SourceNames | None = None,
    where: Where = None,
    dry_run: bool = False,
    threads: int | None = None,
) -> Change:
    """Remove the games of one or more sources, those that meet every SQL condition in `where`, or those that do both.

    A source is given by its path or URL, and a game that another source holds too stays. A source that is removed whole
    is forgotten, and can be imported again. No id is used again. `dry_run` only counts the games.
    """
    from pgnlake.ingest.change.games import changing_games, remove_games, remove_sources

    folder = local_path(db)
    sources = [] if source is None else source_names(source)
    if where is not None:
        _require_condition(where)
    elif not sources:
        raise UsageError("say what to remove: a source, a condition, or both")
    with changing_games(folder, threads, dry_run=dry_run) as pending:
        if where is None:
            return remove_sources(pending, sources, dry_run=dry_run)
        return remove_games(pending, _select(folder, where), sources, dry_run=dry_run)


def edit(
    db: PathName, *, where: Where, set: Mapping[str, str | int], dry_run: bool = False, threads: int | None = None
) -> Change:
    """Set tags in the games that meet every SQL condition in `where`. An empty value removes its tag.

    Columns, searches and exports follow, and the edits outlast later imports. `dry_run` only counts the games.
    """
    from pgnlake.ingest.change.games import changing_games, edit_games
    from pgnlake.ingest.revise.known_tags import check_tag

    if not isinstance(set, Mapping) or not set or not all(type(value) in (str, int) for value in set.values()):
        raise UsageError("say which tags to set, each with a text or a whole number")
    tags = {name: str(value) for name, value in set.items()}
    for name, value in tags.items():
        check_tag(name, value)
    if len({name.lower() for name in tags}) < len(tags):
        raise UsageError("a tag is set twice")
    _require_condition(where)
    folder = local_path(db)
    with changing_games(folder, threads, dry_run=dry_run) as pending:
        return edit_games(pending, _select(folder, where), tags, dry_run=dry_run)


def remove_duplicates(db: PathName, *, threads: int | None = None) -> Change:
    """Remove the games that `Database.duplicates` lists. Their sources hold the copies that are kept from then on."""
    from pgnlake.ingest.change.games import changing_games, remove_duplicate_games
    from pgnlake.queries.duplicates.finder import duplicate_pairs

    with changing_games(local_path(db), threads) as pending:
        return remove_duplicate_games(pending, duplicate_pairs(pending.manifest, pending.locate, threads))


def _require_condition(where: Where) -> None:
    if one_condition(where) is None:
        raise UsageError('where has no condition; for every game, give "true"')


def _select(folder: Path, where: Where) -> GameIds:
    from pgnlake.queries.by_id import segments_allowed_by
    from pgnlake.queries.search.candidates import ids_where
    from pgnlake.queries.snapshot import DatabaseReader

    with closing(DatabaseReader(folder)) as reader, reader.snapshot() as snapshot:
        condition, segments = one_condition(where), snapshot.manifest.segments
        allowed = segments_allowed_by(condition, segments) if condition and snapshot.has_many_segments else None
        with nullcontext(snapshot) if allowed is None else snapshot.only(allowed) as part:
            return ids_where(part, where)


def openings(db: PathName, file: PathName) -> int:
    """Load a table of named openings for `game_openings` and `explore`, and return how many positions it names.

    It is a TSV or CSV with the columns eco, name and pgn, or an eco.pgn. It replaces any earlier table.
    """
    from pgnlake.ingest.change.openings import store_openings

    inputs = find_inputs([file])
    if len(inputs) > 1:
        raise UsageError("a table of openings is one file; join several into one first")
    return store_openings(local_path(db), inputs[0])
