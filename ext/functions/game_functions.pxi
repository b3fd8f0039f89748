# The SQL functions of a game's moves. Each is a row of `init_game_functions` and a kernel.
# A NULL argument gives NULL, and the kernel is not called.

cdef void init_game_functions() noexcept nogil:
    define_function(b"fen_after", b"moves variant", b"VARCHAR", call_last_fen, FOR_USERS)
    define_function(b"fen_at", b"packed_moves number", b"VARCHAR", call_fen_at, FOR_USERS)
    define_function(b"movetext", b"packed_moves", b"VARCHAR", call_movetext, FOR_USERS)
    define_function(b"pattern_ply", b"packed_moves pattern", b"INTEGER", call_pattern_ply, FOR_USERS)
    define_function(b"pack", b"moves variant", b"BLOB", call_pack, FOR_PYTHON)
    define_function(b"last_fen", b"packed_moves", b"VARCHAR", call_last_fen, FOR_PYTHON)
    define_function(b"branch", b"packed_moves number", b"BLOB", call_random_game, FOR_PYTHON)
    define_function(b"decode", b"text", b"VARCHAR", call_decode, FOR_PYTHON)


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


cdef bint put_next_moves(Column* texts, Replay* game, size_t count, int notation) noexcept nogil:
    """Add some of a game's next moves as one text, with their numbers. Return false if one is damaged."""
    cdef size_t first = game.ply
    cdef size_t end = first + min(count, game.plies - first)
    cdef uint8_t* out = begin_text(texts, (end - first) * (MOVE_TEXT_SIZE + 16))
    cdef Move move
    if out == NULL:
        return True
    while game.ply < end:
        move = next_move(game)
        if not is_legal(&game.board, move):
            return False
        if game.board.turn == WHITE or game.ply == first + 1:
            out = write_text(write_move_number(out, &game.board, 0), b" ")
        out = write_text(play_and_write_move(out, &game.board, move, notation), b" ")
    end_text(texts, out - (end > first))
    return True


cdef const char* call_movetext(Call* call) noexcept nogil:
    return NULL if put_next_moves(&call.result, &call.game, call.game.plies, SAN_NOTATION) else damaged_moves()


cdef const char* call_pattern_ply(Call* call) noexcept nogil:
    cdef GameSoFar so_far
    begin_game_so_far(&so_far, &call.game)
    while not pattern_holds(&call.pattern, &so_far):
        if so_far.game.ply == so_far.game.plies:
            put_null(&call.result)
            return NULL
        if not play_on_to(&so_far, so_far.game.ply + 1):
            return damaged_moves()
    put_number(&call.result, so_far.game.ply)
    return NULL


cdef const char* call_pack(Call* call) noexcept nogil:
    put_bytes(&call.result, call.text)
    return NULL


cdef const char* call_decode(Call* call) noexcept nogil:
    """Turn a file's bytes into UTF-8, just as a tag's value is."""
    put_text(&call.result, call.text)
    return NULL
