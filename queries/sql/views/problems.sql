-- A warning or an error.
CREATE VIEW IF NOT EXISTS {db}.main.problems AS
SELECT
    source, TRY_CAST(source_line AS INTEGER) AS source_line, TRY_CAST(source_column AS INTEGER) AS source_column,
    game_id, ply, severity, code, token, message, unread
FROM {db}._stored.problems;
