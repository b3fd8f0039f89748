# Crazyhouse: a captured piece changes colour and goes to the captor's pocket, to be dropped later.

cdef Role pocketed_role(const Board* before, Move move) noexcept nogil:
    """Return the role that a move wins for a pocket. A promoted piece goes back to being a pawn."""
    cdef Role captured = captured_by(before, move)
    return <Role>PAWN if captured and before.promoted & bit(target_of(move)) else captured


cdef void update_pocket_and_promoted(Board* after, const Board* before, Move move) noexcept nogil:
    """Take a dropped piece from its pocket, and keep up with which pieces were pawns."""
    cdef Bitboard origin = bit(origin_of(move))
    cdef Bitboard target = bit(target_of(move))
    if dropped_by(move):
        after.pockets[piece_of(before.turn, dropped_by(move))] -= not before.pockets_are_unknown
    elif kind_of(move) != NULL_MOVE:
        after.promoted &= ~(origin | target)
        if promotion_of(move) or before.promoted & origin:
            after.promoted |= target


cdef void crazyhouse_side_effects(Board* after, const Board* before, Move move) noexcept nogil:
    update_pocket_and_promoted(after, before, move)
    if pocketed_role(before, move):
        after.pockets[piece_of(before.turn, pocketed_role(before, move))] += 1


cdef bint crazyhouse_is_dead(const Board* board) noexcept nogil:
    """Tell whether there is at most one minor piece, wherever it is. A promoted one could come back as a pawn."""
    cdef int minors = popcount((board.by_role[KNIGHT] | board.by_role[BISHOP]) & ~board.promoted)
    cdef Color color
    for color in range(2):
        minors += board.pockets[piece_of(color, KNIGHT)] + board.pockets[piece_of(color, BISHOP)]
    return minors <= 1 and all_pieces(board) == 2 + minors


cdef void define_crazyhouse() noexcept nogil:
    cdef Rules* rules = begin_rules(CRAZYHOUSE, b"crazyhouse", b"Crazyhouse", b"crazyhouse zh house")
    rules.has_pockets = True
    rules.side_effects = crazyhouse_side_effects
    rules.is_dead = crazyhouse_is_dead
