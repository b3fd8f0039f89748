# The TimeControl tag.

cdef enum Speed:
    NO_SPEED = -1
    ULTRABULLET
    BULLET
    BLITZ
    RAPID
    CLASSICAL
    CORRESPONDENCE

cdef const char* SPEED_NAMES = b"ultrabullet bullet blitz rapid classical correspondence"
SPEEDS = tuple(SPEED_NAMES.decode().split())

cdef enum:
    DAY_MILLIS = 86400000

cdef struct Period:
    int64_t moves  # 0 for the rest of the game
    int64_t millis
    int64_t increment

cdef struct TimeControl:
    Speed speed  # NO_SPEED if the tag is unreadable
    Period first
    bint clocks_tell_elapsed  # the clock falls by the time spent, less one fixed increment
    int64_t refill_moves  # more time may arrive on each multiple of this many moves, or 0


cdef bint read_period(Cursor* at, Cursor end, Period* period) noexcept nogil:
    """As in 300, 300+2, 40/5400+30, or 3|2 for minutes and seconds."""
    period.moves = period.increment = 0
    period.millis = read_thousandths(at, end)
    if period.millis >= 1000 and accept(at, end, b"/"):
        period.moves = period.millis // 1000
        period.millis = read_thousandths(at, end)
    if period.millis < 0:
        return False
    if accept(at, end, b"|"):
        period.millis *= 60
        period.increment = read_thousandths(at, end)
    elif accept(at, end, b"+"):
        period.increment = read_thousandths(at, end)
    return period.increment >= 0


cdef Speed speed_of(Period period) noexcept nogil:
    """Lichess's classes."""
    cdef int64_t seconds = (period.millis + 40 * period.increment) // 1000
    if period.millis >= DAY_MILLIS * max(period.moves, 1):
        return CORRESPONDENCE
    if seconds < 180:
        return ULTRABULLET if seconds < 30 else BULLET
    return BLITZ if seconds < 480 else RAPID if seconds < 1500 else CLASSICAL


cdef int64_t common_divisor(int64_t left, int64_t right) noexcept nogil:
    while right:
        left, right = right, left % right
    return left


cdef TimeControl parse_time_control(Span text) noexcept nogil:
    cdef TimeControl control
    cdef Period later
    cdef Cursor at = text.start
    cdef bint is_hourglass = accept(&at, text.end, b"*")
    cdef bint is_steady = not is_hourglass
    control.speed = NO_SPEED
    control.clocks_tell_elapsed = False
    control.refill_moves = 0
    if not read_period(&at, text.end, &control.first):
        return control
    control.refill_moves = control.first.moves
    while accept(&at, text.end, b":"):
        # Only a period with a number of moves can be followed by another: 1:30 is not one second.
        if not control.first.moves or not read_period(&at, text.end, &later):
            return control
        control.refill_moves = common_divisor(control.refill_moves, later.moves)
        is_steady &= later.increment == control.first.increment
    if at == text.end:
        control.speed = speed_of(control.first)
        control.clocks_tell_elapsed = is_steady and control.speed != CORRESPONDENCE
    return control
