-- Moves that passed up a legal en passant capture.
-- A FEN names an en passant square only when the capture is legal. Every variant is listed. A null move is nobody's choice.
SELECT game_id, ply, color, san AS played, split_part(fen_before, ' ', 4) AS square, fen_before
FROM moves
WHERE split_part(fen_before, ' ', 4) <> '-' AND NOT is_en_passant AND uci <> '0000'
ORDER BY game_id, ply;
