# The moves before and after the one that is judged.

cdef struct Past:
    uint64_t moves  # a byte each, the latest lowest: the move's kind, and below it the Piece that stood on its target


cdef inline void begin_past(Past* past) noexcept nogil:
    past.moves = 0


cdef inline void remember_move(Past* past, const Board* before, Move move) noexcept nogil:
    past.moves = past.moves << 8 | kind_of(move) << 4 | before.pieces[target_of(move)]


cdef inline int points_won(const Past* past, int plies_ago) noexcept nogil:
    """Return what one of the last eight moves won by capture and promotion. The latest was 1 ply ago."""
    cdef uint8_t entry = past.moves >> 8 * (plies_ago - 1)
    cdef unsigned int kind = entry >> 4
    if kind >= CASTLING:
        return 0
    return worth_of(role_of(entry)) + (kind if kind <= EN_PASSANT else worth_of(kind) - worth_of(PAWN))


cdef inline Move move_ahead(const Replay* game, size_t plies) noexcept nogil:
    """Return the move that comes so many plies after the next one, unchecked; or NO_MOVE."""
    return move_at(game, game.ply + plies)


cdef bint step_ahead(Replay* ahead) noexcept nogil:
    """Play the next move on a copy of the game. Return false at the end, at damage, and at a null move."""
    return kind_of(move_ahead(ahead, 0)) != NULL_MOVE and play_stored_to(ahead, ahead.ply + 1)


cdef inline bint has_ended_in_mate(const Replay* ahead) noexcept nogil:
    return ahead.ply == ahead.plies and is_checkmate(&ahead.board)


cdef bint capture_wins(Replay* ahead, int lead) noexcept nogil:
    """Play a move. Tell whether it is a capture that mates, or that gains and leaves its side more than `lead` up."""
    cdef Color us = ahead.board.turn
    cdef Square target = target_of(move_ahead(ahead, 0))
    lead = max(lead, balance_for(&ahead.board, us))
    if not ahead.board.pieces[target] or not step_ahead(ahead):
        return False
    return settled_balance(&ahead.board, us, target) > lead or has_ended_in_mate(ahead)
