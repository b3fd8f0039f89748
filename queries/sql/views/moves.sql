-- A move that was played. What canonical SAN and UCI already say is read from them and not stored.
CREATE VIEW moves AS
SELECT
    game_id, ply, move_number, color, san, uci,
    CASE WHEN san >= 'a' THEN 'P' WHEN san LIKE 'O%' THEN 'K' WHEN san >= 'A' THEN san[1] END AS piece,
    CASE WHEN uci >= 'a' THEN uci[1:2] END AS from_square,
    nullif(uci[3:4], '00') AS to_square,
    captured,
    nullif(upper(uci[5:5]), '') AS promotion,
    san LIKE '%+' OR (san LIKE '%#' AND wins_without_check IS NOT TRUE) AS is_check,
    san LIKE '%#' AND wins_without_check IS NOT TRUE AS is_mate,
    san LIKE 'O%' AS is_castling,
    is_en_passant, fen_before, fen, clock_before, clock, elapsed,
    eval_cp_before, eval_cp, eval_mate_before, eval_mate, eval_depth, match_ply
FROM _stored.plies;
