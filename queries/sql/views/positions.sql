-- A main-line position, the start included. Making a FEN again is faster than reading a stored one.
CREATE VIEW IF NOT EXISTS {db}.main.positions AS
SELECT game_id, ply, _fen(packed_moves, ply) AS fen, _material(packed_moves, ply) AS material
FROM (
    SELECT game_id, packed_moves, unnest(_plies(0, ply_count)) AS ply
    FROM {db}._stored.games
    WHERE packed_moves IS NOT NULL
);
