# A position, and what attacks what in it.
#
# A Board passes its variant's `fault`, and has a king and a rook for each castling right. `parse_fen`
# establishes this and legal moves keep it.

cdef enum:
    NO_EN_PASSANT = 0  # a1 is never an en passant square

cdef struct Board:
    Bitboard by_role[8]  # NO_ROLE's entry stays empty, so a capture needs no branch
    Bitboard by_color[2]
    Bitboard castling_rooks
    uint64_t placement_key
    Color turn
    Square en_passant  # set only when the capture is legal, so that equal positions compare equal
    uint32_t halfmoves
    uint32_t fullmoves
    uint8_t pieces[64]
    int variant
    bint is_chess960  # castling is written as king takes rook, in whatever variant
    # The rest is 0 in standard chess.
    uint64_t variant_key
    Bitboard promoted
    uint8_t pockets[16]  # by Piece
    uint8_t checks_left[2]
    bint pockets_are_unknown  # as on one board of bughouse, where any drop must be believed


cdef inline Bitboard occupied_squares(const Board* board) noexcept nogil:
    return board.by_color[WHITE] | board.by_color[BLACK]


cdef inline Bitboard squares_of(const Board* board, Color color, Role role) noexcept nogil:
    return board.by_color[color] & board.by_role[role]


cdef inline Square king_square(const Board* board, Color color) noexcept nogil:
    """Return the king's square. The answer is meaningless, but still a square, for a side with no king."""
    return lsb(squares_of(board, color, KING) | bit(63))


cdef inline size_t half_move_of(const Board* board) noexcept nogil:
    """Return twice the next move's number, plus one for Black."""
    return 2 * <size_t>board.fullmoves + board.turn


cdef inline void put_piece(Board* board, Square square, Piece piece) noexcept nogil:
    """Put a piece on a square, which must be empty."""
    board.by_role[role_of(piece)] |= bit(square)
    board.by_color[color_of(piece)] |= bit(square)
    board.placement_key ^= PIECE_KEYS[piece][square]
    board.pieces[square] = piece


cdef inline Piece take_piece(Board* board, Square square) noexcept nogil:
    cdef Piece piece = board.pieces[square]
    board.by_role[role_of(piece)] &= ~bit(square)
    board.by_color[color_of(piece)] &= ~bit(square)
    board.placement_key ^= PIECE_KEYS[piece][square]
    board.pieces[square] = 0
    return piece


cdef inline bint is_attacked(
    const Board* board, Square square, Color us, Bitboard enemies, Bitboard occupied
) noexcept nogil:
    """Tell whether one of `enemies` attacks a piece of ours on `square`, with only `occupied` in the way."""
    cdef const AttackOrigins* origins = &ATTACK_ORIGINS[square]
    cdef Bitboard leapers = (
        origins.pawns[us] & board.by_role[PAWN]
        | origins.knights & board.by_role[KNIGHT]
        | origins.kings & board.by_role[KING]
    )
    cdef Bitboard straight = enemies & (board.by_role[ROOK] | board.by_role[QUEEN])
    cdef Bitboard diagonal = enemies & (board.by_role[BISHOP] | board.by_role[QUEEN])
    return unlikely(leapers & enemies != 0) or unlikely(meets_slider(origins.rays, occupied, straight, diagonal))


cdef Bitboard attackers_to(const Board* board, Square square) noexcept nogil:
    """Return the men of both sides that attack or defend a square, whether or not they are pinned."""
    cdef Bitboard attackers = (
        PAWN_ATTACKS[BLACK][square] & squares_of(board, WHITE, PAWN)
        | PAWN_ATTACKS[WHITE][square] & squares_of(board, BLACK, PAWN)
    )
    cdef Role role
    for role in range(KNIGHT, KING + 1):
        attackers |= piece_attacks(role, square, occupied_squares(board)) & board.by_role[role]
    return attackers


cdef inline Bitboard check_free_squares(const Board* board, Color us) noexcept nogil:
    return 0 if is_orthodox(board) else rules_of(board).check_free_squares(board, us)


