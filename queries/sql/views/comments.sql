-- A comment's text, less the commands that became columns of moves.
CREATE VIEW IF NOT EXISTS {db}.main.comments AS
SELECT game_id, variation, ply, seq, text, after_variation
FROM {db}._stored.comments;
