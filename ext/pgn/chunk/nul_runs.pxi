# Runs of NUL bytes. A crash or an unfinished download leaves them where text was, so no game reads across one.

cdef enum:
    HOLE_BYTES = 4  # a shorter run is white space


cdef Cursor find_hole(Cursor at, Cursor end) noexcept nogil:
    """The start of the next one, or `end`."""
    while end - at >= HOLE_BYTES:
        at = <Cursor>memchr(at, 0, end - at - HOLE_BYTES + 1)
        if at == NULL:
            break
        if memcmp(at, b"\0\0\0\0", HOLE_BYTES) == 0:
            return at
        at += 1
    return end


cdef Cursor read_hole(Parser* parser, Cursor start) noexcept nogil:
    cdef Cursor stop = within(start, parser.tokenizer.end, MAX_STRAY_BYTES)
    cdef Cursor at = start
    while at < stop and at[0] == 0:
        at += 1
    parser.in_game = False
    parser.tokenizer.braceless_from = NULL
    warn(parser, STRAY_TEXT, NO_PLY, span(start, start), b"the file has NUL bytes here, where text may have been lost")
    return at
