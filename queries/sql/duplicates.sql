-- Each game that repeats another, described. `_pairs` has its id and its keeper's.
SELECT
    copy.game_id, duplicate_of, CASE WHEN keeper.ply_count > copy.ply_count THEN 'cut_short' ELSE 'same' END AS kind,
    copy.white, copy.black, copy.date, copy.event, copy.ply_count
FROM _pairs
JOIN _stored.games AS copy USING (game_id)
JOIN _stored.games AS keeper ON keeper.game_id = duplicate_of
ORDER BY copy.game_id;
