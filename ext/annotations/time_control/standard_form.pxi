# Parsing a TimeControl tag as the PGN standard writes it, and classing its speed.

cdef enum Speed:
    NO_SPEED = -1
    ULTRABULLET
    BULLET
    BLITZ
    RAPID
    CLASSICAL
    CORRESPONDENCE


cdef inline const char* speed_names() noexcept nogil:
    return b"ultrabullet bullet blitz rapid classical correspondence"


cdef enum:
    MINUTE_MILLIS = 60000
    HOUR_MILLIS = 3600000
    DAY_MILLIS = 86400000
    MAX_MINUTES = 180  # in a period; a greater number with no unit is seconds
    USUAL_MOVES = 40  # of a game, for its speed
    UNSTATED_PERIOD_MOVES = 20  # periods nearly always end at move 40 or 60

cdef enum BaseUnit:
    STATED_UNIT  # or settled
    LIKELY_SECONDS  # the standard's, but many write minutes in the same way
    SECONDS_OR_MINUTES  # 1:30
    UNSETTLED_UNIT

cdef struct Period:
    int64_t moves  # 0 for the rest of the game
    int64_t millis
    int64_t increment

cdef struct TimeControl:
    bint is_read
    BaseUnit unit  # unless it is stated, the periods' times are as if in seconds
    Speed speed
    Period first
    int64_t later_millis  # of the other periods together
    bint clocks_tell_elapsed  # the clock falls by the time spent, less one fixed increment
    int64_t refill_moves  # more time may arrive on each multiple of this many moves, or 0


cdef bint read_period(Cursor* at, Cursor end, Period* period) noexcept nogil:
    """Step over a period such as 300, 300+2 or 40/5400+30, and tell whether it was one."""
    period.moves = period.increment = 0
    period.millis = read_thousandths(at, end)
    if period.millis >= 1000 and accept(at, end, b"/"):
        period.moves = period.millis // 1000
        period.millis = read_thousandths(at, end)
    if period.millis < 0:
        return False
    if accept(at, end, b"+"):
        period.increment = read_thousandths(at, end)
    return period.increment >= 0


cdef Speed speed_of(const TimeControl* control) noexcept nogil:
    """Return the control's speed, by Lichess's classes."""
    cdef Period period = control.first
    if unlikely(period.millis + period.increment == 0):  # a game with no clock
        return NO_SPEED
    if period.millis >= DAY_MILLIS * max(period.moves, 1):
        return CORRESPONDENCE
    if unlikely(0 < period.moves < USUAL_MOVES) and not control.later_millis:  # it repeats, as a minute a move does
        period.millis = period.millis * USUAL_MOVES // period.moves
    cdef int64_t seconds = (period.millis + USUAL_MOVES * period.increment) // 1000
    if seconds < 180:
        return ULTRABULLET if seconds < 30 else BULLET
    return BLITZ if seconds < 480 else RAPID if seconds < 1500 else CLASSICAL


cdef int64_t common_divisor(int64_t left, int64_t right) noexcept nogil:
    while right:
        left, right = right, left % right
    return left


cdef inline bint may_be_minutes(Period period) noexcept nogil:
    """Tell whether the period could be in minutes. One with a fraction is an engine test's, in seconds."""
    return 0 < period.millis <= 1000 * MAX_MINUTES and period.millis % 1000 == period.increment % 1000 == 0


cdef inline void add_later_period(TimeControl* control, Period later) noexcept nogil:
    control.later_millis += later.millis
    control.refill_moves = common_divisor(control.refill_moves, later.moves)
    control.clocks_tell_elapsed &= later.increment == control.first.increment


cdef inline bint parse_standard_control(TimeControl* control, Span text) noexcept nogil:
    cdef Period later
    cdef Cursor at = text.start
    control.clocks_tell_elapsed = not accept(&at, text.end, b"*")  # an hourglass
    control.later_millis = 0
    if not read_period(&at, text.end, &control.first):
        return False
    control.refill_moves = control.first.moves
    while accept(&at, text.end, b":"):
        if not control.first.moves:
            # 5400+30:1800+30 has two periods, but 1:30 is not one second and then thirty.
            if not control.first.increment and control.first.millis <= 1000 * MAX_MINUTES:
                return False
            control.refill_moves = UNSTATED_PERIOD_MOVES
        if starts_with(at, text.end, b"00") or not read_period(&at, text.end, &later):  # 40/2:00 has one
            return False
        add_later_period(control, later)
    control.unit = LIKELY_SECONDS if may_be_minutes(control.first) else STATED_UNIT
    return at == text.end


cdef inline bint has_base(const TimeControl* control) noexcept nogil:
    return control.is_read and control.unit != UNSETTLED_UNIT


cdef int64_t time_allowed(const TimeControl* control, int ply) noexcept nogil:
    """Return an upper bound on the time that the mover of this ply has been given by then."""
    cdef int64_t moves = (ply + 1) // 2
    cdef int64_t refills = moves // control.first.moves if control.first.moves else 0
    return (1 + refills) * max(control.first.millis, control.later_millis * (refills > 0)) + (
        moves * control.first.increment
    )
