# Parsing one tag pair, and repairing its quotes and brackets.

cdef struct Tag:
    Span name
    Span value  # as written: escapes and encoding are dealt with by `write_tag_value`
    Span whole
    bint is_verbatim  # the value is printable ASCII with no escape
    const char* repair  # what was wrong with the quoting, or NULL


cdef inline bint is_name_byte(uint8_t byte) noexcept nogil:
    return is_letter(byte) or is_digit(byte) or (byte and memchr(b"_+#=:-./", byte, 8) != NULL)


cdef inline int quote_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of a straight or curly double quote at `at`, or 0."""
    if peek(at, end) == c'"' or peek(at, end) == 0x93 or peek(at, end) == 0x94:
        return 1
    return 3 if starts_with(at, end, b"\xe2\x80") and 0x9C <= peek(at + 2, end) <= 0x9E else 0


cdef Span tag_name_at(Cursor at, Cursor end) noexcept nogil:
    """Return the name after the bracket at `at`; empty if there is none."""
    cdef Span name
    name.start = name.end = skip_blanks(at + 1, end)
    if is_letter(peek(name.start, end)):
        while is_name_byte(peek(name.end, end)):
            name.end += 1
    return name


cdef Cursor skip_space_on_line(Cursor at, Cursor end) noexcept nogil:
    """Step over any white space but a line break, including a web page's no-break space."""
    while at < end and not is_line_break(at[0]) and space_size(at, end):
        at += space_size(at, end)
    return at


cdef Cursor skip_to_wrapped(Cursor at, Cursor end, uint8_t sign) noexcept nogil:
    """Step over the space on this line, and on to `sign` if wrapping has put that at the start of the next."""
    at = skip_space_on_line(at, end)
    cdef Cursor below = skip_space(at, within(at, end, PEEK))
    return below if peek(below, end) == sign and count_line_breaks(at, below, end) == 1 else at


cdef bint value_goes_on(Cursor at, Cursor end) noexcept nogil:
    """Tell whether the next lines close a value that this line leaves open, before any bracket or empty line."""
    cdef Cursor near = within(at, end, PEEK)
    cdef Cursor below
    while at < near and at[0] not in b'"[]{':
        below = skip_space(at, near)
        if count_line_breaks(at, below, end) > 1:
            return False
        at = max(below, at + 1)
    return starts_with(at, end, b'"]')


cdef bint is_tag_start(Cursor at, Cursor end) noexcept nogil:
    """Tell whether a bracket, a name and a quote come next: the only thing that surely starts a game."""
    if peek(at, end) != c'[':
        return False
    if likely(starts_with(at, end, b'[Event "')):
        return True
    end = within(at, end, PEEK)
    cdef Span name = tag_name_at(at, end)
    at = skip_to_wrapped(name.end, end, c'"')
    # An apostrophe is a quote only after a space: [White's move] is no tag.
    return size_of(name) and (quote_size(at, end) or (at > name.end and peek(at, end) == c'\''))


cdef Cursor parse_to_line_end(Tag* tag, Cursor end) noexcept nogil:
    """End a badly closed tag with its line, and return that end. The value leaves out a final quote or bracket."""
    cdef Cursor stop = line_end(tag.value.start, end)
    tag.value.end = trimmed(span(tag.value.start, stop)).end
    tag.repair = b"the tag's quotes or brackets are not closed"
    if size_of(tag.value) and tag.value.end[-1] == c']':
        tag.value.end -= 1
    if size_of(tag.value) and tag.value.end[-1] == c'"':
        tag.value.end -= 1
    return stop


