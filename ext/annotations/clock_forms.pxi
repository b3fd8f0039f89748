# Settling what a game's doubtful times are: time left or time spent, and in which unit.

cdef enum:
    NEAR_PLIES = 20  # so far on, a clock is likely to have half of its time still


cdef inline int64_t with_hours_first(int64_t millis) noexcept nogil:
    """What was read as 1:30.25, in minutes, read as 1:30:25."""
    return millis // 1000 * MINUTE_MILLIS + millis % 1000 * 100


cdef int nearest_clock_ply(const Series* clocks, int ply) noexcept nogil:
    """Of the same side, and within NEAR_PLIES; else 0."""
    cdef int distance
    for distance in range(2, NEAR_PLIES + 1, 2):
        if 0 < ply - distance <= clocks.size and clocks.values[ply - distance - 1] != MISSING:
            return ply - distance
        if ply + distance <= clocks.size and clocks.values[ply + distance - 1] != MISSING:
            return ply + distance
    return 0


cdef Scale scale_of_short_clock(const Readings* readings, int ply) noexcept nogil:
    cdef const TimeControl* control = &readings.control
    cdef int64_t hours = with_hours_first(reading_at(readings, SHORT_CLOCK_DRAFT, ply))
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
    cdef const Series* draft = &readings.series[SHORT_CLOCK_DRAFT]
    cdef Scale scale = NOT_SHOWN
    cdef int fractions = 0
    cdef int ply = 0
    while scale == NOT_SHOWN and ply < draft.size:
        ply += 1
        if draft.values[ply - 1] != MISSING:
            scale = scale_of_short_clock(readings, ply)
            fractions += draft.values[ply - 1] % 1000 != 0
    if scale == NOT_SHOWN and fractions >= 20 and not readings.series[CLOCK_SERIES].size:
        return SCALED  # were they hundredths, some would be over 59, and those are plain clocks
    return scale


cdef void settle_short_clocks(Readings* readings) noexcept nogil:
    cdef Series* draft = &readings.series[SHORT_CLOCK_DRAFT]
    cdef Scale scale = scale_of_short_clocks(readings)
    cdef int in_minutes = 0  # the sides whose clock's face has gone over to minutes and seconds
    cdef int32_t before
    cdef int ply
    if scale == NOT_SHOWN:
        refuse_draft(readings, SHORT_CLOCK, CLOCK_SERIES)
        return
    for ply in range(1, draft.size + 1 if scale == SCALED else 0):
        if draft.values[ply - 1] == MISSING:
            continue
        before = reading_at(readings, CLOCK_SERIES, ply - 2)
        if before != MISSING and with_hours_first(draft.values[ply - 1]) > <int64_t>before + HOUR_MILLIS // 2:
            in_minutes |= side_of_ply(ply)
        if not in_minutes & side_of_ply(ply):
            draft.values[ply - 1] = with_hours_first(draft.values[ply - 1])
    accept_draft(readings, SHORT_CLOCK, CLOCK_SERIES)


cdef bint has_bare_time_a_move(const Readings* readings) noexcept nogil:
    """An annotator's {1:30} stands here and there, but a clock is on nearly every move from the first."""
    cdef const Series* draft = &readings.series[BARE_TIME_DRAFT]
    cdef int count = count_readings(draft)
    return count >= 2 and 4 * count >= 3 * max(draft.size, readings.plies)


cdef bint runs_like_a_clock(const Series* times, int64_t increment) noexcept nogil:
    """It seldom rises by more than the increment: only at a time control, or by an opponent's gift."""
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


