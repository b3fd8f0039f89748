-- The squares on which kings are checkmated.
-- It counts standard chess and Chess960, including puzzles, but not diagrams with no moves.
-- The mated king is found by its offset in the FEN, after expanding each digit into that many empty squares.
WITH mates AS (
    SELECT
        split_part(fen, ' ', 2) AS turn,
        list_reduce(
            range(2, 9)::VARCHAR[],
            lambda board, run: replace(board, run, repeat('1', run::INTEGER)),
            replace(split_part(fen, ' ', 1), '/', '')
        ) AS board,
        strpos(board, if(turn = 'w', 'K', 'k')) - 1 AS place
    FROM (
        SELECT final_fen AS fen FROM games
        WHERE ending = 'checkmate' AND variant IN ('standard', 'chess960') AND ply_count > 0
    )
)
SELECT
    if(turn = 'w', 'white', 'black') AS mated,
    chr((97 + place % 8)::INTEGER) || (8 - place // 8) AS square,
    count(*) AS mates
FROM mates
GROUP BY ALL
ORDER BY mates DESC, mated, square;
