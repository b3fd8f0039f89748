-- The score between each pair of players, those who met most often first.
-- $player = %: a pattern for one name, in which % is any text.
-- $opponent = %: and for the other.
SELECT
    player, opponent, count(*) AS games,
    count(*) FILTER (score = 1) AS wins,
    count(*) FILTER (score = 0.5) AS draws,
    count(*) FILTER (score = 0) AS losses
FROM player_games
WHERE player ILIKE $player AND opponent ILIKE $opponent
    -- A pair that fits both ways round is listed once.
    AND (player < opponent OR NOT (opponent ILIKE $player AND player ILIKE $opponent))
GROUP BY player, opponent
ORDER BY games DESC, player, opponent;
