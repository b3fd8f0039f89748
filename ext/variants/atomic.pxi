# Atomic: a capture blows up the captor and every piece but pawns around it. Blowing up the king wins.

cdef const char* atomic_fault(const Board* board) noexcept nogil:
    if popcount(squares_of(board, board.turn ^ 1, KING)) != 1 or more_than_one(squares_of(board, board.turn, KING)):
        return b"each side must have one king, unless it has just been blown up"
    return fault_in_pawns(board)


cdef Bitboard atomic_check_free_squares(const Board* board, Color us) noexcept nogil:
    """Return where our king is safe: next to the other, which would blow up too; or anywhere once that is gone."""
    if not squares_of(board, us ^ 1, KING):
        return ALL_SQUARES
    return EMPTY_BOARD_ATTACKS[KING][king_square(board, us ^ 1)]


cdef void explode(Board* after, const Board* before, Move move) noexcept nogil:
    cdef Bitboard blast = EMPTY_BOARD_ATTACKS[KING][target_of(move)] & ~after.by_role[PAWN] | bit(target_of(move))
    cdef Color color
    if not captured_by(before, move):
        return
    after.castling_rooks &= ~blast
    for color in range(2):
        if blast & squares_of(after, color, KING):
            after.castling_rooks &= ~home_rank(color)
    while blast:
        take_piece(after, pop_square(&blast))


cdef const char* atomic_why_illegal(const Board* before, Move move, const Board* after) noexcept nogil:
    if not squares_of(after, before.turn, KING):
        return b"the capture would blow up the mover's own king"
    return NULL


cdef Verdict atomic_verdict(const Board* board) noexcept nogil:
    return UNFINISHED if squares_of(board, board.turn, KING) else WON_BY_RULE


cdef bint atomic_is_dead(const Board* board) noexcept nogil:
    """Tell whether neither side could win.

    A bare king can stay next to the other, so it takes more to mate it than in chess.
    """
    cdef Bitboard pieces = occupied_squares(board) & ~board.by_role[KING]
    if pieces & board.by_color[WHITE] and pieces & board.by_color[BLACK]:
        return has_only_bishops_that_never_meet(board, pieces)
    if pieces & (board.by_role[QUEEN] | board.by_role[PAWN]):
        return False
    return not more_than_one(pieces) or (pieces == board.by_role[KNIGHT] and popcount(pieces) == 2)


cdef void define_atomic() noexcept nogil:
    cdef Rules* rules = begin_rules(ATOMIC, b"atomic", b"Atomic", b"atomic atomicchess atom")
    rules.fault = atomic_fault
    rules.check_free_squares = atomic_check_free_squares
    rules.side_effects = explode
    rules.why_illegal = atomic_why_illegal
    rules.verdict = atomic_verdict
    rules.game_over_reason = b"the game is over: a king has been blown up"
    rules.is_dead = atomic_is_dead
