# King of the hill: bringing the king to the centre wins too.

cdef Verdict hill_verdict(const Board* board) noexcept nogil:
    return WON_BY_RULE if board.by_role[KING] & CENTER else UNFINISHED


cdef void define_king_of_the_hill() noexcept nogil:
    cdef Rules* rules = begin_rules(KING_OF_THE_HILL, b"kingofthehill", b"King of the Hill", b"kingofthehill koth")
    rules.verdict = hill_verdict
    rules.game_over_reason = b"the game is over: a king has reached the centre"
    rules.is_dead = never_dead
