-- A glyph.
CREATE VIEW IF NOT EXISTS {db}.main.nags AS
SELECT game_id, variation, ply, seq, nag, CASE nag {symbol_by_nag} END AS symbol
FROM {db}._stored.nags;
