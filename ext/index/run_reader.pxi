# Looking things up in an index run.

cdef inline bint comes_before(uint64_t key, uint64_t bound, bint or_equal) noexcept nogil:
    return key < bound or (or_equal and key == bound)


cdef int64_t entries_before(const RunView* run, uint64_t key, bint or_equal) noexcept nogil:
    """How many entries have a smaller key; -1 if the run is damaged. The fences leave one block to read."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t low = 0
    cdef uint64_t high = run.blocks
    cdef uint64_t middle
    while low < high:
        middle = (low + high) // 2
        if comes_before(fence_at(run, middle).first_key, key, or_equal):
            low = middle + 1
        else:
            high = middle
    if low == 0:
        return 0
    cdef int size = read_block(run, low - 1, entries)
    if size < 0:
        return -1
    while size and not comes_before(entries[size - 1].key, key, or_equal):
        size -= 1
    return (low - 1) * BLOCK_ENTRIES + size


cdef struct Walk:  # through one key's entries, which rise by game
    const RunView* run
    uint64_t rank
    uint64_t end
    const Sieve* sieve
    Entry entries[BLOCK_ENTRIES]


cdef inline bint may_skip_block(const Walk* walk, uint64_t block) noexcept nogil:
    """Its first entry and the next block's may show that it has none of a few listed games."""
    cdef Entry first, following
    if walk.sieve.listed == NULL or (block + 1) * BLOCK_ENTRIES >= walk.end or walk.rank % BLOCK_ENTRIES:
        return False
    if read_entries(walk.run, block, &first, 1) != 1 or read_entries(walk.run, block + 1, &following, 1) != 1:
        return False
    return not lists_any(walk.sieve, first.game, following.game)


cdef int walk_on(Walk* walk) noexcept nogil:
    """Put the next block's wanted entries first in `entries`, and count them; -1 if the block is damaged."""
    cdef uint64_t block = walk.rank // BLOCK_ENTRIES
    cdef uint64_t end = min((block + 1) * BLOCK_ENTRIES, walk.end)
    cdef size_t first = walk.rank % BLOCK_ENTRIES
    cdef bint is_skipped = may_skip_block(walk, block)
    cdef size_t size = end - walk.rank
    walk.rank = end
    if is_skipped:
        return 0
    if read_block(walk.run, block, walk.entries) < 0:
        return -1
    if first:
        memmove(walk.entries, &walk.entries[first], size * sizeof(Entry))
    return sift(walk.sieve, walk.run, walk.entries, size)


cdef inline Arrival arrival_of(const RunView* run, uint64_t game, int ply, uint32_t move) noexcept nogil:
    return Arrival(id_of(run, game), facts_of(run, game), ply, move)


cdef bint put_arrivals(Column* arrivals, Walk* walk, uint64_t limit) noexcept nogil:
    cdef Entry entry
    cdef int count, index
    while walk.rank < walk.end and limit:
        count = walk_on(walk)
        if count < 0:
            return False
        for index in range(min(<uint64_t>count, limit)):
            entry = walk.entries[index]
            put_arrival(arrivals, arrival_of(walk.run, entry.game, entry.ply, entry.move))
            limit -= 1
    return True


cdef bint tally_arrivals(Tallies* tallies, Walk* walk) noexcept nogil:
    cdef RunView run = walk.run[0]  # a copy is known not to change
    cdef Entry entry
    cdef int count, index
    while walk.rank < walk.end:
        count = walk_on(walk)
        if count < 0:
            return False
        for index in range(count):
            entry = walk.entries[index]
            tally_game(tallies, entry.move, id_of(&run, entry.game), facts_of(&run, entry.game))
    return True


cdef bint add_totals(Tallies* tallies, const RunView* run, uint64_t key) noexcept nogil:
    """False if the key is not popular enough to have any."""
    cdef uint64_t low = 0
    cdef uint64_t high = run.footer.totals
    cdef uint64_t middle
    cdef Tally tally
    while low < high:
        middle = (low + high) // 2
        if load64(run.totals + middle * sizeof(Tally)) < key:
            low = middle + 1
        else:
            high = middle
    while high < run.footer.totals and load64(run.totals + high * sizeof(Tally)) == key:
        memcpy(&tally, run.totals + high * sizeof(Tally), sizeof(Tally))
        add_tally(tallies, &tally)
        high += 1
    return high > low


cdef bint put_games_with(
    Column* arrivals, const RunView* run, const Sieve* sieve, const ArmyRange* army, int plies
) noexcept nogil:
    cdef uint64_t men = max_men(army)
    cdef uint64_t start = 0
    cdef uint64_t game, end
    cdef int ply
    for game in range(run.footer.games):
        end = start + bit_field(word_at(run.summaries, game), TRAIL_SIZE, LAST_MEN)
        if unlikely(end > run.footer.trail_bytes):
            return False
        if may_reach(word_at(run.summaries, game), army, men) and passes(sieve, run, game):
            ply = first_ply_with(span(run.trails + start, run.trails + end), army, plies)
            if ply >= 0:
                put_arrival(arrivals, arrival_of(run, game, ply, 0))
        start = end
    return True


cdef bint add_digest(uint64_t* digest, const RunView* run) noexcept nogil:
    """A sum, so that it does not depend on how games are shared out among runs."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t trail = 0
    cdef uint64_t block, game, part
    cdef Listing listing
    cdef int size, index
    for block in range(run.blocks):
        size = read_block(run, block, entries)
        if size < 0:
            return False
        for index in range(size):
            part = mix64(entries[index].key, id_of(run, entries[index].game))
            digest[0] += mix64(part, <uint64_t>entries[index].ply << 16 | entries[index].move)
    for game in range(run.footer.games):
        listing = listing_of(run, game)
        part = mix64(mix64(0, listing.game_id), listing.facts)
        part = mix64(mix64(part, listing.summary), load64(listing.players))
        for _ in range(min(bit_field(listing.summary, TRAIL_SIZE, LAST_MEN), run.footer.trail_bytes - trail)):
            part = mix64(part, run.trails[trail])
            trail += 1
        digest[0] += part
    return True
