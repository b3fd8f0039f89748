# Packed moves: a start and the moves played from it, in one blob. The layout is in docs/storage.md.

cdef enum:
    PACKED_VERSION = 1
    PACKED_HEADER_SIZE = 3  # version, variant, and the size of the FEN that follows

cdef struct PackedGame:
    Board board  # the start, until the caller plays on it
    Cursor moves
    size_t plies


cdef inline size_t packed_size_bound(size_t plies) noexcept nogil:
    return PACKED_HEADER_SIZE + POSITION_TEXT_SIZE + plies * sizeof(Move)


cdef inline bint is_usual_start(const Board* board) noexcept nogil:
    return search_key(board) == search_key(&USUAL_START) and board.halfmoves == 0 and board.fullmoves == 1


cdef uint8_t* write_packed(uint8_t* out, const Board* start, const Move* moves, size_t plies) noexcept nogil:
    cdef uint8_t* fen = out + PACKED_HEADER_SIZE
    cdef uint8_t* fen_end = fen if is_usual_start(start) else write_fen(fen, start)
    out[0] = PACKED_VERSION
    out[1] = start.variant
    out[2] = fen_end - fen
    memcpy(fen_end, moves, plies * sizeof(Move))
    return fen_end + plies * sizeof(Move)


cdef bint unpack(PackedGame* game, Span blob) noexcept nogil:
    """Read the header of any bytes, and say whether it is sound. The moves are not checked: `play` them."""
    if size_of(blob) < PACKED_HEADER_SIZE or blob.start[0] != PACKED_VERSION or blob.start[1] >= VARIANT_COUNT:
        return False
    cdef Cursor fen = blob.start + PACKED_HEADER_SIZE
    cdef Py_ssize_t fen_size = blob.start[2]
    if blob.end - fen < fen_size or (blob.end - fen - fen_size) % sizeof(Move):
        return False
    game.moves = fen + fen_size
    game.plies = <size_t>(blob.end - game.moves) // sizeof(Move)
    if fen_size == 0:
        game.board = USUAL_START
    elif parse_fen(&game.board, span(fen, game.moves)).fault:
        return False
    game.board.variant = blob.start[1]
    return True


cdef inline Move packed_move(const PackedGame* game, size_t index) noexcept nogil:
    cdef Move move = NO_MOVE
    memcpy(&move, game.moves + index * sizeof(Move), sizeof(Move))
    return move