cdef Cursor parse_quoted_value(Tag* tag, Cursor at, Cursor end) noexcept nogil:
    """Set the value and return the tag's end. It ends at the first unescaped quote with a bracket after it."""
    cdef bint is_curly = at[0] != c'"'
    cdef Cursor close
    cdef int quote
    if is_curly:
        tag.repair = b"the tag has curly quotes"
    at += quote_size(at, end)
    tag.value.start = at
    while at < end:
        if is_line_break(at[0]):
            if tag.repair or not value_goes_on(at, end):
                break
            at = skip_space(at, end)
            continue
        quote = quote_size(at, end) if is_curly else at[0] == c'"'
        if quote:
            close = skip_to_wrapped(at + quote, end, c']')
            if peek(close, end) == c']':
                tag.value.end = at
                return close + 1
            tag.repair = b"a quote in the tag's value is not escaped"
        if at[0] == c'\\' and (peek(at + 1, end) == c'"' or peek(at + 1, end) == c'\\'):
            at += 1
        at += utf8_size(at, end) or 1
    return parse_to_line_end(tag, end)


cdef Cursor parse_odd_tag(Tag* tag, Cursor at, Cursor end) noexcept nogil:
    """Parse a tag that has escapes, non-ASCII text or faults. Return its end, or NULL if it is no tag."""
    cdef Cursor near = within(at, end, PEEK)
    cdef Cursor stop
    tag.is_verbatim = False
    tag.name = tag_name_at(at, near)
    if not size_of(tag.name):
        return NULL
    at = skip_to_wrapped(tag.name.end, near, c'"')
    stop = tag_name_at(at - 1, near).end
    if stop > at and at == skip_blanks(tag.name.end, near) and peek(skip_blanks(stop, near), near) == c'"':
        tag.name.end = stop
        tag.repair = b"the tag's name has a space in it"
        at = skip_blanks(stop, near)
    if quote_size(at, near):
        return parse_quoted_value(tag, at, end)
    stop = at
    while stop < near and stop[0] != c']' and stop[0] != c'"' and not is_line_break(stop[0]):
        stop += 1
    if peek(stop, near) != c']':
        return NULL
    tag.value = trimmed(span(at, stop))
    tag.repair = b"the tag's value has no double quotes"
    if size_of(tag.value) > 1 and tag.value.start[0] == tag.value.end[-1] == c'\'':
        tag.value = span(tag.value.start + 1, tag.value.end - 1)
    return stop + 1


cdef inline bint parse_tag(Tag* tag, Cursor at, Cursor end) noexcept nogil:
    """Parse the tag whose bracket is at `at`, and tell whether it is one. The next text is at `whole.end`."""
    cdef Cursor gap = find_special(at + 1, within(at, end, PEEK), c' ', c']')
    tag.repair = NULL
    tag.whole.start = at
    if likely(starts_with(gap, end, b' "') and is_letter(at[1])):
        tag.name = span(at + 1, gap)
        tag.value = span(gap + 2, find_special(gap + 2, end, c'"', c'\\'))
        if likely(starts_with(tag.value.end, end, b'"]')):
            tag.is_verbatim = True
            tag.whole.end = tag.value.end + 2
            return True
    tag.whole.end = parse_odd_tag(tag, at, end)
    return tag.whole.end != NULL


cdef inline Span known_text(Span value) noexcept nogil:
    """Return a tag's value, trimmed; empty if it is ? or -, which say that it is unknown."""
    value = trimmed(value)
    if size_of(value) == 1 and value.start[0] in b"?-":
        value.end = value.start
    return value


cdef uint8_t* write_tag_value(uint8_t* out, const Tag* tag, Span value) noexcept nogil:
    """Write all or part of a tag's value as UTF-8, unescaped. `out` needs UTF8_GROWTH times its size."""
    if likely(tag.is_verbatim):
        return write_span(out, value)
    cdef Cursor start = out
    cdef Cursor at = out
    cdef Cursor end = write_utf8(out, value)
    while at < end:
        if at[0] == c'\\' and (peek(at + 1, end) == c'"' or peek(at + 1, end) == c'\\'):
            at += 1
        if is_line_break(at[0]):  # in a value that was wrapped, it and the space around it stand for one space
            out = write_text(<uint8_t*>trimmed(span(start, out)).end, b" ")
            at = trimmed(span(at + 1, end)).start
            continue
        out[0] = at[0]
        out += 1
        at += 1
    return out
