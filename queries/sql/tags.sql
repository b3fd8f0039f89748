-- A tag as it was written. Each is stored once: an empty line of tag_values means that a typed column
-- gives back the exact text.
CREATE VIEW tags AS
SELECT
    game_id, seq::INTEGER AS seq, name,
    CASE WHEN line <> '' THEN line[2:] ELSE CASE name
        WHEN 'Event' THEN event
        WHEN 'Site' THEN site
        WHEN 'Date' THEN strftime(date, '%Y.%m.%d')
        WHEN 'Round' THEN round
        WHEN 'White' THEN white
        WHEN 'Black' THEN black
        WHEN 'Result' THEN result
        WHEN 'WhiteElo' THEN white_elo::VARCHAR
        WHEN 'BlackElo' THEN black_elo::VARCHAR
        WHEN 'ECO' THEN eco
        WHEN 'Opening' THEN opening
        WHEN 'Variation' THEN opening_variation
        WHEN 'WhiteTitle' THEN white_title
        WHEN 'BlackTitle' THEN black_title
        WHEN 'WhiteFideId' THEN white_fide_id::VARCHAR
        WHEN 'BlackFideId' THEN black_fide_id::VARCHAR
        WHEN 'TimeControl' THEN time_control
        WHEN 'Termination' THEN termination
        -- Through epoch_ms, so that the connection's time zone plays no part.
        WHEN 'UTCDate' THEN strftime(epoch_ms(epoch_ms(played_at)), '%Y.%m.%d')
        WHEN 'UTCTime' THEN strftime(epoch_ms(epoch_ms(played_at)), '%H:%M:%S')
        WHEN 'FEN' THEN start_fen
    END END AS value
FROM (
    SELECT *, unnest(names) AS name, unnest(lines) AS line, unnest(range(1, len(names) + 1)) AS seq
    FROM (
        SELECT *, string_split(tag_names, chr(10)) AS names, string_split(tag_values, chr(10)) AS lines
        FROM _stored.games
    )
);
