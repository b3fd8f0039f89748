-- The squares on which kings are checkmated.
-- It counts standard chess and Chess960, including puzzles, but not diagrams with no moves.
WITH mates AS (
    SELECT
        if(split_part(final_fen, ' ', 2) = 'w', 'white', 'black') AS mated,
        -- The king's bitboard has one bit, whose number is that of its square.
        bit_count(bitboard(final_fen, if(mated = 'white', 'K', 'k')) - 1)::INTEGER AS place
    FROM games
    WHERE ending = 'checkmate' AND variant IN ('standard', 'chess960') AND ply_count > 0
)
SELECT mated, chr(97 + place % 8) || (1 + place // 8) AS square, count(*) AS mates
FROM mates
GROUP BY ALL
ORDER BY mates DESC, mated, square;
