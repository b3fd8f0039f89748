# Parsing the evaluations and times that engine matches write with no command. The comment keeps its text.

cdef int64_t read_engine_eval(Cursor* at, Cursor end) noexcept nogil:
    """Step over +0.35 or -M5 and return it as EVAL_SERIES keeps it; else MISSING. Prose's 3.5/4 lacks two decimals."""
    cdef Cursor start = at[0]
    cdef int64_t eval = read_evaluation(at, end)
    return eval if eval & 1 or (at[0] - start >= 4 and at[0][-3] == c'.') else <int64_t>MISSING


cdef inline bint ends_field(Cursor at, Cursor end) noexcept nogil:
    return at == end or at[0] == c' ' or at[0] == c',' or at[0] == c';'


cdef Form take_engine_time(Readings* readings, int ply, Cursor at, Cursor end) noexcept nogil:
    """Record the time after the depth: 1.1s or 640ms from a match runner, or 4 or 1:05 from XBoard, Arena or Fritz.

    Return the form of eval that goes with it; PLAIN_FORM if there is no time.
    """
    cdef bint has_comma = accept(&at, end, b",")
    at = skip_blanks(at, end)
    cdef int64_t millis = read_duration(&at, end)
    if millis < 0:
        return PLAIN_FORM
    if accept(&at, end, b"ms"):
        millis //= 1000
    elif not accept(&at, end, b"s"):
        # Before more numbers or words, a bare number may be anything: milliseconds, nodes or a line's first move.
        at = skip_blanks(at, end)
        if has_comma or (at < end and at[0] not in b"(,;["):
            return PLAIN_FORM
        record_form(readings, ENGINE_TIME, ply, millis)
        return INTERFACE_EVAL
    if not ends_field(at, end):
        return PLAIN_FORM
    record_reading(readings, SPENT_SERIES, ply, millis)
    return RUNNER_EVAL


cdef void take_match_comment(Readings* readings, int ply, Span text) noexcept nogil:
    """Record +0.35/17 and a time, perhaps after moves in brackets; or -0.28 15/21 640 90210, with ms and nodes."""
    cdef Cursor at = text.start
    cdef Cursor end = text.end
    cdef bint has_line = at[0] == c'('
    if has_line:
        at = <Cursor>memchr(at, c')', size_of(text))
        at = skip_blanks(at + 1, end) if at else end
    cdef uint8_t lead = peek(at, end)
    cdef bint has_no_eval = accept(&at, end, b"ERR")
    cdef int64_t eval = MISSING if has_no_eval else read_engine_eval(&at, end)
    cdef bint has_slash = accept(&at, end, b"/")
    if (eval == MISSING and not has_no_eval) or not (has_slash or accept(&at, end, b" ")):
        return
    cdef int64_t depth = read_number(&at, end, 3)
    cdef int64_t millis
    cdef Form form = RUNNER_EVAL
    if depth < 0:
        return
    if has_slash and ends_field(at, end):
        form = take_engine_time(readings, ply, at, end)
    elif not has_slash and accept(&at, end, b"/") and read_number(&at, end, 3) >= 0 and accept(&at, end, b" "):
        millis = read_number(&at, end, 9)
        if millis < 0 or not ends_field(at, end):
            return
        record_reading(readings, SPENT_SERIES, ply, millis)
    else:
        return
    if lead == c'+':
        readings.hints |= HAS_PLUS_SIGN
    elif is_digit(lead) and eval and form != RUNNER_EVAL:
        readings.hints |= LACKS_PLUS_SIGN
    if form == PLAIN_FORM:
        form = INTERFACE_EVAL if has_line or lead == c'#' else RUNNER_EVAL
    if record_form(readings, form, ply, eval):
        record_reading(readings, DEPTH_SERIES, ply, depth)


cdef int64_t read_field_time(Cursor at, Cursor end) noexcept nogil:
    """Return the milliseconds in TCEC's 02:55:08 or bare number, or in fastchess's 9.588s; else MISSING."""
    cdef Cursor start = at
    cdef int64_t millis = read_duration(&at, end)
    cdef bint has_unit = accept(&at, end, b"s")
    if millis < 0 or not ends_field(at, end):
        return MISSING
    return millis if has_unit or memchr(start, c':', at - start) else millis // 1000


cdef void take_fields(Readings* readings, int ply, Span text) noexcept nogil:
    """Record fields such as d=33, mt=00:07:36, tl=02:55:08, wv=0.15. The eval is from White's side."""
    cdef Cursor at = text.start
    cdef int64_t eval = MISSING
    cdef int64_t depth = -1
    while at:
        at = skip_blanks(at, text.end)
        if accept(&at, text.end, b"wv="):
            eval = read_engine_eval(&at, text.end)
        elif accept(&at, text.end, b"d="):
            depth = read_number(&at, text.end, 3)
        elif accept(&at, text.end, b"mt="):
            record_reading(readings, SPENT_SERIES, ply, read_field_time(at, text.end))
        elif accept(&at, text.end, b"tl="):
            record_reading(readings, CLOCK_SERIES, ply, read_field_time(at, text.end))
        at = <Cursor>memchr(at, c',', text.end - at)
        if at:
            at += 1
    if record_reading(readings, EVAL_SERIES, ply, eval) and depth >= 0:
        record_reading(readings, DEPTH_SERIES, ply, depth)


cdef bint take_bare_time(Readings* readings, int ply, Span text) noexcept nogil:
    """Record a comment that is only 0:02:58 or 2:58, and tell whether it was one."""
    cdef int colons
    cdef int64_t millis = read_parts(&text.start, text.end, &colons)
    if millis < 0 or not colons or size_of(text):
        return False
    readings.hints |= HAS_TWO_PART_TIME if colons == 1 else 0
    return record_form(readings, BARE_TIME, ply, millis)


cdef void take_time_without_eval(Readings* readings, int ply, Span text) noexcept nogil:
    """Record a lone time such as 0.001s, which a match runner writes for a move with no search."""
    cdef int64_t millis = read_thousandths(&text.start, text.end)
    if millis >= 0 and accept(&text.start, text.end, b"s") and (not size_of(text) or text.start[0] == c','):
        record_reading(readings, SPENT_SERIES, ply, millis)


cdef void take_engine_comment(Readings* readings, int ply, Span text) noexcept nogil:
    """Record the readings in a comment of any of these forms. The text must not be empty."""
    if is_digit(text.start[0]) and take_bare_time(readings, ply, text):
        return
    if memchr(text.start, c'=', size_of(text)):
        take_fields(readings, ply, text)
    take_match_comment(readings, ply, text)
    if readings.forms >> RUNNER_EVAL & 1 and readings.series[SPENT_SERIES].size < ply:  # elsewhere, 1970s is prose
        take_time_without_eval(readings, ply, text)
