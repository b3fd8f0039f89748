# Racing kings: no move may give check, and the first king on the eighth rank wins.

cdef const char* racing_fault(const Board* board) noexcept nogil:
    cdef const char* fault = standard_fault(board)
    if not fault and (board.by_role[PAWN] or is_in_check(board, board.turn)):
        return b"racing kings has no pawns and no checks"
    return fault


cdef const char* racing_why_illegal(const Board* before, Move move, const Board* after) noexcept nogil:
    return <const char*>b"no move may give check" if is_in_check(after, after.turn) else <const char*>NULL


cdef Verdict racing_verdict(const Board* board) noexcept nogil:
    """Judge the race. White moves first, so Black has one more move in which to draw level."""
    cdef Bitboard finished = board.by_role[KING] & rank_squares(7)
    cdef Square king = king_square(board, BLACK)
    cdef Bitboard goals = EMPTY_BOARD_ATTACKS[KING][king] & rank_squares(7) & ~board.by_color[BLACK]
    if not finished or more_than_one(finished):
        return DRAWN_BY_RULE if finished else UNFINISHED
    while goals and board.turn == BLACK and finished != bit(king):
        if not is_attacked(board, pop_square(&goals), BLACK, board.by_color[WHITE], occupied_squares(board)):
            return UNFINISHED
    return WON_BY_RULE


cdef void define_racing_kings() noexcept nogil:
    cdef Rules* rules = begin_rules(RACING_KINGS, b"racingkings", b"Racing Kings", b"racingkings racing race")
    rules.start_fen = b"8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1"
    rules.has_castling = False
    rules.fault = racing_fault
    rules.why_illegal = racing_why_illegal
    rules.verdict = racing_verdict
    rules.game_over_reason = b"the game is over: a king has reached the eighth rank"
    rules.is_dead = never_dead
