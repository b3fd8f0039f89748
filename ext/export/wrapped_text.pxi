# Writing PGN text in lines of under 80 bytes.

cdef enum:
    MAX_LINE_BYTES = 79
    DELETE_BYTE = 0x7F  # the one control character above the space

cdef struct WrappedText:
    Column text  # only its bytes are used
    size_t line_start

cdef struct TextPlace:
    size_t size
    size_t line_start


cdef inline TextPlace place_in(const WrappedText* lines) noexcept nogil:
    return TextPlace(lines.text.text_size, lines.line_start)


cdef inline void erase_to(WrappedText* lines, TextPlace place) noexcept nogil:
    lines.text.text_size, lines.line_start = place.size, place.line_start


cdef inline void commit_bytes(WrappedText* lines, const uint8_t* end) noexcept nogil:
    """Keep what has been written since `begin_text`."""
    lines.text.text_size = end - lines.text.text


cdef void end_line(WrappedText* lines) noexcept nogil:
    cdef uint8_t* out = begin_text(&lines.text, 1)
    if out:
        commit_bytes(lines, write_text(out, b"\n"))
        lines.line_start = lines.text.text_size


cdef inline uint8_t* begin_word(WrappedText* lines, size_t max_bytes) noexcept nogil:
    """Return where to write a word, or NULL. A byte is left before it, which `end_word` makes a space or a break."""
    cdef uint8_t* out = begin_text(&lines.text, max_bytes + 1)
    return out + (lines.text.text_size > lines.line_start) if out else NULL


cdef inline void end_word(WrappedText* lines, const uint8_t* end) noexcept nogil:
    cdef size_t gap = lines.text.text_size
    commit_bytes(lines, end)
    if gap == lines.line_start:
        return
    lines.text.text[gap] = c' '
    if lines.text.text_size - lines.line_start > MAX_LINE_BYTES:
        lines.text.text[gap] = c'\n'
        lines.line_start = gap + 1


cdef void add_word(WrappedText* lines, Span word) noexcept nogil:
    cdef uint8_t* out = begin_word(lines, size_of(word))
    if out:
        end_word(lines, write_span(out, word))


cdef inline bint is_control_byte(uint8_t byte) noexcept nogil:
    return byte < c' ' or byte == DELETE_BYTE


cdef inline bint is_gap(uint8_t byte) noexcept nogil:
    """Tell whether a byte separates words. The format allows no control characters, so they do, like a space."""
    return byte == c' ' or is_control_byte(byte)


cdef inline Cursor skip_gaps(Cursor at, Cursor end) noexcept nogil:
    while at < end and is_gap(at[0]):
        at += 1
    return at


cdef Span next_unbroken_text(Span* text) noexcept nogil:
    """Take the text up to the next gap at which a line may break, and step over the gap. `text` must start with none.

    No line may start with [ or %, which could pass for a tag or an escape.
    """
    cdef Span word = span(text.start, text.start)
    while text.start < text.end and (word.end == word.start or text.start[0] == c'[' or text.start[0] == c'%'):
        while text.start < text.end and not is_gap(text.start[0]):
            text.start += 1
        word.end = text.start
        text.start = skip_gaps(text.start, text.end)
    return word


cdef inline uint8_t byte_in_comment(uint8_t byte, bint is_unread) noexcept nogil:
    """Return the byte to write in a comment. PGN cannot escape a closing brace, so that becomes a round bracket."""
    if byte == c'}':
        return c')'
    return c'(' if byte == c'{' and is_unread else byte


cdef bint add_comment_words(WrappedText* lines, Span text, bint is_unread) noexcept nogil:
    """Write the text as a comment, if it has any words, and tell whether it had."""
    cdef bint is_open = False
    cdef Span word
    cdef uint8_t* out
    text.start = skip_gaps(text.start, text.end)
    while size_of(text):
        word = next_unbroken_text(&text)
        out = begin_word(lines, 2 * size_of(word) + 2)
        if out == NULL:
            break
        if not is_open:
            out = write_text(out, b"{")
            is_open = True
        while word.start < word.end:
            if unlikely(is_gap(word.start[0])):
                word.start = skip_gaps(word.start, word.end)
                out = write_text(out, b" ")
            out[0] = byte_in_comment(word.start[0], is_unread)
            out += 1
            if is_unread and starts_with(word.start, word.end, b"[%"):  # or it would be read as the last move's clock
                out = write_text(out, b" ")
            word.start += 1
        end_word(lines, out if size_of(text) else write_text(out, b"}"))
    return is_open
