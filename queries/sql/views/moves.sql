-- A move that was played. `plies` is stored_moves.sql or replayed_moves.sql, by the layout.
CREATE VIEW IF NOT EXISTS {db}.main.moves AS FROM {db}._stored.plies;
