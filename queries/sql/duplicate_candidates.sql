-- The games that may repeat another or be repeated, found with no pairing of games. copies.py then compares them.
-- Games with different opening hashes are never copies. `same_as` is 0, or an earlier game of which this is an exact copy.
WITH
openings AS MATERIALIZED (
    SELECT
        game_id, white, black, white_fide_id, black_fide_id,
        hash(variant, start_fen, codes[:$cut_plies * 3 // 2]) AS opening_hash,
        CASE WHEN ply_count >= $long_plies THEN hash(opening_hash, codes[:$long_plies * 3 // 2]) END AS long_opening
    FROM (
        SELECT *, packed_moves[octet_length(packed_moves) - (3 * ply_count + 1) // 2 + 1:] AS codes
        FROM _stored.games
        WHERE packed_moves IS NOT NULL AND board IS DISTINCT FROM 'B'  -- a match goes by its first board
    )
),
-- A long copy shares its opening with its keeper, whatever the names. A short one shares its players too:
-- `_components` has a number for each group of spellings that may be one person's.
buckets AS MATERIALIZED (
    FROM (
        SELECT game_id, opening_hash, long_opening AS bucket FROM openings WHERE long_opening IS NOT NULL
        UNION ALL
        SELECT game_id, opening_hash, hash(
            opening_hash,
            if(w.component IS NULL, hash(white, white_fide_id), hash(w.component)),
            if(b.component IS NULL, hash(black, black_fide_id), hash(b.component))
        )
        FROM openings
        LEFT JOIN _components AS w ON w.name = coalesce(white, '') AND w.fide_id = coalesce(white_fide_id, 0)
        LEFT JOIN _components AS b ON b.name = coalesce(black, '') AND b.fide_id = coalesce(black_fide_id, 0)
    )
    QUALIFY count(*) OVER (PARTITION BY bucket) > 1
),
annotated AS (
    SELECT game_id FROM _stored.comments
    UNION SELECT game_id FROM _stored.nags
    UNION SELECT game_id FROM _stored.variations
    UNION SELECT game_id FROM _stored.problems WHERE game_id IS NOT NULL AND unread IS NOT NULL
),
sharing AS MATERIALIZED (
    SELECT
        game_id, ply_count, right(hex(packed_moves), 3 * ply_count + ply_count % 2)[:3 * ply_count] AS moves,
        min(game_id) OVER (
            PARTITION BY
                packed_moves, packed_readings, white, black, white_fide_id, black_fide_id, result, date, year,
                played_at, event, site, round, tag_names, tag_values,
                CASE WHEN board IS NOT NULL OR game_id IN (FROM annotated) THEN game_id END
        ) AS first_copy
    FROM _stored.games SEMI JOIN buckets USING (game_id)
),
-- In the order of their moves, a game is followed by those that it begins. '~' sorts after any move, and '!' before.
neighbours AS (
    SELECT game_id, opening_hash
    FROM (
        SELECT *, moves || if(ply_count >= $cut_plies, '~', '!') AS reach
        FROM buckets JOIN sharing USING (game_id)
        WHERE game_id = first_copy
    )
    WINDOW by_moves AS (PARTITION BY bucket ORDER BY moves, game_id)
    QUALIFY lead(moves) OVER by_moves < reach
        OR moves < max(reach) OVER (by_moves ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)
SELECT DISTINCT game_id, (opening_hash >> 1)::BIGINT AS opening_hash, 0::BIGINT AS same_as FROM neighbours
UNION ALL
SELECT game_id, 0, first_copy FROM sharing WHERE game_id <> first_copy;
