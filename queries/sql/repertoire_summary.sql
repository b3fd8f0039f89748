-- The positions at which games leave a repertoire. `ply` and `fen` are those of the game that does so soonest.
WITH by_move AS (
    SELECT position, list(san ORDER BY games DESC, san) AS played, list(games ORDER BY games DESC) AS played_games
    FROM (SELECT position, san, count(*) AS games FROM _exits GROUP BY ALL)
    GROUP BY position
)
SELECT
    position, arg_min(fen_before, (_exits.ply, game_id)) AS fen, min(ply) AS ply, any_value(color) AS color,
    count(*) AS games,
    count(*) FILTER (result = '1-0') AS white_wins,
    count(*) FILTER (result = '1/2-1/2') AS draws,
    count(*) FILTER (result = '0-1') AS black_wins,
    (white_wins + draws / 2) / nullif(white_wins + draws + black_wins, 0) AS white_score,
    arg_min(game_id, (_exits.ply, game_id)) AS first_game, any_value(played) AS played,
    any_value(played_games) AS played_games
FROM _exits JOIN by_move USING (position)
GROUP BY position
ORDER BY games DESC, ply, first_game
