# What was measured at each main-line move: clocks and evaluations.

cdef enum:
    CLOCK_SERIES  # milliseconds left
    SPENT_SERIES  # milliseconds spent
    EVAL_SERIES  # twice the centipawns, or twice the moves to mate and one more
    DEPTH_SERIES
    SERIES_COUNT

cdef enum:
    MISSING = -0x7FFFFFFF
    MOST_READING = 0x7FFFFFFE

cdef struct Series:
    int size  # the plies that `values` covers; later ones are missing
    int32_t values[MOST_PLIES + GROUP_SIZE]

cdef struct Readings:
    int64_t increment  # -1 where the time spent does not follow from the clocks
    int64_t refill_moves
    Series series[SERIES_COUNT]


cdef inline void clear_readings(Readings* readings) noexcept nogil:
    cdef int kind
    for kind in range(SERIES_COUNT):
        readings.series[kind].size = 0


cdef inline bint has_readings(const Readings* readings) noexcept nogil:
    cdef int kind
    for kind in range(SERIES_COUNT):
        if readings.series[kind].size:
            return True
    return False


cdef inline int32_t reading_at(const Readings* readings, int kind, int ply) noexcept nogil:
    return readings.series[kind].values[ply - 1] if 0 < ply <= readings.series[kind].size else MISSING


cdef void leave_gap(Series* series, int size) noexcept nogil:
    while series.size < size:
        series.values[series.size] = MISSING
        series.size += 1


cdef inline bint record_reading(Readings* readings, int kind, int ply, int64_t value) noexcept nogil:
    """Plies must come in order. Refuses a second value for one ply, and one too large to store."""
    cdef Series* series = &readings.series[kind]
    if unlikely(ply <= series.size or not -MOST_READING <= value <= MOST_READING):
        return False
    if unlikely(series.size < ply - 1):
        leave_gap(series, ply - 1)
    series.values[ply - 1] = value
    series.size = ply
    return True


cdef int64_t elapsed_at(const Readings* readings, int ply) noexcept nogil:
    """The milliseconds spent on a move, as recorded or as the clocks show; else MISSING."""
    cdef int64_t spent = reading_at(readings, SPENT_SERIES, ply)
    cdef int64_t before = reading_at(readings, CLOCK_SERIES, ply - 2)
    cdef int64_t after = reading_at(readings, CLOCK_SERIES, ply)
    if spent != MISSING or before == MISSING or after == MISSING or readings.increment < 0:
        return spent
    if readings.refill_moves and (ply + 1) // 2 % readings.refill_moves == 0:
        return MISSING
    spent = before + readings.increment - after
    return spent if spent >= 0 else MISSING
