# What captures win, in pawns.

cdef enum:
    KING_WORTH = 100  # dearer than anything


cdef inline int worth_of(Role role) noexcept nogil:
    cdef int worths[8]
    worths[:] = [0, 1, 3, 3, 5, 9, KING_WORTH, 0]
    return worths[role]


cdef inline int worth_on(const Board* board, Square square) noexcept nogil:
    return worth_of(role_of(board.pieces[square]))


cdef inline int balance_for(const Board* board, Color us) noexcept nogil:
    return material_points(board, us) - material_points(board, us ^ 1)


cdef inline bint is_worth_taking(const Board* board, Square square, Square attacker) noexcept nogil:
    """Tell whether a man is dearer than its attacker, or undefended."""
    return worth_on(board, square) > worth_on(board, attacker) or not is_defended_against(board, square, attacker)


cdef int exchange_gain(const Board* board, Square square, Color us, int prize, Bitboard occupied) noexcept nogil:
    """Return what we win if both sides take on a square in turn, cheapest man first, for as long as it pays."""
    cdef Bitboard attackers = attackers_among(board, square, us, occupied)
    cdef Bitboard men, left
    cdef Square king
    cdef Role role
    for role in range(PAWN, KING + 1 if attackers else 0):
        men = attackers & board.by_role[role]
        king = square if role == KING else king_square(board, us)
        while men:
            left = occupied & ~bit(pop_square(&men))
            if not is_attacked(board, king, us, board.by_color[us ^ 1] & left & ~bit(square), left):
                return max(0, prize - exchange_gain(board, square, us ^ 1, worth_of(role), left))
    return 0


cdef inline int loss_on(const Board* board, Square square) noexcept nogil:
    """Return what the side of the man on a square loses, if the other side may start an exchange there."""
    cdef Color them = color_of(board.pieces[square]) ^ 1
    return exchange_gain(board, square, them, worth_on(board, square), occupied_squares(board))


cdef inline int settled_balance(const Board* board, Color us, Square taker) noexcept nogil:
    """Return our lead in material, once the exchange that our man has begun by taking on a square is over."""
    return balance_for(board, us) - loss_on(board, taker)
