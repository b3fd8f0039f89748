-- A move in a variation.
CREATE VIEW IF NOT EXISTS {db}.main.variations AS
SELECT
    game_id, variation, parent_variation, start_ply + step AS ply,
    _san(packed_moves, step) AS san, _uci(packed_moves, step) AS uci, _fen(packed_moves, step) AS fen
FROM (SELECT *, unnest(_plies(1, ply_count)) AS step FROM {db}._stored.variations);
