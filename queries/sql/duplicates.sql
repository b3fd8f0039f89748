-- Each game that repeats another, described. `_pairs` has its id and its keeper's, and `_games` has the rows of both.
SELECT
    copy.game_id, duplicate_of, CASE WHEN keeper.ply_count > copy.ply_count THEN 'cut_short' ELSE 'same' END AS kind,
    copy.white, copy.black, copy.date, copy.event, copy.ply_count
FROM _pairs
JOIN _games AS copy USING (game_id)
JOIN _games AS keeper ON keeper.game_id = duplicate_of
ORDER BY copy.game_id;
