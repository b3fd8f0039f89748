# The parts of an index run, read in place. Its bytes are not trusted.

cdef struct RunLayout:  # where each part starts in the file
    uint64_t blocks
    uint64_t fences
    uint64_t totals
    uint64_t summaries
    uint64_t material_summaries
    uint64_t players[2]
    uint64_t id_offsets
    uint64_t material_logs

cdef struct RunView:
    Cursor data
    uint64_t blocks
    Cursor fences  # the blocks end here
    Cursor totals
    Cursor summaries
    Cursor material_summaries
    Cursor players[2]
    Cursor id_offsets
    Cursor material_logs
    RunFooter footer

cdef struct BitReader:
    Cursor data
    uint64_t position
    uint64_t size  # in bits; a whole word can be loaded at any position up to this


cdef inline const char* damaged_block() noexcept nogil:
    return b"a block is damaged"


cdef inline uint64_t read_bits(BitReader* reader, unsigned int width) noexcept nogil:
    """Read a field, whose `width` is at most MAX_FIELD_BITS.

    Past the end the bits are meaningless, which `position` shows.
    """
    cdef uint64_t position = min(reader.position, reader.size)
    reader.position += width
    return load64(reader.data + (position >> 3)) >> (position & 7) & (bit(width) - 1)


cdef inline Fence fence_at(const RunView* run, uint64_t block) noexcept nogil:
    cdef Cursor at = run.fences + block * sizeof(Fence)
    return Fence(load64(at), load64(at + 8))


cdef inline uint64_t summary_of(const RunView* run, uint64_t game) noexcept nogil:
    return load64(run.summaries + game * sizeof(uint64_t))


cdef inline uint32_t word_at(Cursor words, uint64_t game) noexcept nogil:
    cdef uint32_t word = 0
    memcpy(&word, words + game * sizeof(uint32_t), sizeof(uint32_t))
    return word


cdef inline int64_t id_of(const RunView* run, uint64_t game) noexcept nogil:
    if run.footer.id_offsets:
        game = word_at(run.id_offsets, game)
    return run.footer.first_game_id + game


cdef inline GameRecord record_of(const RunView* run, uint64_t game) noexcept nogil:
    cdef GameRecord record
    record.game_id = id_of(run, game)
    record.summary = summary_of(run, game)
    record.material_summary = word_at(run.material_summaries, game)
    record.players[WHITE] = word_at(run.players[WHITE], game)
    record.players[BLACK] = word_at(run.players[BLACK], game)
    return record


cdef bint take_part(uint64_t* end, uint64_t* start, uint64_t count, size_t size) noexcept nogil:
    """Take a part of the run from the end of its data, and tell whether there was enough."""
    if count > end[0] // size:
        return False
    end[0] -= count * size
    start[0] = end[0]
    return True


cdef bint lay_out_run(RunLayout* layout, const RunFooter* footer, uint64_t size) noexcept nogil:
    """Find the parts of a run of so many bytes, and tell whether its footer is sound."""
    cdef uint64_t end = size - sizeof(RunFooter)
    layout.blocks = footer.entries // BLOCK_ENTRIES + (footer.entries % BLOCK_ENTRIES != 0)
    return (
        memcmp(footer.magic, run_magic(), 8) == 0
        and 0 <= footer.first_game_id < 1LL << 62
        and footer.id_offsets in (0, footer.games)
        and take_part(&end, &layout.material_logs, footer.log_bytes, 1)
        and take_part(&end, &layout.id_offsets, footer.id_offsets, sizeof(uint32_t))
        and take_part(&end, &layout.players[<int>BLACK], footer.games, sizeof(uint32_t))
        and take_part(&end, &layout.players[<int>WHITE], footer.games, sizeof(uint32_t))
        and take_part(&end, &layout.material_summaries, footer.games, sizeof(uint32_t))
        and take_part(&end, &layout.summaries, footer.games, sizeof(uint64_t))
        and take_part(&end, &layout.totals, footer.totals, sizeof(Tally))
        and take_part(&end, &layout.fences, layout.blocks, sizeof(Fence))
    )


