-- How often each of the 32 men is still on the board at the end of a game.
-- It counts complete standard games from the usual starting position that have a move. A pawn that promotes lives on.
WITH
counted AS (
    SELECT game_id FROM games WHERE variant = 'standard' AND start_fen IS NULL AND complete AND ply_count > 0
),
captures AS (
    SELECT captured_origin AS square, count(*) AS captured
    FROM move_details SEMI JOIN counted USING (game_id)
    WHERE captured_origin IS NOT NULL
    GROUP BY square
),
men AS (
    SELECT file || rank AS square, piece_at(fen_after(''), square) AS letter
    FROM unnest(['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']) AS files(file), unnest([1, 2, 7, 8]) AS ranks(rank)
)
SELECT
    if(letter < 'a', 'white', 'black') AS color, upper(letter) AS piece, square, games,
    games - coalesce(captured, 0) AS survived,
    round(100 * survived / games, 1) AS percent
FROM men LEFT JOIN captures USING (square), (SELECT count(*) AS games FROM counted HAVING games > 0)
ORDER BY survived DESC, color DESC, square;
