# A game's material log: its captures and promotions, about a byte each. A search by material reads only that.
# The layout is in docs/binary-formats.md.

cdef enum:
    MAX_GAP = 31
    CUSTOM_START = 7  # in a first byte, with the side to move above it
    CUSTOM_START_SIZE = 1 + 2 * sizeof(uint64_t)
    MAX_LOG_SIZE = CUSTOM_START_SIZE + 2 * MAX_PLIES + 2  # even for a damaged game

cdef struct MaterialRange:  # by colour, with a byte for each role
    uint64_t least[2]
    uint64_t most[2]

cdef struct LastCounts:
    uint32_t pieces
    uint32_t white_pawns
    uint32_t black_pawns

cdef const uint64_t STARTING_MATERIAL = 0x0001010202020800
cdef const uint64_t ANY_MATERIAL = 0x0001404040404000  # at most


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


cdef inline uint8_t material_change(Role captured, Role promotion) noexcept nogil:
    return captured | promotion << 3


cdef inline uint8_t* write_gap(uint8_t* out, size_t plies, Role captured) noexcept nogil:
    while unlikely(plies > MAX_GAP):
        out[0] = MAX_GAP << 3
        out += 1
        plies -= MAX_GAP
    out[0] = plies << 3 | captured
    return out + 1


cdef size_t write_log(uint8_t* log, const Board* start, uint8_t* changes, size_t plies) noexcept nogil:
    """Write the log of each move's `material_change`, and return its size. `changes` must have room for 64 more."""
    cdef uint8_t* out = begin_log(log, start)
    cdef size_t logged = 0  # the plies so far
    cdef size_t first, ply
    cdef uint64_t changing
    memset(changes + plies, 0, 64)
    for first in range(0, plies, 64):
        changing = ~mask_of_64(changes + first, 0)
        while changing:
            ply = first + pop_square(&changing)
            out = write_gap(out, ply + 1 - logged, changes[ply] & 7)
            logged = ply + 1
            if unlikely(changes[ply] >> 3):
                out[0] = changes[ply] >> 3
                out += 1
    return write_gap(out, plies + 1 - logged, NO_ROLE) - log


cdef inline uint32_t summarize_material(size_t size, const Board* last) noexcept nogil:
    """Return a game's material summary. Pieces and pawns never come back, so a search can skip games by it."""
    return (
        <uint64_t>size << LOG_SIZE_FIELD
        | <uint64_t>min(popcount(occupied_squares(last)), 63) << LAST_PIECES_FIELD
        | <uint64_t>min(popcount(squares_of(last, WHITE, PAWN)), 15) << LAST_WHITE_PAWNS_FIELD
        | <uint64_t>min(popcount(squares_of(last, BLACK, PAWN)), 15) << LAST_BLACK_PAWNS_FIELD
    )


cdef MaterialRange material_range(const Pattern* pattern) noexcept nogil:
    """Return the counts that a pattern allows, going by its terms that are of one piece."""
    cdef MaterialRange wanted
    cdef uint8_t* least = <uint8_t*>wanted.least
    cdef uint8_t* most = <uint8_t*>wanted.most
    cdef const Term* term
    cdef size_t index
    wanted.least[WHITE] = wanted.least[BLACK] = 0
    wanted.most[WHITE] = wanted.most[BLACK] = ANY_MATERIAL
    for index in range(pattern.term_count):
        term = &pattern.terms[index]
        if term.first_piece and not term.other_pieces:
            least[term.first_piece] = max(least[term.first_piece], term.least)
            if term.area == ALL_SQUARES:
                most[term.first_piece] = min(most[term.first_piece], term.least + term.spread)
    return wanted


cdef LastCounts most_at_the_end(const MaterialRange* wanted) noexcept nogil:
    cdef const uint8_t* most = <const uint8_t*>wanted.most
    cdef LastCounts counts = LastCounts(0, most[piece_of(WHITE, PAWN)], most[piece_of(BLACK, PAWN)])
    cdef Role role
    for role in range(PAWN, KING + 1):
        counts.pieces += most[piece_of(WHITE, role)] + most[piece_of(BLACK, role)]
    return counts


cdef inline bint comes_down_to(uint32_t summary, LastCounts most) noexcept nogil:
    """Tell whether a game with this material summary ends with few enough pieces and pawns."""
    return (
        (bit_field(summary, LAST_PIECES_FIELD, LAST_WHITE_PAWNS_FIELD) <= most.pieces)
        & (bit_field(summary, LAST_WHITE_PAWNS_FIELD, LAST_BLACK_PAWNS_FIELD) <= most.white_pawns)
        & (bit_field(summary, LAST_BLACK_PAWNS_FIELD, DEPARTURES_FIELD) <= most.black_pawns)
    )


cdef inline size_t log_size(uint32_t material_summary) noexcept nogil:
    return bit_field(material_summary, LOG_SIZE_FIELD, LAST_PIECES_FIELD)


cdef inline int first_ply_with(Span log, const MaterialRange* wanted, int plies_in_a_row) noexcept nogil:
    """Return the first ply from which the material is in range for long enough, or NOT_FOUND. Any bytes are safe."""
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
    return NOT_FOUND
