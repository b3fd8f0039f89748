# Turning a run's games into its body: a list for each popular position, and a short entry for each of the others.
#
# A pass replays every game, and sorts the positions of some of the buckets. A large run takes several passes, which
# bounds memory with no temporary file.

cdef enum:
    MAX_RARE_GAMES = 16  # a search replays up to so many games to confirm a position that has no list
    MAX_MEAN_PLY = 400  # past this, telling a key's positions apart could take quadratic time
    SLOT_POSITIONS = 256  # a slot has from so many to twice as many

cdef struct RunEncoder:
    RunGames games
    RunFooter footer
    Column body  # the bytes that have not been written yet
    uint64_t bytes_written
    Column slots
    ListWriter lists
    KeyPositions positions
    Sorter sorter
    Trace trace


cdef void begin_body(RunEncoder* encoder, unsigned int key_bits) noexcept nogil:
    """Follow the last game with this."""
    cdef RunGames* games = &encoder.games
    cdef RunFooter* footer = &encoder.footer
    begin_part(games, span(NULL, NULL))
    forget_lines(&encoder.positions)
    footer.first_game_id, footer.games, footer.parts = (games.first_id if games.count else 0), games.count, games.parts
    footer.key_bits = key_bits
    footer.slot_bits = min(msb(games.positions // SLOT_POSITIONS | bit(MIN_SLOT_BITS)), <size_t>KEY_BITS)
    footer.gap_bits = msb(bit(KEY_BITS) // max(games.positions, <uint64_t>1) | 1)
    memcpy(footer.magic, run_magic(), 8)


cdef void add_positions(RunEncoder* encoder, uint64_t game, size_t first_bucket, size_t buckets) noexcept nogil:
    """Add the traced game's positions that fall into some buckets. This overwrites the trace's keys."""
    cdef uint64_t key_mask = ~(bit(64 - encoder.footer.key_bits) - 1)
    cdef uint64_t place = game << PLY_BITS
    cdef uint64_t* keys = encoder.trace.keys
    cdef size_t positions = encoder.trace.plies + 1
    cdef size_t kept = 0
    cdef Occurrence occurrence
    cdef size_t ply
    if buckets == BUCKETS:
        kept = positions
        for ply in range(positions):
            keys[ply] = keys[ply] & key_mask | place + ply
    for ply in range(kept, positions):  # which are kept cannot be predicted, so that takes no branch
        occurrence = keys[ply] & key_mask | place + ply
        keys[kept] = occurrence
        kept += bucket_of(occurrence) - first_bucket < buckets
    add_occurrences(&encoder.sorter, keys, kept)


cdef bint fill_buckets(RunEncoder* encoder, size_t first_bucket, size_t buckets, bint checks_moves) noexcept nogil:
    """Make a pass over the games, and return false if one is damaged. The first pass also summarizes them."""
    cdef RunGames* games = &encoder.games
    cdef bint is_first = first_bucket == 0
    cdef size_t part, game
    for part in range(games.parts):
        for game in range(part_start(games, part).game, part_start(games, part + 1).game):
            if not trace_game(&encoder.trace, packed_moves_of(games, game), checks_moves and is_first):
                return False
            if is_first and not add_summaries(&games.sections, &encoder.trace):
                return False
            add_positions(encoder, game, first_bucket, buckets)
        if is_first:
            part_start(games, part + 1).log = games.sections.material_logs.text_size
    return True


cdef bint is_worth_lists(const Occurrence* occurrences, size_t size) noexcept nogil:
    cdef size_t games = 1
    cdef size_t plies = ply_in(occurrences[0])
    cdef size_t index
    for index in range(1, size):
        games += game_in(occurrences[index]) != game_in(occurrences[index - 1])
        plies += ply_in(occurrences[index])
    return games > MAX_RARE_GAMES and plies <= MAX_MEAN_PLY * size


cdef size_t gather_entries(Entry* gathered, const KeyPositions* positions, size_t size, size_t number) noexcept nogil:
    """Copy each game's first arrival at one of a key's positions, and count them."""
    cdef const Entry* entries = <const Entry*>positions.entries.text
    cdef uint32_t last_game = MAX_RUN_GAMES
    cdef size_t count = 0
    cdef size_t index
    for index in range(size):
        if positions.numbers.text[index] == number and entries[index].game != last_game:
            gathered[count], last_game = entries[index], entries[index].game
            count += 1
    return count


cdef int64_t put_lists_of_key(RunEncoder* encoder, Occurrence* occurrences, size_t size) noexcept nogil:
    """Write the lists of one key's popular positions. Put the other occurrences first and count them, or DAMAGED."""
    cdef uint64_t listed = 0  # a bit for each position
    cdef ListHeader header = ListHeader(key_in(occurrences[0]), 0, 0, 0, 0, 0)
    cdef size_t kept = 0
    cdef size_t number, index
    if not is_worth_lists(occurrences, size) or not reserve_text(&encoder.lists.entries, size * sizeof(Entry)):
        return size
    cdef Entry* entries = <Entry*>encoder.lists.entries.text
    cdef int count = tell_positions_apart(&encoder.positions, &encoder.games, occurrences, size)
    if count <= 0:
        return <int64_t>DAMAGED if count == DAMAGED else <int64_t>size
    for number in range(count):
        header.postings = gather_entries(entries, &encoder.positions, size, number)
        if header.postings > MAX_RARE_GAMES:
            header.offset = encoder.bytes_written + encoder.body.text_size
            put_list(&encoder.body, &encoder.lists, &encoder.games, header, entries)
            listed |= bit(number)
    for index in range(0 if popcount(listed) == count else size):
        occurrences[kept] = occurrences[index]
        kept += not listed >> encoder.positions.numbers.text[index] & 1
    return kept


cdef int64_t put_lists(RunEncoder* encoder, Occurrence* occurrences, size_t size) noexcept nogil:
    """Write the lists of sorted occurrences. Put the others first and count them, or return DAMAGED."""
    cdef size_t step = MAX_RARE_GAMES // 2  # a popular key is at both ends of some such step
    cdef size_t done = 0
    cdef size_t kept = 0
    cdef size_t index = 0
    cdef size_t first, end
    cdef uint32_t key
    cdef int64_t rare
    while index + step < size:
        key = key_in(occurrences[index])
        if likely(key != key_in(occurrences[index + step])):
            index += step
            continue
        first, end = index, index + step
        while first > done and key_in(occurrences[first - 1]) == key:
            first -= 1
        while end < size and key_in(occurrences[end]) == key:
            end += 1
        rare = put_lists_of_key(encoder, occurrences + first, end - first)
        if rare == DAMAGED:
            return DAMAGED
        memmove(occurrences + kept, occurrences + done, (first + rare - done) * sizeof(Occurrence))
        kept += first + rare - done
        index = done = end
    memmove(occurrences + kept, occurrences + done, (size - done) * sizeof(Occurrence))
    return kept + size - done


cdef const Occurrence* put_rare_entries(
    Column* body, Slot* slot, const RunFooter* footer, uint64_t key, const Occurrence* first, const Occurrence* end
) noexcept nogil:
    """Add the occurrences of the slot that starts at a key, for which there must be room. Return the first after."""
    cdef uint64_t end_key = key + bit(KEY_BITS - footer.slot_bits)
    cdef unsigned int gap_bits = footer.gap_bits
    cdef unsigned int width = 1 + gap_bits + bits_to_number(footer.games)
    cdef uint64_t gap_mask = bit(gap_bits) - 1
    cdef BitWriter bits = BitWriter(body.text + body.text_size, 0, 0)
    cdef const Occurrence* at = first
    cdef uint64_t last = ALL_SQUARES
    cdef size_t repeats = 0
    cdef uint64_t key_and_game, gap, zeros, fields
    while at < end and key_in(at[0]) < end_key:
        key_and_game = at[0] >> PLY_BITS
        at += 1
        if unlikely(key_and_game == last):
            repeats += 1
            continue
        last, gap = key_and_game, (key_and_game >> MAX_GAME_BITS) - key
        key += gap
        zeros = gap >> gap_bits
        while unlikely(zeros >= MAX_ZEROS):
            write_bits(&bits, 0, MAX_ZEROS)
            zeros -= MAX_ZEROS
        fields = key_and_game % MAX_RUN_GAMES << gap_bits | gap & gap_mask
        write_bits(&bits, (2 * fields + 1) << zeros, zeros + width)
    body.text_size, slot.rare_entries = end_bits(bits) - body.text, at - first - repeats
    return at


cdef void put_blocks(RunEncoder* encoder, size_t bucket, const Occurrence* occurrences, size_t size) noexcept nogil:
    """Add the block of each slot of a bucket, with the headers that are waiting and these rare occurrences."""
    cdef Column* body = &encoder.body
    cdef Column* headers = &encoder.lists.headers
    cdef uint64_t slot_keys = bit(KEY_BITS - encoder.footer.slot_bits)
    cdef uint64_t bucket_keys = bit(KEY_BITS - BUCKET_BITS)
    cdef const Occurrence* end = occurrences + size
    cdef uint64_t key = bucket * bucket_keys
    cdef size_t header = 0
    cdef size_t start
    cdef Slot slot
    cdef size_t room = headers.text_size + (size + 2) * sizeof(uint64_t) + (bucket_keys >> encoder.footer.gap_bits)
    if not reserve_text(body, body.text_size + room + bucket_keys // slot_keys):
        return
    while key < (bucket + 1) * bucket_keys:
        start, slot.lists = body.text_size, 0
        while header < headers.text_size and (<const ListHeader*>(headers.text + header)).key < key + slot_keys:
            put_record(body, headers.text + header, sizeof(ListHeader))
            header += sizeof(ListHeader)
            slot.lists += 1
        occurrences = put_rare_entries(body, &slot, &encoder.footer, key, occurrences, end)
        slot.offset, slot.size = encoder.bytes_written + start, body.text_size - start
        slot.checksum = checksum_of_block(body.text + start, slot, key // slot_keys)
        put_record(&encoder.slots, &slot, sizeof(Slot))
        key += slot_keys
    headers.text_size = 0


cdef const char* encode_bucket(RunEncoder* encoder, size_t bucket) noexcept nogil:
    """Add a full bucket to the body, and empty it. Return what is wrong, or NULL; a lack of memory shows later."""
    cdef Occurrence* occurrences = sort_bucket(&encoder.sorter, bucket)
    if occurrences == NULL:
        return NULL
    cdef int64_t rare = put_lists(encoder, occurrences, bucket_size(&encoder.sorter, bucket))
    empty_bucket(&encoder.sorter, bucket)
    if rare == DAMAGED:
        return damaged_moves()
    put_blocks(encoder, bucket, occurrences, rare)
    return too_much_for_a_run() if (encoder.bytes_written + encoder.body.text_size) >> 32 else <const char*>NULL


cdef const char* end_body(RunEncoder* encoder) noexcept nogil:
    """Complete the sections that follow the body, and the footer. Return what is wrong, or NULL."""
    cdef RunGames* games = &encoder.games
    if games.last_id - games.first_id + 1 == games.count:
        games.sections.id_offsets.text_size = 0
    encoder.footer.id_offsets = games.sections.id_offsets.text_size // sizeof(uint32_t)
    encoder.footer.log_bytes = games.sections.material_logs.text_size
    encoder.footer.checksum = checksum_of_footer(&encoder.footer)
    games.count = games.parts = games.positions = games.stored.text_size = games.packed_moves.text_size = 0
    return too_much_for_a_run() if games.sections.material_logs.text_size >> 32 else <const char*>NULL
