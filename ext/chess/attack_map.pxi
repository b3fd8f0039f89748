# What many men attack, or have in front of them, worked out for all at once by shifting the whole set.

cdef inline Bitboard shifted(Bitboard squares, int step) noexcept nogil:
    return squares << step if step > 0 else squares >> -step


cdef inline Bitboard one_step_on(Bitboard squares, Color us) noexcept nogil:
    return squares >> 8 if us == BLACK else squares << 8


cdef inline Bitboard squares_beside(Bitboard squares) noexcept nogil:
    return (squares & ~file_squares(FILE_A)) >> 1 | (squares & ~file_squares(FILE_H)) << 1


cdef inline Bitboard slide(Bitboard sliders, Bitboard empty, int step, Bitboard landing) noexcept nogil:
    """Return the squares that are attacked in one direction. `landing` leaves out the file that a step wraps to."""
    empty &= landing
    sliders |= empty & shifted(sliders, step)
    empty &= shifted(empty, step)
    sliders |= empty & shifted(sliders, 2 * step)
    empty &= shifted(empty, 2 * step)
    sliders |= empty & shifted(sliders, 4 * step)
    return shifted(sliders, step) & landing


cdef inline Bitboard squares_ahead(Bitboard squares, Color us) noexcept nogil:
    """Return all that lies further up the same files, as our pawns go."""
    if us == BLACK:
        return slide(squares, ALL_SQUARES, -8, ALL_SQUARES)
    return slide(squares, ALL_SQUARES, 8, ALL_SQUARES)


cdef inline Bitboard files_with(Bitboard squares) noexcept nogil:
    return ((squares | squares_ahead(squares, BLACK)) & rank_squares(0)) * file_squares(FILE_A)


cdef inline Bitboard pawn_attack_map(Bitboard pawns, Color us) noexcept nogil:
    return one_step_on(squares_beside(pawns), us)


cdef Bitboard attack_map(const Board* board, Color us, Bitboard men) noexcept nogil:
    """Return the squares that some of our men attack, whether or not they are pinned."""
    cdef Bitboard empty = ~occupied_squares(board)
    cdef Bitboard straight = men & (board.by_role[ROOK] | board.by_role[QUEEN])
    cdef Bitboard diagonal = men & (board.by_role[BISHOP] | board.by_role[QUEEN])
    cdef Bitboard knights = men & board.by_role[KNIGHT]
    cdef Bitboard kings = men & board.by_role[KING]
    cdef Bitboard east = ~file_squares(FILE_A)
    cdef Bitboard west = ~file_squares(FILE_H)
    cdef Bitboard one_file = squares_beside(knights)
    cdef Bitboard two_files = (knights << 1 & east) << 1 & east | (knights >> 1 & west) >> 1 & west
    cdef Bitboard rows = kings | squares_beside(kings)
    cdef Bitboard attacks = pawn_attack_map(men & board.by_role[PAWN], us)
    attacks |= one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8
    attacks |= squares_beside(kings) | rows << 8 | rows >> 8
    if straight:
        attacks |= slide(straight, empty, 8, ALL_SQUARES) | slide(straight, empty, -8, ALL_SQUARES)
        attacks |= slide(straight, empty, 1, east) | slide(straight, empty, -1, west)
    if diagonal:
        attacks |= slide(diagonal, empty, 9, east) | slide(diagonal, empty, -7, east)
        attacks |= slide(diagonal, empty, 7, west) | slide(diagonal, empty, -9, west)
    return attacks
