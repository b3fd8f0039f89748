# The hashes by which a game is known again. Databases keep these hashes, so they must never change.

cdef inline uint64_t hash_text(uint64_t key, Span text) noexcept nogil:
    cdef uint64_t last = 0
    key = mix64(key, size_of(text) + 1)
    while size_of(text) >= 8:
        key = mix64(key, load64(text.start))
        text.start += 8
    while text.end > text.start:
        text.end -= 1
        last = last << 8 | text.end[0]
    return mix64(key, last)


cdef uint64_t hash_words(uint64_t key, Span text) noexcept nogil:
    """Hash a text without its white space, which changes when a file is wrapped or saved another way."""
    while text.start < text.end:
        if text.start[0] > c' ':
            key = (key ^ text.start[0]) * 0x100000001B3ULL
        text.start += 1
    return mix64(key, 1)


cdef uint64_t hash_first_tag(Span names, Span values, Span wanted) noexcept nogil:
    """Return the hash of the first tag that is wanted and has a value, or 0."""
    cdef Span name, value, rest
    while size_of(names):
        name, value, rest = take_line(&names), take_line(&values), wanted
        while size_of(rest) and size_of(value) > 2:  # "=" comes before the value, and "?" is none
            if same_text_any_case(name, take_line(&rest)):
                return hash_text(0, span(value.start + 1, value.end))
    return 0
