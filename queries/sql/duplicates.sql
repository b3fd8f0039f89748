-- Each game that repeats another, with the best copy: the longest, and of those the first.
-- docs/duplicates.md gives the rules. Only games that share a bucket are compared, and by joins on hashes.
WITH
notes AS (
    SELECT game_id, sum(note) AS notes
    FROM (
        SELECT game_id, hash(text) AS note FROM _stored.comments
        UNION ALL SELECT game_id, hash(packed_moves) FROM _stored.variations
    )
    GROUP BY game_id
),
-- Copies that agree in everything are set aside first, or a thousand of one game would make a million pairs.
copies AS MATERIALIZED (
    SELECT
        game_id, ply_count,
        2 * octet_length(packed_moves) - ply_count % 2 AS size,  -- in hexadecimal digits, of which a move has three
        md5_number(hex(packed_moves)[:size]) AS moves,
        CASE WHEN ply_count >= 40 THEN hash(packed_moves[:(size - 3 * ply_count) // 2 + 60]) END AS opening,
        white, black, white_fide_id, black_fide_id, result, date, year, played_at, event, site, round, board,
        min(game_id) OVER (
            PARTITION BY moves, white, black, white_fide_id, black_fide_id, result, date, year, played_at, event, site,
                round, board,
                -- With no players, as in a study, only the other tags and the annotations tell two games apart.
                if(white IS NULL AND black IS NULL, hash(tag_values, notes), 0)
        ) AS first_copy
    FROM _stored.games LEFT JOIN notes USING (game_id)
    WHERE packed_moves IS NOT NULL
),
firsts AS MATERIALIZED (
    SELECT *, _name_parts(white) AS w, _name_parts(black) AS b FROM copies WHERE game_id = first_copy
),
-- A long game goes by its first 40 plies, whatever the names; any game by its players' surnames.
buckets AS MATERIALIZED (
    FROM (
        SELECT game_id, ply_count, size, moves, opening AS bucket FROM firsts WHERE opening IS NOT NULL
        UNION ALL
        SELECT game_id, ply_count, size, moves, hash(white_word, black_word)
        FROM (SELECT *, unnest(b.surnames) AS black_word FROM (SELECT *, unnest(w.surnames) AS white_word FROM firsts))
    )
    QUALIFY count(*) OVER (PARTITION BY bucket) > 1
),
beginnings AS (
    SELECT buckets.game_id, bucket, md5_number(hex(packed_moves)[:sizes.size]) AS moves
    FROM buckets
    JOIN (SELECT DISTINCT bucket, size, ply_count FROM buckets) AS sizes USING (bucket)
    JOIN _stored.games USING (game_id)
    WHERE sizes.size = buckets.size OR (sizes.size < buckets.size AND sizes.ply_count >= 10)
),
pairs AS (
    SELECT DISTINCT buckets.game_id AS copy_id, beginnings.game_id AS original_id
    FROM buckets JOIN beginnings USING (bucket, moves)
    WHERE buckets.game_id <> beginnings.game_id
),
-- Materialized, or the planner pairs all games by the conditions below before it looks at the buckets.
both_sides AS MATERIALIZED (
    SELECT c, o FROM pairs JOIN firsts AS c ON c.game_id = copy_id JOIN firsts AS o ON o.game_id = original_id
),
repeats AS MATERIALIZED (
    SELECT c.game_id, arg_min(o.game_id, (-o.ply_count, o.game_id)) AS original_id, max(o.ply_count) AS original_plies
    FROM both_sides
    WHERE (coalesce(c.white, c.black) IS NOT NULL OR coalesce(o.white, o.black) IS NOT NULL)
        AND (o.ply_count > c.ply_count OR o.game_id < c.game_id)
        AND c.board IS NOT DISTINCT FROM o.board
        AND coalesce(c.played_at = o.played_at, true)
        AND NOT coalesce(c.site LIKE 'http%/%/%/_%' AND o.site LIKE 'http%/%/%/_%' AND c.site <> o.site, false)
        AND (c.result = o.result OR '*' IN (c.result, o.result))
        AND coalesce(c.white_fide_id = o.white_fide_id, _are_alike(c.w, o.w, c.ply_count >= 40))
        AND coalesce(c.black_fide_id = o.black_fide_id, _are_alike(c.b, o.b, c.ply_count >= 40))
        AND CASE WHEN c.ply_count >= 40
            THEN coalesce(abs(c.date - o.date) <= 30, abs(c.year - o.year) <= 1, true)
                AND (_may_be_one_round(c.round, o.round) OR c.event IS DISTINCT FROM o.event)
            ELSE coalesce(c.date = o.date, c.year = o.year, true) AND _may_be_one_round(c.round, o.round)
                AND (coalesce(c.date = o.date, false) OR coalesce(_folded(c.event) = _folded(o.event), true))
        END
    GROUP BY c.game_id
),
found AS (
    SELECT
        copies.game_id, coalesce(original_id, first_copy) AS duplicate_of,
        CASE WHEN original_plies > ply_count THEN 'cut_short' ELSE 'same' END AS kind,
        white, black, date, event, ply_count, board
    FROM copies LEFT JOIN repeats ON repeats.game_id = first_copy
    WHERE copies.game_id <> duplicate_of
)
SELECT * EXCLUDE (board) FROM found
-- A match of bughouse is repeated only if both of its boards are.
QUALIFY board IS NULL OR count(board) OVER (PARTITION BY game_id - (board = 'B')::INTEGER) = 2
ORDER BY game_id;
