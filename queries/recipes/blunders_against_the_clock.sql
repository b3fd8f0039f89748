-- The rate of blunders by time left on the clock, for each speed.
-- $loss = 200: how many centipawns a move must lose to be a blunder.
-- Scores are capped at 1,000 centipawns, which a mate also counts as, so a move that stays crushing is no blunder.
-- Speeds are kept apart, since 30 seconds is plenty in bullet but time trouble in rapid.
-- It counts the moves of standard chess and Chess960 that have a clock, and an evaluation before and after.
SELECT
    list_max(list_filter([0, 5, 10, 20, 30, 60, 120, 300, 600], lambda least: least <= clock_before)) AS seconds_left,
    count(*) AS moves,
    count(*) FILTER (cp_loss >= $loss::INTEGER) AS blunders,
    round(100 * blunders / moves, 2) AS percent,
    speed
FROM move_details JOIN games USING (game_id)
WHERE variant IN ('standard', 'chess960') AND uci <> '0000' AND clock_before IS NOT NULL AND cp_loss IS NOT NULL
GROUP BY speed, seconds_left
ORDER BY list_position(['ultrabullet', 'bullet', 'blitz', 'rapid', 'classical', 'correspondence'], speed), seconds_left;
