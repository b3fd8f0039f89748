-- For each tag that a typed column may stand in for, the text that the column gives back.
CREATE VIEW _stored.tag_columns AS
SELECT
    game_id, tag_names, tag_values, packed_moves, packed_readings, complete, board,
    event AS "Event",
    site AS "Site",
    strftime(date, '%Y.%m.%d') AS "Date",
    round AS "Round",
    white AS "White",
    black AS "Black",
    result AS "Result",
    white_elo::VARCHAR AS "WhiteElo",
    black_elo::VARCHAR AS "BlackElo",
    eco AS "ECO",
    opening AS "Opening",
    opening_variation AS "Variation",
    white_title AS "WhiteTitle",
    black_title AS "BlackTitle",
    white_fide_id::VARCHAR AS "WhiteFideId",
    black_fide_id::VARCHAR AS "BlackFideId",
    time_control AS "TimeControl",
    termination AS "Termination",
    -- Through epoch_ms, so that the connection's time zone plays no part.
    strftime(epoch_ms(epoch_ms(played_at)), '%Y.%m.%d') AS "UTCDate",
    strftime(epoch_ms(epoch_ms(played_at)), '%H:%M:%S') AS "UTCTime",
    start_fen AS "FEN"
FROM _stored.games;
