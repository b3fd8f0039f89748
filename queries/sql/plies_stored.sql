-- The default layout's moves, from the files. docs/binary-formats.md has the bits of `details`.
CREATE OR REPLACE VIEW _stored.plies AS
SELECT
    * EXCLUDE (details, variant_fen_before),
    if(details & 1 = 0, 'white', 'black') AS color,
    CASE details >> 1 & 7 WHEN 0 THEN NULL ELSE 'PNBRQK'[details >> 1 & 7] END AS captured,
    details >> 4 & 15 = 1 AS is_en_passant,
    details >> 8 & 1 = 1 AS wins_without_check,
    CASE WHEN details >> 9 & 1 = 1 THEN (details >> 10)::INTEGER END AS match_ply,
    coalesce(variant_fen_before, _fen_before(uci || ' ' || fen, details)) AS fen_before
FROM _stored.moves;
