-- The default layout's moves, from the files. What canonical SAN and UCI already say is read from them and not stored.
-- docs/binary-formats.md has the bits of `details`.
SELECT
    game_id, ply, move_number, if(details & 1 = 0, 'white', 'black') AS color, san, uci,
    CASE WHEN ascii(san) >= ascii('a') THEN 'P' WHEN san LIKE 'O%' THEN 'K' WHEN san <> '--' THEN san[1] END AS piece,
    CASE WHEN ascii(uci) >= ascii('a') THEN uci[1:2] END AS from_square,
    nullif(uci[3:4], '00') AS to_square,
    CASE details >> 1 & 7 WHEN 0 THEN NULL ELSE 'PNBRQK'[details >> 1 & 7] END AS captured,
    nullif(upper(uci[5:5]), '') AS promotion,
    -- In a variant, # also marks a win with no check.
    san LIKE '%+' OR (san LIKE '%#' AND details >> 8 & 1 = 0) AS is_check,
    san LIKE '%#' AND details >> 8 & 1 = 0 AS is_mate,
    san LIKE 'O%' AS is_castling,
    details >> 4 & 15 = 1 AS is_en_passant,
    coalesce(variant_fen_before, _stored_fen_before(game_id, ply, uci, fen, details)) AS fen_before,
    fen, clock_before, clock, elapsed, eval_cp_before, eval_cp, eval_mate_before, eval_mate, eval_depth,
    CASE WHEN details >> 9 & 1 = 1 THEN (details >> 10)::INTEGER END AS match_ply
FROM {db}._stored.moves
