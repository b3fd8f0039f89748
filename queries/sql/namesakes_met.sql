-- The pairs of spellings that share a surname and have played each other. `_namesakes` has each one's row and surname.
WITH namesakes AS MATERIALIZED (FROM _namesakes)
SELECT DISTINCT w.row AS white, b.row AS black
FROM _stored.games
JOIN namesakes AS w ON w.name = white AND w.fide_id = coalesce(white_fide_id, 0)
JOIN namesakes AS b ON b.name = black AND b.fide_id = coalesce(black_fide_id, 0) AND b.surname = w.surname
WHERE white_fide_id IS NULL OR black_fide_id IS NULL;
