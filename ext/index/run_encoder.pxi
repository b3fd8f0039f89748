# Encoding sorted entries as the parts of a run.

cdef enum:
    MAX_BLOCK_SIZE = 4 + BLOCK_ENTRIES * 17 + 8

cdef struct BitWriter:
    uint8_t* out
    uint64_t pending
    unsigned int pending_bits  # fewer than 8

cdef struct RunParts:  # blocks of bytes, in the order of the file
    Column blocks  # those that have not been written yet
    Column fences
    Column totals
    Column summaries
    Column material_summaries
    Column players[2]
    Column id_offsets
    Column material_logs

cdef struct RunEncoder:
    Entry block[BLOCK_ENTRIES + 1]
    size_t block_size
    uint64_t entries
    uint64_t bytes_written
    uint64_t games
    int64_t first_game_id
    int64_t last_game_id
    RunParts parts
    # A key with more entries than a block holds is the last of some block, so only such keys are tallied.
    uint64_t tallied_key
    size_t tallied_entries
    Tallies tallies


cdef inline bint can_follow(const RunEncoder* encoder, int64_t game_id) noexcept nogil:
    if encoder.games == 0:
        return game_id >= 0
    return encoder.last_game_id < game_id and game_id - encoder.first_game_id <= 0xFFFFFFFFLL


cdef inline void add_record(RunEncoder* encoder, GameRecord game) noexcept nogil:
    """Add a game's record. Its id must pass `can_follow`."""
    cdef Color color
    if encoder.games == 0:
        encoder.first_game_id = game.game_id
    cdef uint32_t offset = game.game_id - encoder.first_game_id
    put_record(&encoder.parts.summaries, &game.summary, sizeof(uint64_t))
    put_record(&encoder.parts.material_summaries, &game.material_summary, sizeof(uint32_t))
    for color in range(2):
        put_record(&encoder.parts.players[color], &game.players[color], sizeof(uint32_t))
    put_record(&encoder.parts.id_offsets, &offset, sizeof(uint32_t))
    encoder.last_game_id = game.game_id
    encoder.games += 1


cdef inline void write_bits(BitWriter* writer, uint64_t value, unsigned int width) noexcept nogil:
    """Append a value, which must fit in `width` bits, which is at most MAX_FIELD_BITS."""
    cdef unsigned int bits = writer.pending_bits + width
    writer.pending |= value << writer.pending_bits
    store64(writer.out, writer.pending)
    writer.out += bits >> 3
    writer.pending >>= bits & 56
    writer.pending_bits = bits & 7


cdef inline uint8_t width_of(uint64_t value) noexcept nogil:
    return msb(value) + 1 if value else 0


cdef BlockWidths measure_block(const Entry* entries, size_t size) noexcept nogil:
    cdef uint64_t steps = 0
    cdef uint64_t rest = load64(&entries[0].game)
    cdef size_t index
    for index in range(1, size):
        steps |= entries[index].key - entries[index - 1].key
        rest |= load64(&entries[index].game)
    return BlockWidths(width_of(steps >> (64 - KEY_BITS)), width_of(<uint32_t>rest), width_of(rest >> 32 & 0xFFFF))


cdef uint8_t* write_block(uint8_t* out, const Entry* entries, size_t size) noexcept nogil:
    cdef BlockWidths widths = measure_block(entries, size)
    cdef BitWriter writer = BitWriter(out + sizeof(BlockWidths), 0, 0)
    cdef unsigned int head_width = 1 + MOVE_CODE_BITS + widths.ply
    cdef bint fits_one_word = head_width + widths.game <= MAX_FIELD_BITS
    cdef uint64_t key = entries[0].key
    cdef uint64_t key_step, head
    cdef const Entry* entry
    cdef size_t index
    memcpy(out, &widths, sizeof(BlockWidths))
    for index in range(size):
        entry = &entries[index]
        key_step = (entry.key - key) >> (64 - KEY_BITS)
        key = entry.key
        head = (<uint64_t>entry.ply << MOVE_CODE_BITS | entry.move) << 1 | (key_step != 0)
        if likely(fits_one_word):
            write_bits(&writer, <uint64_t>entry.game << head_width | head, head_width + widths.game)
        else:
            write_bits(&writer, head, head_width)
            write_bits(&writer, entry.game, widths.game)
        write_bits(&writer, key_step, widths.key_step & -<unsigned int>(key_step != 0))
    return writer.out + (writer.pending_bits > 0)


