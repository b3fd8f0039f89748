-- The columns of `moves` by replay. `move_details` has more after them.
-- Each column has a function of its own, so one that is not used costs nothing.
SELECT
    game_id, ply, _move_number(packed_moves, ply) AS move_number, _color(packed_moves, ply) AS color,
    _san(packed_moves, ply) AS san, _uci(packed_moves, ply) AS uci, _piece(packed_moves, ply) AS piece,
    _from_square(packed_moves, ply) AS from_square, _to_square(packed_moves, ply) AS to_square,
    _captured(packed_moves, ply) AS captured, _promotion(packed_moves, ply) AS promotion,
    _is_check(packed_moves, ply) AS is_check, coalesce(_is_mate(decided_moves, ply), false) AS is_mate,
    _is_castling(packed_moves, ply) AS is_castling, _is_en_passant(packed_moves, ply) AS is_en_passant,
    _fen_before(packed_moves, ply) AS fen_before, _fen(packed_moves, ply) AS fen,
    _clock(packed_readings, ply - 2) AS clock_before, _clock(packed_readings, ply) AS clock,
    _elapsed(packed_readings, ply) AS elapsed,
    _eval_cp(packed_readings, ply - 1) AS eval_cp_before, _eval_cp(packed_readings, ply) AS eval_cp,
    _eval_mate(packed_readings, ply - 1) AS eval_mate_before, _eval_mate(packed_readings, ply) AS eval_mate,
    _eval_depth(packed_readings, ply) AS eval_depth, _match_ply(match_moves, ply) AS match_ply{more_columns}
FROM (
    SELECT *, unnest(_plies(1, ply_count)) AS ply
    FROM (
        SELECT
            game_id, ply_count, packed_moves, packed_readings, white, black, white_elo, black_elo,
            -- Few games can have a mate or a `match_ply`, so the others are not replayed for those.
            CASE WHEN ending IN ('checkmate', 'variant') THEN packed_moves END AS decided_moves,
            CASE WHEN board IS NOT NULL THEN packed_moves END AS match_moves,
            start_fen IS NULL AND variant IN ('standard', 'chess960') AS has_usual_start
        FROM {db}._stored.games
    )
)
