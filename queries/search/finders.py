"""Finding the games that reach a position or match a scan: by the index, or by replay where that cannot tell."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, SUMMARY_COLUMNS, Arrivals, Bounds, as_arrivals, game_summaries
from pgnlake.queries.game_rows import games_in, ids_between
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.forks import cached_property
from pgnlake.store.manifest import Manifest
from pgnlake.store.workers import cluster_results, start_workers

from .patterns import Scan
from .scans import scan_file


class Among(NamedTuple):
    """The games that a search is held to. Bounds are only for a search that the index answers alone."""

    game_ids: GameIds | None = None
    bounds: Bounds | None = None


ALL = Among()

_ENTRIES_A_PART = 1 << 18


@dataclass(frozen=True)
class _GameFile:
    first_game_id: int
    next_game_id: int
    table: TableFile


class _Span:
    """The games of one index run, or of segments that have none."""

    def __init__(self, run_path: Path | None, files: list[_GameFile]) -> None:
        self.run_path = run_path
        self.files = files

    @cached_property
    def run(self) -> native.Run:
        assert self.run_path
        return native.Run(map_file(self.run_path), is_mapped_for_search=True)

    def own(self, game_ids: GameIds | None) -> GameIds | None:
        return ids_between(game_ids, self.files[0].first_game_id, self.files[-1].next_game_id)

    def files_with(self, game_ids: GameIds | None) -> Iterator[tuple[TableFile, GameIds | None]]:
        for file in self.files:
            own = ids_between(game_ids, file.first_game_id, file.next_game_id)
            if own is None or len(own):
                yield file.table, own


class Search:
    """Counts each game once, at its first arrival, and gives games in order of id."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._spans = [
            _Span(
                folder / run.file.path if run else None,
                [
                    _GameFile(each.first_game_id, each.next_game_id, TableFile(folder / file.path))
                    for each in segments
                    for file in each.files_of("games")
                ],
            )
            for run, segments in manifest.by_run()
        ]

    def games(
        self, columns: list[str], among: GameIds | None, labels: tuple[str, ...] = ()
    ) -> Iterator[pa.RecordBatch]:
        for span, own in self._spans_with(among):
            for file, game_ids in span.files_with(own):
                yield from games_in(file, columns, game_ids, labels)

    @cached_property
    def is_indexed(self) -> bool:
        return all(span.run_path for span in self._spans)

    def count(self, position: native.Position) -> int:
        total = 0
        keys = position.keys
        for span in self._spans:
            if span.run_path and not position.ignores_pockets_and_checks:
                with as_database_error(span.run_path):
                    total += _count_in(span.run, keys)
            else:
                total += sum(map(len, _replayed(span, position, None)))
        return total

    def arrivals(self, position: native.Position, among: Among = ALL, limit: int | None = None) -> Arrivals:
        keys = position.keys

        def parts() -> Iterator[Arrivals]:
            for span, own in self._spans_with(among.game_ids):
                if span.run_path and not position.ignores_pockets_and_checks:
                    with as_database_error(span.run_path):
                        yield _arrivals_in(span.run, keys, own, among.bounds, limit)
                else:
                    yield from _replayed(span, position, own)

        return _first(parts(), limit)

    def arrivals_in_parts(self, position: native.Position, among: Among) -> Iterator[Arrivals]:
        """As `arrivals`, in parts small enough that a position of every game in an archive takes little memory."""
        for span, own in self._spans_with(among.game_ids):
            if span.run_path and not position.ignores_pockets_and_checks:
                with as_database_error(span.run_path):
                    yield from _parts_in(span.run, position.keys, own, among.bounds)
            else:
                yield from _replayed(span, position, own)

    def tallies(self, position: native.Position, among: Among) -> native.MoveTallies:
        tallies = native.MoveTallies()
        keys = position.keys
        for span, own in self._spans_with(among.game_ids):
            if span.run_path and not position.ignores_pockets_and_checks:
                with as_database_error(span.run_path):
                    _tally_in(span.run, tallies, keys, own, among.bounds)
            else:
                for part in _replayed(span, position, own):
                    tallies.add(part.view(np.uint8).data)
        return tallies

    def matches(self, scan: Scan, among: Among, limit: int | None, threads: int, client: Any) -> Arrivals:
        spans = list(self._spans_with(among.game_ids))
        replayed = [
            [] if scan.is_in_material_log and span.run_path else list(span.files_with(own)) for span, own in spans
        ]
        tasks = [(scan, *each) for files in replayed for each in files]
        with start_workers(threads if len(tasks) > 1 else 1) as workers:
            results = cluster_results(client, scan_file, tasks) if client else workers.results(scan_file, tasks)

            def parts() -> Iterator[Arrivals]:
                for (span, own), files in zip(spans, replayed, strict=True):
                    yield from (next(results) for _ in files)
                    if scan.is_in_material_log and span.run_path:
                        with as_database_error(span.run_path):
                            yield _by_trails(span.run, scan, Among(own, among.bounds))

            with closing(results):
                return _first(parts(), limit)

    def games_of(self, player_keys: list[int], color: str) -> GameIds:
        """Only those that have positions, and only if all are indexed."""
        found = [np.empty(0, np.int64)]
        for span, key in product(self._spans, player_keys):
            with as_database_error(span.run_path or Path()):
                found.append(arrow.borrow_numbers(arrow.to_array(span.run.games_of(color == "black", key), pa.int64())))
        return np.unique(np.concatenate(found))

    def _spans_with(self, game_ids: GameIds | None) -> Iterator[tuple[_Span, GameIds | None]]:
        for span in self._spans:
            own = span.own(game_ids)
            if own is None or len(own):
                yield span, own