cdef bint open_run(RunView* run, Span data) noexcept nogil:
    cdef RunLayout at
    if size_of(data) < sizeof(RunFooter):
        return False
    memcpy(&run.footer, data.end - sizeof(RunFooter), sizeof(RunFooter))
    if not lay_out_run(&at, &run.footer, size_of(data)):
        return False
    run.data, run.blocks = data.start, at.blocks
    run.fences, run.totals = run.data + at.fences, run.data + at.totals
    run.summaries, run.material_summaries = run.data + at.summaries, run.data + at.material_summaries
    run.players[WHITE], run.players[BLACK] = run.data + at.players[WHITE], run.data + at.players[BLACK]
    run.id_offsets, run.material_logs = run.data + at.id_offsets, run.data + at.material_logs
    return True


cdef uint64_t read_entries_of_one_key(
    BitReader reader, BlockWidths widths, uint64_t key, Entry* entries, size_t size
) noexcept nogil:
    """Read a block that has one popular key, and return its highest game. No entry depends on the one before."""
    cdef size_t head_width = 1 + MOVE_CODE_BITS + widths.ply
    cdef uint64_t ply_mask = bit(widths.ply) - 1
    cdef uint64_t game_mask = bit(widths.game) - 1
    cdef uint64_t last_game = 0
    cdef uint64_t head, game
    cdef size_t index
    for index in range(size):
        head = load64(reader.data + (reader.position >> 3)) >> (reader.position & 7)
        reader.position += head_width + widths.game
        game = head >> head_width & game_mask
        entries[index].key = key
        entries[index].game = game
        entries[index].ply = head >> (1 + MOVE_CODE_BITS) & ply_mask
        entries[index].move = head >> 1 & (MOVE_CODES - 1)
        last_game = max(last_game, game)
    return last_game


cdef int read_entries(const RunView* run, uint64_t block, Entry* entries, int size) noexcept nogil:
    """Read a block's first entries. Return how many there are, or -1 if the block is damaged."""
    cdef Fence fence = fence_at(run, block)
    cdef uint64_t blocks_size = run.fences - run.data
    cdef BlockWidths widths
    cdef int index
    size = min(run.footer.entries - block * BLOCK_ENTRIES, <uint64_t>size)
    if fence.offset > blocks_size or blocks_size - fence.offset < sizeof(BlockWidths):
        return -1
    memcpy(&widths, run.data + fence.offset, sizeof(BlockWidths))
    if widths.key_step > KEY_BITS or widths.game > 32 or widths.ply > 16:
        return -1
    cdef BitReader reader = BitReader(run.data, 8 * (fence.offset + sizeof(BlockWidths)), 8 * blocks_size)
    cdef uint64_t key = index_key(fence.first_key)
    cdef uint64_t head
    cdef uint32_t last_game = 0
    cdef unsigned int width = 1 + MOVE_CODE_BITS + widths.ply + widths.game
    if widths.key_step == 0 and width <= MAX_FIELD_BITS and reader.position + size * width <= reader.size:
        return size if read_entries_of_one_key(reader, widths, key, entries, size) < run.footer.games else -1
    for index in range(size):
        head = read_bits(&reader, 1 + MOVE_CODE_BITS + widths.ply)
        entries[index].move = head >> 1 & (MOVE_CODES - 1)
        entries[index].ply = head >> (1 + MOVE_CODE_BITS)
        entries[index].game = read_bits(&reader, widths.game)
        last_game = max(last_game, entries[index].game)
        key += read_bits(&reader, widths.key_step & -<unsigned int>(head & 1)) << (64 - KEY_BITS)
        entries[index].key = key
    return size if reader.position <= reader.size and last_game < run.footer.games else -1


cdef inline int read_block(const RunView* run, uint64_t block, Entry* entries) noexcept nogil:
    return read_entries(run, block, entries, BLOCK_ENTRIES)
