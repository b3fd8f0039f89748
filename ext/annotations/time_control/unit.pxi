# Whether a time control such as 90+30 is in seconds, as the standard says, or in minutes, as players say it.

cdef enum Scale:  # what a game shows about numbers that may be in either of two units
    NOT_SHOWN
    AS_WRITTEN
    SCALED  # they are in the greater

cdef enum:
    EARLY_PLIES = 6  # until then a clock is still near where it started


cdef inline const char* doubt_of_control(const TimeControl* control, Span text) noexcept nogil:
    """Its warning, or NULL. A text with no number, such as "unlimited", has nothing to be read."""
    if likely(control.is_read and control.unit != UNSETTLED_UNIT):
        return NULL
    if control.is_read:
        return (
            b"nothing shows whether the TimeControl is in seconds or in minutes, "
            b"so the game has no base_seconds or speed"
        )
    while size_of(text) and not is_digit(text.start[0]):
        text.start += 1
    if size_of(text):
        return b"the TimeControl is in no known form, so the game has no base_seconds"
    return NULL


cdef inline bint is_open_to_clocks(const TimeControl* control, Span site) noexcept nogil:
    """Whether its unit depends on the moves' comments. A server's usual controls do not, and so cost nothing."""
    cdef Period first = control.first
    if control.unit == STATED_UNIT:
        return False
    if first.increment >= 10000 or first.millis < 10000 or control.unit != LIKELY_SECONDS:
        return True
    return venue_of(site) < LICHESS


cdef bint is_odd_as_seconds(const TimeControl* control) noexcept nogil:
    """As 90+30, 3+2, 5+0 and 40/120:60 are, which are everyday controls in minutes."""
    cdef Period first = control.first
    if control.unit == SECONDS_OR_MINUTES or control.later_millis:
        return True
    if first.increment == 0:
        return first.millis <= 10000 and not first.moves
    return first.increment >= 2000 and first.millis <= 6 * first.increment


cdef Scale unit_by_first_clock(const TimeControl* control, const Series* clocks, int ply) noexcept nogil:
    ply = first_ply_with_reading(clocks, ply)
    if not ply:
        return NOT_SHOWN
    cdef int64_t clock = clocks.values[ply - 1]
    cdef int64_t base = control.first.millis
    cdef int64_t allowed = time_allowed(control, ply)
    if clock <= 2 * allowed:
        return AS_WRITTEN if ply <= EARLY_PLIES and 2 * clock >= base else NOT_SHOWN
    # A player who comes late has lost time before the first move.
    return SCALED if clock <= 120 * allowed and (ply > EARLY_PLIES or clock >= 15 * base) else NOT_SHOWN


cdef Scale unit_by_clocks(const TimeControl* control, const Series* clocks) noexcept nogil:
    cdef Scale first = unit_by_first_clock(control, clocks, 1)
    cdef Scale second = unit_by_first_clock(control, clocks, 2)
    return second if first == NOT_SHOWN else first if second == NOT_SHOWN or second == first else NOT_SHOWN


cdef bint is_overspent(const TimeControl* control, const Series* spent) noexcept nogil:
    """Whether a side took over twice the time that it had. Each move's may have been rounded up to a second."""
    cdef int64_t sums[2]
    cdef int index
    sums[0] = sums[1] = 0
    for index in range(spent.size):
        sums[index & 1] += max(spent.values[index] - 1000 if spent.values[index] != MISSING else 0, 0)
    return max(sums[0], sums[1]) > 2 * time_allowed(control, spent.size) + 10000


cdef bint needs_minutes(const TimeControl* control, const Series* spent) noexcept nogil:
    cdef TimeControl in_minutes = control[0]
    scale_periods(&in_minutes, 60)
    return is_overspent(control, spent) and not is_overspent(&in_minutes, spent)


cdef Scale unit_by_readings(const TimeControl* control, const Readings* readings) noexcept nogil:
    cdef const Series* spent = &readings.series[SPENT_SERIES]
    cdef const Series* bare_times = &readings.series[ENGINE_TIME_DRAFT]
    cdef Scale verdict = unit_by_clocks(control, &readings.series[CLOCK_SERIES])
    if verdict == NOT_SHOWN and has_bare_time_a_move(readings):
        verdict = unit_by_clocks(control, &readings.series[BARE_TIME_DRAFT])
        verdict = NOT_SHOWN if verdict == AS_WRITTEN and readings.hints & HAS_TWO_PART_TIME else verdict
    if verdict != NOT_SHOWN:
        return verdict
    # A clock of 3:00 is too much for 3 seconds, whether it starts with hours or with minutes.
    if unit_by_clocks(control, &readings.series[SHORT_CLOCK_DRAFT]) == SCALED:
        return SCALED
    if needs_minutes(control, spent):
        return SCALED
    # An engine's bare number may be milliseconds, so it counts only against a control such as 40/15 or 3+2.
    if (control.first.moves or is_odd_as_seconds(control)) and needs_minutes(control, bare_times):
        return SCALED
    # Twenty moves each that fit into the seconds were not played at leisure.
    return AS_WRITTEN if count_readings(spent) + count_readings(bare_times) >= 40 else NOT_SHOWN


