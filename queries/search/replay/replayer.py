"""Running a search by replay. Each function at the end is a task for a thread or for Dask, and reads one segment."""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeAlias

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import as_arrivals
from pgnlake.queries.partitions import GameFile, Partitions, read_games
from pgnlake.queries.search.hits import (
    Hits,
    first_games,
    first_of_each,
    hits_of,
    ids_of,
    joined,
    nearest_games,
    sorted_by,
)
from pgnlake.queries.search.positions import Candidates
from pgnlake.store.files import as_database_error, map_file
from pgnlake.store.workers import cluster_results, start_workers

from .probes import LineSearch, Scan, SimilarPosition
from .variations import Variations

Batches: TypeAlias = Generator[Hits, None, None]


class Replayer:
    """It works on `threads` threads, or through a Dask `client`. Hits come a segment at a time, in order of id."""

    def __init__(self, partitions: Partitions, threads: int, client: Any) -> None:
        self._partitions = partitions
        self._threads = threads
        self._client = client

    def main_lines(self, search: LineSearch, game_ids: GameIds | None, limit: int | None) -> Batches:
        """Search the main lines. A segment gives no more than its first `limit` games."""
        files = self._partitions.files_with(game_ids)
        return self._run(_search_main_lines, ((search, file, own, limit) for file, own in files))

    def variations(self, search: LineSearch, game_ids: GameIds | None, limit: int | None, by_move: bool) -> Batches:
        """Search the variations, likewise. Their hits are chosen as by `chosen_hits`."""
        files = (each for each in self._partitions.files_with(game_ids) if each[0].variations)
        return self._run(_search_variations, ((search, file, own, limit, by_move) for file, own in files))

    def scan(self, scan: Scan, candidates: Candidates) -> Batches:
        """Search the main lines, with what the index knows of each game's material."""
        matcher = scan.matcher()
        if not matcher.is_in_log:
            files = self._partitions.files_with(candidates.game_ids)
            yield from self._run(_scan_file, ((scan, file, candidates._replace(game_ids=own)) for file, own in files))
            return
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            if partition.is_indexed:
                with as_database_error(partition.run_path):
                    yield hits_of(as_arrivals(partition.run.scan(matcher, None, game_ids, candidates.bounds)))
            else:
                files = partition.files_with(game_ids)
                yield from self._run(_scan_file, ((scan, file, Candidates(own)) for file, own in files))

    def _run(self, task: Callable[..., Hits], arguments: Iterable[tuple[Any, ...]]) -> Batches:
        tasks = list(arguments)
        if self._client:
            yield from cluster_results(self._client, task, tasks)
        else:
            with start_workers(self._threads if len(tasks) > 1 else 1) as workers:
                yield from workers.results(task, tasks)


def in_order(search: LineSearch, batches: Iterable[Hits], limit: int | None) -> Hits:
    """Return the hits of the first `limit` games: the nearest, for a similar position. Each game is in one batch."""
    if isinstance(search.probe, SimilarPosition):
        return nearest_games(joined(batches), limit)
    return first_games(batches, limit)


def with_variations(search: LineSearch, batches: Iterable[Hits], variations: Hits, by_move: bool) -> Iterator[Hits]:
    """Add the hits of variations to the batches of their games' main lines."""
    variations = sorted_by(variations, "game_id")
    game_ids, first = ids_of(variations), 0
    for batch in filter(len, batches):
        end = int(game_ids.searchsorted(batch["game_id"].max(), "right"))
        own, first = variations[first:end], end
        yield chosen_hits(search, joined([batch, own]), by_move) if len(own) or by_move else batch
    yield chosen_hits(search, variations[first:], by_move)


def chosen_hits(search: LineSearch, hits: Hits, by_move: bool) -> Hits:
    """Keep one hit for each game, or for each of its places if every one is wanted, or for each move that it plays.

    That is the nearest, and then that of the first line. The hits that are kept come in order of id.
    """
    if by_move:
        return first_of_each(sorted_by(hits, "game_id", "move", "variation"), "game_id", "move")
    if not search.finds_every:
        return first_of_each(sorted_by(hits, "game_id", "distance", "variation"), "game_id")
    place = ("game_id", "owner", "ply")
    return sorted_by(first_of_each(sorted_by(hits, *place, "variation"), *place), "game_id", "variation", "ply")


def _scan_file(scan: Scan, file: GameFile, candidates: Candidates) -> Hits:
    if not file.run_path:
        return _search_main_lines(LineSearch(scan), file, candidates.game_ids, None)
    # Mapped for this task alone, so that a scan's memory does not grow with the database.
    with as_database_error(file.run_path):
        run = native.Run(map_file(file.run_path), range(file.part, file.part + 1))
        return hits_of(as_arrivals(run.scan(scan.matcher(), map_file(file.table.path), *candidates)))


def _search_main_lines(search: LineSearch, file: GameFile, game_ids: GameIds | None, limit: int | None) -> Hits:
    def batches() -> Iterator[Hits]:
        for games in read_games(file.table, ["packed_moves"], game_ids):
            hits = search.hits_in(games["packed_moves"])
            hits["game_id"] = arrow.borrow_numbers(games["game_id"])[hits["game_id"]]
            yield hits

    with as_database_error(file.table.path):
        return in_order(search, batches(), limit)


def _search_variations(
    search: LineSearch, file: GameFile, game_ids: GameIds | None, limit: int | None, by_move: bool
) -> Hits:
    variations = Variations(file, game_ids)
    batches = []
    for rows in variations.batches():
        with as_database_error(file.table.path):
            hits = search.hits_in(variations.lines(rows))
        own = rows[hits["game_id"]]
        hits["game_id"], hits["variation"] = variations.game_ids[own], variations.numbers[own]
        hits["owner"] = variations.owners(own, hits["ply"] + search.is_about_move)
        batches.append(chosen_hits(search, hits, by_move))
    return in_order(search, [chosen_hits(search, joined(batches), by_move)], limit)
