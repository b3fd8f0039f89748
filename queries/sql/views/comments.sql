-- A comment's text, less the commands that became columns of moves.
CREATE VIEW comments AS
SELECT game_id, variation, ply, seq, text, after_variation
FROM _stored.comments;
