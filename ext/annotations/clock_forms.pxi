# Settling what a game's ambiguous times are: time left or time spent, and in which unit.

cdef enum:
    NEAR_PLIES = 20  # within so many, a clock is likely to keep half of its time


cdef inline int64_t with_hours_first(int64_t millis) noexcept nogil:
    """Convert a time that was parsed as 1:30.25, in minutes, to 1:30:25."""
    return millis // 1000 * MINUTE_MILLIS + millis % 1000 * 100


cdef int nearest_clock_ply(const Series* clocks, int ply) noexcept nogil:
    """Return the same side's nearest ply that has a clock, within NEAR_PLIES; else 0."""
    cdef int distance
    for distance in range(2, NEAR_PLIES + 1, 2):
        if 0 < ply - distance <= clocks.size and clocks.values[ply - distance - 1] != MISSING:
            return ply - distance
        if ply + distance <= clocks.size and clocks.values[ply + distance - 1] != MISSING:
            return ply + distance
    return 0


cdef Scale scale_of_short_clock(const Readings* readings, int ply) noexcept nogil:
    cdef const TimeControl* control = &readings.control
    cdef int64_t hours = with_hours_first(reading_at(readings, RAW_SHORT_CLOCKS, ply))
    cdef int64_t near = reading_at(readings, CLOCK_SERIES, nearest_clock_ply(&readings.series[CLOCK_SERIES], ply))
    if has_base(control) and hours > 2 * time_allowed(control, ply) + MINUTE_MILLIS:
        return AS_WRITTEN
    if near != MISSING and hours > 2 * near + HOUR_MILLIS // 2:
        return AS_WRITTEN
    if near >= 5 * MINUTE_MILLIS and near <= 2 * hours <= 4 * near:
        return SCALED
    if has_base(control) and ply <= NEAR_PLIES and 0 < control.first.millis <= 2 * hours:
        return SCALED
    return NOT_SHOWN


cdef Scale scale_of_short_clocks(const Readings* readings) noexcept nogil:
    cdef const Series* raw = &readings.series[RAW_SHORT_CLOCKS]
    cdef Scale scale = NOT_SHOWN
    cdef int fractions = 0
    cdef int ply = 0
    while scale == NOT_SHOWN and ply < raw.size:
        ply += 1
        if raw.values[ply - 1] != MISSING:
            scale = scale_of_short_clock(readings, ply)
            fractions += raw.values[ply - 1] % 1000 != 0
    if scale == NOT_SHOWN and fractions >= 20 and not readings.series[CLOCK_SERIES].size:
        return SCALED  # were they hundredths, some would be over 59, and those are plain clocks
    return scale


cdef void settle_short_clocks(Readings* readings) noexcept nogil:
    cdef Series* raw = &readings.series[RAW_SHORT_CLOCKS]
    cdef Scale scale = scale_of_short_clocks(readings)
    cdef int in_minutes = 0  # the sides whose clocks have changed to showing minutes and seconds
    cdef int32_t before
    cdef int ply
    for ply in range(1, raw.size + 1 if scale == SCALED else 0):
        if raw.values[ply - 1] == MISSING:
            continue
        before = reading_at(readings, CLOCK_SERIES, ply - 2)
        if before != MISSING and with_hours_first(raw.values[ply - 1]) > <int64_t>before + HOUR_MILLIS // 2:
            in_minutes |= side_of_ply(ply)
        if not in_minutes & side_of_ply(ply):
            raw.values[ply - 1] = with_hours_first(raw.values[ply - 1])
    settle_raw_series(readings, SHORT_CLOCK, CLOCK_SERIES, scale != NOT_SHOWN)


cdef bint has_bare_time_per_move(const Readings* readings) noexcept nogil:
    """Tell whether nearly every move has a bare time, as with a clock. An annotator's {1:30} is only here and there."""
    cdef const Series* raw = &readings.series[RAW_BARE_TIMES]
    cdef int count = count_readings(raw)
    return count >= 2 and 4 * count >= 3 * max(raw.size, readings.plies)


cdef bint runs_like_a_clock(const Series* times, int64_t increment) noexcept nogil:
    """Tell whether the times seldom rise by more than the increment, as at a time control or by an opponent's gift."""
    cdef int steps = 0
    cdef int jumps = 0
    cdef int index
    for index in range(2, times.size):
        if times.values[index] != MISSING and times.values[index - 2] != MISSING:
            steps += 1
            jumps += times.values[index] > times.values[index - 2] + increment
    return 15 * jumps <= steps


cdef bint starts_at_base(const TimeControl* control, const Series* times) noexcept nogil:
    cdef int side, ply
    for side in range(1, 3):
        ply = first_ply_with_reading(times, side)
        if ply and not control.first.millis <= 2 * <int64_t>times.values[ply - 1] <= 3 * time_allowed(control, ply):
            return False
    return True