cdef bint names_speed_in_minutes(const TimeControl* control, Span text) noexcept nogil:
    """As Rapid 15+10 does, which in seconds would be faster than that."""
    cdef Speed named = NO_SPEED
    if mentions(text, b"blitz"):
        named = BLITZ
    elif mentions(text, b"rapid"):
        named = RAPID
    elif mentions(text, b"classical") or mentions(text, b"standard"):
        named = CLASSICAL
    return speed_of(control) < named


cdef Scale unit_by_setting(const TimeControl* control, const Setting* setting, bint has_engines) noexcept nogil:
    cdef Period first = control.first
    cdef Venue venue = venue_of(setting.site)
    cdef bint is_odd = is_odd_as_seconds(control)
    cdef bint is_over_the_board = venue == PLACE_WITH_COUNTRY or (setting.has_fide_id and venue != WEB_PAGE)
    if control.unit == LIKELY_SECONDS and venue >= LICHESS and first.millis >= 10000 and not setting.is_relayed:
        return AS_WRITTEN
    if control.unit == LIKELY_SECONDS and LICHESS <= venue <= CHESS_COM and first.millis < 10000 and not first.moves:
        return SCALED  # neither has a game of so few seconds
    if control.unit == LIKELY_SECONDS and (setting.has_program or venue == CHESS_GUI):
        return AS_WRITTEN
    if control.unit == LIKELY_SECONDS and has_engines and first.increment < 10000 and not setting.has_fide_id:
        if not is_over_the_board:
            return AS_WRITTEN
    if is_over_the_board and first.moves and first.millis <= 3000:  # 40/2 is in hours, if in anything
        return NOT_SHOWN
    if not is_odd:
        # At a board, 180+2 is blitz, and 60+1 or 120+1 bullet; but nobody has 60 seconds with more or less than that.
        return SCALED if is_over_the_board and first.millis <= 150000 and first.increment != 1000 else AS_WRITTEN
    if is_over_the_board or setting.is_relayed or setting.has_fide_id or mentions(setting.site, b"/broadcast"):
        return SCALED
    if venue == NAMED_PLACE and (first.increment >= 10000 or not has_engines):
        return SCALED
    return SCALED if names_speed_in_minutes(control, setting.time_control) else NOT_SHOWN


cdef bint may_stay_unsettled(const TimeControl* control, const Setting* setting) noexcept nogil:
    """Whatever the moves' comments have."""
    return unit_by_setting(control, setting, False) == NOT_SHOWN or unit_by_setting(control, setting, True) == NOT_SHOWN


cdef inline void scale_periods(TimeControl* control, int64_t scale) noexcept nogil:
    control.first.millis *= scale
    control.later_millis *= scale


cdef void settle_control_unit(TimeControl* control, const Setting* setting, const Readings* readings) noexcept nogil:
    """For one that `is_open_to_clocks`."""
    cdef Scale verdict = unit_by_readings(control, readings)
    cdef bint has_engines = readings.series[DEPTH_SERIES].size or readings.series[SPENT_SERIES].size
    if verdict == NOT_SHOWN and control.first.moves and not control.first.increment and says_correspondence(setting):
        scale_periods(control, DAY_MILLIS // 1000)  # 10/50
        verdict = AS_WRITTEN
    if verdict == NOT_SHOWN:
        verdict = unit_by_setting(control, setting, has_engines)
    if verdict == SCALED:
        scale_periods(control, 60)
    control.unit = UNSETTLED_UNIT if verdict == NOT_SHOWN else STATED_UNIT


cdef inline void settle_speed(TimeControl* control, const Setting* setting) noexcept nogil:
    if likely(has_base(control)):
        control.speed = speed_of(control)
    elif not control.is_read and (setting.has_time_control or is_lichess_game(setting.site)):
        control.speed = CORRESPONDENCE if says_correspondence(setting) else NO_SPEED
    else:
        control.speed = NO_SPEED
