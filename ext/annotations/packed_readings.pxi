# Writing and reading the blob of a game's clocks and evaluations. The layout is in docs/binary-formats.md.

cdef enum:
    READINGS_VERSION = 2
    UNEVEN_READINGS_VERSION = 3  # only for a game in which some moves got no increment
    SERIES_HEADER_SIZE = 4 * VARINT_SIZE
    WIDTH_COUNT = 16

cdef uint8_t STEP_WIDTHS[WIDTH_COUNT]
cdef uint8_t WIDTH_NUMBERS[33]  # of the first width that has so many bits

cdef struct SeriesEncoder:  # working memory for packing one series
    int32_t unit
    int32_t floor  # in units
    uint32_t heights[2 + MAX_PLIES + GROUP_SIZE]  # above the floor; 0 if missing. Two copies of the first lead
    uint32_t steps[MAX_PLIES + GROUP_SIZE]


cdef void init_step_widths() noexcept nogil:
    cdef int bits
    STEP_WIDTHS[:] = [0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 18, 23, 32]
    for bits in range(1, 33):
        WIDTH_NUMBERS[bits] = WIDTH_NUMBERS[bits - 1] + (STEP_WIDTHS[WIDTH_NUMBERS[bits - 1]] < bits)


cdef inline uint32_t zigzag(uint32_t difference) noexcept nogil:
    return difference << 1 ^ <uint32_t>(<int32_t>difference >> 31)


cdef inline uint32_t from_zigzag(uint32_t code) noexcept nogil:
    return code >> 1 ^ -(code & 1)


cdef inline bint compute_heights(SeriesEncoder* encoder, const Series* series, int32_t unit) noexcept nogil:
    """Compute the series' floor and heights in this unit. Return false if the unit would lose precision."""
    cdef size_t size = series.size
    cdef uint32_t* heights = &encoder.heights[2]
    cdef int32_t least = MAX_READING
    cdef int32_t remainders = 0
    cdef int32_t value
    cdef size_t index
    if series.values[0] % unit and series.values[0] != MISSING:
        return False
    for index in range(size):
        value = series.values[index]
        heights[index] = value // unit
        remainders |= (value - <int32_t>heights[index] * unit) & -<int32_t>(value != MISSING)
        least = min(least, value ^ -<int32_t>(value == MISSING))  # which makes MISSING the greatest
    encoder.unit, encoder.floor = unit, least // unit - 1
    cdef uint32_t floor = encoder.floor
    for index in range(size):
        heights[index] = (heights[index] - floor) & -<uint32_t>(series.values[index] != MISSING)
    heights[-2] = heights[-1] = heights[0]
    return not remainders


