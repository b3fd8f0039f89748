# The SQL functions of a position. Each is a row of `init_fen_functions` and a kernel.
# A NULL argument gives NULL, and the kernel is not called.

cdef void init_fen_functions() noexcept nogil:
    define_function(b"position_key", b"fen variant", b"BIGINT", call_position_key, FOR_USERS)
    define_function(b"epd", b"fen variant", b"VARCHAR", call_epd, FOR_USERS)
    define_function(b"material", b"fen", b"VARCHAR", call_material, FOR_USERS)
    define_function(b"piece_at", b"fen square", b"VARCHAR", call_piece_at, FOR_USERS)
    define_function(b"legal_moves", b"fen variant", b"VARCHAR[]", call_legal_moves, FOR_USERS)
    define_function(b"attackers", b"fen square", b"VARCHAR[]", call_attackers, FOR_USERS)
    define_function(b"pawn_structure", b"fen", b"VARCHAR", call_pawn_structure, FOR_USERS)
    define_function(b"mirror", b"fen variant", b"VARCHAR", call_mirror, FOR_USERS)
    define_function(b"play", b"fen move variant", b"VARCHAR", call_play, FOR_USERS)
    define_function(b"to_san", b"fen move variant", b"VARCHAR", call_to_san, FOR_USERS)
    define_function(b"to_uci", b"fen move variant", b"VARCHAR", call_to_uci, FOR_USERS)
    define_function(b"bitboard", b"fen pieces", b"UBIGINT", call_bitboard, FOR_USERS)


cdef const char* call_position_key(Call* call) noexcept nogil:
    put_number(&call.result, polyglot_key(&call.board))
    return NULL


cdef const char* call_epd(Call* call) noexcept nogil:
    cdef uint8_t epd[POSITION_TEXT_SIZE]
    put_bytes(&call.result, span(epd, write_epd(epd, &call.board)))
    return NULL


cdef const char* call_material(Call* call) noexcept nogil:
    cdef uint8_t material[POSITION_TEXT_SIZE]
    put_bytes(&call.result, span(material, write_material(material, &call.board)))
    return NULL


cdef const char* call_piece_at(Call* call) noexcept nogil:
    cdef Piece piece = call.board.pieces[call.number]
    if piece:
        put_bytes(&call.result, span(piece_letters() + piece, piece_letters() + piece + 1))
    else:
        put_null(&call.result)
    return NULL


cdef const char* call_legal_moves(Call* call) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = legal_moves(&call.board, moves, MAX_MOVES)
    cdef uint8_t* out = begin_text(&call.result, count * (UCI_SIZE + 1))
    cdef int index
    if out:
        for index in range(count):
            out = write_text(write_uci(out, moves[index], call.board.is_chess960), b" ")
        end_text(&call.result, out)
    return NULL


cdef const char* call_attackers(Call* call) noexcept nogil:
    cdef uint8_t squares[3 * 64]
    cdef uint8_t* out = squares
    cdef Bitboard attackers = attackers_to(&call.board, call.number)
    while attackers:
        out = write_text(write_square(out, pop_square(&attackers)), b" ")
    put_bytes(&call.result, span(squares, out))
    return NULL


cdef const char* call_pawn_structure(Call* call) noexcept nogil:
    cdef uint8_t placement[POSITION_TEXT_SIZE]
    cdef Bitboard others = occupied_squares(&call.board) & ~call.board.by_role[PAWN]
    while others:
        take_piece(&call.board, pop_square(&others))
    put_bytes(&call.result, span(placement, write_placement(placement, &call.board)))
    return NULL


cdef const char* call_mirror(Call* call) noexcept nogil:
    cdef Board board = mirrored(&call.board)
    put_fen(&call.result, &board)
    return NULL


cdef const char* call_play(Call* call) noexcept nogil:
    play_unchecked(&call.board, call.move)
    put_fen(&call.result, &call.board)
    return NULL


cdef const char* call_to_san(Call* call) noexcept nogil:
    cdef uint8_t san[SAN_SIZE]
    put_bytes(&call.result, span(san, play_and_write_san(san, &call.board, call.move)))
    return NULL


cdef const char* call_to_uci(Call* call) noexcept nogil:
    cdef uint8_t uci[UCI_SIZE]
    put_bytes(&call.result, span(uci, write_uci(uci, call.move, call.board.is_chess960)))
    return NULL


cdef const char* call_bitboard(Call* call) noexcept nogil:
    cdef uint64_t pieces = call.number
    cdef Bitboard squares = 0
    cdef Piece piece
    while pieces:
        piece = pop_square(&pieces)
        squares |= squares_of(&call.board, color_of(piece), role_of(piece))
    put_number(&call.result, squares)
    return NULL