cdef void tally_entries(RunEncoder* encoder, const Entry* entries, size_t size) noexcept nogil:
    cdef const uint32_t* offsets = <const uint32_t*>encoder.parts.id_offsets.text
    cdef const uint64_t* summaries = <const uint64_t*>encoder.parts.summaries.text
    cdef bint has_gaps = encoder.last_game_id - encoder.first_game_id >= <int64_t>encoder.games
    cdef size_t index, game
    cdef int64_t game_id
    for index in range(size):
        prefetch(&summaries[entries[index].game])
    for index in range(size):
        game = entries[index].game
        game_id = encoder.first_game_id + (offsets[game] if has_gaps else game)
        tally_game(&encoder.tallies, entries[index].move, game_id, summaries[game])
    encoder.tallied_entries += size


cdef void close_tallies(RunEncoder* encoder) noexcept nogil:
    cdef size_t index
    for index in range(encoder.tallies.count if encoder.tallied_entries > BLOCK_ENTRIES else 0):
        encoder.tallies.each[index].key = encoder.tallied_key
        put_record(&encoder.parts.totals, &encoder.tallies.each[index], sizeof(Tally))
    clear_tallies(&encoder.tallies)
    encoder.tallied_entries = 0


cdef void tally_block(RunEncoder* encoder, size_t size) noexcept nogil:
    cdef size_t first = 0
    while first < size and encoder.block[first].key == encoder.tallied_key:
        first += 1
    tally_entries(encoder, encoder.block, first)
    if first == size:
        return
    close_tallies(encoder)
    encoder.tallied_key = encoder.block[size - 1].key
    first = size
    while first and encoder.block[first - 1].key == encoder.tallied_key:
        first -= 1
    tally_entries(encoder, encoder.block + first, size - first)


cdef void flush_block(RunEncoder* encoder, size_t size) noexcept nogil:
    """Encode and tally a block. Each entry's game must have its record already."""
    cdef Column* blocks = &encoder.parts.blocks
    cdef Fence fence = Fence(encoder.block[0].key, encoder.bytes_written + blocks.text_size)
    if reserve_text(blocks, blocks.text_size + MAX_BLOCK_SIZE):
        blocks.text_size = write_block(blocks.text + blocks.text_size, encoder.block, size) - blocks.text
    put_record(&encoder.parts.fences, &fence, sizeof(Fence))
    tally_block(encoder, size)
    encoder.entries += size


cdef void encode_entries(RunEncoder* encoder, const Entry* entries, size_t size) noexcept nogil:
    """Add sorted entries, leaving out each return of a game to a position. Equal keys must all come in one call."""
    cdef size_t filled = encoder.block_size
    cdef Entry last = entries[0]
    cdef size_t index
    last.key += 1
    for index in range(size):
        encoder.block[filled] = entries[index]
        filled += (entries[index].key != last.key) | (entries[index].game != last.game)
        last = entries[index]
        if unlikely(filled == BLOCK_ENTRIES):
            flush_block(encoder, filled)
            filled = 0
    encoder.block_size = filled


cdef RunFooter close_run(RunEncoder* encoder) noexcept nogil:
    """Complete the parts, and return the footer that follows them. The encoder is then ready for another run."""
    cdef RunFooter footer
    if encoder.block_size:
        flush_block(encoder, encoder.block_size)
    close_tallies(encoder)
    if encoder.last_game_id - encoder.first_game_id + 1 == <int64_t>encoder.games:
        encoder.parts.id_offsets.text_size = 0
    footer.entries = encoder.entries
    footer.totals = encoder.parts.totals.text_size // sizeof(Tally)
    footer.games = encoder.games
    footer.id_offsets = encoder.parts.id_offsets.text_size // sizeof(uint32_t)
    footer.log_bytes = encoder.parts.material_logs.text_size
    footer.first_game_id = encoder.first_game_id if encoder.games else 0
    memcpy(footer.magic, run_magic(), 8)
    encoder.block_size = encoder.entries = encoder.games = 0
    return footer
