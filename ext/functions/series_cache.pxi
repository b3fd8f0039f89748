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
    """Hash the blob in two lanes, since one would wait for its own multiplications."""
    cdef uint64_t key = mix64(1, <size_t>column.of_move ^ <size_t>column.of_readings)
    cdef uint64_t other = mix64(2, size_of(blob))
    cdef uint8_t padded[16]
    if size_of(blob) < 16:
        memset(padded, 0, 16)
        write_span(padded, blob)
        blob = span(padded, padded + 16)
    while size_of(blob) > 16:
        key, other = mix64(key, load64(blob.start)), mix64(other, load64(blob.start + 8))
        blob.start += 16
    return mix64(mix64(key, load64(blob.end - 16)), mix64(other, load64(blob.end - 8)))


cdef bint walk_moves(CachedSeries* series, uint64_t* words, MoveStep step, Span blob) noexcept nogil:
    cdef Move moves[MAX_PLIES]
    cdef Walk walk
    cdef Replay* game = &walk.game
    cdef size_t ply
    if not open_replay(game, blob) or game.plies > MAX_PLIES:
        return False
    if game.plies <= series.plies:
        series.plies, series.answers_up_to = game.plies, MAX_PLIES
    read_codes(moves, game.codes, series.plies)
    cdef PlainRun run = plain_run_for(step) if is_orthodox(&game.board) else <PlainRun>NULL
    while game.ply < series.plies:
        ply = game.ply
        if run:  # all but the last, which the step takes
            ply += play_plain_run(run, &game.board, &moves[ply], series.plies - 1 - ply, words + ply)
        if unlikely(game.match_moves.start != NULL):
            catch_up_with_partner(game)
        game.ply = ply + 1
        if not is_undamaged(&game.board, moves[ply]):
            return False
        words[ply] = step(&walk, moves[ply])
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
