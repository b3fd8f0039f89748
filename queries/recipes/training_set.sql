-- A position, the move played and the result, split by game into train, validation and test.
-- $seed = 1: which split it is.
-- $held_out = 10: the percentage of games in each of validation and test.
-- Positions of one game are much alike, so a game is never in two parts. MD5 gives the same lots in every version.
SELECT
    game_id, ply, fen_before AS fen, uci AS move, result,
    CASE WHEN lot < $held_out::DOUBLE THEN 'test' WHEN lot < 2 * $held_out::DOUBLE THEN 'validation' ELSE 'train' END AS split
FROM moves JOIN (
    SELECT game_id, result, ('0x' || md5($seed::VARCHAR || ':' || game_id)[:8])::BIGINT * 100 / 2 ** 32 AS lot
    FROM games
    WHERE variant = 'standard' AND complete AND result <> '*'
) USING (game_id)
WHERE uci <> '0000';
