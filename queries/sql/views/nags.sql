-- A glyph.
CREATE VIEW nags AS
SELECT game_id, variation, ply, seq, nag, _glyph_symbol(nag) AS symbol
FROM _stored.nags;
