# Three-check: giving a third check wins too.

cdef void count_check(Board* after, const Board* before, Move move) noexcept nogil:
    after.checks_left[before.turn] -= is_in_check(after, after.turn) != 0


cdef Verdict three_check_verdict(const Board* board) noexcept nogil:
    return UNFINISHED if board.checks_left[WHITE] and board.checks_left[BLACK] else WON_BY_RULE


cdef bint has_only_kings(const Board* board) noexcept nogil:
    return occupied_squares(board) == board.by_role[KING]


cdef void define_three_check() noexcept nogil:
    cdef Rules* rules = begin_rules(THREE_CHECK, b"threecheck", b"Three-check", b"threecheck threecheckchess 3check")
    rules.counts_checks = True
    rules.side_effects = count_check
    rules.verdict = three_check_verdict
    rules.game_over_reason = b"the game is over: a third check has been given"
    rules.is_dead = has_only_kings
