# Writing the list of a popular position: which games reach it, when, and what they play next.

cdef enum:
    GAMES_PER_TOTAL = 256  # a list has totals if it has more games than this for each part of the run

cdef struct BitWriter:
    uint8_t* out
    uint64_t pending
    unsigned int pending_bits  # fewer than 8

cdef struct Outcome:  # a ply and a next move that a list has
    uint16_t ply
    uint16_t move
    uint32_t earlier  # one more than the number of the last outcome before it with that move, or 0

cdef struct ListWriter:
    Column headers  # the ListHeaders that are not in a block yet
    Column entries
    Column outcomes
    Column outcome_numbers  # of each entry
    uint32_t last_outcomes[MOVE_CODES]  # as `earlier`
    Tallies tallies


cdef inline void write_bits(BitWriter* writer, uint64_t value, unsigned int width) noexcept nogil:
    """Append a value, which must fit in `width` bits, which is at most 56."""
    cdef unsigned int bits = writer.pending_bits + width
    writer.pending |= value << writer.pending_bits
    store64(writer.out, writer.pending)
    writer.out += bits >> 3
    writer.pending >>= bits & 56
    writer.pending_bits = bits & 7


cdef inline uint8_t* end_bits(BitWriter writer) noexcept nogil:
    return writer.out + (writer.pending_bits > 0)


cdef size_t number_outcomes(ListWriter* writer, const Entry* entries, size_t size) noexcept nogil:
    """Number the entries' outcomes, for which there must be room, and return how many differ."""
    cdef Outcome* outcomes = <Outcome*>writer.outcomes.text
    cdef uint32_t* numbers = <uint32_t*>writer.outcome_numbers.text
    cdef size_t count = 0
    cdef size_t index, found
    cdef Entry entry
    for index in range(size):
        entry = entries[index]
        found = writer.last_outcomes[entry.move]
        while found and outcomes[found - 1].ply != entry.ply:
            found = outcomes[found - 1].earlier
        if not found:
            outcomes[count] = Outcome(entry.ply, entry.move, writer.last_outcomes[entry.move])
            count += 1
            found = writer.last_outcomes[entry.move] = count
        numbers[index] = found - 1
    for index in range(count):
        writer.last_outcomes[outcomes[index].move] = 0
    return count


cdef size_t put_totals(
    Column* body, Tallies* tallies, const RunGames* games, const Entry* entries, size_t size
) noexcept nogil:
    """Add each part's tally of each move, and count them. They go by part, so that any part can go out of use."""
    cdef const uint32_t* id_offsets = <const uint32_t*>games.sections.id_offsets.text
    cdef const uint64_t* summaries = <const uint64_t*>games.sections.summaries.text
    cdef const Entry* end = entries + size
    cdef size_t count = 0
    cdef size_t part, index
    for part in range(games.parts):
        while entries < end and entries.game < part_start(games, part + 1).game:
            tally_game(tallies, entries.move, games.first_id + id_offsets[entries.game], summaries[entries.game])
            entries += 1
        for index in range(tallies.count):
            tallies.each[index].part = part
            put_record(body, &tallies.each[index], sizeof(Tally))
        count += tallies.count
        clear_tallies(tallies)
    return count


cdef void put_list(
    Column* body, ListWriter* writer, const RunGames* games, ListHeader header, const Entry* entries
) noexcept nogil:
    """Add a list to the run's body. The header has its key, its offset and the number of its entries."""
    cdef size_t size = header.postings
    cdef unsigned int game_bits = bits_to_number(games.count)
    cdef size_t start = body.text_size
    cdef size_t index
    if not reserve_text(&writer.outcomes, size * sizeof(Outcome)):
        return
    if not reserve_text(&writer.outcome_numbers, size * sizeof(uint32_t)):
        return
    header.outcomes = number_outcomes(writer, entries, size)
    for index in range(header.outcomes):
        put_record(body, <Outcome*>writer.outcomes.text + index, sizeof(uint32_t))
    if size > GAMES_PER_TOTAL * games.parts:
        header.totals = put_totals(body, &writer.tallies, games, entries, size)
    if not reserve_text(body, body.text_size + (size + 1) * sizeof(uint64_t)):
        return
    header.checksum = checksum_of(body.text + start, body.text_size - start, 0)
    cdef const uint32_t* numbers = <const uint32_t*>writer.outcome_numbers.text
    cdef unsigned int width = game_bits + bits_to_number(header.outcomes)
    cdef BitWriter bits = BitWriter(body.text + body.text_size, 0, 0)
    for index in range(size):
        write_bits(&bits, <uint64_t>numbers[index] << game_bits | entries[index].game, width)
    body.text_size = end_bits(bits) - body.text
    put_record(&writer.headers, &header, sizeof(ListHeader))
