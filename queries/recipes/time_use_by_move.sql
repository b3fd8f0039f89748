-- The average time spent at each move number, for each speed.
-- It counts standard games from the usual starting position. In other games, the move number says little about the
-- stage of the game.
SELECT
    speed, move_number, count(*) AS moves,
    round(avg(elapsed), 2) AS average_seconds,
    round(avg(elapsed / nullif(base_seconds, 0)) * 100, 2) AS percent_of_base
FROM moves JOIN games USING (game_id)
WHERE elapsed IS NOT NULL AND variant = 'standard' AND start_fen IS NULL
GROUP BY speed, move_number
ORDER BY speed, move_number;
