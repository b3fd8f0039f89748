# What was measured at each main-line move, clocks and evaluations, and the blob that stores it.
# The layout is in docs/storage.md.

cdef enum:
    CLOCK_SERIES  # milliseconds left
    SPENT_SERIES  # milliseconds spent
    EVAL_SERIES  # twice the centipawns, or twice the moves to mate and one more
    DEPTH_SERIES
    SERIES_COUNT

cdef enum:
    READINGS_VERSION = 1
    MISSING = -0x7FFFFFFF
    MOST_READING = 0x7FFFFFFE

cdef struct Series:
    int size  # the plies that `values` covers; later ones are missing
    int32_t values[MOST_PLIES]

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


cdef inline bint counts_in(const Series* series, int32_t unit) noexcept nogil:
    cdef int32_t misfits = 0
    cdef int index
    if series.values[0] % unit and series.values[0] != MISSING:
        return False
    for index in range(series.size):
        misfits |= (series.values[index] % unit != 0) & (series.values[index] != MISSING)
    return not misfits


cdef inline uint8_t* write_steps(uint8_t* out, const Series* series, int32_t unit) noexcept nogil:
    cdef int64_t own_last = 0
    cdef int64_t other_last = 0
    cdef int64_t value, step
    cdef size_t index
    out = write_varint(out, unit)
    for index in range(<size_t>series.size):
        value = series.values[index]
        if unlikely(value == MISSING):
            value = own_last
            out = write_varint(out, 0)
        else:
            value = <int32_t>value // unit
            step = value - own_last
            out = write_varint(out, 1 + (2 * step ^ step >> 63))
        own_last, other_last = other_last, value
    return out


cdef uint8_t* write_series(uint8_t* out, const Series* series) noexcept nogil:
    """In the coarsest unit that loses nothing: most clocks are in whole seconds or in tenths."""
    out = write_varint(out, series.size)
    if series.size == 0:
        return out
    if counts_in(series, 1000):
        return write_steps(out, series, 1000)
    return write_steps(out, series, 100) if counts_in(series, 100) else write_steps(out, series, 1)


cdef void put_readings(Column* column, const Readings* readings) noexcept nogil:
    cdef size_t values = 0
    cdef int kind
    for kind in range(SERIES_COUNT):
        values += readings.series[kind].size
    if values == 0:
        put_null(column)
        return
    cdef uint8_t* out = begin_text(column, VARINT_SIZE * (values + 3 + 2 * SERIES_COUNT))
    if out:
        out = write_varint(out, READINGS_VERSION)
        out = write_varint(out, readings.increment + 1)
        out = write_varint(out, readings.refill_moves)
        for kind in range(SERIES_COUNT):
            out = write_series(out, &readings.series[kind])
        end_text(column, out)


cdef bint unpack_series(Series* series, Span* blob) noexcept nogil:
    cdef int64_t last[2]
    cdef int64_t size = read_varint(blob)
    cdef int64_t unit = read_varint(blob) if size else 1
    cdef int64_t code
    cdef int index
    if not 0 <= size <= MOST_PLIES or not 1 <= unit <= 1000:
        return False
    last[0] = last[1] = 0
    for index in range(size):
        code = read_varint(blob)
        if code > 0:
            last[index & 1] += unit * (code // 2 if code & 1 else -(code // 2))
        if code < 0 or not -MOST_READING <= last[index & 1] <= MOST_READING:
            return False
        series.values[index] = last[index & 1] if code else MISSING
    series.size = size
    return True


cdef bint unpack_readings(Readings* readings, Span blob) noexcept nogil:
    """Read any bytes, and say whether they were sound."""
    cdef int kind
    if read_varint(&blob) != READINGS_VERSION:
        return False
    readings.increment = read_varint(&blob) - 1
    readings.refill_moves = read_varint(&blob)
    for kind in range(SERIES_COUNT):
        if not unpack_series(&readings.series[kind], &blob):
            return False
    return readings.refill_moves >= 0 and blob.start == blob.end
