-- How often players castle on each wing, and how early, by rating.
-- $band = 200: the width of a band of ratings.
SELECT
    elo // $band::INTEGER * $band::INTEGER AS rating,
    count(*) AS games,
    round(100 * count(*) FILTER (san NOT LIKE 'O-O-O%') / count(*), 1) AS kingside_percent,
    round(100 * count(*) FILTER (san LIKE 'O-O-O%') / count(*), 1) AS queenside_percent,
    round(avg(move_number), 1) AS average_move
FROM player_games
LEFT JOIN (SELECT game_id, color, san, move_number FROM moves WHERE is_castling) USING (game_id, color)
WHERE elo IS NOT NULL AND game_id IN (SELECT game_id FROM games WHERE variant = 'standard' AND ply_count > 0)
GROUP BY rating
ORDER BY rating;
