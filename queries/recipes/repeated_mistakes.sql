-- The positions in which a player went wrong in several games, by the stored evaluations.
-- $player = : a name or a FIDE id, as for --player. With none, each player has rows of their own.
-- $min_games = 2: in how many games they must have gone wrong there.
-- $judgment = inaccuracy: the least that counts, which is an inaccuracy, a mistake or a blunder.
-- It counts the moves of standard chess and Chess960 that have an evaluation before and after. Transpositions count.
-- A mate needs none after it, since Lichess gives none there.
-- A game counts once for a position, by its first bad move there. `reached` also has the games that had none.
-- `played` lists the bad moves, and `sound` those that the player made there in other games, each with its games.
WITH
sides AS MATERIALIZED (
    SELECT game_id, color, name, id
    FROM (
        SELECT game_id, variant, 'white' AS color, white AS name, white_fide_id AS id FROM games
        UNION ALL
        SELECT game_id, variant, 'black', black, black_fide_id FROM games
    )
    WHERE variant IN ('standard', 'chess960') AND (name IS NOT NULL OR id IS NOT NULL)
        AND ($player::VARCHAR = '' OR is_player(name, id, nullif($player::VARCHAR, '')))
),
judged AS (
    SELECT
        game_id, name, id, color, ply, san, cp_loss, epd(fen_before) AS position,
        coalesce(list_position(['inaccuracy', 'mistake', 'blunder'], judgment), 0) AS severity,
        severity >= coalesce(
            list_position(['inaccuracy', 'mistake', 'blunder'], lower($judgment::VARCHAR)),
            error('judgment is inaccuracy, mistake or blunder')
        ) AS is_bad
    FROM move_details
    -- The first join and the first test change no row. They keep DuckDB from judging moves that do not count.
    JOIN (SELECT unnest(list(DISTINCT game_id)) AS game_id FROM sides) USING (game_id)
    JOIN sides USING (game_id, color)
    WHERE (coalesce(eval_cp, eval_mate) IS NOT NULL OR is_mate) AND uci <> '0000'
        AND (cp_loss IS NOT NULL OR is_mate AND coalesce(eval_cp_before, eval_mate_before) IS NOT NULL)
),
visits AS (
    SELECT *, person_name(name, id) AS player, person_id(name, id) AS fide_id
    FROM judged
    QUALIFY row_number() OVER (PARTITION BY game_id, position ORDER BY is_bad DESC, ply) = 1
),
choices AS (
    SELECT *, count(*) OVER (PARTITION BY player, fide_id, position, san, is_bad, severity = 0) AS times
    FROM visits
    QUALIFY count(*) FILTER (is_bad) OVER (PARTITION BY player, fide_id, position) >= greatest($min_games::INTEGER, 1)
),
mistakes AS (
    SELECT
        player, color, position, count(*) FILTER (is_bad) AS games, count(*) AS reached,
        list_sort(list(DISTINCT (-times, san)) FILTER (is_bad)) AS bad_moves,
        list_sort(list(DISTINCT (-times, san)) FILTER (severity = 0)) AS sound_moves,
        round(avg(cp_loss) FILTER (is_bad))::INTEGER AS cp_loss, max(severity) AS severity,
        list(game_id ORDER BY game_id) FILTER (is_bad) AS game_ids,
        min(game_id) FILTER (is_bad) AS game_id, arg_min(ply, game_id) FILTER (is_bad) AS ply
    FROM choices
    GROUP BY player, fide_id, color, position
)
SELECT
    player, color, games, reached,
    array_to_string([format('{} ({})', move[2], -move[1]) FOR move IN bad_moves], ', ') AS played,
    array_to_string([format('{} ({})', move[2], -move[1]) FOR move IN sound_moves], ', ') AS sound,
    cp_loss, ['inaccuracy', 'mistake', 'blunder'][severity] AS worst,
    array_to_string(regexp_extract_all(movetext(packed_moves), '(?:\d+\.+ )?\S+')[:ply - 1], ' ') AS line,
    position, game_ids
FROM mistakes JOIN games USING (game_id)
ORDER BY games DESC, cp_loss DESC, player, position;
