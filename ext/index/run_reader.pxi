# Looking things up in an index run.

cdef uint64_t count_below(Cursor records, uint64_t count, size_t size, uint64_t key) noexcept nogil:
    """Count the records with a smaller key. Each starts with its key, and they are sorted by that."""
    cdef uint64_t low = 0
    cdef uint64_t high = count
    cdef uint64_t middle
    while low < high:
        middle = (low + high) // 2
        if load64(records + middle * size) < key:
            low = middle + 1
        else:
            high = middle
    return low


cdef int64_t entries_before(const RunView* run, uint64_t key) noexcept nogil:
    """Return how many entries have a smaller key; -1 if the run is damaged. The fences leave one block to read."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t blocks = count_below(run.fences, run.blocks, sizeof(Fence), key)
    if blocks == 0:
        return 0
    cdef int size = read_block(run, blocks - 1, entries)
    if size < 0:
        return -1
    while size and entries[size - 1].key >= key:
        size -= 1
    return (blocks - 1) * BLOCK_ENTRIES + size


cdef struct EntryCursor:  # through one key's entries, which rise by game
    const RunView* run
    uint64_t rank
    uint64_t end
    const GameFilter* game_filter
    Entry entries[BLOCK_ENTRIES]


cdef inline bint may_skip_block(const EntryCursor* cursor, uint64_t block) noexcept nogil:
    """Tell whether a block's first entry, and the next block's, show that it has none of the listed games."""
    cdef Entry first, following
    if cursor.game_filter.listed == NULL or (block + 1) * BLOCK_ENTRIES >= cursor.end or cursor.rank % BLOCK_ENTRIES:
        return False
    if read_entries(cursor.run, block, &first, 1) != 1 or read_entries(cursor.run, block + 1, &following, 1) != 1:
        return False
    return not lists_any(cursor.game_filter, first.game, following.game)


cdef int read_next_block(EntryCursor* cursor) noexcept nogil:
    """Put the next block's wanted entries first in `entries`, and count them; -1 if the block is damaged."""
    cdef uint64_t block = cursor.rank // BLOCK_ENTRIES
    cdef uint64_t end = min((block + 1) * BLOCK_ENTRIES, cursor.end)
    cdef size_t first = cursor.rank % BLOCK_ENTRIES
    cdef bint is_skipped = may_skip_block(cursor, block)
    cdef size_t size = end - cursor.rank
    cursor.rank = end
    if is_skipped:
        return 0
    if read_block(cursor.run, block, cursor.entries) < 0:
        return -1
    if first:
        memmove(cursor.entries, &cursor.entries[first], size * sizeof(Entry))
    return filter_entries(cursor.game_filter, cursor.run, cursor.entries, size)


cdef inline Arrival arrival_of(const RunView* run, uint64_t game, int ply, uint32_t move) noexcept nogil:
    return Arrival(id_of(run, game), summary_of(run, game), ply, move)


cdef bint put_arrivals(Column* arrivals, EntryCursor* cursor, uint64_t limit) noexcept nogil:
    cdef Entry entry
    cdef int count, index
    while cursor.rank < cursor.end and limit:
        count = read_next_block(cursor)
        if count < 0:
            return False
        for index in range(min(<uint64_t>count, limit)):
            entry = cursor.entries[index]
            put_arrival(arrivals, arrival_of(cursor.run, entry.game, entry.ply, entry.move))
            limit -= 1
    return True


cdef bint tally_arrivals(Tallies* tallies, EntryCursor* cursor) noexcept nogil:
    cdef RunView run = cursor.run[0]  # a copy is known not to change
    cdef Entry entry
    cdef int count, index
    while cursor.rank < cursor.end:
        count = read_next_block(cursor)
        if count < 0:
            return False
        for index in range(count):
            entry = cursor.entries[index]
            tally_game(tallies, entry.move, id_of(&run, entry.game), summary_of(&run, entry.game))
    return True


cdef bint add_totals(Tallies* tallies, const RunView* run, uint64_t key) noexcept nogil:
    """Add a key's stored totals. Return false if the key is not popular enough to have any."""
    cdef uint64_t first = count_below(run.totals, run.footer.totals, sizeof(Tally), key)
    cdef uint64_t end = first
    cdef Tally tally
    while end < run.footer.totals and load64(run.totals + end * sizeof(Tally)) == key:
        memcpy(&tally, run.totals + end * sizeof(Tally), sizeof(Tally))
        add_tally(tallies, &tally)
        end += 1
    return end > first


cdef bint put_games_with(
    Column* arrivals, const RunView* run, const GameFilter* game_filter, const MaterialRange* material, int plies
) noexcept nogil:
    cdef uint64_t pieces = max_pieces(material)
    cdef uint64_t start = 0
    cdef uint64_t game, end
    cdef int ply
    for game in range(run.footer.games):
        end = start + log_size(word_at(run.material_summaries, game))
        if unlikely(end > run.footer.log_bytes):
            return False
        if may_reach(word_at(run.material_summaries, game), material, pieces) and passes_filter(game_filter, run, game):
            ply = first_ply_with(span(run.material_logs + start, run.material_logs + end), material, plies)
            if ply >= 0:
                put_arrival(arrivals, arrival_of(run, game, ply, 0))
        start = end
    return True


cdef bint add_digest(uint64_t* digest, const RunView* run) noexcept nogil:
    """Add the run's digest. It is a sum, so that it does not depend on how games are shared out among runs."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t log = 0
    cdef uint64_t block, game, part
    cdef GameRecord record
    cdef int size, index
    for block in range(run.blocks):
        size = read_block(run, block, entries)
        if size < 0:
            return False
        for index in range(size):
            part = mix64(entries[index].key, id_of(run, entries[index].game))
            digest[0] += mix64(part, <uint64_t>entries[index].ply << 16 | entries[index].move)
    for game in range(run.footer.games):
        record = record_of(run, game)
        part = mix64(mix64(0, record.game_id), record.summary)
        part = mix64(mix64(part, record.material_summary), load64(record.players))
        for _ in range(min(log_size(record.material_summary), run.footer.log_bytes - log)):
            part = mix64(part, run.material_logs[log])
            log += 1
        digest[0] += part
    return True
