# A pattern: what must hold of one position, and perhaps of the move played from it. docs/searching.md has the syntax.

cdef enum:
    MAX_TERMS = 128
    EITHER_SIDE = 2

cdef struct Term:  # holds if the area has from `least` to `least + spread` of the pieces
    Bitboard area
    Piece first_piece
    uint64_t other_pieces  # a bit for each
    unsigned int least
    unsigned int spread  # how many more there may be

cdef struct MoveTerm:
    uint16_t kinds  # a bit for each; 0 if any move, or none, will do
    uint16_t roles
    uint16_t victims
    uint16_t wings  # of castling: 1 for the queen's side and 2 for the king's
    Bitboard origins
    Bitboard targets

cdef struct Pattern:
    size_t count
    Color turn  # or EITHER_SIDE
    MoveTerm move
    Term terms[MAX_TERMS]


cdef void clear_pattern(Pattern* pattern) noexcept nogil:
    pattern.count, pattern.turn, pattern.move = 0, EITHER_SIDE, MoveTerm(0, 0, 0, 0, 0, 0)


cdef void add_term(Pattern* pattern, uint64_t pieces, Bitboard area, int least, int most) noexcept nogil:
    """Add a term, for which there must be room. `pieces` has a bit for each Piece, and bit 0 is an empty square."""
    pattern.terms[pattern.count] = Term(area, lsb(pieces), pieces & (pieces - 1), least, most - least)
    pattern.count += 1


cdef void swap_colors(Pattern* swapped, const Pattern* pattern) noexcept nogil:
    """Write the same pattern for the other side, with the board turned so that each side keeps its own end."""
    cdef const Term* term
    cdef uint64_t pieces
    cdef size_t index
    clear_pattern(swapped)
    for index in range(pattern.count):
        term = &pattern.terms[index]
        pieces = bit(term.first_piece) | term.other_pieces
        pieces = pieces & 1 | (pieces & 0xFE) << 8 | pieces >> 8
        add_term(swapped, pieces, flip_ranks(term.area), term.least, term.least + term.spread)
    if pattern.turn != EITHER_SIDE:
        swapped.turn = pattern.turn ^ 1
    swapped.move = pattern.move
    swapped.move.origins, swapped.move.targets = flip_ranks(pattern.move.origins), flip_ranks(pattern.move.targets)


cdef inline Bitboard squares_with(const Board* board, Piece piece) noexcept nogil:
    return squares_of(board, color_of(piece), role_of(piece)) if piece else ~occupied_squares(board)


cdef inline bint term_holds(const Term* term, const Board* board) noexcept nogil:
    cdef Bitboard pieces = squares_with(board, term.first_piece)
    cdef uint64_t others = term.other_pieces
    while unlikely(others != 0):
        pieces |= squares_with(board, pop_square(&others))
    return <unsigned int>popcount(pieces & term.area) - term.least <= term.spread


cdef inline bint terms_hold(const Pattern* pattern, size_t first, const Board* board) noexcept nogil:
    cdef size_t index
    for index in range(first, pattern.count):
        if not term_holds(&pattern.terms[index], board):
            return False
    return True


cdef inline bint move_fits(const MoveTerm* term, const uint8_t* pieces, Move move) noexcept nogil:
    if move == NO_MOVE or not term.kinds >> kind_of(move) & 1:
        return False
    if kind_of(move) == CASTLING:
        return term.wings >> is_kingside(move) & 1 and term.origins & bit(origin_of(move)) != 0
    return (
        term.targets & bit(target_of(move)) != 0
        and term.origins & bit(origin_of(move)) != 0
        and term.roles >> (dropped_by(move) or role_of(pieces[origin_of(move)])) & 1
        and term.victims >> role_of(pieces[victim_square(move)]) & 1
    )


cdef inline bint pattern_holds(const Pattern* pattern, const Board* board, Move following) noexcept nogil:
    return (
        terms_hold(pattern, 0, board)
        and pattern.turn != board.turn ^ 1
        and (not pattern.move.kinds or move_fits(&pattern.move, board.pieces, following))
    )
