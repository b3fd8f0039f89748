# The mates that have names.

cdef struct Mate:
    const Board* board
    Color us  # who has mated
    Square king
    Bitboard around  # the squares next to the king
    Bitboard own_men  # the king's
    Bitboard checkers
    Square mover  # where the mating move ended
    Role role  # of the man that stands there


cdef Mate mate_on(const Board* board, Move move) noexcept nogil:
    cdef Color us = board.turn ^ 1
    cdef Square king = king_square(board, board.turn)
    cdef Square mover = castled_rook(move) if kind_of(move) == CASTLING else target_of(move)
    return Mate(
        board, us, king, EMPTY_BOARD_ATTACKS[KING][king], board.by_color[board.turn], attackers_of(board, king, us),
        mover, role_of(board.pieces[mover]),
    )


cdef inline Bitboard knights_guarding_rook(const Mate* mate) noexcept nogil:
    """Return the knights that guard a rook that has come next to the king; none if the move was another."""
    if mate.role != ROOK or not mate.around & bit(mate.mover):
        return 0
    return EMPTY_BOARD_ATTACKS[KNIGHT][mate.mover] & squares_of(mate.board, mate.us, KNIGHT)


cdef bint is_smothered_mate(const Mate* mate) noexcept nogil:
    return mate.checkers & mate.board.by_role[KNIGHT] and not mate.around & ~mate.own_men


cdef bint is_back_rank_mate(const Mate* mate) noexcept nogil:
    cdef Bitboard home = home_rank(mate.us ^ 1)
    cdef Bitboard in_front = mate.around & ~home
    if not (home & bit(mate.king) and home & mate.checkers) or in_front & ~mate.own_men:
        return False
    return not in_front & attack_map(mate.board, mate.us, mate.board.by_color[mate.us])


cdef bint is_anastasia_mate(const Mate* mate) noexcept nogil:
    cdef unsigned int file = file_of(mate.king)
    cdef int inward = 1 if file == FILE_A else -1
    return (
        file in (FILE_A, FILE_H) and not BACK_RANKS & bit(mate.king)
        and mate.role in (ROOK, QUEEN) and file_of(mate.mover) == file
        and mate.own_men & bit(mate.king + inward)
        and mate.board.pieces[mate.king + 3 * inward] == piece_of(mate.us, KNIGHT)
    )


cdef bint is_hook_mate(const Mate* mate) noexcept nogil:
    cdef Bitboard guarded = pawn_attack_map(squares_of(mate.board, mate.us, PAWN), mate.us)
    return knights_guarding_rook(mate) & mate.around & guarded != 0


cdef bint is_arabian_mate(const Mate* mate) noexcept nogil:
    cdef Bitboard diagonal = EMPTY_BOARD_ATTACKS[BISHOP][mate.king]
    return CORNERS & bit(mate.king) and knights_guarding_rook(mate) & diagonal


cdef Bitboard mating_bishops(const Mate* mate) noexcept nogil:
    """Return our bishops, if we have two or more and nothing else attacks the king or a square next to it."""
    cdef Bitboard bishops = squares_of(mate.board, mate.us, BISHOP)
    cdef Bitboard others = mate.board.by_color[mate.us] & ~bishops
    if not more_than_one(bishops) or attack_map(mate.board, mate.us, others) & (mate.around | bit(mate.king)):
        return 0
    return bishops


cdef bint is_boden_mate(const Mate* mate) noexcept nogil:
    cdef Bitboard bishops = mating_bishops(mate)
    return bishops & files_with(wing_of(mate.king, True)) and bishops & files_with(wing_of(mate.king, False))


cdef bint is_double_bishop_mate(const Mate* mate) noexcept nogil:
    return mating_bishops(mate) != 0


cdef bint is_dovetail_mate(const Mate* mate) noexcept nogil:
    cdef Bitboard queen = bit(mate.mover)
    cdef Bitboard corners = mate.around & EMPTY_BOARD_ATTACKS[BISHOP][mate.king]
    if mate.role != QUEEN or popcount(corners) < 4 or not corners & queen:
        return False
    cdef Bitboard flights = mate.around & ~queen
    cdef Bitboard covered = flights & attack_map(mate.board, mate.us, queen)
    cdef Bitboard helped = flights & attack_map(mate.board, mate.us, mate.board.by_color[mate.us] & ~queen)
    return not helped and not covered & occupied_squares(mate.board)
