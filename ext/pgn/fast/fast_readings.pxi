# The fast path for { [%clk 0:05:00] } and { [%eval 0.17] [%clk 0:05:00] }, which nearly all comments are.

cdef enum:
    USUAL_CLOCK_SIZE = 18  # with the braces
    MIN_EVAL_SIZE = 10


cdef inline uint64_t bytes_over_limit(uint64_t offsets, uint64_t room) noexcept nogil:
    """Return a bit for each byte that is over its limit. Each byte of `room` is 0x7F less the limit."""
    return (offsets + room | offsets) & 0x8080808080808080ULL


cdef inline int32_t usual_clock(Cursor close) noexcept nogil:
    """Return the milliseconds in the 16 bytes " [%clk 0:05:00] " that come before `close`; else MISSING."""
    cdef uint64_t digits = load64(close - 9) ^ load64(b"0:00:00]")
    cdef uint64_t name = (load64(close - 16) ^ load64(b" [%clk 0")) << 8
    if unlikely(name | bytes_over_limit(digits, 0x7F76767F76767F76ULL) != 0 or close[-1] != c' '):
        return MISSING
    # Each pair of digits is joined, and one product then sums the hours, minutes and seconds at bit 40.
    cdef uint64_t parts = digits & 0xFF | (10 * digits + (digits >> 8)) & 0xFF0000FF0000ULL
    return 1000 * <uint16_t>(parts * (1 + (60ULL << 24) + (3600ULL << 40)) >> 40)


cdef int32_t unusual_evaluation(Span text) noexcept nogil:
    """Return a mate or a long decimal as EVAL_SERIES keeps it; else MISSING. A whole number's unit is not yet known."""
    if text.start[0] != c'#' and not memchr(text.start, c'.', size_of(text)):
        return MISSING
    cdef int64_t value = read_evaluation(&text.start, text.end)
    return value if text.start == text.end and -MAX_READING <= value <= MAX_READING else <int64_t>MISSING


cdef inline int32_t usual_evaluation(Span text) noexcept nogil:
    """Return the eval that is all of `text`, as EVAL_SERIES keeps it; else MISSING. Eight bytes must follow it."""
    cdef int32_t is_negative = text.start[0] == c'-'
    cdef size_t size = size_of(text) - is_negative
    cdef uint64_t digits = first_bytes(load64(text.start + is_negative) ^ load64(b"0.000000"), size & 7)
    if unlikely(size - 3 >= 2 or bytes_over_limit(digits, 0x76767F76) != 0):
        return unusual_evaluation(text)
    cdef int32_t centipawns = 100 * (digits & 0xFF) + (digits * (1 + (10 << 8)) >> 24 & 0xFF)
    return (2 * centipawns ^ -is_negative) + is_negative


cdef const ScannedNote* take_usual_readings(
    Readings* readings, int first_ply, const ScannedNote* note, const ScannedNote* end
) noexcept nogil:
    """Record the notes' clocks and evals. Return the first note that is anything else, or would leave a gap."""
    cdef Series* clocks = &readings.series[CLOCK_SERIES]
    cdef Series* evaluations = &readings.series[EVAL_SERIES]
    cdef size_t timed = clocks.size
    cdef size_t size
    cdef Cursor comment
    cdef int32_t clock, evaluation
    while likely(note < end and first_ply + note.moves_before == timed + 1):
        comment, size = note.comment, note.size_or_nag
        if unlikely(comment == NULL or size < USUAL_CLOCK_SIZE):
            break
        clock = usual_clock(comment + size - 1)
        if unlikely(clock == MISSING):
            break
        if size > USUAL_CLOCK_SIZE:
            if unlikely(size < USUAL_CLOCK_SIZE + MIN_EVAL_SIZE or <size_t>evaluations.size != timed):
                break
            if unlikely(load64(comment + 1) != load64(b" [%eval ") or comment[size - USUAL_CLOCK_SIZE] != c']'):
                break
            evaluation = usual_evaluation(span(comment + 9, comment + size - USUAL_CLOCK_SIZE))
            if unlikely(evaluation == MISSING):
                break
            evaluations.values[timed] = evaluation
            evaluations.size += 1
        clocks.values[timed] = clock
        timed += 1
        note += 1
    clocks.size = timed
    return note
