-- A game. view_sql.py fills in the braces; columns that the stored table has gained come last.
CREATE VIEW IF NOT EXISTS {db}.main.games AS
SELECT
    game_id, event, site, date, year, played_at, round, white, black, result,
    (CASE result WHEN '1-0' THEN 1 WHEN '0-1' THEN 0 WHEN '1/2-1/2' THEN 0.5 END)::DOUBLE AS white_score,
    white_elo, black_elo, white_title, black_title, white_fide_id, black_fide_id,
    eco, opening, opening_variation, time_control, base_seconds, increment_seconds, speed, termination,
    variant, notation, start_fen,
    system.main.fen_at(packed_moves, ply_count) AS final_fen,
    ply_count, ending, complete,
    {match_id} AS match_id,
    board,
    source,
    TRY_CAST(source_line AS INTEGER) AS source_line,
    packed_moves,
    {headers} AS headers{added_columns}
FROM {db}._stored.games;
