# What the writer and the reader of an index run agree on. The layout is in docs/binary-formats.md.

cdef enum:
    BLOCK_ENTRIES = 256
    MAX_FIELD_BITS = 56  # what one unaligned word can hold at any bit offset
    KEY_BITS = 56


cdef inline const char* run_magic() noexcept nogil:
    return b"PGNLIDX1"


cdef struct Entry:
    uint64_t key  # in its top KEY_BITS; the rest are 0
    uint32_t game  # counted from the run's first game
    uint16_t ply
    uint16_t move  # the code of the one played next, or 0

cdef struct BlockWidths:  # in bits
    uint8_t key_step
    uint8_t game
    uint8_t ply

cdef struct Fence:
    uint64_t first_key
    uint64_t offset

cdef struct RunFooter:
    uint64_t entries
    uint64_t totals
    uint64_t games
    uint64_t id_offsets  # as many as there are games, or none if their ids leave no gap
    uint64_t log_bytes
    int64_t first_game_id
    char magic[8]

cdef enum:
    # A game's summary is one word. These are where its fields start; 0 is an unknown rating or year.
    RESULT_FIELD = 0
    WHITE_ELO_FIELD = 2
    BLACK_ELO_FIELD = 19
    YEAR_FIELD = 36
    SUMMARY_END = 50

cdef enum:
    # Likewise in its material summary, of 32 bits: the size of its log, and what its last position has.
    LOG_SIZE_FIELD = 0
    LAST_PIECES_FIELD = 12
    LAST_WHITE_PAWNS_FIELD = 18
    LAST_BLACK_PAWNS_FIELD = 22
    MATERIAL_SUMMARY_END = 26

cdef struct GameRecord:  # all that a run keeps of a game, but for its entries and its log
    int64_t game_id
    uint64_t summary
    uint32_t material_summary
    uint32_t players[2]  # by colour: a hash of the FIDE id, else of the name


cdef inline uint64_t index_key(uint64_t key) noexcept nogil:
    return key >> (64 - KEY_BITS) << (64 - KEY_BITS)
