-- The score between each pair of players, ordered by how often they met.
-- $player = %: a name or a FIDE id, as for --player; or a pattern, in which % matches any text.
-- $opponent = %: the other player, given in the same way.
WITH
sides AS NOT MATERIALIZED (
    SELECT white AS name, white_fide_id AS id, black AS other_name, black_fide_id AS other_id, white_score AS score
    FROM games
    UNION ALL
    SELECT black, black_fide_id, white, white_fide_id, 1 - white_score FROM games
),
-- A pattern that matches one spelling of a name selects all of that person's spellings.
spellings AS MATERIALIZED (
    SELECT
        name, id, person_name(name, id) AS person, person_id(name, id) AS fide_id,
        coalesce(
            is_player(name, id, if(contains($player::VARCHAR, '%'), NULL, $player)),
            bool_or(name ILIKE $player::VARCHAR) OVER whole
        ) AS is_first,
        coalesce(
            is_player(name, id, if(contains($opponent::VARCHAR, '%'), NULL, $opponent)),
            bool_or(name ILIKE $opponent::VARCHAR) OVER whole
        ) AS is_second
    FROM (SELECT DISTINCT name, id FROM sides)
    WINDOW whole AS (PARTITION BY person_name(name, id), person_id(name, id))
)
SELECT
    us.person AS player, them.person AS opponent, count(*) AS games,
    count(*) FILTER (score = 1) AS wins,
    count(*) FILTER (score = 0.5) AS draws,
    count(*) FILTER (score = 0) AS losses
FROM sides
JOIN spellings AS us ON us.name IS NOT DISTINCT FROM sides.name AND us.id IS NOT DISTINCT FROM sides.id
JOIN spellings AS them ON them.name IS NOT DISTINCT FROM other_name AND them.id IS NOT DISTINCT FROM other_id
WHERE us.is_first AND them.is_second
    -- A pair that matches both ways round is listed once.
    AND ((us.person, us.fide_id) < (them.person, them.fide_id) OR (them.is_first AND us.is_second) IS NOT TRUE)
GROUP BY us.person, us.fide_id, them.person, them.fide_id
ORDER BY games DESC, player, opponent;
