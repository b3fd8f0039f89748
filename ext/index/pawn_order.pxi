# A game's pawn order: the order in which the home squares of the pawns are first left or captured on, 4 bits each.
# It covers the opening only. A pawn structure needs some of them to have been left while others have not, which
# rules most games out unread.

cdef enum:
    PAWN_ORDER_PLIES = 40
    MAX_DEMANDS = 16

cdef struct Demand:  # so many of these home squares must have been left
    uint32_t homes
    uint32_t least

cdef struct PawnDemands:
    uint32_t unmoved
    size_t count
    Demand each[MAX_DEMANDS]

cdef uint16_t HOMES_OF_MOVE[64 * 64]  # by a plain Move


cdef inline uint32_t homes_among(Bitboard squares) noexcept nogil:
    """Return a bit for each of the pawns' home squares: White's by file, and then Black's."""
    return squares >> 8 & 0xFF | squares >> 40 & 0xFF00


cdef void init_homes_of_moves() noexcept nogil:
    cdef Move move
    for move in range(64 * 64):
        HOMES_OF_MOVE[move] = homes_among(bit(origin_of(move)) | bit(target_of(move)))


cdef inline int write_pawn_order(uint64_t* order, const Move* moves, size_t plies) noexcept nogil:
    """Set the order for a game with the standard start, and return its length."""
    cdef uint32_t at_home = 0xFFFF
    cdef uint64_t homes = 0
    cdef size_t count = 0
    cdef uint32_t touched
    cdef size_t ply
    # Which moves count cannot be predicted, so the others add a 0 and take no place.
    for ply in range(min(plies, <size_t>PAWN_ORDER_PLIES)):
        touched = at_home & HOMES_OF_MOVE[moves[ply] % (64 * 64)]
        at_home ^= touched
        homes |= <uint64_t>(lsb(touched | 0x10000) % 16) << 4 * count % 64
        count += touched != 0
    order[0] = homes
    return count


cdef void add_demand(PawnDemands* demands, Bitboard squares, int least) noexcept nogil:
    if least > 0 and demands.count < MAX_DEMANDS:
        demands.each[demands.count] = Demand(homes_among(squares), least)
        demands.count += 1


cdef void set_up_pawn_demands(PawnDemands* demands, const Pattern* pattern) noexcept nogil:
    cdef const Term* term
    cdef Bitboard home, squares
    cdef size_t index
    cdef Color color
    cdef int at_home
    demands.unmoved, demands.count = homes_among(unmoved_pawns(pattern)), 0
    for index in range(pattern.term_count):
        term = &pattern.terms[index]
        if not is_of_one_sides_pawns(term):
            continue
        color = color_of(term.first_piece)
        home = pawn_home(color)
        at_home = popcount(term.area & home)
        add_demand(demands, pawn_cone(color, term.area & ~home) & home, <int>term.least - at_home)
        add_demand(demands, term.area & home, at_home - <int>(term.least + term.spread))
        squares = squares_needing_pawns(term) & ~home
        while popcount(term.area & ~home) > 1 and squares:
            add_demand(demands, pawn_cone(color, bit(pop_square(&squares))) & home, 1)


cdef inline bint may_meet_demands(const PawnDemands* demands, uint64_t order, int departures) noexcept nogil:
    """Tell whether enough pawns leave home before the first that must not."""
    cdef uint32_t left = 0
    cdef bint is_met = True
    cdef size_t index
    if demands.count == 0 or demands.unmoved == 0:
        return True
    while departures and not demands.unmoved >> (order & 15) & 1:
        left |= 1 << (order & 15)
        order >>= 4
        departures -= 1
    if departures == 0:  # the order ends too soon to tell
        return True
    for index in range(demands.count):
        is_met &= <uint32_t>popcount(left & demands.each[index].homes) >= demands.each[index].least
    return is_met
