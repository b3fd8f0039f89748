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


cdef inline Bitboard attacks_of(Piece piece, Square square, Bitboard occupied) noexcept nogil:
    if role_of(piece) == PAWN:
        return PAWN_ATTACKS[color_of(piece)][square]
    return piece_attacks(role_of(piece), square, occupied)


cdef inline Bitboard sliders_in_line(const Board* board, Square square) noexcept nogil:
    """Return the bishops, rooks and queens of both sides that would attack a square on an empty board."""
    return (
        EMPTY_BOARD_ATTACKS[ROOK][square] & (board.by_role[ROOK] | board.by_role[QUEEN])
        | EMPTY_BOARD_ATTACKS[BISHOP][square] & (board.by_role[BISHOP] | board.by_role[QUEEN])
    )


cdef Bitboard attackers_among(const Board* board, Square square, Color us, Bitboard occupied) noexcept nogil:
    """Return our men that attack a square, pinned or not, if only the men on `occupied` are left."""
    cdef Bitboard ours = board.by_color[us] & occupied
    cdef Bitboard sliders = sliders_in_line(board, square) & ours
    cdef Bitboard attackers = ours & (
        PAWN_ATTACKS[us ^ 1][square] & board.by_role[PAWN]
        | EMPTY_BOARD_ATTACKS[KNIGHT][square] & board.by_role[KNIGHT]
        | EMPTY_BOARD_ATTACKS[KING][square] & board.by_role[KING]
    )
    cdef Square origin
    while sliders:
        origin = pop_square(&sliders)
        attackers |= <Bitboard>(BETWEEN[square][origin] & occupied == 0) << origin
    return attackers


cdef inline Bitboard attackers_of(const Board* board, Square square, Color us) noexcept nogil:
    return attackers_among(board, square, us, occupied_squares(board))


cdef inline bint is_defended_against(const Board* board, Square square, Square attacker) noexcept nogil:
    """Tell whether a man has a defender, counting one that stands behind its attacker."""
    cdef Color them = color_of(board.pieces[square])
    return is_attacked(board, square, them ^ 1, board.by_color[them], occupied_squares(board) & ~bit(attacker))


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
