# A pattern's terms as running counts, so that a move of standard chess tests eight of them with a few additions.
#
# A word has eight counts, a byte each. A second word counts the men that could still come to meet the terms. A pawn
# never goes back and a captured man never returns, so once one of those counts is too low, the game can be given up.

cdef enum:
    COUNTS_IN_WORD = 8

cdef const uint64_t GUARD_BITS = <uint64_t>-0x7F7F7F7F7F7F7F80  # the top bit of each count

cdef struct Counts:
    uint64_t terms
    uint64_t supplies

cdef struct Counters:
    Counts weights[16][64]  # what a Piece on a square adds, over what the square adds when it is empty
    Counts on_empty_board
    Counts at_usual_start
    Counts least
    uint64_t most_of_terms
    size_t terms  # how many of the pattern's first terms are counted
    size_t supplies


cdef inline uint64_t guards_at_least(uint64_t counts, uint64_t least) noexcept nogil:
    """Return the guard bit of each count that is high enough."""
    return ((counts | GUARD_BITS) - least) & GUARD_BITS


cdef inline uint64_t guards_within(uint64_t counts, uint64_t least, uint64_t most) noexcept nogil:
    return guards_at_least(counts, least) & guards_at_least(most, counts)


cdef Bitboard pawn_cone(Color color, Bitboard area) noexcept nogil:
    """Return the squares from which a pawn could ever get to the area, with as many captures as it takes."""
    for _ in range(7):
        area |= one_step_on(area | squares_beside(area), color ^ 1)
    return area


cdef inline Bitboard pawn_home(Color color) noexcept nogil:
    return rank_squares(1 + 5 * color)


cdef inline bint is_of_one_sides_pawns(const Term* term) noexcept nogil:
    return role_of(term.first_piece) == PAWN and not term.other_pieces


cdef inline Bitboard squares_needing_pawns(const Term* term) noexcept nogil:
    """Return the term's area if each of its squares must have a pawn of one colour, and else none."""
    return term.area if is_of_one_sides_pawns(term) and term.least == popcount(term.area) else 0


cdef Bitboard unmoved_pawns(const Pattern* pattern) noexcept nogil:
    """Return the home squares on which the pattern needs their own pawns."""
    cdef Bitboard squares = 0
    cdef size_t index
    for index in range(pattern.term_count):
        squares |= squares_needing_pawns(&pattern.terms[index]) & pawn_home(color_of(pattern.terms[index].first_piece))
    return squares


cdef void count_term(Counters* counters, const Term* term) noexcept nogil:
    cdef uint64_t one = bit(8 * counters.terms)
    cdef uint64_t pieces = pieces_of_term(term)
    cdef Bitboard area = term.area
    cdef Square square
    cdef Piece piece
    while area:
        square = pop_square(&area)
        counters.on_empty_board.terms += one * (pieces & 1)
        for piece in range(16):
            counters.weights[piece][square].terms += one * ((pieces >> piece & 1) - (pieces & 1))
    counters.least.terms += one * term.least
    counters.most_of_terms += one * (term.least + term.spread)
    counters.terms += 1


cdef void add_to_supply(Counters* counters, Piece piece, Bitboard area) noexcept nogil:
    """Count a piece on these squares towards the next supply, once however often it is added."""
    while area and counters.supplies < COUNTS_IN_WORD:
        counters.weights[piece][pop_square(&area)].supplies |= bit(8 * counters.supplies)


cdef void end_supply(Counters* counters, uint64_t least) noexcept nogil:
    if counters.supplies < COUNTS_IN_WORD:
        counters.least.supplies += least << 8 * counters.supplies
        counters.supplies += 1


