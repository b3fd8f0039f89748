-- How often players castle on each wing, and how early, by rating.
-- $band = 200: the width of each rating band.
-- It counts each side that made a move in a complete standard game from the usual starting position. In a set-up
-- position a king may have no right to castle, and in a game that an error cut short it may have castled later.
SELECT
    elo // $band::INTEGER * $band::INTEGER AS rating,
    count(*) AS games,
    round(100 * count(*) FILTER (san NOT LIKE 'O-O-O%') / count(*), 1) AS kingside_percent,
    round(100 * count(*) FILTER (san LIKE 'O-O-O%') / count(*), 1) AS queenside_percent,
    round(avg(move_number), 1) AS average_move
FROM player_games
LEFT JOIN (SELECT game_id, color, san, move_number FROM moves WHERE is_castling) USING (game_id, color)
JOIN (SELECT game_id, ply_count FROM games WHERE variant = 'standard' AND start_fen IS NULL AND complete) USING (game_id)
WHERE elo IS NOT NULL AND ply_count >= if(color = 'white', 1, 2)
GROUP BY rating
ORDER BY rating;
