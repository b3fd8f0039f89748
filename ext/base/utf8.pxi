# From a file's bytes to UTF-8. Each value is judged alone, because joined files mix encodings.

cdef enum:
    UTF8_GROWTH = 3  # the most bytes that one Windows-1252 byte becomes
    QUOTE_SIZE = 100  # the most that a message shows of a text


cdef uint8_t LITERALS[4096]  # what `utf8` has made, while the tables were filled
cdef size_t literals_size


cdef inline bint is_continuation(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef int utf8_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of the well-formed character at `at`, or 0."""
    cdef uint8_t first = at[0]
    cdef uint8_t second = peek(at + 1, end)
    cdef int size = 2 + (first >= 0xE0) + (first >= 0xF0)
    cdef int index
    if first < 0x80:
        return 1
    if not 0xC2 <= first <= 0xF4 or end - at < size:
        return 0
    for index in range(1, size):
        if not is_continuation(at[index]):
            return 0
    if (first == 0xE0 and second < 0xA0) or (first == 0xF0 and second < 0x90):  # overlong
        return 0
    if (first == 0xED and second >= 0xA0) or (first == 0xF4 and second >= 0x90):  # no character
        return 0
    return size


cdef inline Cursor skip_utf8(Cursor at, Cursor end) noexcept nogil:
    """Skip to the first byte that is not UTF-8."""
    at = skip_sound_text(at, end)
    while at < end and at[0] == 0:
        at = skip_sound_text(at + 1, end)
    return at


cdef Cursor skip_sound_text(Cursor at, Cursor end) noexcept nogil:
    """Skip to the first byte that is NUL or is not UTF-8. One pass looks for both, since each reads all the input."""
    cdef int size = 0
    while True:
        at = find_nul_or_high(at + size, end)
        size = utf8_size(at, end) if at < end and at[0] else 0
        if size == 0:
            return at


cdef int64_t line_of_legacy_text(Span text, Cursor at, Cursor stop) noexcept nogil:
    """Return the line, from 1, of the first byte from `at` to `stop` that is not UTF-8; else 0.

    A character that the text's end cuts does not count.
    """
    at = skip_utf8(at, text.end)
    return 0 if at >= stop or is_cut_character(at, text.end) else 1 + count_line_breaks(text.start, at, text.end)


cdef bint is_cut_character(Cursor at, Cursor end) noexcept nogil:
    if at[0] < 0xC2 or end - at > 3:
        return False
    return at + 1 == end or (is_continuation(at[1]) and is_continuation(end[-1]))


cdef inline uint8_t* write_character(uint8_t* out, unsigned int code) noexcept nogil:
    """Write a code point below 0x10000 as UTF-8, and return its end."""
    if code < 0x80:
        out[0] = code
        return out + 1
    if code < 0x800:
        out[0] = 0xC0 | code >> 6
    else:
        out[0] = 0xE0 | code >> 12
        out += 1
        out[0] = 0x80 | code >> 6 & 0x3F
    out[1] = 0x80 | code & 0x3F
    return out + 2


cdef const char* utf8(const Py_UCS4* literal) noexcept nogil:
    """Return a lasting C string for a literal that ends in \\0. Cython's own C strings can have only ASCII."""
    global literals_size
    cdef uint8_t* start = &LITERALS[literals_size]
    while literal[0]:
        if literals_size + UTF8_GROWTH >= sizeof(LITERALS):
            abort()
        literals_size = write_character(&LITERALS[literals_size], literal[0]) - LITERALS
        literal += 1
    literals_size += 1
    return <const char*>start


cdef uint8_t* write_utf8(uint8_t* out, Span text) noexcept nogil:
    """Write the text as UTF-8, and return its end. This needs room for UTF8_GROWTH times the text."""
    # What Windows-1252 has at 0x80 to 0x9F; from 0xA0 up it is Latin-1.
    cdef const Py_UCS4* windows_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"
    cdef uint8_t byte
    cdef size_t index
    if skip_utf8(text.start, text.end) == text.end:
        return write_span(out, text)
    for index in range(size_of(text)):
        byte = text.start[index]
        out = write_character(out, <unsigned int>windows_1252[byte - 0x80] if 0x80 <= byte < 0xA0 else byte)
    return out


cdef void put_text(Column* column, Span text) noexcept nogil:
    cdef uint8_t* out = begin_text(column, UTF8_GROWTH * size_of(text))
    if out:
        end_text(column, write_utf8(out, text))


cdef Span shortened(Span text, size_t max_bytes) noexcept nogil:
    """Return the start of the text, not cut inside a UTF-8 character."""
    if size_of(text) > max_bytes:
        text.end = text.start + max_bytes
        while is_continuation(text.end[0]) and size_of(text) + 3 > max_bytes:
            text.end -= 1
    return text


cdef struct Quote:
    char text[UTF8_GROWTH * QUOTE_SIZE + 1]


cdef Quote quoted(Span text) noexcept nogil:
    """Return the first line's start as a C string of printable UTF-8, for a message."""
    cdef Quote quote
    text = shortened(text, QUOTE_SIZE)
    cdef uint8_t* at = <uint8_t*>quote.text
    cdef uint8_t* end = write_utf8(at, span(text.start, line_end(text.start, text.end)))
    end[0] = 0
    while at < end:
        at[0] = c' ' if at[0] < c' ' else at[0]
        at += 1
    return quote
