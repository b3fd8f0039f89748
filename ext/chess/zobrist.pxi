# Position keys.

cdef enum:
    POLYGLOT_CASTLING = 768
    POLYGLOT_EN_PASSANT = 772
    POLYGLOT_WHITE_TO_MOVE = 780

cdef uint64_t PIECE_KEYS[16][64]  # an empty square's keys are 0, so a capture needs no branch
cdef uint64_t EN_PASSANT_KEYS[64]  # 0 for NO_EN_PASSANT
cdef uint64_t TURN_KEYS[2]


cdef void init_zobrist() noexcept nogil:
    cdef Role role
    cdef Square square
    init_polyglot_constants()
    for square in range(64):
        for role in range(PAWN, KING + 1):
            PIECE_KEYS[piece_of(BLACK, role)][square] = POLYGLOT[128 * (role - PAWN) + square]
            PIECE_KEYS[piece_of(WHITE, role)][square] = POLYGLOT[128 * (role - PAWN) + 64 + square]
        if square != NO_EN_PASSANT:
            EN_PASSANT_KEYS[square] = POLYGLOT[POLYGLOT_EN_PASSANT + file_of(square)]
    TURN_KEYS[WHITE] = POLYGLOT[POLYGLOT_WHITE_TO_MOVE]


cdef inline uint64_t key_without_castling(const Board* board) noexcept nogil:
    return board.placement_key ^ TURN_KEYS[board.turn] ^ EN_PASSANT_KEYS[board.en_passant]


cdef uint64_t polyglot_key(const Board* board) noexcept nogil:
    cdef uint64_t key = key_without_castling(board)
    cdef Bitboard rooks
    cdef Color color
    for color in range(2):
        rooks = board.castling_rooks & home_rank(color)
        if rooks & wing_of(king_square(board, color), True):
            key ^= POLYGLOT[POLYGLOT_CASTLING + 2 * color]
        if rooks & wing_of(king_square(board, color), False):
            key ^= POLYGLOT[POLYGLOT_CASTLING + 2 * color + 1]
    return key


cdef inline uint64_t castling_key(const Board* board) noexcept nogil:
    return board.castling_rooks * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t search_key(const Board* board) noexcept nogil:
    """Return a key that, unlike Polyglot's, tells which rooks may castle, and all that a variant adds."""
    return key_without_castling(board) ^ castling_key(board) ^ board.variant_key


cdef void refresh_variant_key(Board* board) noexcept nogil:
    cdef uint64_t key = mix64(0, board.variant | board.checks_left[WHITE] << 8 | board.checks_left[BLACK] << 16)
    key = mix64(mix64(key, board.pockets_are_unknown), board.promoted)
    key = mix64(mix64(key, load64(board.pockets)), load64(board.pockets + 8))
    if board.variant == ANTICHESS:  # takes the rights out again, so that one search finds giveaway games too
        key ^= castling_key(board)
    board.variant_key = 0 if is_orthodox(board) else key


cdef inline uint64_t pocketless_key(const Board* board) noexcept nogil:
    """Return the key without pockets and check counts."""
    return search_key(board) ^ board.variant_key ^ mix64(0, board.variant)


cdef void set_pockets_unknown(Board* board, bint are_unknown) noexcept nogil:
    if are_unknown:
        memset(board.pockets, 0, sizeof(board.pockets))
    board.pockets_are_unknown = are_unknown
    refresh_variant_key(board)
