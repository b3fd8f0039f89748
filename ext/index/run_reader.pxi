# Looking things up in an index run.

cdef struct Wanted:  # rising game ids that a search is held to
    const int64_t* next  # NULL if it is held to none
    const int64_t* end


cdef inline bint is_wanted(Wanted* wanted, int64_t game_id) noexcept nogil:
    """Ids must be asked about in order."""
    if wanted.next == NULL:
        return True
    while wanted.next < wanted.end and wanted.next[0] < game_id:
        wanted.next += 1
    return wanted.next < wanted.end and wanted.next[0] == game_id


cdef Wanted wanted_among(const int64_t[::1] game_ids) noexcept:
    if game_ids is None:
        return Wanted(NULL, NULL)
    return Wanted(&game_ids[0], &game_ids[0] + game_ids.shape[0])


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


cdef inline bint has_none_wanted(const RunView* run, uint64_t block, uint64_t end, Wanted wanted) noexcept nogil:
    """One key's entries rise by game, so the next block's first entry may show that this one need not be read."""
    cdef Entry following
    if wanted.next == wanted.end:
        return wanted.next != NULL
    if (block + 1) * BLOCK_ENTRIES >= end or read_entries(run, block + 1, &following, 1) != 1:
        return False
    return id_of(run, following.game) <= wanted.next[0]


cdef bint put_arrivals(
    Column* arrivals, const RunView* run, uint64_t rank, uint64_t end, Wanted wanted, uint64_t limit
) noexcept nogil:
    cdef Entry entries[BLOCK_ENTRIES]
    cdef const Entry* entry
    cdef uint64_t block, block_end
    while rank < end and limit:
        block = rank // BLOCK_ENTRIES
        block_end = min((block + 1) * BLOCK_ENTRIES, end)
        if has_none_wanted(run, block, end, wanted):
            rank = block_end
        elif read_block(run, block, entries) < 0:
            return False
        while rank < block_end and limit:
            entry = &entries[rank % BLOCK_ENTRIES]
            rank += 1
            if is_wanted(&wanted, id_of(run, entry.game)):
                put_arrival(arrivals, Arrival(id_of(run, entry.game), facts_of(run, entry.game), entry.ply, entry.move))
                limit -= 1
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


cdef bint put_games_with(Column* arrivals, const RunView* run, const ArmyRange* army, int plies) noexcept nogil:
    cdef uint64_t men = most_men(army)
    cdef uint64_t start = 0
    cdef uint64_t game, facts, end
    cdef int ply
    for game in range(run.footer.games):
        facts = facts_of(run, game)
        end = start + fact(facts, TRAIL_SIZE_FACT, LAST_MEN_FACT)
        if unlikely(end > run.footer.trail_bytes):
            return False
        if may_reach(facts, army, men):
            ply = first_ply_with(span(run.trails + start, run.trails + end), army, plies)
            if ply >= 0:
                put_arrival(arrivals, Arrival(id_of(run, game), facts, ply, 0))
        start = end
    return True


cdef bint add_digest(uint64_t* digest, const RunView* run) noexcept nogil:
    """A sum, so that it does not depend on how games are shared out among runs."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t trail = 0
    cdef uint64_t block, game, part
    cdef int size, index
    for block in range(run.blocks):
        size = read_block(run, block, entries)
        if size < 0:
            return False
        for index in range(size):
            part = stirred(entries[index].key, id_of(run, entries[index].game))
            digest[0] += stirred(part, <uint64_t>entries[index].ply << 16 | entries[index].move)
    for game in range(run.footer.games):
        part = stirred(stirred(0, id_of(run, game)), facts_of(run, game))
        for _ in range(min(fact(facts_of(run, game), TRAIL_SIZE_FACT, LAST_MEN_FACT), run.footer.trail_bytes - trail)):
            part = stirred(part, run.trails[trail])
            trail += 1
        digest[0] += part
    return True


cdef Memory export_arrivals(Column* arrivals, bint is_sound):
    cdef Memory memory = export_records(arrivals)
    if not is_sound:
        raise ValueError(BAD_BLOCK.decode())
    return memory


cdef class Run:
    cdef const uint8_t[::1] data
    cdef RunView view

    def __cinit__(self, const uint8_t[::1] data not None):
        self.data = data
        if not data.shape[0] or not open_run(&self.view, span(&data[0], &data[0] + data.shape[0])):
            raise ValueError("it is not an index run")

    cdef (int64_t, int64_t) ranks_of(self, uint64_t key) except *:
        cdef int64_t first, end
        with nogil:
            first = entries_before(&self.view, index_key(key), False)
            end = entries_before(&self.view, index_key(key), True)
        if not 0 <= first <= end:
            raise ValueError(BAD_BLOCK.decode())
        return first, end

    def count(self, int64_t key):
        first, end = self.ranks_of(key)
        return end - first

    def arrivals(self, int64_t key, const int64_t[::1] game_ids=None, limit=None):
        cdef Column arrivals
        cdef Wanted wanted = wanted_among(game_ids)
        cdef int64_t first, end
        cdef bint is_sound
        first, end = self.ranks_of(key)
        cdef uint64_t most = end - first if limit is None else limit
        declare_text(&arrivals, b"")
        with nogil:
            is_sound = put_arrivals(&arrivals, &self.view, first, end, wanted, most)
        return export_arrivals(&arrivals, is_sound)

    def add_totals(self, MoveTallies tallies not None, int64_t key):
        return add_totals(&tallies.tallies, &self.view, index_key(key))

    def games_with(self, bytes least, bytes most, int plies):
        cdef ArmyRange army
        cdef Column arrivals
        cdef bint is_sound
        if not len(least) == len(most) == sizeof(Army):
            raise ValueError("an army has a byte for each of 16 pieces")
        memcpy(&army.least, <const char*>least, sizeof(Army))
        memcpy(&army.most, <const char*>most, sizeof(Army))
        declare_text(&arrivals, b"")
        with nogil:
            is_sound = put_games_with(&arrivals, &self.view, &army, plies)
        return export_arrivals(&arrivals, is_sound)

    def digest(self):
        cdef uint64_t digest = 0
        cdef bint is_sound
        with nogil:
            is_sound = add_digest(&digest, &self.view)
        if not is_sound:
            raise ValueError(BAD_BLOCK.decode())
        return digest
