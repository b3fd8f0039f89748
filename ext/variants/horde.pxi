# Horde: 36 pawns and no king, against an army that wins by capturing them all.

cdef const char* horde_fault(const Board* board) noexcept nogil:
    cdef Color kings_side = squares_of(board, BLACK, KING) != 0
    if popcount(board.by_role[KING]) != 1:
        return b"there must be exactly one king"
    if board.by_role[PAWN] & BACK_RANKS & ~(board.by_color[kings_side ^ 1] & home_rank(kings_side ^ 1)):
        return b"only the horde's pawns may stand on their first rank, and none on its last"
    return fault_in_checks(board)


cdef void define_horde() noexcept nogil:
    cdef Rules* rules = begin_rules(HORDE, b"horde", b"Horde", b"horde hordechess")
    rules.start_fen = b"rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1"
    rules.fault = horde_fault
    rules.verdict = verdict_without_pieces
    rules.game_over_reason = b"the game is over: the whole horde has been captured"
    rules.is_dead = never_dead
