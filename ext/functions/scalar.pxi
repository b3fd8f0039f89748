# The SQL functions that make one value from one row. Each is a row of `init_functions` and a kernel.
# A NULL argument gives NULL, and the kernel is not called.

cdef enum:
    FUNCTION_COUNT = 14

cdef Function FUNCTIONS[FUNCTION_COUNT]


cdef void init_functions() noexcept nogil:
    FUNCTIONS[:] = [
        Function(b"position_key", FEN_ARGUMENT, VARIANT_ARGUMENT, b"BIGINT", call_position_key, FOR_USERS),
        Function(b"epd", FEN_ARGUMENT, VARIANT_ARGUMENT, b"VARCHAR", call_epd, FOR_USERS),
        Function(b"material", FEN_ARGUMENT, NO_ARGUMENT, b"VARCHAR", call_material, FOR_USERS),
        Function(b"piece_at", FEN_ARGUMENT, SQUARE_ARGUMENT, b"VARCHAR", call_piece_at, FOR_USERS),
        Function(b"legal_moves", FEN_ARGUMENT, VARIANT_ARGUMENT, b"VARCHAR[]", call_legal_moves, FOR_USERS),
        Function(b"fen_after", MOVES_ARGUMENT, VARIANT_ARGUMENT, b"VARCHAR", call_last_fen, FOR_USERS),
        Function(b"fen_at", GAME_ARGUMENT, NUMBER_ARGUMENT, b"VARCHAR", call_fen_at, FOR_USERS),
        Function(b"movetext", GAME_ARGUMENT, NO_ARGUMENT, b"VARCHAR", call_movetext, FOR_USERS),
        Function(b"pattern_ply", GAME_ARGUMENT, PATTERN_ARGUMENT, b"INTEGER", call_pattern_ply, FOR_USERS),
        Function(b"fen_before", TEXT_ARGUMENT, NUMBER_ARGUMENT, b"VARCHAR", call_fen_before, FOR_VIEWS),
        Function(b"pack", MOVES_ARGUMENT, VARIANT_ARGUMENT, b"BLOB", call_pack, FOR_PYTHON),
        Function(b"last_fen", GAME_ARGUMENT, NO_ARGUMENT, b"VARCHAR", call_last_fen, FOR_PYTHON),
        Function(b"branch", GAME_ARGUMENT, NUMBER_ARGUMENT, b"BLOB", call_random_game, FOR_PYTHON),
        Function(b"decode", TEXT_ARGUMENT, NO_ARGUMENT, b"VARCHAR", call_decode, FOR_PYTHON),
    ]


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


cdef const char* call_fen_at(Call* call) noexcept nogil:
    if not 0 <= call.number <= <int64_t>call.game.plies:
        put_null(&call.result)
        return NULL
    return put_fen_after(&call.result, &call.game, call.number)


cdef const char* call_last_fen(Call* call) noexcept nogil:
    return put_fen_after(&call.result, &call.game, call.game.plies)


cdef const char* put_fen_after(Column* column, Replay* game, size_t plies) noexcept nogil:
    while game.ply < plies:
        if not play_next(game):
            return damaged_moves()
    put_fen(column, &game.board)
    return NULL


cdef const char* call_movetext(Call* call) noexcept nogil:
    cdef Replay* game = &call.game
    cdef uint8_t* out = begin_text(&call.result, game.plies * (SAN_SIZE + 16))
    cdef Move move
    if out == NULL:
        return NULL
    while game.ply < game.plies:
        move = next_move(game)
        if not is_legal(&game.board, move):
            return damaged_moves()
        if game.board.turn == WHITE or game.ply == 1:
            out = write_text(write_move_number(out, &game.board, 0), b" ")
        out = write_text(play_and_write_san(out, &game.board, move), b" ")
    end_text(&call.result, out - (game.plies > 0))
    return NULL


cdef const char* call_pattern_ply(Call* call) noexcept nogil:
    cdef Scan scan = Scan(patterns=&call.pattern, count=1, ways=1, plies_in_a_row=1, variants=bit(VARIANT_COUNT) - 1)
    cdef int ply = first_match(&scan, 0, &call.game, True)
    put_optional(&call.result, ply, ply >= 0)
    return damaged_moves() if ply == DAMAGED else <const char*>NULL


cdef const char* call_fen_before(Call* call) noexcept nogil:
    """Take a stored move back. The text is its UCI, a space and the FEN after it; the number is its details."""
    cdef Board board
    cdef Cursor space = <Cursor>memchr(call.text.start, c' ', size_of(call.text))
    if space == NULL or space - call.text.start < 4:
        return b"the stored move is damaged"
    cdef const char* fault = parse_fen(&board, span(space + 1, call.text.end), STANDARD).fault
    if fault:
        return fault
    if not take_back(&board, move_with_details(call.text.start, call.number), call.number):
        return b"the stored move does not lead to it"
    put_fen(&call.result, &board)
    return NULL


cdef const char* call_pack(Call* call) noexcept nogil:
    put_bytes(&call.result, call.text)
    return NULL


cdef const char* call_decode(Call* call) noexcept nogil:
    """Turn a file's bytes into UTF-8, just as a tag's value is."""
    put_text(&call.result, call.text)
    return NULL
