-- With no variant's name, the FEN or the moves show the variant.
CREATE MACRO position_key(fen, variant := '') AS _position_key(fen, _variant_number(variant));
CREATE MACRO epd(fen, variant := '') AS _epd(fen, _variant_number(variant));
CREATE MACRO fen_after(moves, variant := '') AS _last_fen(_pack(moves, _variant_number(variant)));
CREATE MACRO legal_moves(fen, variant := '') AS
    list_sort(string_split(_legal_moves(fen, _variant_number(variant)), ' ')[:-2]);
CREATE MACRO piece_at(fen, square) AS _piece_at(fen, _square_number(square));
