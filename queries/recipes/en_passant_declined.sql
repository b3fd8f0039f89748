-- Moves that passed up a legal en passant capture.
-- A FEN names an en passant square only when the capture is legal.
SELECT game_id, ply, color, san AS played, split_part(fen_before, ' ', 4) AS square, fen_before
FROM moves
WHERE split_part(fen_before, ' ', 4) <> '-' AND NOT is_en_passant
ORDER BY game_id, ply;
