-- The default layout's moves, as they are in the files.
CREATE OR REPLACE VIEW _stored.plies AS
SELECT * EXCLUDE (undo, variant_fen_before), coalesce(variant_fen_before, _fen_before(fen, undo)) AS fen_before
FROM _stored.moves;
