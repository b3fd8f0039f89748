-- Each pair of a name and a FIDE id, with its career. A missing name is empty, and a missing id or year is 0.
WITH sides AS (
    SELECT white AS name, white_fide_id AS fide_id, year, white_elo AS rating, black_elo AS other, true AS counts
    FROM _stored.games
    UNION ALL
    SELECT
        black, black_fide_id, year, black_elo, white_elo,
        -- A game against oneself is one game.
        if(coalesce(white_fide_id, black_fide_id) IS NULL, white = black, white_fide_id = black_fide_id) IS NOT TRUE
    FROM _stored.games
),
years AS (
    SELECT
        name, fide_id, year, count(*) FILTER (counts) AS games, avg(rating)::INTEGER AS rating,
        count(other) AS rated_opponents
    FROM sides WHERE name IS NOT NULL OR fide_id IS NOT NULL
    GROUP BY name, fide_id, year
)
SELECT
    coalesce(name, '') AS name, coalesce(fide_id, 0) AS fide_id, sum(games)::BIGINT AS games,
    coalesce(min(year), 0) AS first_year, coalesce(max(year), 0) AS last_year,
    -- Where the opponents have ratings, to have none is more than a gap in the tags.
    coalesce(max(year) FILTER (rating IS NULL AND rated_opponents >= 3), 0) AS last_unrated_year,
    list({year: coalesce(year, 0), rating: rating}) FILTER (rating IS NOT NULL) AS ratings,
    if(regexp_full_match(name, '[\w-]+'), lower(name), NULL) AS account,
    -- With no a or e, a surname alone has one stem however its umlauts are spelt.
    translate(account, 'ae_-', '') AS account_stem
FROM years
GROUP BY name, fide_id;
