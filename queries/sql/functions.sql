-- The functions that take a variant's name as well. With none, the FEN or the moves show the variant.
CREATE MACRO position_key(fen, variant := '') AS _position_key(fen, _variant_number(variant));
CREATE MACRO epd(fen, variant := '') AS _epd(fen, _variant_number(variant));
CREATE MACRO fen_after(moves, variant := '') AS _fen_after(moves, _variant_number(variant));
