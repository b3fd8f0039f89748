# Naming a game's opening: the last of its positions that a table has.

cdef enum:
    OPENING_SLOT_BITS = 18
    MAX_OPENINGS = 1 << (OPENING_SLOT_BITS - 1)

cdef struct Openings:
    size_t count
    int fewest_pieces
    uint64_t keys[MAX_OPENINGS]
    uint32_t slots[1 << OPENING_SLOT_BITS]  # an open hash table: one more than the row


cdef inline size_t opening_slot(const Openings* openings, uint64_t key) noexcept nogil:
    cdef size_t slot = key >> (64 - OPENING_SLOT_BITS)
    while openings.slots[slot] and openings.keys[openings.slots[slot] - 1] != key:
        slot = (slot + 1) % (1 << OPENING_SLOT_BITS)
    return slot


cdef void add_opening(Openings* openings, const Board* board) noexcept nogil:
    """Add a row, of at most MAX_OPENINGS. Of two with one position, the first is found."""
    cdef int pieces = popcount(occupied_squares(board))
    cdef size_t slot = opening_slot(openings, search_key(board))
    openings.fewest_pieces = min(openings.fewest_pieces, pieces) if openings.count else pieces
    openings.keys[openings.count] = search_key(board)
    openings.count += 1
    openings.slots[slot] = openings.slots[slot] or openings.count


cdef inline int64_t opening_row(const Openings* openings, const Board* board) noexcept nogil:
    """Return the position's row, or NOT_FOUND."""
    return <int64_t>openings.slots[opening_slot(openings, search_key(board))] - 1


cdef int64_t deepest_opening(const Openings* openings, Span blob) noexcept nogil:
    """Return the last named position's ply, times 2**32, plus its row; or NOT_FOUND, or DAMAGED."""
    cdef int64_t found = NOT_FOUND
    cdef int64_t row
    cdef Replay game
    if open_replay(&game, blob) and is_orthodox(&game.board):
        while popcount(occupied_squares(&game.board)) >= openings.fewest_pieces:
            row = opening_row(openings, &game.board)
            if row != NOT_FOUND:
                found = <int64_t>game.ply << 32 | row
            if not play_next(&game):
                break
    return <int64_t>DAMAGED if game.is_damaged else found
