# A position's legal moves, as a byte for each move of the list.
#
# Only the board's bitboards, turn, en passant square and variant are read, and they may hold any bits.

cdef inline Bitboard safe_targets(const Board* board, Square origin, Bitboard targets) noexcept nogil:
    cdef Bitboard safe = 0
    cdef Square target
    while targets:
        target = pop_square(&targets)
        safe |= <Bitboard>spares_king(board, origin, target, target) << target
    return safe


cdef inline void mark_targets(uint8_t* mask, Square origin, Bitboard targets) noexcept nogil:
    while targets:
        mask[MOVE_INDEXES[origin][pop_square(&targets)]] = True


cdef inline void mark_piece_moves(uint8_t* mask, const Board* board, Role role, Bitboard doubtful) noexcept nogil:
    cdef Bitboard origins = squares_of(board, board.turn, role)
    cdef Bitboard targets
    cdef Square origin
    while origins:
        origin = pop_square(&origins)
        targets = piece_attacks(role, origin, occupied_squares(board)) & ~board.by_color[board.turn]
        mark_targets(mask, origin, safe_targets(board, origin, targets) if doubtful & bit(origin) else targets)


cdef inline void mark_pawn_steps(uint8_t* mask, Bitboard targets, int step) noexcept nogil:
    cdef Square target
    while targets:
        target = pop_square(&targets)
        mask[MOVE_INDEXES[(target - step) & 63][target]] = True


cdef inline void mark_free_pawn_moves(uint8_t* mask, const Board* board, Bitboard pawns) noexcept nogil:
    """Mark, a direction at a time, the moves of pawns that can neither promote nor expose their king."""
    cdef Color us = board.turn
    cdef int forward = 8 - 16 * <int>us
    cdef Bitboard empty = ~occupied_squares(board)
    cdef Bitboard ahead = one_step_on(pawns, us)
    mark_pawn_steps(mask, ahead & empty, forward)
    mark_pawn_steps(mask, one_step_on(ahead & empty, us) & empty & rank_squares(3 + us), 2 * forward)
    mark_pawn_steps(mask, (ahead & ~file_squares(FILE_A)) >> 1 & board.by_color[us ^ 1], forward - 1)
    mark_pawn_steps(mask, (ahead & ~file_squares(FILE_H)) << 1 & board.by_color[us ^ 1], forward + 1)


cdef void mark_pawn_moves(uint8_t* mask, const Board* board, Bitboard pawns) noexcept nogil:
    cdef Bitboard targets
    cdef Square origin, target
    while pawns:
        origin = pop_square(&pawns)
        targets = safe_targets(board, origin, pawn_targets(board, origin))
        mark_targets(mask, origin, targets & ~BACK_RANKS)
        targets &= BACK_RANKS
        while targets:
            target = pop_square(&targets)
            memset(mask + MOVE_INDEXES[origin][target] + 1, True, 4)


cdef void write_legal_mask(uint8_t* mask, const Board* board) noexcept nogil:
    """Write LISTED_MOVE_COUNT bytes. Out of check, a man that is not pinned may go wherever he reaches."""
    cdef Color us = board.turn
    cdef Bitboard doubtful = ALL_SQUARES if is_in_check(board, us) else pinned_men(board, us)
    cdef Bitboard pawns = squares_of(board, us, PAWN)
    cdef Bitboard free_pawns = pawns & ~doubtful & ~rank_squares(6 - 5 * us)
    cdef Bitboard rooks = board.castling_rooks & home_rank(us)
    cdef Bitboard takers = en_passant_origins(board, board.en_passant) if board.en_passant else 0
    cdef Move castling
    memset(mask, False, LISTED_MOVE_COUNT)
    mark_free_pawn_moves(mask, board, free_pawns)
    mark_pawn_moves(mask, board, pawns ^ free_pawns)
    mark_piece_moves(mask, board, KNIGHT, doubtful)
    mark_piece_moves(mask, board, BISHOP, doubtful)
    mark_piece_moves(mask, board, ROOK, doubtful)
    mark_piece_moves(mask, board, QUEEN, doubtful)
    mark_piece_moves(mask, board, KING, ALL_SQUARES)
    while takers:
        mark_targets(mask, pop_square(&takers), bit(board.en_passant))
    while rooks:
        castling = make_move(king_square(board, us), pop_square(&rooks), CASTLING)
        if judge_castling(board, castling) == MAY_CASTLE:
            mask[move_index(castling, board.is_chess960)] = True