cdef bint are_bare_clocks(Readings* readings, SiteKind site_kind) noexcept nogil:
    """Tell whether the bare times are clocks, and convert them if they are hours and minutes."""
    cdef const TimeControl* control = &readings.control
    cdef Series* raw = &readings.series[RAW_BARE_TIMES]
    cdef bint has_two_parts = readings.hints & HAS_TWO_PART_TIME
    cdef int index
    if not has_base(control):
        if has_two_parts or raw.size < (3 if site_kind == OTHER_SERVER else 8) or raw.values[0] < MINUTE_MILLIS:
            return False
        return runs_like_a_clock(raw, 0) and MISSING != raw.values[raw.size - 1] < raw.values[0]
    if starts_at_base(control, raw):
        return runs_like_a_clock(raw, control.first.increment + 1000 * (control.first.increment > 0))
    for index in range(raw.size):
        if not has_two_parts or raw.values[index] >= MIN_PLAIN_MINUTES * MINUTE_MILLIS:
            return False
        if raw.values[index] != MISSING:
            raw.values[index] = with_hours_first(raw.values[index])
    return starts_at_base(control, raw) and runs_like_a_clock(raw, MINUTE_MILLIS * (control.first.increment > 0))


cdef void settle_timestamps(Readings* readings, SiteKind site_kind) noexcept nogil:
    """Take timestamps as chess.com's tenths of a second spent, if the clocks agree or else the site is chess.com."""
    cdef const TimeControl* control = &readings.control
    cdef int64_t increment = control.first.increment if control.is_read else 0
    cdef int64_t stamp, before, after
    cdef int votes = 0
    cdef int ply
    for ply in range(3, readings.series[RAW_TIMESTAMPS].size + 1):
        stamp = reading_at(readings, RAW_TIMESTAMPS, ply)
        before, after = reading_at(readings, CLOCK_SERIES, ply - 2), reading_at(readings, CLOCK_SERIES, ply)
        if stamp != MISSING and before != MISSING and after != MISSING:
            votes += 1 if -1000 <= before + increment - after - stamp <= 1000 else -control.is_read
    cdef bint are_spent = votes > 0 if votes else site_kind == CHESS_COM or follows_first_clock(readings)
    settle_raw_series(readings, TIMESTAMP, SPENT_SERIES, are_spent and control.speed != CORRESPONDENCE)


cdef bint follows_first_clock(const Readings* readings) noexcept nogil:
    """Tell whether the first timestamp is what the first clock lacks of the control."""
    cdef int64_t stamp = reading_at(readings, RAW_TIMESTAMPS, 1)
    cdef int64_t clock = reading_at(readings, CLOCK_SERIES, 1)
    return has_base(&readings.control) and -100 <= time_allowed(&readings.control, 1) - clock - stamp <= 100


cdef void settle_daily_clocks(Readings* readings) noexcept nogil:
    """Convert the clocks of chess.com's archive of daily games, which are a tenth of the time spent.

    That is never over a tenth of the time for a move, as the time left nearly always is.
    """
    cdef Series* clocks = &readings.series[CLOCK_SERIES]
    cdef int64_t most = min(readings.control.first.millis, <int64_t>MAX_READING) // 10
    cdef int count = count_readings(clocks)
    cdef int small = 0
    cdef int index
    for index in range(clocks.size):
        if clocks.values[index] > MAX_READING // 10:
            return
        small += MISSING != clocks.values[index] <= most
    if 4 * small < 3 * count or readings.series[SPENT_SERIES].size:
        return
    for index in range(clocks.size):
        if clocks.values[index] != MISSING:
            set_reading(readings, SPENT_SERIES, index + 1, 10 * clocks.values[index])
    clocks.size = 0


cdef void settle_times(Readings* readings, SiteKind site_kind) noexcept nogil:
    """Settle every ambiguous form of time. The time control must have been settled."""
    cdef const TimeControl* control = &readings.control
    cdef bint is_accepted
    if readings.forms >> SHORT_CLOCK & 1:
        settle_short_clocks(readings)
    if readings.forms >> BARE_TIME & 1 and has_bare_time_per_move(readings):
        is_accepted = are_bare_clocks(readings, site_kind)
        if is_accepted or readings.series[RAW_BARE_TIMES].size >= EARLY_PLIES:
            settle_raw_series(readings, BARE_TIME, CLOCK_SERIES, is_accepted)
    if readings.forms >> TIMESTAMP & 1:
        settle_timestamps(readings, site_kind)
    if readings.forms >> ENGINE_TIME & 1:
        is_accepted = not (has_base(control) and is_overspent(control, &readings.series[RAW_ENGINE_TIMES]))
        settle_raw_series(readings, ENGINE_TIME, SPENT_SERIES, is_accepted)
