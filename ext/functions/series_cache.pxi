# The series that a thread has made lately.
#
# SQL asks for one column of some two dozen games, then for the next column of the same games, and again after a filter.
# With this they share one replay.

cdef enum:
    CACHE_SLOT_BITS = 10
    CACHE_WORDS = 1 << 15  # more than MAX_PLIES, and few enough to stay in the processor's cache

cdef struct CachedSeries:
    uint64_t key  # a hash of the blob and the step
    uint16_t start
    uint16_t plies  # those that have a word; any later one is NULL
    uint16_t answers_up_to

cdef struct SeriesCache:
    size_t used
    CachedSeries slots[1 << CACHE_SLOT_BITS]
    uint64_t words[CACHE_WORDS]


cdef uint64_t series_key(const PlyColumn* column, Span blob) noexcept nogil:
    cdef uint64_t key = mix64(<size_t>column.of_move ^ <size_t>column.of_readings, size_of(blob))
    cdef uint64_t rest = 0
    while size_of(blob) >= 8:
        key = mix64(key, load64(blob.start))
        blob.start += 8
    memcpy(&rest, blob.start, size_of(blob))
    return mix64(key, rest)


cdef bint walk_moves(CachedSeries* series, uint64_t* words, MoveStep step, Span blob) noexcept nogil:
    cdef Walk walk
    cdef Move move
    cdef size_t index
    if not open_replay(&walk.game, blob) or walk.game.plies > MAX_PLIES:
        return False
    if walk.game.plies <= series.plies:
        series.plies, series.answers_up_to = walk.game.plies, MAX_PLIES
    for index in range(series.plies):
        move = next_move(&walk.game)
        if unlikely(not is_legal(&walk.game.board, move)):
            return False
        words[index] = step(&walk, move)
    return True


cdef bint walk_readings(uint64_t* words, int plies, ReadingStep step, Span blob, Readings* readings) noexcept nogil:
    cdef int index
    if not unpack_readings(readings, blob):
        return False
    for index in range(plies):
        words[index] = step(readings, index + 1)
    return True


cdef const CachedSeries* series_of(
    SeriesCache* cache, const PlyColumn* column, Span blob, size_t plies, Readings* scratch
) noexcept nogil:
    """Return a column's series for a game's first plies, of at most MAX_PLIES; NULL if the blob is damaged."""
    cdef uint64_t key = series_key(column, blob)
    cdef CachedSeries* slot = &cache.slots[key >> (64 - CACHE_SLOT_BITS)]
    if slot.key == key and slot.answers_up_to >= plies:
        return slot
    if cache.used + plies >= CACHE_WORDS:
        memset(cache.slots, 0, sizeof(cache.slots))
        cache.used = 0
    cdef CachedSeries series = CachedSeries(key, cache.used, plies, plies)
    cdef uint64_t* words = &cache.words[cache.used]
    if column.of_move:
        if not walk_moves(&series, words, column.of_move, blob):
            return NULL
    elif not walk_readings(words, plies, column.of_readings, blob, scratch):
        return NULL
    cache.used += series.plies
    slot[0] = series
    return slot
