-- For each tag that a typed column may stand in for, the text that the column gives back.
-- views.py fills in the braces with the tags whose text is just their column as a VARCHAR.
CREATE VIEW _stored.tag_columns AS
SELECT
    game_id, tag_names, tag_values, packed_moves, packed_readings, complete, board,
    {cast_columns},
    strftime(date, '%Y.%m.%d') AS "Date",
    result AS "Result",
    -- Through epoch_ms, so that the connection's time zone plays no part.
    strftime(epoch_ms(epoch_ms(played_at)), '%Y.%m.%d') AS "UTCDate",
    strftime(epoch_ms(epoch_ms(played_at)), '%H:%M:%S') AS "UTCTime",
    start_fen AS "FEN"
FROM _stored.games;
