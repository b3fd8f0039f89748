# Standard chess, whose rules every other variant starts from; and Chess960.

cdef inline const Board* usual_start() noexcept nogil:
    return &RULES[<int>STANDARD].start


cdef const char* fault_in_pawns(const Board* board) noexcept nogil:
    if board.by_role[PAWN] & BACK_RANKS:
        return b"a pawn stands on the first or last rank"
    return fault_in_checks(board)


cdef const char* fault_in_checks(const Board* board) noexcept nogil:
    if is_in_check(board, board.turn ^ 1):
        return b"the side that has just moved is in check"
    return NULL


cdef const char* standard_fault(const Board* board) noexcept nogil:
    if popcount(squares_of(board, WHITE, KING)) != 1 or popcount(squares_of(board, BLACK, KING)) != 1:
        return b"each side must have exactly one king"
    return fault_in_pawns(board)


cdef bint is_insufficient_material(const Board* board) noexcept nogil:
    """Tell whether neither side could ever mate: one knight alone, or only bishops of one shade."""
    cdef Bitboard pieces = occupied_squares(board) & ~board.by_role[KING]
    if pieces == board.by_role[BISHOP]:
        return not pieces & LIGHT_SQUARES or not pieces & ~LIGHT_SQUARES
    return pieces == board.by_role[KNIGHT] and not more_than_one(pieces)


cdef Bitboard none_check_free(const Board* board, Color us) noexcept nogil:
    return 0


cdef void no_side_effects(Board* after, const Board* before, Move move) noexcept nogil:
    pass


cdef const char* never_illegal(const Board* before, Move move, const Board* after) noexcept nogil:
    return NULL


cdef Verdict no_verdict(const Board* board) noexcept nogil:
    return UNFINISHED


cdef bint never_dead(const Board* board) noexcept nogil:
    return False


cdef Rules* begin_rules(int variant, const char* name, const char* title, const char* spellings) noexcept nogil:
    """Fill in standard chess's rules, for the caller to change."""
    cdef Rules* rules = &RULES[variant]
    rules.name = name
    rules.title = title
    rules.spellings = spellings
    rules.start_fen = b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    rules.has_castling = True
    rules.last_promotion = QUEEN
    rules.fault = standard_fault
    rules.check_free_squares = none_check_free
    rules.side_effects = no_side_effects
    rules.why_illegal = never_illegal
    rules.verdict = no_verdict
    rules.is_dead = is_insufficient_material
    return rules


cdef void init_start_positions() noexcept nogil:
    cdef int variant
    for variant in range(VARIANT_COUNT):
        parse_fen(&RULES[variant].start, span_of(RULES[variant].start_fen), variant)
        set_pockets_unknown(&RULES[variant].start, False)


cdef void define_standard() noexcept nogil:
    cdef const char* spellings = (
        b"standard normal chess classical fromposition regular orthodox classic standardchess normalchess regularchess "
        b"odds oddschess handicap thematic setup nocastle blitz rapid bullet lightning untimed"
    )
    begin_rules(STANDARD, b"standard", b"Standard", spellings)
    spellings = b"chess960 960 fischerandom fischerrandom fischerrandomchess frc freestyle wildfr"
    begin_rules(CHESS960, b"chess960", b"Chess960", spellings)
