# A pattern: what must hold of one position, and perhaps of the moves played from it. docs/patterns.md has the syntax.
#
# What needs only the men's squares is in `terms`, `turn` and `move`, which a scan can test without playing the game.
# The rest is in `clauses`. A clause may add a term too, for the part of it that is so simple.

cdef enum:
    MAX_TERMS = 128
    MAX_CLAUSES = 64
    MAX_PROPERTY_TERMS = 64
    MAX_MOVE_TERMS = 64
    EITHER_SIDE = 2

cdef struct Term:  # holds if the area has from `least` to `least + spread` of the pieces
    Bitboard area
    Piece first_piece
    uint64_t other_pieces  # a bit for each
    unsigned int least
    unsigned int spread  # how many more there may be

cdef enum:  # of castling
    QUEEN_WING = 1
    KING_WING = 2

cdef struct MoveTerm:
    uint16_t kinds  # a bit for each; 0 if any move, or none, will do
    uint16_t roles
    uint16_t victims
    uint16_t wings
    uint8_t sign  # + or #, if it must give check or mate
    Bitboard origins
    Bitboard targets

cdef struct PropertyTerm:  # one of the properties that & joins, such as `passed` in P:passed&6
    const Property* row
    uint32_t roles
    bint is_negated
    bint is_last  # of those that are joined
    Bitboard area  # the first has the squares that are joined to them

cdef enum ClauseKind:
    # These have a number, which must lie from `least` to `most`.
    MEN_CLAUSE  # of `bits` in the `area`, or with the property terms from `first` to `end`
    BALANCE_CLAUSE
    PLY_CLAUSE
    # These are true or false.
    CHECK_CLAUSE
    MATE_CLAUSE
    STALEMATE_CLAUSE
    TURN_CLAUSE  # `bits` is the colour
    CASTLED_CLAUSE  # `bits` has White's wings, and above them Black's
    MOVES_CLAUSE  # the move terms from `first` to `end` are played in turn
    MOTIF_CLAUSE  # `bits` has one for the motif

cdef struct Clause:
    ClauseKind kind
    bint is_negated
    bint has_alternative  # | joins it to the next
    int least
    int most
    uint32_t bits
    Bitboard area
    size_t first
    size_t end

cdef struct Pattern:
    size_t term_count
    size_t clause_count
    size_t property_count
    size_t move_count
    Color turn  # or EITHER_SIDE
    bint needs_no_moves_left  # it can hold only in a game that ends in mate or stalemate
    bint is_about_move  # and not only about the position that it is played from
    MoveTerm move
    Term terms[MAX_TERMS]
    Clause clauses[MAX_CLAUSES]
    PropertyTerm properties[MAX_PROPERTY_TERMS]
    MoveTerm moves[MAX_MOVE_TERMS]


cdef void clear_pattern(Pattern* pattern) noexcept nogil:
    pattern.term_count = pattern.clause_count = pattern.property_count = pattern.move_count = 0
    pattern.turn, pattern.needs_no_moves_left, pattern.is_about_move = EITHER_SIDE, False, False
    memset(&pattern.move, 0, sizeof(MoveTerm))


cdef inline Term term_of(uint64_t pieces, Bitboard area, int least, int most) noexcept nogil:
    """`pieces` has a bit for each Piece, and bit 0 is an empty square."""
    return Term(area, lsb(pieces), pieces & (pieces - 1), least, most - least)


cdef inline uint64_t pieces_of_term(const Term* term) noexcept nogil:
    return bit(term.first_piece) | term.other_pieces


cdef void add_term(Pattern* pattern, uint64_t pieces, Bitboard area, int least, int most) noexcept nogil:
    """Add a term, for which there must be room."""
    pattern.terms[pattern.term_count] = term_of(pieces, area, least, most)
    pattern.term_count += 1
