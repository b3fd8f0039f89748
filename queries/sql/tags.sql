-- A tag as it was written. Each is stored once: an empty line of tag_values means that a typed column
-- gives back the exact text.
CREATE VIEW tags AS
SELECT
    game_id, seq::INTEGER AS seq, name,
    CASE WHEN line <> '' THEN line[2:] ELSE CASE name
        WHEN 'Event' THEN "Event"
        WHEN 'Site' THEN "Site"
        WHEN 'Date' THEN "Date"
        WHEN 'Round' THEN "Round"
        WHEN 'White' THEN "White"
        WHEN 'Black' THEN "Black"
        WHEN 'Result' THEN "Result"
        WHEN 'WhiteElo' THEN "WhiteElo"
        WHEN 'BlackElo' THEN "BlackElo"
        WHEN 'ECO' THEN "ECO"
        WHEN 'Opening' THEN "Opening"
        WHEN 'Variation' THEN "Variation"
        WHEN 'WhiteTitle' THEN "WhiteTitle"
        WHEN 'BlackTitle' THEN "BlackTitle"
        WHEN 'WhiteFideId' THEN "WhiteFideId"
        WHEN 'BlackFideId' THEN "BlackFideId"
        WHEN 'TimeControl' THEN "TimeControl"
        WHEN 'Termination' THEN "Termination"
        WHEN 'UTCDate' THEN "UTCDate"
        WHEN 'UTCTime' THEN "UTCTime"
        WHEN 'FEN' THEN "FEN"
    END END AS value
FROM (
    SELECT *, unnest(names) AS name, unnest(lines) AS line, unnest(range(1, len(names) + 1)) AS seq
    FROM (
        SELECT *, string_split(tag_names, chr(10)) AS names, string_split(tag_values, chr(10)) AS lines
        FROM _stored.tag_columns
    )
);
