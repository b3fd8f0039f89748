# A game's material log: its captures and promotions, about a byte each. A search by material reads that, and no move.
# The layout is in docs/binary-formats.md.

cdef enum:
    MAX_GAP = 31
    CUSTOM_START = 7  # in a first byte, with the side to move above it
    CUSTOM_START_SIZE = 1 + 2 * sizeof(uint64_t)
    MAX_LOG_SIZE = CUSTOM_START_SIZE + 2 * MAX_PLIES + 2  # even for a damaged game

cdef struct LogWriter:
    uint8_t* end
    size_t gap  # the plies since its last byte

cdef struct MaterialRange:  # by colour, with a byte for each role
    uint64_t least[2]
    uint64_t most[2]

cdef const uint64_t STARTING_MATERIAL = 0x0001010202020800
cdef const uint64_t GUARD_BITS = <uint64_t>-0x7F7F7F7F7F7F7F80


cdef inline uint64_t one_of(Role role) noexcept nogil:
    return bit(8 * role) & ~<uint64_t>1


cdef inline uint8_t* begin_log(uint8_t* out, const Board* start) noexcept nogil:
    cdef uint64_t counts[2]
    cdef Color color
    cdef Role role
    for color in range(2):
        counts[color] = 0
        for role in range(PAWN, KING + 1):
            counts[color] += popcount(squares_of(start, color, role)) * one_of(role)
    if likely(counts[WHITE] == counts[BLACK] == STARTING_MATERIAL and start.turn == WHITE):
        return out
    out[0] = start.turn << 3 | CUSTOM_START
    memcpy(out + 1, counts, sizeof(counts))
    return out + CUSTOM_START_SIZE


cdef inline void log_move(LogWriter* log, Role captured, Role promotion) noexcept nogil:
    """Add a move to the log. Captures cannot be predicted, so they take no branch."""
    cdef size_t gap = log.gap + 1
    cdef size_t is_kept = captured | promotion | (gap + 1) // (MAX_GAP + 1) != 0
    log.end[0] = gap << 3 | captured
    log.end += is_kept
    log.gap = gap & is_kept - 1
    if unlikely(promotion):
        log.end[0] = promotion
        log.end += 1


cdef inline uint8_t* end_log(LogWriter log) noexcept nogil:
    log.end[0] = (log.gap + 1) << 3
    return log.end + 1


cdef inline uint32_t summarize_material(size_t size, const Board* last) noexcept nogil:
    """Return a game's material summary. Pieces and pawns never come back, so a search can skip games by it."""
    return (
        <uint64_t>size << LOG_SIZE_FIELD
        | <uint64_t>min(popcount(occupied_squares(last)), 63) << LAST_PIECES_FIELD
        | <uint64_t>min(popcount(squares_of(last, WHITE, PAWN)), 15) << LAST_WHITE_PAWNS_FIELD
        | <uint64_t>min(popcount(squares_of(last, BLACK, PAWN)), 15) << LAST_BLACK_PAWNS_FIELD
    )


cdef MaterialRange material_range(const Pattern* material) noexcept nogil:
    """Return the counts that a pattern from `parse_material` allows."""
    cdef MaterialRange wanted
    cdef const Term* term
    cdef size_t index
    memset(&wanted, 0, sizeof(MaterialRange))
    wanted.most[WHITE] = wanted.most[BLACK] = one_of(KING)
    for index in range(material.count):
        term = &material.terms[index]
        (<uint8_t*>wanted.least)[term.first_piece] = term.least
        (<uint8_t*>wanted.most)[term.first_piece] = term.least + term.spread
    return wanted


cdef inline uint64_t max_pieces(const MaterialRange* wanted) noexcept nogil:
    cdef uint64_t pieces = 0
    cdef int role
    for role in range(PAWN, KING + 1):
        pieces += (wanted.most[WHITE] >> 8 * role & 0xFF) + (wanted.most[BLACK] >> 8 * role & 0xFF)
    return pieces


cdef inline bint may_reach(uint32_t summary, const MaterialRange* wanted, uint64_t pieces) noexcept nogil:
    """Tell whether a game with this material summary comes down to few enough pieces and pawns."""
    cdef uint64_t white_pawns = wanted.most[WHITE] >> 8 * PAWN & 0xFF
    cdef uint64_t black_pawns = wanted.most[BLACK] >> 8 * PAWN & 0xFF
    return (
        (bit_field(summary, LAST_PIECES_FIELD, LAST_WHITE_PAWNS_FIELD) <= pieces)
        & (bit_field(summary, LAST_WHITE_PAWNS_FIELD, LAST_BLACK_PAWNS_FIELD) <= white_pawns)
        & (bit_field(summary, LAST_BLACK_PAWNS_FIELD, MATERIAL_SUMMARY_END) <= black_pawns)
    )


cdef inline size_t log_size(uint32_t material_summary) noexcept nogil:
    return bit_field(material_summary, LOG_SIZE_FIELD, LAST_PIECES_FIELD)


cdef inline uint64_t guards_within(uint64_t counts, uint64_t least, uint64_t most) noexcept nogil:
    return ((counts | GUARD_BITS) - least) & ((most | GUARD_BITS) - counts) & GUARD_BITS


cdef inline int first_ply_with(Span log, const MaterialRange* wanted, int plies_in_a_row) noexcept nogil:
    """Return the first ply from which the material is in range for long enough, or -1. Any bytes are safe."""
    cdef uint64_t white = STARTING_MATERIAL
    cdef uint64_t black = STARTING_MATERIAL
    cdef uint64_t white_moved, change
    cdef int turn = WHITE
    cdef int ply = 0
    cdef int since = 0  # where the present streak starts
    cdef int gap
    cdef bint holds
    if unlikely(size_of(log) >= CUSTOM_START_SIZE and log.start[0] & 7 == CUSTOM_START):
        turn = log.start[0] >> 3
        white, black = load64(log.start + 1), load64(log.start + 9)
        log.start += CUSTOM_START_SIZE
    while log.start < log.end:
        gap = log.start[0] >> 3
        ply += gap
        white_moved = -<uint64_t>((ply + turn) & 1)
        change = one_of(log.start[0] & 7)
        log.start += 1
        if unlikely(gap == 0):  # a promotion, by the move of the byte before
            white += (change - one_of(PAWN)) & white_moved
            black += (change - one_of(PAWN)) & ~white_moved
            continue
        holds = GUARD_BITS == (
            guards_within(white, wanted.least[WHITE], wanted.most[WHITE])
            & guards_within(black, wanted.least[BLACK], wanted.most[BLACK])
        )
        since = since if holds else ply
        if ply - since >= plies_in_a_row:
            return since
        white -= change & ~white_moved
        black -= change & white_moved
    return -1
