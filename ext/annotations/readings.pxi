# Holding a game's readings: the clock times and evaluations of its main-line moves.

cdef enum:
    CLOCK_SERIES  # milliseconds left
    SPENT_SERIES  # milliseconds spent
    EVAL_SERIES  # twice the centipawns, or twice the moves to mate and one more
    DEPTH_SERIES
    SERIES_COUNT

cdef enum Form:  # how a reading was written; each has its row in forms.pxi
    PLAIN_FORM  # [%clk 0:02:59], [%emt 0:00:07], [%eval 0.31], and TCEC's fields
    SHORT_CLOCK  # [%clk 1:30] and [%clk 0:25.08]
    BARE_TIME  # {0:02:58}
    TIMESTAMP  # [%timestamp 16]
    ENGINE_TIME  # the 4 of +0.28/17 4
    PROFILE  # [%evp 0,2,19,31,19]
    WHOLE_EVAL  # [%eval 27]
    CENTIPAWN_EVAL  # [%eval 27,21]
    RUNNER_EVAL  # +0.35/17 1.1s
    INTERFACE_EVAL  # +0.28/17 4
    FORM_COUNT

cdef enum:  # series that last only while a game is parsed: values in ambiguous forms, as they were written
    RAW_SHORT_CLOCKS = SERIES_COUNT
    RAW_BARE_TIMES
    RAW_TIMESTAMPS
    RAW_ENGINE_TIMES
    RAW_PROFILE
    EVAL_FORM_SERIES  # the Form of each evaluation that is not plain
    RAW_SERIES_END

cdef enum:  # the moves that got no increment
    ODD_PLIES = 1
    EVEN_PLIES = 2
    LAST_PLY = 4

cdef enum:
    MISSING = -0x7FFFFFFF
    MAX_READING = 0x7FFFFFFE

cdef struct Series:
    int size  # the plies that `values` covers; later ones are missing
    int32_t values[MAX_PLIES + GROUP_SIZE]

cdef struct Readings:
    int64_t increment  # -1 where the time spent does not follow from the clocks
    int64_t refill_moves
    int without_increment
    # The rest is for reading a game, and is not stored.
    int forms  # a bit for each Form that was met
    int unsettled  # a bit for each Form that the game did not settle
    int hints
    int plies  # of the main line
    Span first_texts[<int>FORM_COUNT]  # where each Form was first met
    int first_plies[<int>FORM_COUNT]
    TimeControl control
    Series series[RAW_SERIES_END]


cdef inline void clear_readings(Readings* readings) noexcept nogil:
    cdef int kind
    for kind in range(SERIES_COUNT):
        readings.series[kind].size = 0
    if unlikely(readings.forms | readings.hints):
        readings.forms = readings.unsettled = readings.hints = 0
        for kind in range(SERIES_COUNT, RAW_SERIES_END):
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
    """Append a value and tell whether it was taken. Plies must rise, and a value must be small enough to store."""
    cdef Series* series = &readings.series[kind]
    if unlikely(ply <= series.size or not -MAX_READING <= value <= MAX_READING):
        return False
    if unlikely(series.size < ply - 1):
        leave_gap(series, ply - 1)
    series.values[ply - 1] = value
    series.size = ply
    return True


cdef inline void set_reading(Readings* readings, int kind, int ply, int32_t value) noexcept nogil:
    """Set the value at any ply from 1 to MAX_PLIES, over whatever was there."""
    cdef Series* series = &readings.series[kind]
    if ply <= series.size or value != MISSING:
        leave_gap(series, ply)
        series.values[ply - 1] = value


cdef void trim_series(Series* series) noexcept nogil:
    while series.size and series.values[series.size - 1] == MISSING:
        series.size -= 1


cdef int count_readings(const Series* series) noexcept nogil:
    cdef int count = 0
    cdef int index
    for index in range(series.size):
        count += series.values[index] != MISSING
    return count


cdef int first_ply_with_reading(const Series* series, int ply) noexcept nogil:
    """Return the same side's first ply, from this one on, that has a value; 0 if there is none."""
    while ply <= series.size and series.values[ply - 1] == MISSING:
        ply += 2
    return ply if ply <= series.size else 0


cdef inline int side_of_ply(int ply) noexcept nogil:
    return ODD_PLIES if ply & 1 else EVEN_PLIES


cdef inline int64_t increment_at(const Readings* readings, int ply) noexcept nogil:
    if likely(not readings.without_increment):
        return readings.increment
    cdef int moves = side_of_ply(ply) | (LAST_PLY if ply == readings.series[CLOCK_SERIES].size else 0)
    return 0 if readings.without_increment & moves else readings.increment


cdef int64_t elapsed_at(const Readings* readings, int ply) noexcept nogil:
    """Return the milliseconds spent on a move, as recorded or as the clocks show; else MISSING."""
    cdef int64_t spent = reading_at(readings, SPENT_SERIES, ply)
    cdef int64_t before = reading_at(readings, CLOCK_SERIES, ply - 2)
    cdef int64_t after = reading_at(readings, CLOCK_SERIES, ply)
    if spent != MISSING or before == MISSING or after == MISSING or readings.increment < 0:
        return spent
    if readings.refill_moves and (ply + 1) // 2 % readings.refill_moves == 0:
        return MISSING
    spent = before + increment_at(readings, ply) - after
    return spent if spent >= 0 else MISSING
