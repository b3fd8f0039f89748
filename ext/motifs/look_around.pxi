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


cdef inline int settled_balance(const Board* board, Color us, Square taker) noexcept nogil:
    """Return our lead in material, once the exchange that our man has begun by taking on a square is over."""
    return balance_for(board, us) - loss_on(board, taker)
