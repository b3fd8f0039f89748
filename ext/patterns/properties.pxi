# What a pattern can ask of a man, beside where he stands. Each property is a row of `init_properties` and a test.

cdef enum:  # sets of Pieces, in which bit 0 is an empty square
    ANY_ROLE = 0b1111110  # which are also White's pieces
    ANY_MAN = ANY_ROLE << 8 | ANY_ROLE
    ANY_PAWN = 0x101 << PAWN
    ANY_KING = 0x101 << KING

# Returns which of some men of ours have the property; other bits mean nothing. `roles` are those in brackets, or all.
ctypedef Bitboard (*PropertyTest)(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil

cdef struct Property:
    const char* name
    PropertyTest test
    uint32_t pieces  # those that can have it
    const char* misuse  # the error for a term with none of those

cdef enum:
    PROPERTY_COUNT = 10
    FEW_TARGETS = 3  # up to so many, it is faster to look out from each than to map all attacks

cdef Property PROPERTIES[PROPERTY_COUNT]


cdef void init_properties() noexcept nogil:
    cdef const char* no_side = b"an empty square has no side, so this needs a piece before the colon"
    cdef const char* no_pawn = b"this is said only of pawns, as in P:passed"
    PROPERTIES[:] = [
        Property(b"attacked", attacked_squares, ANY_MAN, no_side),
        Property(b"defended", defended_squares, ANY_MAN, no_side),
        Property(b"hanging", hanging_squares, ANY_MAN & ~ANY_KING, b"this is said only of men that can be taken"),
        Property(b"pinned", pinned_squares, ANY_MAN & ~ANY_KING, b"this is said only of men other than the king"),
        Property(b"passed", passed_pawns, ANY_PAWN, no_pawn),
        Property(b"isolated", isolated_pawns, ANY_PAWN, no_pawn),
        Property(b"doubled", doubled_pawns, ANY_PAWN, no_pawn),
        Property(b"backward", backward_pawns, ANY_PAWN, no_pawn),
        Property(b"open", open_files, ANY_MAN & ~ANY_PAWN | 1, b"a file with a pawn is not open; try half_open"),
        Property(b"half_open", half_open_files, ANY_MAN, no_side),
    ]


cdef inline bint takes_roles(const Property* row) noexcept nogil:
    return row.test == attacked_squares or row.test == defended_squares


cdef Bitboard squares_having(const Property* row, uint32_t roles, const Board* board, Bitboard among) noexcept nogil:
    """Return those of some squares that have a property. The test is run only for a side that has men there."""
    cdef Bitboard having = 0
    cdef Bitboard ours
    cdef Color us
    for us in range(2):
        ours = among & board.by_color[us]
        if ours:
            having |= ours & row.test(board, us, ours, roles)
    if row.pieces & 1:
        having |= among & ~occupied_squares(board) & row.test(board, WHITE, 0, roles)
    return having


cdef inline Bitboard reached_by(const Board* board, Color side, uint32_t roles, Bitboard targets) noexcept nogil:
    """Return the targets that a side's men of these roles attack or defend."""
    cdef Bitboard men = 0
    cdef Bitboard reached = 0
    cdef Square square
    cdef Role role
    for role in range(PAWN, KING + 1):
        men |= board.by_role[role] & -<Bitboard>(roles >> role & 1)
    men &= board.by_color[side]
    if popcount(targets) > FEW_TARGETS:
        return targets & attack_map(board, side, men)
    while targets:
        square = pop_square(&targets)
        reached |= <Bitboard>is_attacked(board, square, side ^ 1, men, occupied_squares(board)) << square
    return reached


cdef Bitboard attacked_squares(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    return reached_by(board, us ^ 1, roles, men)


cdef Bitboard defended_squares(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    return reached_by(board, us, roles, men)


cdef Bitboard hanging_squares(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    cdef Bitboard attacked = reached_by(board, us ^ 1, ANY_ROLE, men & ~board.by_role[KING])
    return attacked & ~reached_by(board, us, ANY_ROLE, attacked) if attacked else 0


cdef Bitboard pinned_squares(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    cdef bint can_be_checked = squares_of(board, us, KING) & ~check_free_squares(board, us) != 0
    return pinned_men(board, us) if can_be_checked else 0


cdef Bitboard passed_pawns(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    cdef Bitboard barred = squares_ahead(squares_of(board, us ^ 1, PAWN), us ^ 1)
    return board.by_role[PAWN] & ~(barred | squares_beside(barred))


cdef Bitboard isolated_pawns(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    return board.by_role[PAWN] & ~squares_beside(files_with(squares_of(board, us, PAWN)))


cdef Bitboard doubled_pawns(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    cdef Bitboard pawns = squares_of(board, us, PAWN)
    return pawns & (squares_ahead(pawns, WHITE) | squares_ahead(pawns, BLACK))


cdef Bitboard backward_pawns(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    """Return the pawns whose neighbours have all gone on ahead, and which an enemy pawn keeps from following."""
    cdef Bitboard pawns = squares_of(board, us, PAWN)
    cdef Bitboard supportable = squares_beside(pawns | squares_ahead(pawns, us))
    cdef Bitboard held_back = one_step_on(pawn_attack_map(squares_of(board, us ^ 1, PAWN), us ^ 1), us ^ 1)
    return pawns & held_back & ~supportable & squares_beside(files_with(pawns))


cdef Bitboard open_files(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    return ~files_with(board.by_role[PAWN])


cdef Bitboard half_open_files(const Board* board, Color us, Bitboard men, uint32_t roles) noexcept nogil:
    """A piece is on one if only the enemy has pawns there. So is a pawn that no enemy pawn faces or follows."""
    cdef Bitboard ours = files_with(squares_of(board, us, PAWN))
    cdef Bitboard theirs = files_with(squares_of(board, us ^ 1, PAWN))
    return theirs & ~ours | squares_of(board, us, PAWN) & ~theirs
