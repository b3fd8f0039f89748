-- How often a move is a blunder, by the time that its player had left, for each speed.
-- $loss = 200: the centipawns that a blunder gives away.
-- A mate counts as 1,000 centipawns, and so does anything beyond: a won game cannot be won twice.
-- Speeds are kept apart, since 30 seconds is half a game of bullet and the last gasp of a rapid one.
-- It counts the moves of standard chess and Chess960 that have an evaluation before and after.
WITH judged AS (
    SELECT
        speed, clock_before,
        greatest(-1000, least(1000, coalesce(eval_cp_before, 1000 * sign(eval_mate_before)))) AS before,
        greatest(-1000, least(1000, coalesce(eval_cp, 1000 * sign(eval_mate)))) AS after,
        CASE color WHEN 'white' THEN before - after ELSE after - before END AS loss
    FROM moves JOIN games USING (game_id)
    WHERE variant IN ('standard', 'chess960') AND uci <> '0000' AND clock_before IS NOT NULL
        AND coalesce(eval_cp_before, nullif(eval_mate_before, 0)) IS NOT NULL
        AND coalesce(eval_cp, nullif(eval_mate, 0)) IS NOT NULL
)
SELECT
    list_max(list_filter([0, 5, 10, 20, 30, 60, 120, 300, 600], lambda least: least <= clock_before)) AS seconds_left,
    count(*) AS moves,
    count(*) FILTER (loss >= $loss::INTEGER) AS blunders,
    round(100 * blunders / moves, 2) AS percent,
    speed
FROM judged
GROUP BY speed, seconds_left
ORDER BY list_position(['ultrabullet', 'bullet', 'blitz', 'rapid', 'classical', 'correspondence'], speed), seconds_left;
