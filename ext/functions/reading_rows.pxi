# Writing a game's clocks and evaluations as a row for each move. It goes a column at a time, so the loops vectorise.

cdef struct ReadingColumns:
    Column clock_before
    Column clock
    Column elapsed
    Column eval_cp_before
    Column eval_cp
    Column eval_mate_before
    Column eval_mate
    Column eval_depth

cdef struct SeriesWindow:  # the part of a series that falls on a game's rows
    const int32_t* values
    size_t first_row
    size_t size
    size_t rows


cdef void declare_readings(ReadingColumns* columns) noexcept nogil:
    declare_number(&columns.clock_before, b"clock_before", 8)
    declare_number(&columns.clock, b"clock", 8)
    declare_number(&columns.elapsed, b"elapsed", 8)
    declare_number(&columns.eval_cp_before, b"eval_cp_before", 4)
    declare_number(&columns.eval_cp, b"eval_cp", 4)
    declare_number(&columns.eval_mate_before, b"eval_mate_before", 4)
    declare_number(&columns.eval_mate, b"eval_mate", 4)
    declare_number(&columns.eval_depth, b"eval_depth", 4)


cdef inline SeriesWindow window_on(const Series* series, size_t plies, size_t plies_back) noexcept nogil:
    cdef size_t first = min(plies_back, plies)
    return SeriesWindow(&series.values[0], first, min(<size_t>series.size, plies - first), plies)


cdef inline uint8_t* add_null_rows(Column* column, size_t rows) noexcept nogil:
    """Add NULL rows and return their part of `present`; NULL if the column is not wanted, or without memory."""
    if not column.is_wanted or not rows or not reserve_rows(column, column.rows + rows):
        return NULL
    memset(column.values + column.rows * column.width, 0, rows * column.width)
    memset(column.present + column.rows, 0, rows)
    column.rows += rows
    column.nulls += rows
    return column.present + column.rows - rows


cdef void put_seconds(Column* column, SeriesWindow millis) noexcept nogil:
    cdef uint8_t* present = add_null_rows(column, millis.rows)
    if present == NULL:
        return
    cdef double* seconds = <double*>column.values + (present - column.present) + millis.first_row
    cdef uint32_t count = 0
    cdef int32_t value
    cdef size_t index
    present += millis.first_row
    for index in range(millis.size):
        value = millis.values[index]
        seconds[index] = (value & -<int32_t>(value != MISSING)) / 1000.0
        present[index] = value != MISSING
        count += value != MISSING
    column.nulls -= count


cdef void put_integers(Column* column, SeriesWindow readings, int flag_bits, int32_t flag) noexcept nogil:
    """Add the readings whose low `flag_bits` equal `flag`, without those bits. The others are NULL."""
    cdef uint8_t* present = add_null_rows(column, readings.rows)
    if present == NULL:
        return
    cdef int32_t* numbers = <int32_t*>column.values + (present - column.present) + readings.first_row
    cdef uint32_t count = 0
    cdef int32_t value, is_wanted
    cdef size_t index
    present += readings.first_row
    for index in range(readings.size):
        value = readings.values[index]
        is_wanted = (value != MISSING) & (value & ((1 << flag_bits) - 1) == flag)
        numbers[index] = value >> flag_bits & -is_wanted
        present[index] = is_wanted
        count += is_wanted
    column.nulls -= count


cdef void put_elapsed(Column* column, const Readings* readings, size_t plies) noexcept nogil:
    cdef size_t known = max(readings.series[CLOCK_SERIES].size, readings.series[SPENT_SERIES].size)
    cdef uint8_t* present = add_null_rows(column, plies)
    cdef int64_t millis
    cdef size_t index
    for index in range(min(known, plies) if present else 0):
        millis = elapsed_at(readings, index + 1)
        if millis != MISSING:
            (<double*>column.values)[present - column.present + index] = millis / 1000.0
            present[index] = True
            column.nulls -= 1


cdef void put_move_readings(ReadingColumns* columns, const Readings* readings, size_t plies) noexcept nogil:
    cdef const Series* clocks = &readings.series[CLOCK_SERIES]
    cdef const Series* evaluations = &readings.series[EVAL_SERIES]
    put_seconds(&columns.clock_before, window_on(clocks, plies, 2))
    put_seconds(&columns.clock, window_on(clocks, plies, 0))
    put_elapsed(&columns.elapsed, readings, plies)
    put_integers(&columns.eval_cp_before, window_on(evaluations, plies, 1), 1, 0)
    put_integers(&columns.eval_cp, window_on(evaluations, plies, 0), 1, 0)
    put_integers(&columns.eval_mate_before, window_on(evaluations, plies, 1), 1, 1)
    put_integers(&columns.eval_mate, window_on(evaluations, plies, 0), 1, 1)
    put_integers(&columns.eval_depth, window_on(&readings.series[DEPTH_SERIES], plies, 0), 0, 0)
