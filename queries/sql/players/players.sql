-- The functions give NULL for a spelling that has no relative, and so is a person by itself.
CREATE OR REPLACE MACRO person_name(name, fide_id) AS
    coalesce(_name_of_person(_commit(), coalesce(name, ''), coalesce(fide_id, 0)), name);
CREATE OR REPLACE MACRO person_id(name, fide_id) AS coalesce(fide_id, _id_of_person(_commit(), name, 0));

-- Whether a game's name and id are those of the player that `text` means, as it would for --player.
CREATE MACRO is_player(name, fide_id, text) AS
    list_contains(
        string_split(_spellings_meant(_commit(), text::VARCHAR), chr(10)),
        coalesce(fide_id, 0) || ' ' || coalesce(name, '')
    );

-- A person. Those with no id are told apart by their names, since each is a spelling of their own.
CREATE VIEW players AS
WITH
spellings AS (
    SELECT
        person_name(spelling, own_id) AS name, person_id(spelling, own_id) AS fide_id, spelling,
        games, first_year, last_year
    FROM (
        SELECT nullif(name, '') AS spelling, nullif(fide_id, 0) AS own_id, games, first_year, last_year
        FROM _stored.spellings
    )
),
names AS (
    SELECT
        name, fide_id, spelling, sum(games) AS games,
        min(nullif(first_year, 0)) AS first_year, max(nullif(last_year, 0)) AS last_year
    FROM spellings GROUP BY ALL
)
SELECT
    name, fide_id,
    coalesce(list_sort(list(spelling) FILTER (spelling IS NOT NULL)), []) AS spellings,
    sum(games)::BIGINT AS games, min(first_year) AS first_year, max(last_year) AS last_year
FROM names
GROUP BY name, fide_id;
