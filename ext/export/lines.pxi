# PGN text, broken into lines of under 80 bytes.

cdef enum:
    MOST_LINE_BYTES = 79

cdef struct Lines:
    Column text  # only its bytes are used
    size_t line_start


cdef inline uint8_t* room_for(Lines* lines, size_t size) noexcept nogil:
    """Where to write at most `size` bytes, before `keep`; NULL without memory."""
    return begin_text(&lines.text, size)


cdef inline void keep(Lines* lines, const uint8_t* end) noexcept nogil:
    lines.text.text_size = end - lines.text.text


cdef void end_line(Lines* lines) noexcept nogil:
    cdef uint8_t* out = room_for(lines, 1)
    if out:
        keep(lines, write_text(out, b"\n"))
        lines.line_start = lines.text.text_size


cdef inline uint8_t* begin_word(Lines* lines, size_t most_bytes) noexcept nogil:
    """Leaves a byte before the word for `end_word`, which then knows whether it fits on the line."""
    cdef uint8_t* out = room_for(lines, most_bytes + 1)
    return out + (lines.text.text_size > lines.line_start) if out else NULL


cdef inline void end_word(Lines* lines, const uint8_t* end) noexcept nogil:
    cdef size_t gap = lines.text.text_size
    keep(lines, end)
    if gap == lines.line_start:
        return
    lines.text.text[gap] = c' '
    if lines.text.text_size - lines.line_start > MOST_LINE_BYTES:
        lines.text.text[gap] = c'\n'
        lines.line_start = gap + 1


cdef void add_word(Lines* lines, Span word) noexcept nogil:
    cdef uint8_t* out = begin_word(lines, size_of(word))
    if out:
        memcpy(out, word.start, size_of(word))
        end_word(lines, out + size_of(word))


cdef Span next_comment_word(Span* text) noexcept nogil:
    """The text up to the next space at which a line may break.

    A line that starts with [ could pass for a tag, and one that starts with % for an escape.
    """
    cdef Span word
    text.start = trimmed(text[0]).start
    word.start = word.end = text.start
    while text.start < text.end and (word.end == word.start or text.start[0] == c'[' or text.start[0] == c'%'):
        while text.start < text.end and text.start[0] > c' ':
            text.start += 1
        word.end = text.start
        while text.start < text.end and text.start[0] <= c' ':
            text.start += 1
    return word


cdef void add_comment_words(Lines* lines, Span text, bint is_unread) noexcept nogil:
    """Nothing escapes a closing brace in PGN, so it becomes a round bracket."""
    cdef bint is_first = True
    cdef Span word
    cdef uint8_t* out
    cdef uint8_t byte = 0
    cdef bint after_bracket
    text = trimmed(text)
    while size_of(text):
        word = next_comment_word(&text)
        out = begin_word(lines, 2 * size_of(word) + 2)
        if out == NULL:
            return
        if is_first:
            out = write_text(out, b"{")
        while word.start < word.end:
            after_bracket = byte == c'['
            byte = word.start[0]
            if is_unread and byte == c'%' and after_bracket:  # or it would be read as the last move's clock
                out = write_text(out, b" ")
            out[0] = c')' if byte == c'}' else c'(' if byte == c'{' and is_unread else max(byte, <uint8_t>c' ')
            out += 1
            word.start += 1
        end_word(lines, out if size_of(text) else write_text(out, b"}"))
        is_first = False
