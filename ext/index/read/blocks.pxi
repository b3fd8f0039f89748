# Reading a slot's block, with its rare entries, and the lists of popular positions.

cdef struct Block:
    Cursor headers
    uint32_t lists
    Cursor bits
    uint64_t position  # in bits
    uint64_t size  # likewise
    uint32_t entries_left
    # The last rare entry that was read.
    uint64_t key
    uint32_t game

cdef struct Postings:  # a list, cut down to the games of a view
    ListHeader header
    Cursor outcomes
    Cursor totals
    Cursor bits
    unsigned int game_bits
    unsigned int width
    uint64_t first
    uint64_t end


cdef bint open_block(Block* block, const RunView* run, uint64_t slot_number) noexcept nogil:
    cdef Cursor at = run.fetch(run.files, THE_RUN, run.layout.slots + slot_number * sizeof(Slot), sizeof(Slot))
    cdef Slot slot
    if at == NULL:
        return False
    memcpy(&slot, at, sizeof(Slot))
    cdef uint64_t headers_size = <uint64_t>slot.lists * sizeof(ListHeader)
    block.headers = fetch_from_body(run, slot.offset, slot.size)
    if block.headers == NULL or headers_size > slot.size:
        return False
    if checksum_of_block(block.headers, slot, slot_number) != slot.checksum:
        return False
    block.lists, block.entries_left = slot.lists, slot.rare_entries
    block.bits, block.position, block.size = block.headers + headers_size, 0, 8 * (slot.size - headers_size)
    block.key = slot_number << (KEY_BITS - run.footer.slot_bits)
    return True


cdef inline ListHeader header_in(const Block* block, size_t number) noexcept nogil:
    cdef ListHeader header
    memcpy(&header, block.headers + number * sizeof(ListHeader), sizeof(ListHeader))
    return header


cdef inline bint read_rare_entry(Block* block, unsigned int gap_bits, unsigned int game_bits) noexcept nogil:
    """Read the next entry, which the block must have left. Return false if it is damaged."""
    cdef uint64_t word = load64(block.bits + (block.position >> 3)) >> (block.position & 7)
    while unlikely(word & (bit(MAX_ZEROS) - 1) == 0):
        block.key += <uint64_t>MAX_ZEROS << gap_bits
        block.position += MAX_ZEROS
        if block.position > block.size:
            return False
        word = load64(block.bits + (block.position >> 3)) >> (block.position & 7)
    cdef uint64_t zeros = lsb(word)
    word >>= zeros + 1
    block.key += zeros << gap_bits | word & (bit(gap_bits) - 1)
    block.game = word >> gap_bits & (bit(game_bits) - 1)
    block.position += zeros + 1 + gap_bits + game_bits
    block.entries_left -= 1
    return block.position <= block.size


cdef inline uint64_t posting_at(const Postings* postings, uint64_t rank) noexcept nogil:
    cdef uint64_t position = rank * postings.width
    return load64(postings.bits + (position >> 3)) >> (position & 7) & (bit(postings.width) - 1)


cdef inline uint32_t game_at(const Postings* postings, uint64_t rank) noexcept nogil:
    return posting_at(postings, rank) & (bit(postings.game_bits) - 1)


cdef uint64_t postings_before(const Postings* postings, uint64_t game) noexcept nogil:
    cdef uint64_t low = 0
    cdef uint64_t high = postings.header.postings
    cdef uint64_t middle
    while low < high:
        middle = (low + high) // 2
        if game_at(postings, middle) < game:
            low = middle + 1
        else:
            high = middle
    return low


cdef bint open_postings(Postings* postings, const RunView* run, ListHeader header) noexcept nogil:
    if not 0 < header.outcomes <= header.postings <= run.footer.games:
        return False
    postings.header, postings.game_bits = header, bits_to_number(run.footer.games)
    postings.width = postings.game_bits + bits_to_number(header.outcomes)
    cdef uint64_t totals = header.outcomes * sizeof(uint32_t)
    cdef uint64_t bits = totals + <uint64_t>header.totals * sizeof(Tally)
    cdef uint64_t size = bits + (<uint64_t>header.postings * postings.width + 7) // 8
    postings.outcomes = fetch_from_body(run, header.offset, size)
    if postings.outcomes == NULL or checksum_of(postings.outcomes, bits, 0) != header.checksum:
        return False
    postings.totals, postings.bits = postings.outcomes + totals, postings.outcomes + bits
    postings.first = postings_before(postings, run.first_game) if run.first_game else 0
    postings.end = postings_before(postings, run.end_game) if run.end_game < run.footer.games else header.postings
    return postings.first <= postings.end


cdef bint read_postings(
    Entry* entries, const Postings* source, const RunView* run, uint64_t first, size_t count
) noexcept nogil:
    """Read some postings. They have no checksum, so return false unless their games rise, within the view."""
    cdef Postings postings = source[0]  # a copy is known not to change
    cdef uint64_t last_outcome = postings.header.outcomes - 1
    cdef int64_t last_game = <int64_t>run.first_game - 1
    cdef int64_t steps_back = 0  # negative once there is one
    cdef uint64_t posting, outcome
    cdef uint32_t game
    cdef size_t index
    for index in range(count):
        posting = posting_at(&postings, first + index)
        game = posting & (bit(postings.game_bits) - 1)
        outcome = word_at(postings.outcomes, min(posting >> postings.game_bits, last_outcome))
        store64(&entries[index], outcome << 32 | game)
        steps_back |= game - last_game - 1
        last_game = game
    return steps_back >= 0 and last_game < run.end_game
