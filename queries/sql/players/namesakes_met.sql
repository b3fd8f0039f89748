-- The pairs of spellings that share a surname and have played each other. `_namesakes` has each one's row and surname.
WITH
namesakes AS MATERIALIZED (FROM _namesakes),
-- A step of its own, or DuckDB may begin by pairing all who share a surname.
whites AS MATERIALIZED (
    SELECT row, surname, black, coalesce(black_fide_id, 0) AS black_fide_id
    FROM _stored.games JOIN namesakes ON name = white AND fide_id = coalesce(white_fide_id, 0)
    WHERE white_fide_id IS NULL OR black_fide_id IS NULL
)
SELECT DISTINCT w.row AS white, b.row AS black
FROM whites AS w
JOIN namesakes AS b ON b.name = w.black AND b.fide_id = w.black_fide_id AND b.surname = w.surname;
