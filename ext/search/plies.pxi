# A set of the plies of one game, and the form in which a search by replay gives them back.

cdef enum:
    PLY_WORDS = MAX_PLIES // 64 + 1

cdef struct Plies:
    size_t size  # the words that are in use
    uint64_t words[PLY_WORDS]

cdef struct LineHit:
    int64_t game_id  # at first, the line's row among those that were searched
    int32_t variation  # the one whose line matches, or 0 for the main line
    int32_t owner  # the variation in which the ply is written: that one, or one that it branches from
    int32_t ply
    uint16_t move  # the code of the next one, or 0 where that is not wanted
    uint16_t distance  # from a similar position

# Adds a line's hits to a column of LineHits. Returns false if the line is damaged.
ctypedef bint (*HitFinder)(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil


cdef inline void put_line_hit(Column* hits, size_t row, int ply, Move move) noexcept nogil:
    cdef LineHit hit = LineHit(row, 0, 0, ply, move_code(move), 0)
    put_record(hits, &hit, sizeof(LineHit))


cdef inline void clear_plies(Plies* plies, size_t last) noexcept nogil:
    """Make an empty set with room up to `last`, which is at most MAX_PLIES."""
    plies.size = last // 64 + 1
    plies.words[0] = plies.words[1] = plies.words[2] = plies.words[3] = 0
    if unlikely(plies.size > 4):
        memset(plies.words, 0, plies.size * sizeof(uint64_t))


cdef inline void add_ply(Plies* plies, size_t ply) noexcept nogil:
    plies.words[ply // 64] |= bit(ply % 64)


cdef inline bint has_ply(const Plies* plies, size_t ply) noexcept nogil:
    return plies.words[ply // 64] >> ply % 64 & 1


cdef inline int next_ply(const Plies* plies, size_t first) noexcept nogil:
    """Return the set's lowest ply from `first` on, or NOT_FOUND."""
    cdef uint64_t unseen = -bit(first % 64)
    cdef size_t index
    for index in range(first // 64, plies.size):
        if plies.words[index] & unseen:
            return 64 * index + lsb(plies.words[index] & unseen)
        unseen = ALL_SQUARES
    return NOT_FOUND
