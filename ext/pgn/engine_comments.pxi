# Evaluations and times in the comments that engine matches write. The comment keeps its text.

cdef int64_t read_engine_score(Cursor* at, Cursor end, int side) noexcept nogil:
    """+0.35 or -M5, times `side`, as EVAL_SERIES keeps it; else MISSING. Two decimals tell it from 3.5/4 in prose."""
    cdef int sign = side * read_plus_or_minus(at, end)
    cdef Cursor start = at[0]
    cdef int64_t size
    if accept(at, end, b"M") or accept(at, end, b"#"):
        sign *= read_plus_or_minus(at, end)
        size = read_number(at, end, 6)
        return MISSING if size < 0 else 2 * sign * size + 1
    size = read_thousandths(at, end)
    if size < 0 or at[0] - start < 4 or at[0][-3] != c'.':
        return MISSING
    return 2 * sign * ((size + 5) // 10)


cdef inline int64_t with_mate_in_moves(int64_t score) noexcept nogil:
    """Match runners count a mate in plies."""
    cdef int64_t plies = score >> 1
    if score == MISSING or not score & 1:
        return score
    return 2 * ((plies + 1) // 2 if plies > 0 else -((1 - plies) // 2)) + 1


cdef void record_score(Readings* readings, int ply, int64_t score, int64_t depth) noexcept nogil:
    if record_reading(readings, EVAL_SERIES, ply, score) and depth >= 0:
        record_reading(readings, DEPTH_SERIES, ply, depth)


cdef inline bint ends_field(Cursor at, Cursor end) noexcept nogil:
    return at == end or at[0] == c' ' or at[0] == c','


cdef int64_t read_seconds(Cursor at, Cursor end) noexcept nogil:
    """The milliseconds in ", 1.1s"; else MISSING."""
    accept(&at, end, b",")
    at = skip_blanks(at, end)
    cdef int64_t millis = read_thousandths(&at, end)
    return millis if millis >= 0 and accept(&at, end, b"s") and ends_field(at, end) else <int64_t>MISSING


cdef void take_match_comment(Readings* readings, int ply, Color mover, Span text) noexcept nogil:
    """+0.35/17 1.1s, or -0.28 15/21 640 90210 with milliseconds and nodes. Both are from the mover's side."""
    cdef Cursor at = text.start
    cdef Cursor end = text.end
    cdef bint is_unscored = accept(&at, end, b"ERR")
    cdef int64_t score = MISSING if is_unscored else read_engine_score(&at, end, -1 if mover == BLACK else 1)
    cdef bint has_slash = accept(&at, end, b"/")
    if (score == MISSING and not is_unscored) or not (has_slash or accept(&at, end, b" ")):
        return
    cdef int64_t depth = read_number(&at, end, 3)
    cdef int64_t millis
    if depth < 0:
        return
    if has_slash and ends_field(at, end):
        millis = read_seconds(at, end)
    elif not has_slash and accept(&at, end, b"/") and read_number(&at, end, 3) >= 0 and accept(&at, end, b" "):
        millis = read_number(&at, end, 9)
        if millis < 0 or not ends_field(at, end):
            return
    else:
        return
    record_score(readings, ply, with_mate_in_moves(score), depth)
    record_reading(readings, SPENT_SERIES, ply, millis)


cdef int64_t read_tcec_time(Cursor at, Cursor end) noexcept nogil:
    """02:55:08 in the early seasons, and milliseconds later."""
    cdef Cursor start = at
    cdef int64_t millis = read_duration(&at, end)
    if millis < 0 or not ends_field(at, end):
        return MISSING
    return millis if memchr(start, c':', at - start) else millis // 1000


cdef void take_tcec_comment(Readings* readings, int ply, Span text) noexcept nogil:
    """Fields such as d=33, mt=00:07:36, tl=02:55:08, wv=0.15; the value is from White's side."""
    cdef Cursor at = text.start
    cdef int64_t score = MISSING
    cdef int64_t depth = -1
    while at:
        at = skip_blanks(at, text.end)
        if accept(&at, text.end, b"wv="):
            score = read_engine_score(&at, text.end, 1)
        elif accept(&at, text.end, b"d="):
            depth = read_number(&at, text.end, 3)
        elif accept(&at, text.end, b"mt="):
            record_reading(readings, SPENT_SERIES, ply, read_tcec_time(at, text.end))
        elif accept(&at, text.end, b"tl="):
            record_reading(readings, CLOCK_SERIES, ply, read_tcec_time(at, text.end))
        at = <Cursor>memchr(at, c',', text.end - at)
        if at:
            at += 1
    record_score(readings, ply, score, depth)


cdef void take_engine_comment(Readings* readings, int ply, Color mover, Span text) noexcept nogil:
    if memchr(text.start, c'=', size_of(text)):
        take_tcec_comment(readings, ply, text)
    take_match_comment(readings, ply, mover, text)
