-- An engine match's table: each player's Elo difference from their opponents, with a 95% error bar.
-- $event = %: the Event tag of the games to count, or a pattern in which % matches any text.
-- It counts games that have a result, between two different names. Names are taken as written, so that the versions of
-- an engine stay apart. Games count as independent, which overstates the error if each opening was played from both sides.
-- `elo` is NULL for a score of 0 or 100%, and `error` is NULL if the bar would reach either.
WITH
scores AS (
    SELECT
        player, count(*) AS games,
        count(*) FILTER (score = 1) AS wins, count(*) FILTER (score = 0.5) AS draws, count(*) FILTER (score = 0) AS losses,
        avg(score) AS mean, 1.959964 * stddev_pop(score) / sqrt(count(*)) AS margin
    FROM player_games JOIN (SELECT game_id, event FROM games) USING (game_id)
    WHERE score IS NOT NULL AND player <> opponent AND coalesce(event, '') ILIKE $event::VARCHAR
    GROUP BY player
),
differences AS (
    SELECT
        *,
        list_transform(
            [mean - margin, mean, mean + margin],
            lambda share: CASE WHEN share > 0 AND share < 1 THEN 400 * log10(share / (1 - share)) END
        ) AS elos
    FROM scores
)
SELECT
    player, round(elos[2], 1) AS elo, round((elos[3] - elos[1]) / 2, 1) AS error,
    games, wins, draws, losses, round(100 * mean, 1) AS percent
FROM differences
ORDER BY mean DESC, player;
