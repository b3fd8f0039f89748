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
