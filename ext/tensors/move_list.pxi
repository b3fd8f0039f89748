# The list of moves that a model chooses from: the UCI of every move of chess, in alphabetical order.
# Models are trained on these indexes, so they must never change.

cdef enum:
    LISTED_MOVE_COUNT = 1968

cdef Move LISTED_MOVES[LISTED_MOVE_COUNT]
cdef uint16_t MOVE_INDEXES[64][64]  # by origin and target. A pair's promotions follow its plain move
cdef uint8_t PROMOTION_PLACES[KING + 1]  # how far they follow it, by role


cdef inline Square square_in_alphabet(size_t place) noexcept nogil:
    return square_at(place >> 3, place & 7)


cdef void init_move_list() noexcept nogil:
    cdef size_t count = 0
    cdef size_t pair
    cdef Square origin, target
    cdef Role role
    PROMOTION_PLACES[:] = [0, 0, 2, 1, 4, 3, 0]  # b, n, q, r
    for pair in range(64 * 64):
        origin, target = square_in_alphabet(pair >> 6), square_in_alphabet(pair & 63)
        if not could_be_legal(make_move(origin, target, PLAIN)):
            continue
        MOVE_INDEXES[origin][target] = count
        LISTED_MOVES[count] = make_move(origin, target, PLAIN)
        if could_be_legal(make_move(origin, target, QUEEN)):
            for role in range(KNIGHT, QUEEN + 1):
                LISTED_MOVES[count + PROMOTION_PLACES[role]] = make_move(origin, target, role)
            count += 4
        count += 1


cdef inline size_t move_index(Move move, bint king_takes_rook) noexcept nogil:
    """Return the place in the list of the text that `write_uci` gives a move of chess."""
    cdef Square target = target_of(move)
    if unlikely(kind_of(move) == CASTLING) and not king_takes_rook:
        target = castled_king(move)
    return MOVE_INDEXES[origin_of(move)][target] + PROMOTION_PLACES[promotion_of(move)]
