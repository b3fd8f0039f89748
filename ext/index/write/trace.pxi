# Replaying a game once for all that a run keeps of it.

cdef struct Trace:
    size_t plies
    bint is_orthodox
    bint has_standard_start
    Board start
    Board last  # of standard chess, only the men and the bitboards are right
    Move moves[MAX_PLIES]
    uint8_t changes[MAX_PLIES + 64]  # each move's change of material, as `write_log` takes it
    uint64_t keys[MAX_PLIES + 1]  # each position's placement key


cdef uint64_t key_of_men(const uint8_t* pieces, Bitboard squares) noexcept nogil:
    cdef uint64_t key = 0
    cdef Square square
    while squares:
        square = pop_square(&squares)
        key ^= PIECE_KEYS[pieces[square]][square]
    return key


cdef uint64_t trace_unusual_move(Trace* trace, size_t ply) noexcept nogil:
    """Move the men, and return the change of the key."""
    cdef Move move = trace.moves[ply]
    cdef uint64_t key = key_of_men(trace.last.pieces, squares_changed_by(move))
    trace.changes[ply] = material_change(captured_by(&trace.last, move), promotion_of(move))
    move_men_unusually(trace.last.pieces, move)
    return key ^ key_of_men(trace.last.pieces, squares_changed_by(move))


cdef void trace_men(Trace* trace) noexcept nogil:
    cdef uint8_t* pieces = trace.last.pieces
    cdef uint64_t key = trace.start.placement_key
    cdef Square origin, target
    cdef Piece piece, victim
    cdef size_t ply, move
    for ply in range(trace.plies):
        trace.keys[ply], move = key, trace.moves[ply]
        if unlikely(move >= 64 * 64):
            key ^= trace_unusual_move(trace, ply)
            continue
        origin, target = move & 63, move >> 6
        piece, victim = pieces[origin], pieces[target]
        pieces[origin], pieces[target] = 0, piece
        trace.changes[ply] = role_of(victim)
        key ^= PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target] ^ PIECE_KEYS[victim][target]
    trace.keys[trace.plies] = key
    refresh_bitboards(&trace.last)


cdef bint trace_checked_moves(Trace* trace, Replay* game) noexcept nogil:
    cdef size_t ply
    for ply in range(trace.plies):
        trace.keys[ply] = game.board.placement_key
        trace.changes[ply] = material_change(captured_by(&game.board, trace.moves[ply]), promotion_of(trace.moves[ply]))
        if not play_next(game):
            return False
    trace.keys[trace.plies], trace.last = game.board.placement_key, game.board
    return True


cdef bint trace_game(Trace* trace, Span blob, bint checks_moves) noexcept nogil:
    """Fill the trace, and return false if the game is damaged. A variant's moves are always checked."""
    cdef Replay game
    if not open_replay(&game, blob) or game.plies > MAX_PLIES:
        return False
    trace.plies, trace.is_orthodox = game.plies, is_orthodox(&game.board)
    trace.has_standard_start = has_standard_start(blob)
    trace.start = trace.last = game.board
    read_codes(trace.moves, game.codes, game.plies)
    if checks_moves or not trace.is_orthodox:
        return trace_checked_moves(trace, &game)
    trace_men(trace)
    return True
