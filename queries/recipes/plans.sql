-- The piece routes and pawn moves most played in the next moves from a position, for each side, with their scores.
-- $moves = : the moves to the position, such as 1. e4 c5. By default it is where the search options match, or the start.
-- $fen = : the position, in place of the moves.
-- $length = 10: how many moves of each side to follow.
-- $top = 15: how many routes to list for each side.
-- It counts the games whose main lines play on from the position.
-- A game counts once for a route, and once for each beginning of it: Nb1-d2-f1 is an Nb1-d2 too.
-- Castling is a route by itself, and after it the king and the rook start from their new squares. Drops are left out.
-- `percent` is of the games that play on from the position. Scores are the side's own, in the games with a result.
-- `by_move` is the average number of moves that the side took, from the position, to get to the route's end.
WITH
given AS (SELECT $moves::VARCHAR || $fen::VARCHAR = '' AND EXISTS (FROM search_hits()) AS is_by_search),
arrivals AS MATERIALIZED (
    SELECT game_id, min(ply) AS arrival FROM search_hits(), given WHERE is_by_search AND variation = 0 GROUP BY game_id
    UNION ALL
    SELECT game_id, ply
    FROM games_at(CASE
        WHEN $fen::VARCHAR = '' THEN fen_after($moves::VARCHAR)
        WHEN $moves::VARCHAR = '' THEN $fen::VARCHAR
        ELSE error('give a position as a FEN or as moves, not both')
    END), given
    WHERE NOT is_by_search
),
-- This join stays out of `arrivals`, where it would lead DuckDB to replay every game.
counted AS MATERIALIZED (
    SELECT game_id, white_score FROM arrivals JOIN games USING (game_id) WHERE arrival < ply_count
),
steps AS (
    SELECT
        game_id, color, piece_origin, is_castling, (ply - arrival + 1) // 2 AS move,
        if(is_castling, '', if(piece = 'P', '', piece) || from_square) AS start,
        CASE
            WHEN is_castling THEN if(to_square > from_square, 'O-O', 'O-O-O')
            ELSE concat(if(captured IS NULL, '-', 'x'), to_square, '=' || promotion)
        END AS step
    FROM move_details JOIN arrivals USING (game_id)
    WHERE ply > arrival AND ply <= arrival + 2 * $length::INTEGER AND piece_origin IS NOT NULL
),
routes AS (
    SELECT game_id, color, first(start) OVER so_far || string_agg(step, '') OVER so_far AS route, move
    FROM steps
    WINDOW so_far AS (PARTITION BY game_id, piece_origin, is_castling ORDER BY move ROWS UNBOUNDED PRECEDING)
),
totals AS (
    SELECT color, route, count(*) AS games, count(white_score) AS results, sum(white_score) AS points, avg(move) AS move
    -- A rook that castles may start from the square on which the other one stood.
    FROM (SELECT game_id, color, route, min(move) AS move FROM routes GROUP BY ALL)
    JOIN counted USING (game_id)
    GROUP BY ALL
),
overall AS (
    SELECT count(*) AS all_games, count(white_score) AS all_results, sum(white_score) AS all_points FROM counted
)
SELECT
    color, route, games, round(100 * games / all_games, 1) AS percent,
    round(abs((color = 'black')::INTEGER - points / results), 3) AS score,
    round(
        abs((color = 'black')::INTEGER - (all_points - coalesce(points, 0)) / nullif(all_results - results, 0)), 3
    ) AS score_without,
    round(move, 1) AS by_move
FROM totals, overall
QUALIFY row_number() OVER (PARTITION BY color ORDER BY games DESC, route) <= $top::INTEGER
ORDER BY color DESC, games DESC, route;
