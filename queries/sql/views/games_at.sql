-- The games that reach a position, each at its first arrival: from the index, and by replay where there is none.
-- The inner names start with _ so that they do not hide a column that the caller's `fen` uses.
CREATE MACRO IF NOT EXISTS {db}.{schema}.games_at(fen, variant := '') AS TABLE
SELECT _arrival >> 16 AS game_id, (_arrival & 65535)::INTEGER AS ply
FROM (
    SELECT unnest(_arrivals(fen::VARCHAR, variant::VARCHAR, _path, _first_part, _games)) AS _arrival
    FROM {db}._stored.runs
)
UNION ALL
SELECT _id, _ply::INTEGER
FROM (SELECT _id, _first_arrival(fen::VARCHAR, variant::VARCHAR, _moves) AS _ply FROM {db}._stored.unindexed_games)
WHERE _ply IS NOT NULL;
