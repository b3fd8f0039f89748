# What a variant may change. Each variant is a file of variants/ that fills in one row of RULES.

cdef enum:
    # These numbers are stored in packed moves.
    STANDARD
    CHESS960
    CRAZYHOUSE
    BUGHOUSE
    ATOMIC
    ANTICHESS
    HORDE
    KING_OF_THE_HILL
    THREE_CHECK
    RACING_KINGS
    VARIANT_COUNT

cdef enum:
    UNKNOWN_VARIANT = -1
    SHOWN_VARIANT = -2  # standard, unless a FEN's pockets or check counts say otherwise
    ANY_VARIANT = -3  # the same; but failing that, any variant in which the position can arise

cdef enum Verdict:
    UNFINISHED
    WON_BY_RULE
    DRAWN_BY_RULE

cdef struct Rules:
    const char* name
    const char* title  # what an export's Variant tag says
    const char* spellings  # of a Variant tag: lower case, letters and digits only, separated by spaces
    const char* start_fen
    Board start
    bint has_pockets
    bint has_partner  # who may yet send a piece, so that nothing but an unblockable mate ends the game
    bint counts_checks
    bint has_castling
    bint stalemate_wins
    Role last_promotion
    # Why a position cannot arise, or NULL.
    const char* (*fault)(const Board* board) noexcept nogil
    # The squares on which our king cannot be in check.
    Bitboard (*check_free_squares)(const Board* board, Color us) noexcept nogil
    # What a move does besides moving its piece.
    void (*side_effects)(Board* after, const Board* before, Move move) noexcept nogil
    # Why a move that chess allows is illegal, or NULL.
    const char* (*why_illegal)(const Board* before, Move move, const Board* after) noexcept nogil
    Verdict (*verdict)(const Board* board) noexcept nogil
    const char* game_over_reason  # what a verdict means
    # Whether neither side could ever win.
    bint (*is_dead)(const Board* board) noexcept nogil

cdef Rules RULES[VARIANT_COUNT]


cdef inline bint is_orthodox(const Board* board) noexcept nogil:
    """Tell whether it is standard chess or Chess960, whose moves take their own path and never look at RULES."""
    return likely(board.variant <= CHESS960)


cdef inline const Rules* rules_of(const Board* board) noexcept nogil:
    return &RULES[board.variant]


cdef bint is_spelt_as(Span name, Span spelling) noexcept nogil:
    cdef Cursor at = name.start
    while at < name.end:
        if is_letter(at[0]) or is_digit(at[0]) or at[0] >= 0x80:
            if lower(at[0]) != peek(spelling.start, spelling.end):
                return False
            spelling.start += 1
        at += 1
    return spelling.start == spelling.end


cdef inline bint names_chess960(Span name) noexcept nogil:
    return size_of(name) >= 3 and starts_with(name.end - 3, name.end, b"960")


cdef int variant_named(Span name) noexcept nogil:
    """Return the variant that a tag's value names, or UNKNOWN_VARIANT. Atomic960 and the like name the plain one."""
    cdef int variant
    cdef Span spellings, spelling
    cdef Span stem = span(name.start, name.end - 3 * names_chess960(name))
    if same_text(name, span_of(b"Standard")):
        return STANDARD
    for variant in range(VARIANT_COUNT):
        spellings = span_of(RULES[variant].spellings)
        while size_of(spellings):
            spelling = take_until(&spellings, c' ')
            if is_spelt_as(stem if variant > CHESS960 else name, spelling):
                return variant
    return UNKNOWN_VARIANT
