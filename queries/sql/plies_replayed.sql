-- The same rows by replay. Each column has its own function, so that an unused column costs nothing,
-- and conditions on game_id are applied before any game is replayed. The functions must be in a
-- SELECT below the unnest: beside it, DuckDB would call them once a ply and not once a game.
CREATE OR REPLACE VIEW _stored.plies AS
SELECT
    game_id, ply::INTEGER AS ply,
    move_number[ply] AS move_number, color[ply] AS color, san[ply] AS san, uci[ply] AS uci,
    captured[ply] AS captured, is_en_passant[ply] AS is_en_passant, fen[ply] AS fen,
    clock_before[ply] AS clock_before, clock[ply] AS clock, elapsed[ply] AS elapsed,
    eval_cp_before[ply] AS eval_cp_before, eval_cp[ply] AS eval_cp,
    eval_mate_before[ply] AS eval_mate_before, eval_mate[ply] AS eval_mate, eval_depth[ply] AS eval_depth,
    wins_without_check[ply] AS wins_without_check, match_ply[ply] AS match_ply, fen_before[ply] AS fen_before
FROM (
    SELECT *, unnest(range(1, ply_count + 1)) AS ply
    FROM (
        SELECT
            game_id, ply_count,
            _each_move_number(packed_moves) AS move_number,
            _each_color(packed_moves) AS color,
            _each_san(packed_moves) AS san,
            _each_uci(packed_moves) AS uci,
            _each_captured(packed_moves) AS captured,
            _each_is_en_passant(packed_moves) AS is_en_passant,
            _each_fen_before(packed_moves) AS fen_before,
            _each_fen(packed_moves) AS fen,
            _each_wins_without_check(if(variant IN ('standard', 'chess960'), NULL, packed_moves)) AS wins_without_check,
            _each_match_ply(if(board IS NULL, NULL, packed_moves)) AS match_ply,
            _each_clock_before(packed_moves, packed_readings) AS clock_before,
            _each_clock(packed_moves, packed_readings) AS clock,
            _each_elapsed(packed_moves, packed_readings) AS elapsed,
            _each_eval_cp_before(packed_moves, packed_readings) AS eval_cp_before,
            _each_eval_cp(packed_moves, packed_readings) AS eval_cp,
            _each_eval_mate_before(packed_moves, packed_readings) AS eval_mate_before,
            _each_eval_mate(packed_moves, packed_readings) AS eval_mate,
            _each_eval_depth(packed_moves, packed_readings) AS eval_depth
        FROM _stored.games
    )
);
