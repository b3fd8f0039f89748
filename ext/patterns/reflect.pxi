# A pattern as it is for the other side, or on the other wing.

cdef enum:  # the bits of a way of looking at the board
    SWAPS_COLORS = 1  # the board is turned too, so that each side keeps its own end
    SWAPS_WINGS = 2
    MAX_WAYS = 4


cdef Bitboard reflected_area(Bitboard area, int way) noexcept nogil:
    cdef Bitboard reflected = 0
    cdef Square change = (56 if way & SWAPS_COLORS else 0) | (7 if way & SWAPS_WINGS else 0)
    while area:
        reflected |= bit(pop_square(&area) ^ change)
    return reflected


cdef inline uint64_t reflected_pieces(uint64_t pieces, int way) noexcept nogil:
    return pieces & 1 | (pieces & ANY_ROLE) << 8 | pieces >> 8 if way & SWAPS_COLORS else pieces


cdef inline uint32_t reflected_wings(uint32_t wings, int way) noexcept nogil:
    return (wings & QUEEN_WING) << 1 | (wings & KING_WING) >> 1 if way & SWAPS_WINGS else wings & 3


cdef void reflect_move(MoveTerm* term, int way) noexcept nogil:
    term.origins, term.targets = reflected_area(term.origins, way), reflected_area(term.targets, way)
    term.wings = reflected_wings(term.wings, way)


cdef void reflect_clause(Clause* clause, int way) noexcept nogil:
    cdef uint32_t white, black
    if clause.kind == MEN_CLAUSE:
        clause.bits, clause.area = reflected_pieces(clause.bits, way), reflected_area(clause.area, way)
    elif clause.kind == CASTLED_CLAUSE:
        white, black = reflected_wings(clause.bits, way), reflected_wings(clause.bits >> 2, way)
        clause.bits = black | white << 2 if way & SWAPS_COLORS else white | black << 2
    elif clause.kind == BALANCE_CLAUSE and way & SWAPS_COLORS:
        clause.least, clause.most = -clause.most, -clause.least
    elif clause.kind == TURN_CLAUSE and way & SWAPS_COLORS:
        clause.bits ^= 1


cdef void reflect_pattern(Pattern* pattern, int way) noexcept nogil:
    cdef Term* term
    cdef size_t index
    for index in range(pattern.term_count):
        term = &pattern.terms[index]
        term[0] = term_of(
            reflected_pieces(pieces_of_term(term), way), reflected_area(term.area, way), term.least,
            term.least + term.spread,
        )
    for index in range(pattern.clause_count):
        reflect_clause(&pattern.clauses[index], way)
    for index in range(pattern.property_count):
        pattern.properties[index].area = reflected_area(pattern.properties[index].area, way)
    for index in range(pattern.move_count):
        reflect_move(&pattern.moves[index], way)
    reflect_move(&pattern.move, way)
    if pattern.turn != EITHER_SIDE and way & SWAPS_COLORS:
        pattern.turn ^= 1
