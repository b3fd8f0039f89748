-- Whether a game's name and id are those of the player that `text` means, as it would for --player.
CREATE MACRO IF NOT EXISTS {db}.main.is_player(name, fide_id, text) AS
    {db}._stored.is_person(coalesce(name, ''), coalesce(fide_id, 0), text::VARCHAR);

CREATE OR REPLACE VIEW {db}._stored.spellings AS {spellings}

-- A person. Those with no id are told apart by their names, since each is a spelling of their own.
CREATE VIEW IF NOT EXISTS {db}.main.players AS
WITH
spellings AS (
    SELECT
        {db}.main.person_name(spelling, own_id) AS name, {db}.main.person_id(spelling, own_id) AS fide_id,
        spelling, games, first_year, last_year
    FROM (
        SELECT nullif(name, '') AS spelling, nullif(fide_id, 0) AS own_id, games, first_year, last_year
        FROM {db}._stored.spellings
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
    coalesce(list_sort(list(spelling) FILTER (spelling IS NOT NULL), 'ASC'), []) AS spellings,
    sum(games)::BIGINT AS games, min(first_year) AS first_year, max(last_year) AS last_year
FROM names
GROUP BY name, fide_id;
