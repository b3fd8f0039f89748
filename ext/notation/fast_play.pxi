# Resolving and playing a series of ordinary moves: those with one candidate, legal, and written as they are played.
# This is the hottest loop of all, so what only the last position needs is worked out once, at the end.

cdef enum:
    EXPOSES_KING = 1 << 16  # above any count of moves

cdef struct FastMove:  # a San, ready for `fast_play`
    Bitboard origins[2]  # by colour
    uint8_t role
    uint8_t target
    uint8_t is_capture
    uint8_t castling_form  # SAN_KINGSIDE or SAN_QUEENSIDE, else 0
    uint8_t resets_clock


cdef FastMove fast_move_for(San san) noexcept nogil:
    cdef FastMove fast
    cdef Color color
    for color in range(2):
        fast.origins[color] = (
            ORIGINS[color][san.movement][san.target] & FILE_FILTERS[san.origin_file] & RANK_FILTERS[san.origin_rank]
        )
    fast.role = san.role
    fast.target = san.target
    fast.is_capture = san.is_capture
    fast.castling_form = san.form if san.form in (SAN_KINGSIDE, SAN_QUEENSIDE) else 0
    fast.resets_clock = san.is_capture or san.role == PAWN
    return fast


cdef inline Bitboard lone_unblocked(Bitboard origins, Square target, Bitboard occupied) noexcept nogil:
    """Return the one origin that has a clear path, or none."""
    cdef Bitboard clear = 0
    cdef Square origin
    while origins:
        origin = pop_square(&origins)
        clear |= <Bitboard>(BETWEEN[target][origin] & occupied == 0) << origin
    return 0 if more_than_one(clear) else clear


cdef size_t move_pieces_fast(Board* board, const FastMove** line, size_t size, Move* moves) noexcept nogil:
    """Move only the pieces, and count the moves. With EXPOSES_KING, one more was made that was illegal."""
    cdef Color us = board.turn
    cdef Bitboard ours = board.by_color[us]
    cdef Bitboard theirs = board.by_color[us ^ 1]
    cdef size_t ply = 0
    cdef const FastMove* fast
    cdef Bitboard origins, victim
    cdef Square origin, target
    while likely(ply < size):
        fast = line[ply]
        target = fast.target
        origins = fast.origins[us] & board.by_role[fast.role] & ours
        if unlikely(popcount(origins) != 1):
            origins = lone_unblocked(origins, target, ours | theirs)
            if not origins:
                break
        origin = lsb(origins)
        victim = <Bitboard>fast.is_capture << target
        if unlikely((BETWEEN[target][origin] | bit(target)) & (ours | theirs) != victim or victim & ours != 0):
            break
        moves[ply] = make_move(origin, target, PLAIN)
        board.by_role[role_of(board.pieces[target])] ^= victim
        board.by_role[fast.role] ^= origins | bit(target)
        board.pieces[target] = board.pieces[origin]
        board.pieces[origin] = 0
        ours, theirs = theirs ^ victim, ours ^ (origins | bit(target))
        if is_attacked(board, lsb(board.by_role[KING] & theirs), us, ours, ours | theirs):
            return ply | EXPOSES_KING
        us ^= 1
        ply += 1
    board.by_color[us], board.by_color[us ^ 1], board.turn = ours, theirs, us
    return ply


cdef size_t fast_play(Board* board, const FastMove** line, size_t size, Move* moves) noexcept nogil:
    """Play the moves up to the first that needs thought, and count them.

    This is for standard chess only, and the board's key is left stale.
    """
    cdef Board before = board[0]
    cdef Bitboard kings[2]
    cdef size_t plies = move_pieces_fast(board, line, size, moves)
    if unlikely(plies & EXPOSES_KING):
        board[0] = before
        plies = move_pieces_fast(board, line, plies ^ EXPOSES_KING, moves)
    if plies == 0:
        return 0
    cdef size_t quiet = 0
    while quiet < plies and not line[plies - 1 - quiet].resets_clock:
        quiet += 1
    board.halfmoves = quiet + (board.halfmoves if quiet == plies else 0)
    board.fullmoves += (plies + before.turn) // 2
    kings[WHITE], kings[BLACK] = squares_of(&before, WHITE, KING), squares_of(&before, BLACK, KING)
    settle_rights(board, kings, moves, plies)
    return plies
