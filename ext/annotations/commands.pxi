# Parsing the commands in comments that become columns: [%clk], [%emt], [%eval], [%timestamp] and [%evp].

cdef enum:
    MIN_PLAIN_MINUTES = 4  # no clock starts at so many hours, so 4:58 is minutes and seconds

cdef struct Command:
    Form form
    int kind  # the series of a plain one
    int64_t value
    int64_t depth  # or -1
    int hints


cdef inline int64_t read_parts(Cursor* at, Cursor end, int* colons) noexcept nogil:
    """Step over 1:02:03.4, 2:03 or 3.4 and return its milliseconds, or -1. ChessBase may wrap after a colon."""
    cdef int64_t millis = read_thousandths(at, end)
    cdef int64_t part
    colons[0] = 0
    while millis >= 0 and colons[0] < 2 and accept(at, end, b":"):
        if unlikely(peek(at[0], end) <= c' '):
            at[0] = skip_space(at[0], end)
        part = read_thousandths(at, end)
        millis = millis * 60 + part if part >= 0 else -1
        colons[0] += 1
    return millis


cdef int64_t read_duration(Cursor* at, Cursor end) noexcept nogil:
    cdef int colons
    return read_parts(at, end, &colons)


cdef bint may_start_with_hours(int64_t millis, Cursor end) noexcept nogil:
    """Tell whether a time with one colon, ending at `end`, may be hours: 1:30 and 0:25.08 may, but not 0:25.80."""
    if millis >= MIN_PLAIN_MINUTES * MINUTE_MILLIS or millis == 0 or not is_digit(end[-2]):
        return False
    return end[-3] <= c' ' or end[-3] == c':' or (end[-3] == c'.' and end[-2] <= c'5')


cdef inline int read_plus_or_minus(Cursor* at, Cursor end) noexcept nogil:
    if accept(at, end, b"-"):
        return -1
    accept(at, end, b"+")
    return 1


