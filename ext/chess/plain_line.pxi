# Resolving and playing a run of plain moves: those with one candidate, legal, and written as they are played.
# This is the hottest loop of all, so what only the last position needs is worked out once, at the end.

cdef struct PlainMove:  # a San, ready for `play_plain_line`
    Bitboard origins[2]  # by colour
    uint8_t role
    uint8_t target
    uint8_t is_capture
    uint8_t castling_form  # SAN_KINGSIDE or SAN_QUEENSIDE, else 0
    uint32_t halfmove_mask  # 0 if the move resets that clock


cdef PlainMove plain_move_for(San san) noexcept nogil:
    cdef PlainMove plain
    cdef Color color
    for color in range(2):
        plain.origins[color] = (
            ORIGINS[color][san.manner][san.target] & FILE_FILTERS[san.origin_file] & RANK_FILTERS[san.origin_rank]
        )
    plain.role = san.role
    plain.target = san.target
    plain.is_capture = san.is_capture
    plain.castling_form = san.form if san.form in (SAN_KINGSIDE, SAN_QUEENSIDE) else 0
    plain.halfmove_mask = <uint32_t>(san.is_capture or san.role == PAWN) - 1
    return plain


cdef inline Bitboard lone_unblocked(Bitboard origins, Square target, Bitboard occupied) noexcept nogil:
    """The one of them that has a clear path, or none."""
    cdef Bitboard clear = 0
    cdef Square origin
    while origins:
        origin = pop_square(&origins)
        clear |= <Bitboard>(BETWEEN[target][origin] & occupied == 0) << origin
    return 0 if more_than_one(clear) else clear


cdef void settle_plain_line(Board* board, Bitboard kings, Bitboard touched, Move last, size_t plies) noexcept nogil:
    """`kings` are those that were on their own back ranks before the line."""
    cdef Color color
    board.fullmoves += (plies + (board.turn ^ plies & 1)) // 2
    board.castling_rooks &= ~touched
    for color in range(2):
        if touched & kings & home_rank(color):
            board.castling_rooks &= ~home_rank(color)
    board.en_passant = NO_EN_PASSANT
    if origin_of(last) ^ target_of(last) == 16 and role_of(board.pieces[target_of(last)]) == PAWN:
        if en_passant_origins(board, target_of(last) ^ 8):
            board.en_passant = target_of(last) ^ 8


cdef size_t play_plain_line(Board* board, const PlainMove** line, size_t size, Move* moves) noexcept nogil:
    """Returns how many of the moves were plain. Standard chess only, and the board's key is left stale."""
    cdef Bitboard kings = squares_of(board, WHITE, KING) & home_rank(WHITE)
    kings |= squares_of(board, BLACK, KING) & home_rank(BLACK)
    cdef Bitboard touched = 0
    cdef Color us = board.turn
    cdef Bitboard ours = board.by_color[us]
    cdef Bitboard theirs = board.by_color[us ^ 1]
    cdef uint32_t halfmoves = board.halfmoves
    cdef size_t ply = 0
    cdef const PlainMove* plain
    cdef Bitboard path, victim
    cdef Square origin, target
    while likely(ply < size):
        plain = line[ply]
        target = plain.target
        path = plain.origins[us] & board.by_role[plain.role] & ours
        if unlikely(popcount(path) != 1):
            path = lone_unblocked(path, target, ours | theirs)
            if not path:
                break
        origin = lsb(path)
        victim = <Bitboard>plain.is_capture << target
        if unlikely((BETWEEN[target][origin] | bit(target)) & (ours | theirs) != victim) or unlikely(victim & ours != 0):
            break
        path |= bit(target)
        board.by_role[role_of(board.pieces[target])] ^= victim
        board.by_role[plain.role] ^= path
        ours, theirs = theirs ^ victim, ours ^ path
        if is_attacked(board, lsb(board.by_role[KING] & theirs), us, ours, ours | theirs):
            ours, theirs = theirs ^ path, ours ^ (<Bitboard>plain.is_capture << target)
            board.by_role[plain.role] ^= path
            board.by_role[role_of(board.pieces[target])] ^= <Bitboard>plain.is_capture << target
            break
        board.pieces[target] = board.pieces[origin]
        board.pieces[origin] = 0
        moves[ply] = make_move(origin, target, PLAIN)
        touched |= path
        halfmoves = (halfmoves + 1) & plain.halfmove_mask
        us ^= 1
        ply += 1
    board.by_color[us], board.by_color[us ^ 1], board.turn, board.halfmoves = ours, theirs, us, halfmoves
    if ply:
        settle_plain_line(board, kings, touched, moves[ply - 1], ply)
    return ply
