-- A move in a variation.
CREATE VIEW variations AS
SELECT
    game_id, variation, parent_variation, (start_ply + step)::INTEGER AS ply,
    san[step] AS san, uci[step] AS uci, fen[step] AS fen
FROM (
    SELECT *, unnest(range(1, ply_count + 1)) AS step
    FROM (
        SELECT
            game_id, variation, parent_variation, start_ply, ply_count,
            _each_san(packed_moves) AS san,
            _each_uci(packed_moves) AS uci,
            _each_fen(packed_moves) AS fen
        FROM _stored.variations
    )
);
