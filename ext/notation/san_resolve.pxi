# From a move's text to the one legal move that it names, working backwards from the target square.

cdef enum:
    MAX_CANDIDATES = 16  # a square is reached from no more others

cdef Bitboard FILE_FILTERS[ANY_LINE + 1]
cdef Bitboard RANK_FILTERS[ANY_LINE + 1]


cdef void init_filters() noexcept nogil:
    cdef int line
    for line in range(8):
        FILE_FILTERS[line] = file_squares(line)
        RANK_FILTERS[line] = rank_squares(line)
    FILE_FILTERS[ANY_LINE] = RANK_FILTERS[ANY_LINE] = ALL_SQUARES


cdef inline Bitboard named_origins(const Board* board, San san) noexcept nogil:
    return board.by_color[board.turn] & FILE_FILTERS[san.origin_file] & RANK_FILTERS[san.origin_rank]


cdef Move castling_move(const Board* board, bint kingside) noexcept nogil:
    """Return the castling move on that wing, legal or not; NO_MOVE if the right is gone."""
    cdef Square king = king_square(board, board.turn)
    cdef Bitboard rook = board.castling_rooks & home_rank(board.turn) & wing_of(king, kingside)
    return make_move(king, lsb(rook), CASTLING) if rook else NO_MOVE


cdef Move castling_by_squares(const Board* board, San san) noexcept nogil:
    """Return the castling that coordinates mean, or NO_MOVE. They move the king two files, or onto its own rook."""
    cdef Square king = king_square(board, board.turn)
    if san.role != NO_ROLE or san.promotion or square_at(san.origin_file, san.origin_rank) != king:
        return NO_MOVE
    cdef Move move = castling_move(board, san.target > king)
    cdef bint two_files = not board.is_chess960 and san.target == castled_king(move)
    return move if two_files or san.target == target_of(move) else NO_MOVE


cdef Bitboard reaching_origins(const Board* board, San san) noexcept nogil:
    """Return the pieces that fit the text and can get to its target, were it not for checks."""
    cdef Bitboard candidates = named_origins(board, san)
    cdef Bitboard reaching = 0
    cdef Square origin
    if san.role != NO_ROLE:
        candidates &= board.by_role[san.role]
    if san.role == PAWN and san.origin_file == ANY_LINE:
        # "d5" is never a capture, and "xd5" always is.
        candidates &= ORIGINS[board.turn][PAWN_CAPTURE if san.is_capture else PAWN_PUSH][san.target]
    if board.en_passant and san.target == board.en_passant:
        reaching = candidates & board.by_role[PAWN] & ORIGINS[board.turn][PAWN_CAPTURE][san.target]
    while candidates:
        origin = pop_square(&candidates)
        if can_reach(board, origin, san.target):
            reaching |= bit(origin)
    return reaching


cdef inline Move move_from(const Board* board, Square origin, Square target, Role promotion) noexcept nogil:
    if role_of(board.pieces[origin]) == PAWN and file_of(origin) != file_of(target) and not board.pieces[target]:
        return make_move(origin, target, EN_PASSANT)
    return make_move(origin, target, promotion)


cdef int add_moves_to_target(const Board* board, San san, Move* moves) noexcept nogil:
    cdef Bitboard origins = reaching_origins(board, san)
    cdef int count = 0
    # Kind 1 is en passant, not a promotion to a pawn.
    while origins and san.promotion != PAWN:
        moves[count] = move_from(board, pop_square(&origins), san.target, san.promotion)
        count += is_legal(board, moves[count])
    return count


cdef inline Move null_or_drop_move(San san) noexcept nogil:
    """Return a null move or a drop, which needs no board to be understood."""
    return make_move(0, san.target, DROP + san.role)


cdef int fitting_moves(const Board* board, San san, Move* moves) noexcept nogil:
    """Fill `moves`, which has room for MAX_CANDIDATES, with the legal moves that fit, and count them.

    A capture sign need not be right.
    """
    cdef int count = 0
    cdef int rank
    if san.form == SAN_BY_FILES:
        for rank in range(8):
            san.target = square_at(file_of(san.target), rank)
            count += add_moves_to_target(board, san, moves + count)
        return count
    if san.form == SAN_MOVE:
        count = add_moves_to_target(board, san, moves)
        if count:
            return count
        moves[0] = castling_by_squares(board, san)
    elif san.form in (SAN_NULL, SAN_DROP):
        moves[0] = null_or_drop_move(san)
    else:
        moves[0] = castling_move(board, san.form == SAN_KINGSIDE)
    return moves[0] != NO_MOVE and is_legal_special(board, moves[0])


cdef Move resolve_san(const Board* board, San san) noexcept nogil:
    """Return the one legal move that fits, or NO_MOVE."""
    cdef Move moves[MAX_CANDIDATES]
    return moves[0] if fitting_moves(board, san, moves) == 1 else NO_MOVE
