-- The first and the last day on which each game with a partial date could have been played.
-- No column has the month, so it is read from the tag that gave the year: Date, else UTCDate, the last of its name.
WITH lines AS (
    SELECT
        game_id, year,
        list_reverse(string_split(lower(tag_names), chr(10))) AS names,
        list_reverse(string_split(lower(tag_values), chr(10))) AS texts
    FROM _stored.games
    WHERE date IS NULL
), written AS (
    SELECT
        game_id, year,
        texts[list_position(names, 'date')][2:] AS local_date,
        if(contains(local_date, year::VARCHAR), local_date, texts[list_position(names, 'utcdate')][2:]) AS text
    FROM lines
), months AS (
    SELECT
        game_id, year,
        coalesce(
            -- 1985.10.??, 1985-10, 1985 Oct
            nullif(regexp_extract(text, '^\s*\d{4}[-./, ]+(\d\d?|[a-z]+)([-./, ]+[?0]+)?[-./,\s]*$', 1), ''),
            -- ??.10.1985, 10/1985, October 1985
            nullif(regexp_extract(text, '^\s*(?:[?0]+[-./, ]+)?(\d\d?|[a-z]+)[-./, ]+\d{4}\s*$', 1), ''),
            -- 19851000
            regexp_extract(text, '^\s*\d{4}(\d\d)00\s*$', 1)
        ) AS word,
        coalesce(
            list_position(range(1, 13), TRY_CAST(word AS BIGINT)),
            list_position(string_split('jan feb mar apr may jun jul aug sep oct nov dec', ' '), word[:3])
        ) AS month
    FROM written
)
SELECT
    game_id, year,
    make_date(year, coalesce(month, 1), 1) AS first_day,
    last_day(make_date(year, coalesce(month, 12), 1)) AS last_day
FROM months
