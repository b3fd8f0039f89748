-- White's results in each opening.
-- $min_games = 1: the fewest games that an opening needs to be listed.
-- Names come from the table that `pgnlake openings` loaded, or else from the games' tags.
-- It counts standard games from the usual starting position, but not those with no moves, such as forfeits.
-- `games` includes games with no result, but `white_score` does not.
SELECT
    if(named.name IS NULL, games.eco, named.eco) AS eco,
    coalesce(named.name, games.opening) AS opening,
    count(*) AS games,
    count(*) FILTER (result = '1-0') AS white_wins,
    count(*) FILTER (result = '1/2-1/2') AS draws,
    count(*) FILTER (result = '0-1') AS black_wins,
    round(avg(white_score), 3) AS white_score
FROM games LEFT JOIN game_openings AS named USING (game_id)
WHERE variant = 'standard' AND start_fen IS NULL AND ply_count > 0
GROUP BY 1, 2
HAVING count(*) >= $min_games::INTEGER
ORDER BY 3 DESC, 1, 2;
