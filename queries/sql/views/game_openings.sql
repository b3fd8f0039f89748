-- A game's name: that of its last position in the table that `pgnlake openings` loaded.
CREATE VIEW game_openings AS
SELECT game_id, unnest(named, recursive := true)
FROM (SELECT game_id, _opening(_commit(), packed_moves) AS named FROM _stored.games);
