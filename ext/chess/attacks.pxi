# Which squares a piece attacks.

cdef Bitboard PAWN_ATTACKS[2][64]
cdef Bitboard EMPTY_BOARD_ATTACKS[7][64]  # by role; the pawn's row is unused
cdef Bitboard BETWEEN[64][64]  # strictly between two squares on a line; else empty
cdef Bitboard BEYOND[64][64]  # past the second square, as seen from the first

cdef struct AttackOrigins:  # where a square can be attacked from, side by side in memory
    Bitboard rays[8]  # in the order that `meets_slider` wants
    Bitboard pawns[2]  # by the colour that is attacked
    Bitboard knights
    Bitboard kings
    Bitboard padding[4]  # to a power of two

cdef AttackOrigins ATTACK_ORIGINS[64]


cdef Bitboard squares_along(Square start, int file_step, int rank_step, int max_steps) noexcept nogil:
    cdef int file = file_of(start) + file_step
    cdef int rank = rank_of(start) + rank_step
    cdef Bitboard reached = 0
    while max_steps and 0 <= file < 8 and 0 <= rank < 8:
        reached |= bit(square_at(file, rank))
        file += file_step
        rank += rank_step
        max_steps -= 1
    return reached


cdef void init_ray(Square start, int file_step, int rank_step) noexcept nogil:
    cdef Bitboard ray = squares_along(start, file_step, rank_step, 7)
    cdef Bitboard targets = ray
    cdef Square target
    EMPTY_BOARD_ATTACKS[BISHOP if file_step and rank_step else ROOK][start] |= ray
    EMPTY_BOARD_ATTACKS[QUEEN][start] |= ray
    EMPTY_BOARD_ATTACKS[KING][start] |= squares_along(start, file_step, rank_step, 1)
    while targets:
        target = pop_square(&targets)
        BEYOND[start][target] = squares_along(target, file_step, rank_step, 7)
        BETWEEN[start][target] = ray & ~BEYOND[start][target] & ~bit(target)


cdef void init_attack_origins(Square square) noexcept nogil:
    cdef AttackOrigins* origins = &ATTACK_ORIGINS[square]
    cdef int ray, files, ranks
    for ray in range(4):  # east, north-east, north and north-west, and then their opposites
        files, ranks = min(1, 2 - ray), ray > 0
        origins.rays[ray] = squares_along(square, files, ranks, 7)
        origins.rays[ray + 4] = squares_along(square, -files, -ranks, 7)
    origins.pawns[WHITE], origins.pawns[BLACK] = PAWN_ATTACKS[WHITE][square], PAWN_ATTACKS[BLACK][square]
    origins.knights, origins.kings = EMPTY_BOARD_ATTACKS[KNIGHT][square], EMPTY_BOARD_ATTACKS[KING][square]


cdef void init_attacks() noexcept nogil:
    cdef Square square
    cdef int files, ranks
    for square in range(64):
        PAWN_ATTACKS[WHITE][square] = squares_along(square, -1, 1, 1) | squares_along(square, 1, 1, 1)
        PAWN_ATTACKS[BLACK][square] = squares_along(square, -1, -1, 1) | squares_along(square, 1, -1, 1)
        for files in range(-2, 3):
            for ranks in range(-2, 3):
                if files * files + ranks * ranks == 5:
                    EMPTY_BOARD_ATTACKS[KNIGHT][square] |= squares_along(square, files, ranks, 1)
                elif 0 < files * files + ranks * ranks <= 2:
                    init_ray(square, files, ranks)
        init_attack_origins(square)


cdef inline Bitboard piece_attacks(Role role, Square square, Bitboard occupied) noexcept nogil:
    """Return the squares that a piece other than a pawn attacks."""
    cdef Bitboard attacks = EMPTY_BOARD_ATTACKS[role][square]
    cdef Bitboard blockers = attacks & occupied
    while blockers:
        attacks &= ~BEYOND[square][pop_square(&blockers)]
    return attacks
