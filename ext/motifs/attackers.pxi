# Which men attack a square, and what one man attacks.

cdef inline Role role_after(const Board* board, Move move) noexcept nogil:
    """Return the role of the man that a move leaves on its target."""
    return promotion_of(move) or role_of(board.pieces[origin_of(move)])


cdef inline Bitboard reach_of(Piece piece, Square square) noexcept nogil:
    """Return the squares that a man would attack on an empty board."""
    cdef Role role = role_of(piece)
    return ORIGINS[color_of(piece) ^ 1][role - (role == PAWN)][square]


cdef inline Bitboard attacks_of(Piece piece, Square square, Bitboard occupied) noexcept nogil:
    if role_of(piece) == PAWN:
        return PAWN_ATTACKS[color_of(piece)][square]
    return piece_attacks(role_of(piece), square, occupied)


cdef inline bint attacks_square(const Board* board, Square origin, Square target) noexcept nogil:
    cdef Piece piece = board.pieces[origin]
    return reach_of(piece, origin) & bit(target) and not BETWEEN[origin][target] & occupied_squares(board)


cdef inline Bitboard in_plain_sight(Bitboard squares, Square origin, Bitboard occupied) noexcept nogil:
    """Return those of some squares that have nothing between them and another."""
    cdef Bitboard seen = 0
    cdef Square square
    while squares:
        square = pop_square(&squares)
        seen |= <Bitboard>(BETWEEN[origin][square] & occupied == 0) << square
    return seen


cdef inline Bitboard sliders_in_line(const Board* board, Square square) noexcept nogil:
    """Return the bishops, rooks and queens of both sides that would attack a square on an empty board."""
    return (
        EMPTY_BOARD_ATTACKS[ROOK][square] & (board.by_role[ROOK] | board.by_role[QUEEN])
        | EMPTY_BOARD_ATTACKS[BISHOP][square] & (board.by_role[BISHOP] | board.by_role[QUEEN])
    )


cdef Bitboard attackers_among(const Board* board, Square square, Color us, Bitboard occupied) noexcept nogil:
    """Return our men that attack a square, pinned or not, if only the men on `occupied` are left."""
    cdef Bitboard ours = board.by_color[us] & occupied
    return in_plain_sight(sliders_in_line(board, square) & ours, square, occupied) | ours & (
        PAWN_ATTACKS[us ^ 1][square] & board.by_role[PAWN]
        | EMPTY_BOARD_ATTACKS[KNIGHT][square] & board.by_role[KNIGHT]
        | EMPTY_BOARD_ATTACKS[KING][square] & board.by_role[KING]
    )


cdef inline Bitboard attackers_of(const Board* board, Square square, Color us) noexcept nogil:
    return attackers_among(board, square, us, occupied_squares(board))


cdef inline bint is_defended_against(const Board* board, Square square, Square attacker) noexcept nogil:
    """Tell whether a man has a defender, counting one that stands behind its attacker."""
    cdef Color them = color_of(board.pieces[square])
    return is_attacked(board, square, them ^ 1, board.by_color[them], occupied_squares(board) & ~bit(attacker))
