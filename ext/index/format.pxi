# What the writer and the reader of an index run agree on. The layout is in docs/binary-formats.md.

cdef enum:
    KEY_BITS = 28
    MAX_GAME_BITS = 21
    MAX_RUN_GAMES = 1 << MAX_GAME_BITS
    MAX_ZEROS = 24  # of a gap's unary part that are written or read at once
    MIN_SLOT_BITS = 8


cdef inline const char* run_magic() noexcept nogil:
    return b"PGNLIDX2"


cdef struct Entry:  # a game's first arrival at a position
    uint32_t game  # counted from the run's first game
    uint16_t ply
    uint16_t move  # the code of the one played next, or 0

cdef struct Slot:  # the keys that share their top bits. Its block has ListHeaders, and then the rare entries
    uint32_t offset
    uint32_t size
    uint32_t lists
    uint32_t rare_entries
    uint32_t checksum  # of the block, the slot's number and the two counts

cdef struct ListHeader:  # of a popular position. Its list has the outcomes, the totals and the postings
    uint32_t key
    uint32_t offset
    uint32_t outcomes
    uint32_t totals
    uint32_t postings
    uint32_t checksum  # of the outcomes and the totals

cdef struct PartStart:  # a part is the games of one file
    uint32_t game
    uint32_t log

cdef struct RunFooter:
    int64_t first_game_id
    uint32_t games
    uint32_t parts
    uint32_t id_offsets  # as many as there are games, or none if their ids leave no gap
    uint32_t log_bytes
    uint16_t key_bits  # KEY_BITS, unless a test wants keys to collide
    uint16_t slot_bits
    uint32_t gap_bits  # the low bits of a gap between keys, which are written as they are
    uint64_t checksum  # of the fields above
    char magic[8]

cdef enum:
    # A game's summary is one word. These are where its fields start; 0 is an unknown rating or year.
    RESULT_FIELD = 0
    WHITE_ELO_FIELD = 2
    BLACK_ELO_FIELD = 19
    YEAR_FIELD = 36
    SUMMARY_END = 50

cdef enum:
    # Likewise in its material summary, of 32 bits: the size of its log, what its last position has, and how many
    # pawns its pawn order lists.
    LOG_SIZE_FIELD = 0
    LAST_PIECES_FIELD = 12
    LAST_WHITE_PAWNS_FIELD = 18
    LAST_BLACK_PAWNS_FIELD = 22
    DEPARTURES_FIELD = 26
    MATERIAL_SUMMARY_END = 31


cdef inline uint32_t short_key(uint64_t placement_key, unsigned int key_bits) noexcept nogil:
    """Return the index's key. It only narrows a search down, so it leaves out all but where the men stand."""
    return placement_key >> (64 - key_bits) << (KEY_BITS - key_bits)


cdef inline unsigned int bits_to_number(uint64_t count) noexcept nogil:
    """Return how many bits it takes to number so many things from 0."""
    return msb(count - 1) + 1 if count > 1 else 0


cdef uint32_t checksum_of(Cursor data, size_t size, uint64_t seed) noexcept nogil:
    """Return a sum that shows accidental damage, and is quick enough to test at each look-up."""
    cdef uint64_t total = 0
    cdef uint64_t total_of_totals = 0
    cdef uint64_t tail = 0
    cdef size_t word
    for word in range(size // 8):
        total += load64(data + 8 * word)
        total_of_totals += total
    memcpy(&tail, data + size // 8 * 8, size % 8)
    return mix64(mix64(mix64(mix64(seed, size + 1), total), total_of_totals), tail)


cdef inline uint32_t checksum_of_block(Cursor block, Slot slot, uint64_t number) noexcept nogil:
    return checksum_of(block, slot.size, mix64(number, <uint64_t>slot.lists << 32 | slot.rare_entries))


cdef inline uint32_t checksum_of_footer(const RunFooter* footer) noexcept nogil:
    return checksum_of(<Cursor>footer, <Cursor>&footer.checksum - <Cursor>footer, 0)