cdef void count_supply_of_term(Counters* counters, const Term* term) noexcept nogil:
    """Count the men that could yet stand in the term's area as one of its pieces, also by promotion."""
    cdef uint64_t pieces = pieces_of_term(term)
    cdef Bitboard same_shade = (LIGHT_SQUARES if term.area & LIGHT_SQUARES else 0) | (
        ~LIGHT_SQUARES if term.area & ~LIGHT_SQUARES else 0
    )
    cdef Piece piece
    if term.least == 0 or pieces & 1:
        return
    while pieces:
        piece = pop_square(&pieces)
        if role_of(piece) == PAWN:
            add_to_supply(counters, piece, pawn_cone(color_of(piece), term.area))
        else:
            add_to_supply(counters, piece, same_shade if role_of(piece) == BISHOP else ALL_SQUARES)
            add_to_supply(counters, piece_of(color_of(piece), PAWN), ALL_SQUARES)
    end_supply(counters, term.least)


cdef void count_supplies(Counters* counters, const Pattern* pattern) noexcept nogil:
    """Count as many supplies as there is room for, starting with the kinds that run out soonest."""
    cdef Bitboard unmoved = unmoved_pawns(pattern)
    cdef const Term* term
    cdef Bitboard squares
    cdef size_t index
    cdef Color color
    if unmoved:
        for color in range(2):
            add_to_supply(counters, piece_of(color, PAWN), unmoved & pawn_home(color))
        end_supply(counters, popcount(unmoved))
    for index in range(pattern.term_count):
        term = &pattern.terms[index]
        color = color_of(term.first_piece)
        squares = squares_needing_pawns(term) & ~unmoved
        while squares:  # a pawn that must stay at home cannot be the one
            add_to_supply(counters, term.first_piece, pawn_cone(color, bit(pop_square(&squares))) & ~unmoved)
            end_supply(counters, 1)
    for index in range(pattern.term_count):
        if is_of_one_sides_pawns(&pattern.terms[index]):
            count_supply_of_term(counters, &pattern.terms[index])
    for index in range(pattern.term_count):
        if not is_of_one_sides_pawns(&pattern.terms[index]):
            count_supply_of_term(counters, &pattern.terms[index])


cdef Counts counts_of(const Counters* counters, const uint8_t* pieces, Bitboard squares) noexcept nogil:
    """Add up the weights of the men on some squares."""
    cdef Counts counts = Counts(0, 0)
    cdef Square square
    while squares:
        square = pop_square(&squares)
        counts.terms += counters.weights[pieces[square]][square].terms
        counts.supplies += counters.weights[pieces[square]][square].supplies
    return counts


cdef Counts counts_on_board(const Counters* counters, const uint8_t* pieces) noexcept nogil:
    cdef Counts counts = counts_of(counters, pieces, ~mask_of_64(pieces, 0))
    counts.terms += counters.on_empty_board.terms
    return counts


cdef void set_up_counters(Counters* counters, const Pattern* pattern) noexcept nogil:
    cdef size_t index
    memset(counters, 0, sizeof(Counters))
    for index in range(min(pattern.term_count, <size_t>COUNTS_IN_WORD)):
        count_term(counters, &pattern.terms[index])
    count_supplies(counters, pattern)
    counters.at_usual_start = counts_on_board(counters, RULES[<int>STANDARD].start.pieces)


cdef Counts count_unusual_move(const Counters* counters, Counts counts, uint8_t* pieces, Move move) noexcept nogil:
    cdef Counts before = counts_of(counters, pieces, squares_changed_by(move))
    move_men_unusually(pieces, move)
    cdef Counts after = counts_of(counters, pieces, squares_changed_by(move))
    return Counts(counts.terms + after.terms - before.terms, counts.supplies + after.supplies - before.supplies)


cdef inline Counts count_move(const Counters* counters, Counts counts, uint8_t* pieces, Move move) noexcept nogil:
    """Move the men, and return the counts after that."""
    if unlikely(kind_of(move) != PLAIN):
        return count_unusual_move(counters, counts, pieces, move)
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    cdef Piece piece = pieces[origin]
    cdef const Counts* arriving = &counters.weights[piece][target]
    cdef const Counts* leaving = &counters.weights[piece][origin]
    cdef const Counts* taken = &counters.weights[pieces[target]][target]
    pieces[origin], pieces[target] = 0, piece
    counts.terms += arriving.terms - leaving.terms - taken.terms
    counts.supplies += arriving.supplies - leaving.supplies - taken.supplies
    return counts