cdef bint are_bare_clocks(Readings* readings, Venue venue) noexcept nogil:
    """Converts them, if they are hours and minutes."""
    cdef const TimeControl* control = &readings.control
    cdef Series* draft = &readings.series[BARE_TIME_DRAFT]
    cdef bint has_two_parts = readings.hints & HAS_TWO_PART_TIME
    cdef int index
    if not has_base(control):
        if has_two_parts or draft.size < (3 if venue == OTHER_SERVER else 8) or draft.values[0] < MINUTE_MILLIS:
            return False
        return runs_like_a_clock(draft, 0) and MISSING != draft.values[draft.size - 1] < draft.values[0]
    if starts_at_base(control, draft):
        return runs_like_a_clock(draft, control.first.increment + 1000 * (control.first.increment > 0))
    for index in range(draft.size):
        if not has_two_parts or draft.values[index] >= FEWEST_PLAIN_MINUTES * MINUTE_MILLIS:
            return False
        if draft.values[index] != MISSING:
            draft.values[index] = with_hours_first(draft.values[index])
    return starts_at_base(control, draft) and runs_like_a_clock(draft, MINUTE_MILLIS * (control.first.increment > 0))


cdef void settle_bare_times(Readings* readings, Venue venue) noexcept nogil:
    if not has_bare_time_a_move(readings):
        return
    if are_bare_clocks(readings, venue):
        accept_draft(readings, BARE_TIME, CLOCK_SERIES)
    elif readings.series[BARE_TIME_DRAFT].size >= EARLY_PLIES:
        refuse_draft(readings, BARE_TIME, CLOCK_SERIES)


cdef void settle_timestamps(Readings* readings, Venue venue) noexcept nogil:
    """They are chess.com's tenths of a second spent if the clocks agree, or if those say nothing and the site does."""
    cdef const TimeControl* control = &readings.control
    cdef int64_t increment = control.first.increment if control.is_read else 0
    cdef int64_t stamp, before, after
    cdef int votes = 0
    cdef int ply
    for ply in range(3, readings.series[TIMESTAMP_DRAFT].size + 1):
        stamp = reading_at(readings, TIMESTAMP_DRAFT, ply)
        before, after = reading_at(readings, CLOCK_SERIES, ply - 2), reading_at(readings, CLOCK_SERIES, ply)
        if stamp != MISSING and before != MISSING and after != MISSING:
            votes += 1 if -1000 <= before + increment - after - stamp <= 1000 else -control.is_read
    if control.speed != CORRESPONDENCE and (votes > 0 or (votes == 0 and venue == CHESS_COM)):
        accept_draft(readings, TIMESTAMP, SPENT_SERIES)
    elif control.speed != CORRESPONDENCE and votes == 0 and follows_first_clock(readings):
        accept_draft(readings, TIMESTAMP, SPENT_SERIES)
    else:
        refuse_draft(readings, TIMESTAMP, SPENT_SERIES)


cdef bint follows_first_clock(const Readings* readings) noexcept nogil:
    """Whether the first timestamp is what the first clock lacks of the control."""
    cdef int64_t stamp = reading_at(readings, TIMESTAMP_DRAFT, 1)
    cdef int64_t clock = reading_at(readings, CLOCK_SERIES, 1)
    return has_base(&readings.control) and -100 <= time_allowed(&readings.control, 1) - clock - stamp <= 100


cdef void settle_engine_times(Readings* readings) noexcept nogil:
    if has_base(&readings.control) and is_overspent(&readings.control, &readings.series[ENGINE_TIME_DRAFT]):
        refuse_draft(readings, ENGINE_TIME, SPENT_SERIES)
    else:
        accept_draft(readings, ENGINE_TIME, SPENT_SERIES)


cdef void settle_daily_clocks(Readings* readings) noexcept nogil:
    """chess.com's archive of daily games writes a tenth of the time spent as the clock.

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


cdef void settle_times(Readings* readings, Venue venue) noexcept nogil:
    """The time control must have been settled."""
    if readings.forms >> SHORT_CLOCK & 1:
        settle_short_clocks(readings)
    if readings.forms >> BARE_TIME & 1:
        settle_bare_times(readings, venue)
    if readings.forms >> TIMESTAMP & 1:
        settle_timestamps(readings, venue)
    if readings.forms >> ENGINE_TIME & 1:
        settle_engine_times(readings)
