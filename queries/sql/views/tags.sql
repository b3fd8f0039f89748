-- For each tag that a typed column may stand in for, the text that the column gives back.
CREATE OR REPLACE VIEW {db}._stored.tag_columns AS
SELECT game_id, tag_names, tag_values, packed_moves, packed_readings, complete, board, {tag_texts}
FROM {db}._stored.games;

-- A tag as it was written. Each is stored once: an empty line of tag_values means that a typed column
-- gives back the exact text. view_sql.py fills in the braces.
CREATE VIEW IF NOT EXISTS {db}.main.tags AS
SELECT
    game_id, seq::INTEGER AS seq, name,
    CASE WHEN line <> '' THEN line[2:] ELSE CASE name {text_by_name} END END AS value
FROM (
    SELECT *, unnest(names) AS name, unnest(lines) AS line, unnest(range(1, len(names) + 1)) AS seq
    FROM (
        SELECT *, string_split(tag_names, chr(10)) AS names, string_split(tag_values, chr(10)) AS lines
        FROM {db}._stored.tag_columns
    )
);
