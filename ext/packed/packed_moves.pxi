# Writing packed moves: a start position and the moves played from it, in one blob. replay.pxi reads them.
# The layout is in docs/binary-formats.md.

cdef enum:
    PACKED_VERSION = 1
    PACKED_HEADER_SIZE = 3  # version, variant, and the size of the FEN that follows

cdef enum:
    # The variant's byte.
    VARIANT_BITS = 0x1F
    HAS_MATCH_MOVES = 0x20
    POCKETS_ARE_UNKNOWN = 0x40
    CASTLES_AS_CHESS960 = 0x80

cdef enum:
    OWN_MOVE = 16  # among a match's moves; one on the other board is the Piece that it sends here, or 0


cdef inline bint is_usual_start(const Board* board) noexcept nogil:
    cdef const Board* usual = &rules_of(board).start
    if board.halfmoves or board.fullmoves != 1 or board.castling_rooks != usual.castling_rooks:
        return False
    if board.pockets_are_unknown:
        return pocketless_key(board) == pocketless_key(usual) and not board.promoted
    return search_key(board) == search_key(usual)


cdef void put_packed(
    Column* column, const Board* start, const Move* moves, size_t plies, Span match_moves
) noexcept nogil:
    cdef size_t header_room = PACKED_HEADER_SIZE + POSITION_TEXT_SIZE + sizeof(uint16_t) + size_of(match_moves)
    cdef uint8_t* out = begin_text(column, header_room + codes_size(plies))
    if out == NULL:
        return
    cdef uint8_t* fen = out + PACKED_HEADER_SIZE
    cdef uint8_t* end = fen if is_usual_start(start) else write_fen(fen, start)
    cdef uint16_t match_plies = size_of(match_moves)
    out[0] = PACKED_VERSION
    out[1] = start.variant | POCKETS_ARE_UNKNOWN * start.pockets_are_unknown
    out[2] = end - fen
    if start.is_chess960 and start.variant != CHESS960:
        out[1] |= CASTLES_AS_CHESS960
    if match_moves.start:
        out[1] |= HAS_MATCH_MOVES
        memcpy(end, &match_plies, sizeof(uint16_t))
        memcpy(end + sizeof(uint16_t), match_moves.start, match_plies)
        end += sizeof(uint16_t) + match_plies
    end_text(column, write_codes(end, moves, plies))
