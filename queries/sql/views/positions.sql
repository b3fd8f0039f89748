-- A main-line position, the start included. Making a FEN again is faster than reading a stored one.
CREATE VIEW positions AS
SELECT game_id, ply::INTEGER AS ply, fen[ply + 1] AS fen, material[ply + 1] AS material
FROM (
    SELECT *, unnest(range(ply_count + 1)) AS ply
    FROM (
        SELECT
            game_id, ply_count,
            _each_position_fen(packed_moves) AS fen,
            _each_material(packed_moves) AS material
        FROM _stored.games
        WHERE packed_moves IS NOT NULL
    )
);
