# Settling which moves got the increment. On Lichess a berserk player's get none, nor does a move that ends the game.

cdef enum:
    MIN_MOVES_WITHOUT_RISE = 12  # with an increment, a clock rises at least once in so many


cdef int count_rises(const Series* clocks, int ply) noexcept nogil:
    """Count the times that the same side's clock rises after this ply."""
    cdef int rises = 0
    while ply + 2 <= clocks.size:
        rises += MISSING != clocks.values[ply - 1] < clocks.values[ply + 1]
        ply += 2
    return rises


cdef bint clocks_show_berserk(const Series* clocks, int ply, Period period, Span event) noexcept nogil:
    """Tell whether the side whose first ply is `ply` went berserk. Lichess's monthly dumps have no tag for it."""
    cdef int64_t first = clocks.values[ply - 1] if ply <= clocks.size else <int64_t>MISSING
    cdef int moves = (clocks.size - ply) // 2
    if period.millis and -1000 < 2 * first - period.millis <= 1000:
        return 10 * count_rises(clocks, ply) <= moves  # clocks are rounded, so one may seem to rise now and then
    # A control such as 1+2 is not halved, and one such as 0+1 has no berserk.
    if period.millis >= 40 * period.increment:
        return False
    if first != period.millis or not period.millis or moves < MIN_MOVES_WITHOUT_RISE or count_rises(clocks, ply):
        return False
    return mentions(event, b"arena| tournament")


cdef inline bint ends_automatically(
    const Board* start, const Move* moves, int plies, const Board* last, Ending ending
) noexcept nogil:
    """Tell whether the last move ends a game on Lichess by itself. A threefold repetition must be claimed."""
    if ending != REPETITION:
        return ending != NO_ENDING
    return last.halfmoves >= 100 or count_occurrences(start, moves, plies, last) >= 5


cdef inline bint has_increments_to_settle(const Readings* readings) noexcept nogil:
    return readings.increment > 0 and readings.series[CLOCK_SERIES].size > 2


cdef inline void take_increment(Readings* readings) noexcept nogil:
    cdef const TimeControl* control = &readings.control
    cdef bint is_told = control.is_read and control.clocks_tell_elapsed and control.speed != CORRESPONDENCE
    readings.increment = control.first.increment if is_told else -1
    readings.refill_moves = control.refill_moves if control.is_read else 0
    readings.without_increment = 0


cdef void settle_increments(Readings* readings, const ClockTags* tags, Color first, bint ended_itself) noexcept nogil:
    """Mark the moves that got no increment. `first` moved first; `ended_itself` is from `ends_automatically`."""
    cdef const Series* clocks = &readings.series[CLOCK_SERIES]
    cdef bint is_lichess = site_kind_of(tags.site) == LICHESS and not tags.is_broadcast
    cdef int ply
    for ply in range(1, 3):
        if tags.is_berserk[first ^ (ply - 1)]:
            readings.without_increment |= side_of_ply(ply)
        elif is_lichess and clocks_show_berserk(clocks, ply, readings.control.first, tags.event):
            readings.without_increment |= side_of_ply(ply)
    if not is_lichess or clocks.size != readings.plies or readings.without_increment & side_of_ply(readings.plies):
        return
    # A clock that rose did get the increment, as in a game that was played elsewhere and uploaded.
    if ended_itself and not count_rises(clocks, readings.plies - 2):
        readings.without_increment |= LAST_PLY