cdef inline bint is_in_check(const Board* board, Color us) noexcept nogil:
    if not is_orthodox(board) and not squares_of(board, us, KING) & ~check_free_squares(board, us):
        return False
    return is_attacked(board, king_square(board, us), us, board.by_color[us ^ 1], occupied_squares(board))


cdef inline bint spares_king(const Board* board, Square origin, Square target, Square victim) noexcept nogil:
    """Tell whether the mover's king is safe once a piece has moved and whatever stood on `victim` is gone."""
    cdef Color us = board.turn
    cdef Square king = king_square(board, us)
    cdef Bitboard occupied = occupied_squares(board) & ~(bit(origin) | bit(victim)) | bit(target)
    king = target if king == origin else king
    return not is_attacked(board, king, us, board.by_color[us ^ 1] & ~bit(victim), occupied)


cdef Bitboard en_passant_origins(const Board* board, Square target) noexcept nogil:
    """Return the pawns that may legally capture a pawn that has just passed `target`."""
    cdef Bitboard pawns = PAWN_ATTACKS[board.turn ^ 1][target] & squares_of(board, board.turn, PAWN)
    cdef Bitboard legal = 0
    cdef Square origin
    while pawns:
        origin = pop_square(&pawns)
        if is_orthodox(board):
            legal |= <Bitboard>spares_king(board, origin, target, target ^ 8) << origin
        elif not why_illegal(board, make_move(origin, target, EN_PASSANT)):
            legal |= bit(origin)
    return legal


cdef inline int material_points(const Board* board, Color color) noexcept nogil:
    """Return the worth of a side's men on the board, at 1, 3, 3, 5 and 9."""
    return (
        popcount(squares_of(board, color, PAWN))
        + 3 * popcount(squares_of(board, color, KNIGHT) | squares_of(board, color, BISHOP))
        + 5 * popcount(squares_of(board, color, ROOK))
        + 9 * popcount(squares_of(board, color, QUEEN))
    )


cdef Board mirrored(const Board* board) noexcept nogil:
    """Return the position with the colours swapped and the board upside down. Its `variant_key` is out of date."""
    cdef Board mirror = board[0]
    cdef Bitboard men = occupied_squares(board)
    cdef Square square
    cdef Piece piece
    while men:
        take_piece(&mirror, pop_square(&men))
    men = occupied_squares(board)
    while men:
        square = pop_square(&men)
        put_piece(&mirror, square ^ 56, board.pieces[square] ^ piece_of(BLACK, NO_ROLE))
    for piece in range(16):
        mirror.pockets[piece] = board.pockets[piece ^ piece_of(BLACK, NO_ROLE)]
    mirror.checks_left[WHITE], mirror.checks_left[BLACK] = board.checks_left[BLACK], board.checks_left[WHITE]
    mirror.castling_rooks, mirror.promoted = flip_ranks(board.castling_rooks), flip_ranks(board.promoted)
    mirror.en_passant = board.en_passant ^ 56 if board.en_passant else <Square>NO_EN_PASSANT
    mirror.turn ^= 1
    return mirror


cdef bint is_consistent(const Board* board) noexcept nogil:
    """Tell whether the board keeps its promises, and its bitboards and key agree with its squares."""
    cdef Board rebuilt
    cdef Square square
    memset(&rebuilt, 0, sizeof(Board))
    for square in range(64):
        if board.pieces[square]:
            put_piece(&rebuilt, square, board.pieces[square])
    return (
        memcmp(rebuilt.by_role, board.by_role, sizeof(board.by_role)) == 0
        and memcmp(rebuilt.by_color, board.by_color, sizeof(board.by_color)) == 0
        and rebuilt.placement_key == board.placement_key
        and not board.castling_rooks & ~(board.by_role[ROOK] & BACK_RANKS)
        and (board.en_passant == NO_EN_PASSANT or en_passant_origins(board, board.en_passant))
        and not is_in_check(board, board.turn ^ 1)
    )
