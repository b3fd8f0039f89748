cdef struct Past:
    uint64_t x

cdef inline void begin_past(Past* past) noexcept nogil:
    pass

cdef inline void remember_move(Past* past, const Board* before, Move move) noexcept nogil:
    pass

cdef inline const char* motif_names() noexcept nogil:
    return b"fork pin"

cdef inline uint32_t mate_motifs() noexcept nogil:
    return 0

cdef uint32_t motifs_of(const Replay* game, const Past* past, uint32_t wanted) noexcept nogil:
    return 0
