-- A move weighs what it scored, at 2 for a win and 1 for a draw, scaled where that passes 16 bits. Readers take a
-- weight of 0 for a deleted entry, so a move that only lost weighs 1.
SELECT key, move, greatest(1, points * 65535 // greatest(65535, max(points) OVER (PARTITION BY key)))::INTEGER AS weight
FROM (SELECT key, move, sum(points)::BIGINT AS points FROM played GROUP BY ALL HAVING count(*) >= $min_games)
ORDER BY key, weight DESC, move;
