# What the writer and the reader of an index run agree on. The layout is in docs/storage.md.

cdef enum:
    BLOCK_ENTRIES = 256
    MOST_FIELD_BITS = 56  # what one unaligned word can hold at any bit offset

cdef const char* RUN_MAGIC = b"PGNLIDX1"

cdef struct Entry:
    uint64_t key
    uint32_t game  # counted from the run's first game
    uint16_t ply
    Move move  # the one played next, or NO_MOVE

cdef struct BlockWidths:  # in bits
    uint8_t key_step
    uint8_t game
    uint8_t ply
    uint8_t move

cdef struct Fence:
    uint64_t first_key
    uint64_t offset

cdef struct RunFooter:
    uint64_t entries
    int64_t first_game_id
    char magic[8]


cdef inline uint64_t blocks_for(uint64_t entries) noexcept nogil:
    return entries // BLOCK_ENTRIES + (entries % BLOCK_ENTRIES != 0)
