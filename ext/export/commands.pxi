# Writing a move's clock, time spent and evaluation as commands in a comment.

cdef inline uint8_t* write_two_digits(uint8_t* out, unsigned int number) noexcept nogil:
    out[0] = c'0' + number // 10
    out[1] = c'0' + number % 10
    return out + 2


cdef uint8_t* write_duration(uint8_t* out, uint32_t millis) noexcept nogil:
    out = write_text(write_number(out, millis // 3600000), b":")
    out = write_text(write_two_digits(out, millis // 60000 % 60), b":")
    return write_fraction(write_two_digits(out, millis // 1000 % 60), millis % 1000)


cdef uint8_t* write_fraction(uint8_t* out, uint32_t millis) noexcept nogil:
    if millis:
        out = write_text(out, b".")
    while millis:
        out = write_number(out, millis // 100)
        millis = millis % 100 * 10
    return out


cdef uint8_t* write_evaluation(uint8_t* out, int32_t reading, int32_t depth) noexcept nogil:
    cdef uint32_t size = abs(reading >> 1)
    if reading & 1:
        out = write_text(out, b"#")
    if reading < 0:
        out = write_text(out, b"-")
    if reading & 1:
        out = write_number(out, size)
    else:
        out = write_two_digits(write_text(write_number(out, size // 100), b"."), size % 100)
    return out if depth == MISSING else write_number(write_text(out, b","), depth)


cdef void add_match_clock(WrappedText* lines, int32_t millis) noexcept nogil:
    cdef uint8_t word[32]
    cdef uint8_t* end = write_fraction(write_number(write_text(word, b"{"), millis // 1000), millis % 1000)
    add_word(lines, span(word, write_text(end, b"}")))


cdef bint add_readings(WrappedText* lines, const Readings* readings, int ply, bint in_match) noexcept nogil:
    """Write a move's readings as one word, so that no command is broken across lines. Tell whether it did."""
    cdef int32_t evaluation = reading_at(readings, EVAL_SERIES, ply)
    cdef int32_t clock = reading_at(readings, CLOCK_SERIES, ply)
    cdef int32_t spent = reading_at(readings, SPENT_SERIES, ply)
    if in_match and clock != MISSING:
        add_match_clock(lines, clock)
        clock = MISSING
    if evaluation == clock == spent == MISSING:
        return False
    cdef uint8_t* out = begin_word(lines, 128)
    if out == NULL:
        return False
    out = write_text(out, b"{")
    if evaluation != MISSING:
        out = write_evaluation(write_text(out, b"[%eval "), evaluation, reading_at(readings, DEPTH_SERIES, ply))
        out = write_text(out, b"] ")
    if clock != MISSING:
        out = write_text(write_duration(write_text(out, b"[%clk "), clock), b"] ")
    if spent != MISSING:
        out = write_text(write_duration(write_text(out, b"[%emt "), spent), b"] ")
    end_word(lines, write_text(out - 1, b"}"))
    return True
