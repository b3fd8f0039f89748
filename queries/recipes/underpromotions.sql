-- Promotions to a rook, a bishop or a knight.
-- It covers standard chess and Chess960.
SELECT game_id, ply, white, black, year, san, promotion, is_mate
FROM moves JOIN games USING (game_id)
WHERE promotion IN ('R', 'B', 'N') AND variant IN ('standard', 'chess960')
ORDER BY game_id, ply;
