# Antichess: capturing is compulsory, the king is a piece like any other, and having no move wins.

cdef const char* antichess_fault(const Board* board) noexcept nogil:
    if not board.by_color[board.turn ^ 1]:
        return b"the side that has just moved has no piece"
    return fault_in_pawns(board)


cdef Bitboard all_check_free(const Board* board, Color us) noexcept nogil:
    return ALL_SQUARES


cdef void end_rights_without_sole_king(Board* after, const Board* before, Move move) noexcept nogil:
    """End a side's castling rights unless it has one king: in giveaway it may lose that, or promote to a second."""
    cdef Color color
    for color in range(2):
        if popcount(squares_of(after, color, KING)) != 1:
            after.castling_rooks &= ~home_rank(color)


cdef const char* antichess_why_illegal(const Board* before, Move move, const Board* after) noexcept nogil:
    cdef Bitboard origins = before.by_color[before.turn]
    cdef bint can_capture = before.en_passant != NO_EN_PASSANT
    if captured_by(before, move):
        return NULL
    while origins and not can_capture:
        can_capture = targets_from(before, pop_square(&origins)) & before.by_color[before.turn ^ 1] != 0
    return <const char*>b"a capture is possible, and so compulsory" if can_capture else <const char*>NULL


cdef Verdict verdict_without_pieces(const Board* board) noexcept nogil:
    return UNFINISHED if board.by_color[WHITE] and board.by_color[BLACK] else WON_BY_RULE


cdef bint has_only_bishops_that_never_meet(const Board* board, Bitboard pieces) noexcept nogil:
    cdef Bitboard white_if_light = pieces & (board.by_color[WHITE] ^ ~LIGHT_SQUARES)
    return pieces == board.by_role[BISHOP] and (white_if_light == 0 or white_if_light == pieces)


cdef bint antichess_is_dead(const Board* board) noexcept nogil:
    return has_only_bishops_that_never_meet(board, occupied_squares(board))


cdef void define_antichess() noexcept nogil:
    cdef const char* spellings = b"antichess anti suicide suicidechess giveaway"
    cdef Rules* rules = begin_rules(ANTICHESS, b"antichess", b"Antichess", spellings)
    rules.start_fen = b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"
    rules.stalemate_wins = True
    rules.last_promotion = KING
    rules.fault = antichess_fault
    rules.check_free_squares = all_check_free
    rules.side_effects = end_rights_without_sole_king
    rules.why_illegal = antichess_why_illegal
    rules.verdict = verdict_without_pieces
    rules.game_over_reason = b"the game is over: one side has no piece left"
    rules.is_dead = antichess_is_dead
