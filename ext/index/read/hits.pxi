# Listing and tallying the hits of a look-up that pass a filter, in a run that is in memory.

cdef enum:
    BATCH_ENTRIES = 256

cdef struct HitCursor:
    const Hits* hits
    const RunView* run
    const GameFilter* game_filter
    uint64_t rank
    uint64_t end
    Entry entries[BATCH_ENTRIES]


cdef inline bint may_skip(const HitCursor* cursor, size_t count) noexcept nogil:
    """Tell whether the first and the last of the next hits show that none is of a listed game."""
    cdef const Postings* postings = &cursor.hits.postings
    if cursor.game_filter.listed == NULL or not is_one_list(cursor.hits):
        return False
    cdef uint64_t first = game_at(postings, postings.first + cursor.rank)
    cdef uint64_t last = game_at(postings, postings.first + cursor.rank + count - 1)
    return last < cursor.run.end_game and not lists_any(cursor.game_filter, first, last)


cdef int read_next_hits(HitCursor* cursor) noexcept nogil:
    """Put those of the next hits that pass first in `entries`, and count them; -1 if the run is damaged."""
    cdef size_t count = min(cursor.end - cursor.rank, <uint64_t>BATCH_ENTRIES)
    cdef bint is_skipped = may_skip(cursor, count)
    cursor.rank += count
    if is_skipped:
        return 0
    if not read_hits(cursor.entries, cursor.hits, cursor.run, cursor.rank - count, count):
        return -1
    return filter_entries(cursor.game_filter, cursor.run, cursor.entries, count)


cdef inline Arrival arrival_of(const RunView* run, uint64_t game, int ply, uint32_t move) noexcept nogil:
    return Arrival(id_of(run, game), summary_of(run, game), ply, move)


cdef bint put_arrivals(Column* arrivals, HitCursor* cursor, uint64_t limit) noexcept nogil:
    cdef Entry entry
    cdef int count, index
    while cursor.rank < cursor.end and limit:
        count = read_next_hits(cursor)
        if count < 0:
            return False
        for index in range(min(<uint64_t>count, limit)):
            entry = cursor.entries[index]
            put_arrival(arrivals, arrival_of(cursor.run, entry.game, entry.ply, entry.move))
            limit -= 1
    return True


cdef bint tally_arrivals(Tallies* tallies, HitCursor* cursor) noexcept nogil:
    cdef RunView run = cursor.run[0]  # a copy is known not to change
    cdef Entry entry
    cdef int count, index
    while cursor.rank < cursor.end:
        count = read_next_hits(cursor)
        if count < 0:
            return False
        for index in range(count):
            entry = cursor.entries[index]
            tally_game(tallies, entry.move, id_of(&run, entry.game), summary_of(&run, entry.game))
    return True


cdef bint add_totals(Tallies* tallies, const Hits* hits, const RunView* run) noexcept nogil:
    """Add the stored totals of the view's parts. Return false if the position is not popular enough to have any."""
    cdef size_t count = hits.postings.header.totals if is_one_list(hits) else 0
    cdef size_t index
    cdef Tally tally
    for index in range(count):
        memcpy(&tally, hits.postings.totals + index * sizeof(Tally), sizeof(Tally))
        if run.first_part <= tally.part < run.end_part:
            add_tally(tallies, &tally)
    return count > 0
