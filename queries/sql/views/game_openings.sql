-- A game's name: that of its last position in the table that `pgnlake openings` loaded.
-- `found` is the ply times 2**32, plus the row of the name.
CREATE VIEW IF NOT EXISTS {db}.main.game_openings AS
WITH names AS MATERIALIZED (SELECT row_number() OVER () - 1 AS row, * FROM {db}._stored.openings)
SELECT game_id, (found >> 32)::INTEGER AS ply, eco, name
FROM (
    SELECT game_id, _opening(packed_moves, (SELECT string_agg(fen, chr(10) ORDER BY row ASC) FROM names)) AS found
    FROM {db}._stored.games
)
JOIN names ON row = found & 4294967295;
