# A game's clocks and evaluations as a row a move.

cdef struct ReadingColumns:
    Column clock_before
    Column clock
    Column elapsed
    Column eval_cp_before
    Column eval_cp
    Column eval_mate_before
    Column eval_mate
    Column eval_depth


cdef void declare_readings(ReadingColumns* columns) noexcept nogil:
    declare_number(&columns.clock_before, b"clock_before", 8)
    declare_number(&columns.clock, b"clock", 8)
    declare_number(&columns.elapsed, b"elapsed", 8)
    declare_number(&columns.eval_cp_before, b"eval_cp_before", 4)
    declare_number(&columns.eval_cp, b"eval_cp", 4)
    declare_number(&columns.eval_mate_before, b"eval_mate_before", 4)
    declare_number(&columns.eval_mate, b"eval_mate", 4)
    declare_number(&columns.eval_depth, b"eval_depth", 4)


cdef inline void put_seconds(Column* column, int64_t millis) noexcept nogil:
    cdef double seconds = millis / 1000.0
    if column.is_wanted:
        put_optional(column, load64(&seconds), millis != MISSING)


cdef inline void put_evaluation(Column* centipawns, Column* mate, int32_t reading) noexcept nogil:
    if centipawns.is_wanted:
        put_optional(centipawns, reading >> 1, (reading != MISSING) & ~reading & 1)
    if mate.is_wanted:
        put_optional(mate, reading >> 1, (reading != MISSING) & reading & 1)


cdef void put_move_readings(ReadingColumns* columns, const Readings* readings, size_t plies) noexcept nogil:
    cdef size_t ply
    cdef int32_t depth
    for ply in range(1, plies + 1):
        put_seconds(&columns.clock_before, reading_at(readings, CLOCK_SERIES, ply - 2))
        put_seconds(&columns.clock, reading_at(readings, CLOCK_SERIES, ply))
        put_seconds(&columns.elapsed, elapsed_at(readings, ply))
        put_evaluation(&columns.eval_cp_before, &columns.eval_mate_before, reading_at(readings, EVAL_SERIES, ply - 1))
        put_evaluation(&columns.eval_cp, &columns.eval_mate, reading_at(readings, EVAL_SERIES, ply))
        if columns.eval_depth.is_wanted:
            depth = reading_at(readings, DEPTH_SERIES, ply)
            put_optional(&columns.eval_depth, depth, depth != MISSING)
