"""Exporting a database, and comparing it with an import of that export."""

import io

from helpers.support import rows


def exported(db, **options):
    file = io.BytesIO()
    db.export(file, **options)
    return file.getvalue().decode()


def unplayed_games(db):
    """The places in its export of the games whose movetext is not SAN."""
    found = rows(
        db, "SELECT packed_moves IS NULL OR board = 'A' FROM games WHERE board IS DISTINCT FROM 'B' ORDER BY game_id"
    )
    return {place for place, (is_unplayed,) in enumerate(found) if is_unplayed}


def digest(db, query):
    return rows(db, f"SELECT count(*), sum(hash(found)) FROM ({query}) AS found")


def by_place(view, columns="", where="true"):
    """A query that numbers the games from 1 with no gaps, as an import of their export does."""
    return f"""
        SELECT place, * EXCLUDE (place, game_id {columns})
        FROM {view} JOIN (SELECT game_id, row_number() OVER (ORDER BY game_id) AS place FROM games) USING (game_id)
        WHERE {where}
    """


def assert_same_games(before, after):
    """But for the form of their tags, and a broken game's flag and last comment."""
    is_broken = "NOT complete OR match_id IN (SELECT match_id FROM games WHERE NOT complete)"
    broken = [row[0] for row in rows(before, by_place(f"(SELECT game_id FROM games WHERE {is_broken})"))]
    for query in (
        by_place("games", ", match_id, complete, notation, source, source_line, headers"),
        by_place("moves"),
        by_place("variations"),
        by_place("nags"),
        by_place("comments", where=f"place NOT IN (SELECT unnest({broken}::BIGINT[]))"),
    ):
        assert digest(after, query) == digest(before, query), query
    assert set(rows(before, _TAG_VALUES)) - set(rows(after, _TAG_VALUES)) == set()


# A value may be under its tag's name, or under that of an original. Question marks are no value.
_TAG_VALUES = rf"""
    SELECT place, regexp_replace(lower(name), '[^a-z0-9]|original\d*$', '', 'g'), trim(value)
    FROM ({by_place("tags")}) WHERE trim(value, '?. ') <> ''
"""