cdef inline uint8_t* write_steps(uint8_t* out, SeriesEncoder* encoder, size_t size) noexcept nogil:
    cdef size_t groups = group_count(size)
    cdef uint8_t* widths = out
    cdef uint32_t* steps = encoder.steps
    cdef uint64_t all_bits
    cdef const uint32_t* group
    cdef size_t index, number
    cdef size_t bits = 0
    cdef size_t pair = 0
    for index in range(GROUP_SIZE * groups):
        steps[index] = zigzag(encoder.heights[index + 2] - encoder.heights[index])
    memset(&steps[size], 0, GROUP_SIZE * sizeof(uint32_t))
    out += (groups + 1) // 2
    for index in range(groups):
        group = &steps[GROUP_SIZE * index]
        all_bits = load64(group) | load64(group + 2) | load64(group + 4) | load64(group + 6)
        number = WIDTH_NUMBERS[msb(2 * <uint64_t><uint32_t>(all_bits | all_bits >> 32) + 1)]
        pair = pair >> 4 | number << 4
        widths[index // 2] = pair >> (4 & ~(index << 2))
        bits = STEP_WIDTHS[number]
        pack_group(out, group, bits)
        out += bits
    return out - (GROUP_SIZE * groups - size) * bits // 8


cdef uint8_t* write_series(uint8_t* out, const Series* series, SeriesEncoder* encoder) noexcept nogil:
    """Write a series in the coarsest unit that loses nothing: most clocks are in whole seconds or in tenths."""
    out = write_varint(out, series.size)
    if series.size == 0:
        return out
    if not compute_heights(encoder, series, 1000) and not compute_heights(encoder, series, 100):
        compute_heights(encoder, series, 1)
    out = write_varint(write_varint(out, encoder.unit), zigzag(encoder.floor))
    return write_steps(write_varint(out, encoder.heights[0]), encoder, series.size)


cdef void put_readings(Column* column, const Readings* readings, SeriesEncoder* scratch) noexcept nogil:
    cdef size_t values = 0
    cdef int kind
    for kind in range(SERIES_COUNT):
        values += readings.series[kind].size
    if values == 0:
        put_null(column)
        return
    cdef uint8_t* out = begin_text(column, 5 * values + (1 + SERIES_COUNT) * SERIES_HEADER_SIZE + GROUP_ROOM)
    if out:
        out = write_varint(out, UNEVEN_READINGS_VERSION if readings.without_increment else READINGS_VERSION)
        out = write_varint(out, readings.increment + 1)
        out = write_varint(out, readings.refill_moves)
        if readings.without_increment:
            out = write_varint(out, readings.without_increment)
        for kind in range(SERIES_COUNT):
            out = write_series(out, &readings.series[kind], scratch)
        end_text(column, out)


cdef bint read_steps(uint32_t* steps, size_t size, Span* blob) noexcept nogil:
    """Unpack `size` steps, and tell whether the blob had them all. It may write a whole last group."""
    cdef size_t groups = group_count(size)
    cdef Cursor widths = blob.start
    cdef uint8_t padded[GROUP_ROOM]
    cdef size_t index, bits, taken
    if size_of(blob[0]) < (groups + 1) // 2:
        return False
    blob.start += (groups + 1) // 2
    for index in range(groups):
        bits = STEP_WIDTHS[widths[index // 2] >> 4 * (index & 1) & 15]
        taken = (min(<size_t>GROUP_SIZE, size - GROUP_SIZE * index) * bits + 7) // 8
        if likely(size_of(blob[0]) >= bits + 8):
            unpack_group(steps + GROUP_SIZE * index, blob.start, bits)
        elif size_of(blob[0]) >= taken:
            memset(padded, 0, GROUP_ROOM)
            memcpy(padded, blob.start, taken)
            unpack_group(steps + GROUP_SIZE * index, padded, bits)
        else:
            return False
        blob.start += taken
    return True


cdef bint unpack_series(Series* series, Span* blob) noexcept nogil:
    cdef int64_t size = read_varint(blob)
    series.size = 0
    if size == 0:
        return True
    cdef int64_t unit = read_varint(blob)
    cdef int64_t floor = read_varint(blob)
    cdef int64_t first = read_varint(blob)
    cdef uint32_t* steps = <uint32_t*>series.values
    if not 0 < size <= MAX_PLIES or not 1 <= unit <= 1000 or (floor | first) >> 32:
        return False
    if not read_steps(steps, size, blob):
        return False
    floor = <int32_t>from_zigzag(floor)
    cdef uint32_t own = first
    cdef uint32_t other = first
    cdef bint all_fit = True
    cdef int64_t value
    cdef size_t index
    for index in range(<size_t>size):
        own, other = other, own + from_zigzag(steps[index])
        value = unit * (floor + other)
        all_fit &= (other == 0) | (<uint64_t>(value + MAX_READING) <= 2 * <uint64_t>MAX_READING)
        series.values[index] = value if other else <int64_t>MISSING
    series.size = size
    return all_fit


cdef inline const char* damaged_readings() noexcept nogil:
    return b"the blob is not packed clocks and evaluations, or is damaged"


cdef bint unpack_readings(Readings* readings, Span blob) noexcept nogil:
    """Unpack a blob, which may be any bytes, and tell whether it was valid."""
    cdef int kind
    cdef int64_t version = read_varint(&blob)
    if version != READINGS_VERSION and version != UNEVEN_READINGS_VERSION:
        return False
    readings.increment = read_varint(&blob) - 1
    readings.refill_moves = read_varint(&blob)
    cdef int64_t without_increment = read_varint(&blob) if version == UNEVEN_READINGS_VERSION else 0
    if not 0 <= without_increment <= ODD_PLIES | EVEN_PLIES | LAST_PLY:
        return False
    readings.without_increment = without_increment
    for kind in range(SERIES_COUNT):
        if not unpack_series(&readings.series[kind], &blob):
            return False
    return readings.refill_moves >= 0 and blob.start == blob.end
