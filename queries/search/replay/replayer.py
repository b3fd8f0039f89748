"""Running a search by replay. Each function at the end is a task for a thread or for Dask, and reads one segment."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import as_arrivals
from pgnlake.queries.partitions import GameFile, Partitions, read_games
from pgnlake.queries.search.hits import Hits, first_games, first_of_each, hits_of, joined, nearest_games, sorted_by
from pgnlake.queries.search.positions import Candidates
from pgnlake.store.files import as_database_error, map_file
from pgnlake.store.workers import cluster_results, start_workers

from .probes import LineSearch, Scan, SimilarPosition
from .variations import Variations


class Replayer:
    """It works on `threads` threads, or through a Dask `client`.

    Its methods return the hits of the first `limit` games: by id or, for a similar position, by distance.
    """

    def __init__(self, partitions: Partitions, threads: int, client: Any) -> None:
        self._partitions = partitions
        self._threads = threads
        self._client = client

    def scan(self, scan: Scan, candidates: Candidates, limit: int | None) -> Hits:
        """Search the main lines, with what the index knows of each game's material."""
        with closing(self._scan_batches(scan, candidates)) as batches:
            return first_games(batches, limit)

    def main_lines(self, search: LineSearch, game_ids: GameIds | None, limit: int | None) -> Hits:
        tasks = ((search, file, own, limit) for file, own in self._partitions.files_with(game_ids))
        with closing(self._run(_search_main_lines, tasks)) as batches:
            return in_order(search, batches, limit)

    def variations(self, search: LineSearch, game_ids: GameIds | None, limit: int | None, by_move: bool) -> Hits:
        """Search the variations. Their hits are chosen as by `chosen_hits`."""
        files = self._partitions.files_with(game_ids)
        tasks = ((search, file, own, limit, by_move) for file, own in files if file.variations)
        with closing(self._run(_search_variations, tasks)) as batches:
            return in_order(search, batches, limit)

    def _scan_batches(self, scan: Scan, candidates: Candidates) -> Generator[Hits, None, None]:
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

    def _run(self, task: Callable[..., Hits], arguments: Iterable[tuple[Any, ...]]) -> Generator[Hits, None, None]:
        tasks = list(arguments)
        if self._client:
            yield from cluster_results(self._client, task, tasks)
        else:
            with start_workers(self._threads if len(tasks) > 1 else 1) as workers:
                yield from workers.results(task, tasks)


def in_order(search: LineSearch, batches: Iterable[Hits], limit: int | None) -> Hits:
    """Return the hits of the first `limit` games. The batches come in order of id, and each game is in one."""
    if isinstance(search.probe, SimilarPosition):
        return nearest_games(joined(batches), limit)
    return first_games(batches, limit)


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
