-- Moves that passed up a legal en passant capture.
-- A FEN names an en passant square only when the capture is legal. Games of every variant are included.
-- Null moves are left out, since no player chose them.
SELECT game_id, ply, color, san AS played, split_part(fen_before, ' ', 4) AS square, fen_before
FROM moves
WHERE split_part(fen_before, ' ', 4) <> '-' AND NOT is_en_passant AND uci <> '0000'
ORDER BY game_id, ply;
