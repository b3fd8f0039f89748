# Settling whether a time control such as 90+30 is in seconds, as the standard says, or in minutes, as players say it.

cdef enum Scale:  # what a game shows about numbers that may be in either of two units
    NOT_SHOWN
    AS_WRITTEN
    SCALED  # they are in the larger unit, such as minutes instead of seconds

cdef enum:
    EARLY_PLIES = 6  # until then a clock is still near where it started


cdef inline const char* time_control_warning(const TimeControl* control, Span text) noexcept nogil:
    """Return the warning that a time control needs, or NULL. A text with no number, such as "unlimited", needs none."""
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


cdef inline bint has_ambiguous_unit(const TimeControl* control, Span site) noexcept nogil:
    """Tell whether the unit depends on the moves' comments. For a server's usual controls it does not."""
    cdef Period first = control.first
    if control.unit == STATED_UNIT:
        return False
    if first.increment >= 10000 or first.millis < 10000 or control.unit != LIKELY_SECONDS:
        return True
    return site_kind_of(site) < LICHESS


cdef bint is_odd_as_seconds(const TimeControl* control) noexcept nogil:
    """Tell whether the control is odd in seconds but everyday in minutes, as 90+30, 3+2, 5+0 and 40/120:60 are."""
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
    """Tell whether a side took over twice the time that it had. Each move's may have been rounded up to a second."""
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
    cdef const Series* engine_times = &readings.series[RAW_ENGINE_TIMES]
    cdef Scale verdict = unit_by_clocks(control, &readings.series[CLOCK_SERIES])
    if verdict == NOT_SHOWN and has_bare_time_per_move(readings):
        verdict = unit_by_clocks(control, &readings.series[RAW_BARE_TIMES])
        verdict = NOT_SHOWN if verdict == AS_WRITTEN and readings.hints & HAS_TWO_PART_TIME else verdict
    if verdict != NOT_SHOWN:
        return verdict
    # A clock of 3:00 is too much for 3 seconds, whether it starts with hours or with minutes.
    if unit_by_clocks(control, &readings.series[RAW_SHORT_CLOCKS]) == SCALED:
        return SCALED
    if needs_minutes(control, spent):
        return SCALED
    # An engine's bare number may be milliseconds, so it counts only against a control such as 40/15 or 3+2.
    if (control.first.moves or is_odd_as_seconds(control)) and needs_minutes(control, engine_times):
        return SCALED
    # If twenty moves by each side fit into the base as seconds, it is not in minutes.
    return AS_WRITTEN if count_readings(spent) + count_readings(engine_times) >= 40 else NOT_SHOWN


cdef bint names_speed_in_minutes(const TimeControl* control, Span text) noexcept nogil:
    """Tell whether the text names a slower speed than the control has in seconds, as Rapid 15+10 does."""
    cdef Speed named = NO_SPEED
    if mentions(text, b"blitz"):
        named = BLITZ
    elif mentions(text, b"rapid"):
        named = RAPID
    elif mentions(text, b"classical|standard"):
        named = CLASSICAL
    return speed_of(control) < named


cdef Scale unit_by_tags(const TimeControl* control, const ClockTags* tags, bint has_engines) noexcept nogil:
    cdef Period first = control.first
    cdef SiteKind site = site_kind_of(tags.site)
    cdef bint is_odd = is_odd_as_seconds(control)
    cdef bint is_over_the_board = site == PLACE_WITH_COUNTRY or (tags.has_fide_id and site != WEB_PAGE)
    if control.unit == LIKELY_SECONDS and site >= LICHESS and first.millis >= 10000 and not tags.is_broadcast:
        return AS_WRITTEN
    if control.unit == LIKELY_SECONDS and LICHESS <= site <= CHESS_COM and first.millis < 10000 and not first.moves:
        return SCALED  # neither has a game of so few seconds
    if control.unit == LIKELY_SECONDS and (tags.has_program or site == CHESS_GUI):
        return AS_WRITTEN
    if control.unit == LIKELY_SECONDS and has_engines and first.increment < 10000 and not tags.has_fide_id:
        if not is_over_the_board:
            return AS_WRITTEN
    if is_over_the_board and first.moves and first.millis <= 3000:  # 40/2 would mean hours, which is neither unit
        return NOT_SHOWN
    if not is_odd:
        # Over the board, 180+2, 60+1 and 120+1 are played as seconds. Any other base up to 150 is in minutes.
        return SCALED if is_over_the_board and first.millis <= 150000 and first.increment != 1000 else AS_WRITTEN
    if is_over_the_board or tags.is_broadcast or tags.has_fide_id or mentions(tags.site, b"/broadcast"):
        return SCALED
    if site == NAMED_PLACE and (first.increment >= 10000 or not has_engines):
        return SCALED
    return SCALED if names_speed_in_minutes(control, tags.time_control) else NOT_SHOWN


cdef bint may_stay_unsettled(const TimeControl* control, const ClockTags* tags) noexcept nogil:
    """Tell whether the tags could leave the unit unsettled, for a game with engines' comments or without."""
    return unit_by_tags(control, tags, False) == NOT_SHOWN or unit_by_tags(control, tags, True) == NOT_SHOWN


cdef inline void scale_periods(TimeControl* control, int64_t scale) noexcept nogil:
    control.first.millis *= scale
    control.later_millis *= scale


cdef void settle_control_unit(TimeControl* control, const ClockTags* tags, const Readings* readings) noexcept nogil:
    """Decide between seconds and minutes: by the game's clock times if they show which, and else by its tags."""
    cdef Scale verdict = unit_by_readings(control, readings)
    cdef bint has_engines = readings.series[DEPTH_SERIES].size or readings.series[SPENT_SERIES].size
    if verdict == NOT_SHOWN and control.first.moves and not control.first.increment and says_correspondence(tags):
        scale_periods(control, DAY_MILLIS // 1000)  # 10/50 is ten moves in fifty days
        verdict = AS_WRITTEN
    if verdict == NOT_SHOWN:
        verdict = unit_by_tags(control, tags, has_engines)
    if verdict == SCALED:
        scale_periods(control, 60)
    control.unit = UNSETTLED_UNIT if verdict == NOT_SHOWN else STATED_UNIT


cdef inline void settle_speed(TimeControl* control, const ClockTags* tags) noexcept nogil:
    if likely(has_base(control)):
        control.speed = speed_of(control)
    elif not control.is_read and (tags.has_time_control or is_lichess_game(tags.site)):
        control.speed = CORRESPONDENCE if says_correspondence(tags) else NO_SPEED
    else:
        control.speed = NO_SPEED
