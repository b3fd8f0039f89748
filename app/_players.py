"""Recording the user's rulings on who is who."""

from contextlib import closing

from ._arguments import PathName, local_path


def same_player(db: PathName, one: str | int, other: str | int) -> None:
    """Record that two names or FIDE ids are one person, in searches and duplicates, and after later imports too.

    It replaces an earlier ruling on the two. Raises QueryError if it contradicts others, or would join two ids.
    """
    _record(db, one, other, is_same=True)


def distinct_players(db: PathName, one: str | int, other: str | int) -> None:
    """Record that two names or FIDE ids are two people. Otherwise it is as `same_player`."""
    _record(db, one, other, is_same=False)


def _record(db: PathName, one: str | int, other: str | int, *, is_same: bool) -> None:
    from msgspec.structs import replace

    from pgnlake.queries.players.rulings import with_ruling
    from pgnlake.queries.snapshot import DatabaseReader
    from pgnlake.store.commit.transaction import writing

    folder = local_path(db)
    with writing(folder) as transaction:
        with closing(DatabaseReader(folder)) as reader, reader.snapshot() as snapshot:
            rulings = with_ruling(snapshot.people, transaction.base.rulings, [str(one), str(other)], is_same=is_same)
        transaction.commit(replace(transaction.base, rulings=rulings))
        transaction.end()