def _held_keys(run: native.Run, keys: list[int]) -> list[int]:
    """Of a short FEN's many keys a run seldom has more than one, and then no game can come twice."""
    return keys if len(keys) == 1 else [key for key in keys if run.count(key)]


def _count_in(run: native.Run, keys: list[int]) -> int:
    held = _held_keys(run, keys)
    return run.count(held[0]) if len(held) == 1 else len(_arrivals_in(run, held))


def _arrivals_in(
    run: native.Run,
    keys: list[int],
    game_ids: GameIds | None = None,
    bounds: Bounds | None = None,
    limit: int | None = None,
) -> Arrivals:
    return _earliest([as_arrivals(run.arrivals(key, game_ids, bounds, limit)) for key in _held_keys(run, keys)])


def _parts_in(run: native.Run, keys: list[int], game_ids: GameIds | None, bounds: Bounds | None) -> Iterator[Arrivals]:
    held = _held_keys(run, keys)
    if len(held) == 1:
        for first in range(0, run.count(held[0]), _ENTRIES_A_PART):
            yield as_arrivals(run.arrivals(held[0], game_ids, bounds, part=range(first, first + _ENTRIES_A_PART)))
    else:
        yield _arrivals_in(run, held, game_ids, bounds)


def _tally_in(
    run: native.Run, tallies: native.MoveTallies, keys: list[int], game_ids: GameIds | None, bounds: Bounds | None
) -> None:
    held = _held_keys(run, keys)
    if len(held) == 1:
        run.tally(tallies, held[0], game_ids, bounds)
    else:
        tallies.add(_arrivals_in(run, held, game_ids, bounds).view(np.uint8).data)


def _replayed(span: _Span, position: native.Position, among: GameIds | None) -> Iterator[Arrivals]:
    for file, game_ids in span.files_with(among):
        for games in games_in(file, ["packed_moves", *SUMMARY_COLUMNS], game_ids, ["result"]):
            ids, packed_moves = arrow.borrow_numbers(games["game_id"]), arrow.borrow_strings(games["packed_moves"])
            with as_database_error(file.path):
                found = native.replay_arrivals(ids, packed_moves, game_summaries(games), *position.keys)
            yield as_arrivals(found)


def _by_trails(run: native.Run, scan: Scan, among: Among) -> Arrivals:
    return _earliest(scan.logged_arrivals(run, *among))


def _earliest(parts: list[Arrivals]) -> Arrivals:
    """Each game once, in order of id, with the least ply that any part has for it."""
    if len(parts) == 1:
        return parts[0]
    found = _first(iter(parts), None)
    # Each part is in order already, so a stable sort has only to merge them. A ply has 16 bits.
    order = np.argsort(found["game_id"] << 16 | found["ply"], kind="stable")
    return found.take(order[np.diff(found["game_id"][order], prepend=0) > 0])


def _first(parts: Iterator[Arrivals], limit: int | None) -> Arrivals:
    kept = []
    count = 0
    for part in parts:
        if len(part):
            kept.append(part.data)
            count += len(part)
        if limit is not None and count >= limit:
            break
    # Far faster than concatenating arrays that have fields.
    return np.frombuffer(b"".join(kept), ARRIVAL)[:limit]