cdef int64_t read_evaluation(Cursor* at, Cursor end) noexcept nogil:
    """Step over 0.31, or a mate as #-5, -#5 or -M5, and return it as EVAL_SERIES keeps it; else MISSING."""
    cdef int sign = read_plus_or_minus(at, end)
    cdef bint is_mate = accept(at, end, b"#") or accept(at, end, b"M")
    if is_mate and sign > 0:
        sign = read_plus_or_minus(at, end)
    cdef int64_t size = read_number(at, end, 6) if is_mate else read_thousandths(at, end)
    if size < 0:
        return MISSING
    return 2 * sign * size + 1 if is_mate else 2 * sign * ((size + 5) // 10)


cdef Cursor read_eval_command(Command* command, Cursor at, Cursor end) noexcept nogil:
    cdef Span number = span(at, at)
    command.value = read_evaluation(&at, end)
    number.end = at
    at = skip_space(at, end)
    cdef bint has_comma = accept(&at, end, b",")
    cdef Cursor depth = skip_space(at, end) if has_comma or accept(&at, end, b"/") else NULL
    if depth:
        at = depth
        command.depth = read_number(&at, end, 6)
    if command.value & 1 or memchr(number.start, c'.', size_of(number)):  # MISSING is odd, as a mate is
        return at
    command.value //= 100
    command.form = CENTIPAWN_EVAL if command.depth >= 0 else WHOLE_EVAL
    if command.value == 0 and command.depth == 0 and at == depth + 1:  # ChessBase's mark for a move with no search
        command.value = MISSING
    elif has_comma and at == depth + 2 and (depth[0] == c'0' or starts_with(number.start, end, b"-0")):
        command.hints = HAS_DECIMAL_COMMA  # 0,05 or -0,31
    return at


cdef inline Cursor read_command(Command* command, Cursor at, Cursor end) noexcept nogil:
    """Parse the command at `at` and return its end; NULL if it is not one that gives a move's reading."""
    cdef int colons
    command.form, command.depth, command.hints = PLAIN_FORM, -1, 0
    if accept(&at, end, b"[%clk"):
        command.kind = CLOCK_SERIES
    elif accept(&at, end, b"[%emt"):
        command.kind = SPENT_SERIES
    elif accept(&at, end, b"[%eval"):
        command.kind = EVAL_SERIES
    elif accept(&at, end, b"[%timestamp"):
        command.kind, command.form = SPENT_SERIES, TIMESTAMP
    else:
        return NULL
    at = skip_space(at, end)
    if command.kind == EVAL_SERIES:
        at = read_eval_command(command, at, end)
    elif command.form == TIMESTAMP:
        command.value = 100 * read_number(&at, end, 9)
    else:
        command.value = read_parts(&at, end, &colons)
        if unlikely(colons == 1) and command.kind == CLOCK_SERIES and command.value >= 0:
            command.form = SHORT_CLOCK if may_start_with_hours(command.value, at) else PLAIN_FORM
    if command.value == MISSING or (command.value < 0 and command.kind != EVAL_SERIES):
        return NULL
    if likely(accept(&at, end, b"]")):
        return at
    at = skip_space(at, end)
    return at if accept(&at, end, b"]") else <Cursor>NULL


cdef Cursor take_command(Readings* readings, int ply, Cursor at, Cursor end) noexcept nogil:
    """Record the command at `at`. Return its end if it is plain, and NULL if it must stay in the text for now."""
    cdef Command command
    cdef bint is_recorded
    at = read_command(&command, at, end)
    if at == NULL:
        return NULL
    if likely(command.form == PLAIN_FORM):
        is_recorded = record_reading(readings, command.kind, ply, command.value)
    else:
        is_recorded = record_form(readings, command.form, ply, command.value)
        readings.hints |= command.hints
    if is_recorded and command.depth >= 0:
        record_reading(readings, DEPTH_SERIES, ply, command.depth)
    return at if is_recorded and command.form == PLAIN_FORM else <Cursor>NULL


cdef Cursor take_settled_command(Readings* readings, int ply, Cursor at, Cursor end) noexcept nogil:
    """Return the end of the command at `at`, if it is the ply's first of its form and has since filled a column."""
    cdef Command command
    at = read_command(&command, at, end)
    cdef int raw = FORMS[<int>command.form].series
    if at == NULL or command.form == PLAIN_FORM or reading_at(readings, raw, ply) == MISSING:
        return NULL
    if raw == EVAL_SERIES and eval_form_at(readings, ply) != command.form:
        return NULL
    set_reading(readings, EVAL_FORM_SERIES if raw == EVAL_SERIES else raw, ply, MISSING)
    return at


cdef int64_t read_listed_number(Cursor* at, Cursor end) noexcept nogil:
    """Step over a number and the comma after it, and return the number; else MISSING."""
    at[0] = skip_space(at[0], end)
    cdef int sign = read_plus_or_minus(at, end)
    cdef int64_t size = read_number(at, end, 5)
    at[0] = skip_space(at[0], end)
    accept(at, end, b",")
    return sign * size if size >= 0 else <int64_t>MISSING


cdef void take_profile(Readings* readings, Span text) noexcept nogil:
    """Record ChessBase's [%evp FIRST,LAST,...], the centipawns at each of those plies. It stays in the text."""
    cdef Cursor at = text.start
    while at and not accept(&at, text.end, b"[%evp "):
        at = <Cursor>memchr(at + 1, c'[', text.end - at - 1) if at < text.end else NULL
    if at == NULL or readings.forms >> PROFILE & 1:
        return
    cdef int64_t first = read_listed_number(&at, text.end)
    cdef int64_t last = read_listed_number(&at, text.end)
    cdef int64_t number = MISSING
    cdef int ply
    if not 0 <= first <= last <= MAX_PLIES:
        return
    for ply in range(first, last + 1):
        number = read_listed_number(&at, text.end)
        if number == MISSING:
            break
        if ply:
            record_form(readings, PROFILE, ply, profile_eval(number))
    if number == MISSING or not accept(&at, text.end, b"]"):
        readings.series[RAW_PROFILE].size = 0
