# The commands in comments that become columns: [%clk], [%emt] and [%eval].

cdef int64_t read_duration(Cursor* at, Cursor end) noexcept nogil:
    """The milliseconds in 1:02:03.4, 2:03 or 3.4; else -1."""
    cdef int64_t millis = read_thousandths(at, end)
    cdef int64_t part
    cdef int colons = 0
    while millis >= 0 and colons < 2 and accept(at, end, b":"):
        part = read_thousandths(at, end)
        millis = millis * 60 + part if part >= 0 else -1
        colons += 1
    return millis


cdef inline int read_plus_or_minus(Cursor* at, Cursor end) noexcept nogil:
    if accept(at, end, b"-"):
        return -1
    accept(at, end, b"+")
    return 1


cdef int64_t read_evaluation(Cursor* at, Cursor end) noexcept nogil:
    """0.31 or #-5, as EVAL_SERIES keeps it; else MISSING."""
    cdef bint is_mate = accept(at, end, b"#")
    cdef int sign = read_plus_or_minus(at, end)
    cdef int64_t size = read_number(at, end, 6) if is_mate else read_thousandths(at, end)
    if size < 0:
        return MISSING
    return 2 * sign * size + 1 if is_mate else 2 * sign * ((size + 5) // 10)


cdef Cursor take_command(Readings* readings, int ply, Cursor at, Cursor end) noexcept nogil:
    """Record the command at `at` and return its end; NULL if it must stay in the comment's text."""
    cdef int64_t value
    cdef int64_t depth = -1
    cdef int kind
    if accept(&at, end, b"[%clk"):
        kind = CLOCK_SERIES
    elif accept(&at, end, b"[%emt"):
        kind = SPENT_SERIES
    elif accept(&at, end, b"[%eval"):
        kind = EVAL_SERIES
    else:
        return NULL
    at = skip_space(at, end)
    if kind == EVAL_SERIES:
        value = read_evaluation(&at, end)
        if accept(&at, end, b",") or accept(&at, end, b"/"):
            at = skip_space(at, end)
            depth = read_number(&at, end, 6)
    else:
        value = read_duration(&at, end)
        value = MISSING if value < 0 else value
    at = skip_space(at, end)
    if not accept(&at, end, b"]") or not record_reading(readings, kind, ply, value):
        return NULL
    if depth >= 0:
        record_reading(readings, DEPTH_SERIES, ply, depth)
    return at


cdef inline bint fits_shape(uint64_t offsets, uint64_t room) noexcept nogil:
    """Whether no byte is over its limit. Each byte of `room` is 0x7F less that."""
    return (offsets + room | offsets) & 0x8080808080808080ULL == 0


cdef inline int64_t usual_clock(Cursor at) noexcept nogil:
    """The milliseconds in the 15 bytes " [%clk 0:05:00]"; else MISSING."""
    cdef uint64_t digits = load64(at + 7) ^ load64(b"0:00:00]")
    if first_bytes(load64(at) ^ load64(b" [%clk 0"), 7) or not fits_shape(digits, 0x7F76767F76767F76ULL):
        return MISSING
    cdef uint64_t pairs = 10 * digits + (digits >> 8)  # each byte takes in the one after it
    return 1000 * (3600 * (digits & 0xFF) + 60 * (pairs >> 16 & 0xFF) + (pairs >> 40 & 0xFF))


cdef inline int64_t usual_evaluation(Span text) noexcept nogil:
    """As EVAL_SERIES keeps it, if it is all of the text; else MISSING. Eight bytes must follow the text."""
    cdef int64_t is_negative = text.start[0] == c'-'
    cdef size_t size = size_of(text) - is_negative
    cdef uint64_t digits = first_bytes(load64(text.start + is_negative) ^ load64(b"0.000000"), size & 7)
    cdef int64_t value
    if likely(size - 3 < 2 and fits_shape(digits, 0x76767F76)):
        value = 200 * (digits & 0xFF) + 20 * (digits >> 16 & 0xFF) + 2 * (digits >> 24)
        return (value ^ -is_negative) + is_negative
    cdef Cursor at = text.start
    value = read_evaluation(&at, text.end)
    return value if at == text.end else <int64_t>MISSING


cdef inline bint take_usual_readings(Readings* readings, int ply, Span comment) noexcept nogil:
    """A short cut for { [%clk 0:05:00] } and { [%eval 0.17] [%clk 0:05:00] }, as billions of comments are."""
    cdef size_t size = size_of(comment)
    cdef int64_t clock = usual_clock(comment.end - 17) if size >= 18 and comment.end[-2] == c' ' else <int64_t>MISSING
    if unlikely(clock == MISSING or ply <= readings.series[CLOCK_SERIES].size):
        return False
    if size > 18:
        if unlikely(size < 28 or load64(comment.start + 1) != load64(b" [%eval ") or comment.end[-18] != c']'):
            return False
        if not record_reading(readings, EVAL_SERIES, ply, usual_evaluation(span(comment.start + 9, comment.end - 18))):
            return False
    return record_reading(readings, CLOCK_SERIES, ply, clock)
