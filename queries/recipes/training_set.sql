-- A position, the move played and the result, split by game into train, validation and test.
-- $seed = 1: the seed that decides which games go into which split.
-- $held_out = 10: the percentage of games in each of validation and test.
-- It uses complete standard games that have a result. The positions of one game are very alike, so a game and its copies
-- must all be in one split. A hash of the first 20 moves chooses the split: MD5, which is the same in every version.
WITH chosen AS MATERIALIZED (
    SELECT
        game_id, result, ply_count,
        concat(start_fen, ':', array_to_string(words[:60], ' '), ' ') AS line,  -- a move is its number and two plies
        hash(words[:15]) AS first_moves,
        regexp_extract_all(lower(strip_accents(white)), '[\pL\pN]{2,}') AS white_names,
        regexp_extract_all(lower(strip_accents(black)), '[\pL\pN]{2,}') AS black_names
    FROM (
        SELECT game_id, result, ply_count, start_fen, white, black, string_split(movetext(packed_moves), ' ') AS words
        FROM games
        WHERE variant = 'standard' AND complete AND result <> '*'
    )
), named AS (
    SELECT *, unnest(white_names) AS white_name FROM chosen WHERE ply_count >= 10
), continued AS (
    -- A game of under 20 moves may be a copy that was cut short. It goes into the split of the longest game that begins
    -- with all its moves and shares a word of each player's name.
    SELECT short.game_id, arg_max(long.line, (long.ply_count, long.line)) AS line
    FROM named AS short JOIN named AS long USING (first_moves, white_name)
    WHERE short.ply_count < 40 AND starts_with(long.line, short.line) AND list_has_any(short.black_names, long.black_names)
    GROUP BY short.game_id
), lots AS (
    SELECT
        game_id, result,
        ('0x' || md5($seed::VARCHAR || ':' || coalesce(continued.line, chosen.line))[:8])::BIGINT * 100 / 2 ** 32 AS lot
    FROM chosen LEFT JOIN continued USING (game_id)
)
SELECT
    game_id, ply, fen_before AS fen, uci AS move, result,
    CASE WHEN lot < $held_out::DOUBLE THEN 'test' WHEN lot < 2 * $held_out::DOUBLE THEN 'validation' ELSE 'train' END AS split
FROM moves JOIN lots USING (game_id)
WHERE uci <> '0000';
