# Finding runs of NUL bytes. A crash or an unfinished download leaves them where text was, so no game spans one.

cdef enum:
    MIN_NUL_RUN = 4  # a shorter run is white space


cdef Cursor find_nul_run(Cursor at, Cursor end) noexcept nogil:
    """Return the start of the next run, or `end`."""
    while end - at >= MIN_NUL_RUN:
        at = <Cursor>memchr(at, 0, end - at - MIN_NUL_RUN + 1)
        if at == NULL:
            break
        if memcmp(at, b"\0\0\0\0", MIN_NUL_RUN) == 0:
            return at
        at += 1
    return end


cdef Cursor read_nul_run(Parser* parser, Cursor start) noexcept nogil:
    """Warn of the run that starts here, and return its end."""
    cdef Cursor stop = within(start, parser.tokenizer.end, MAX_STRAY_BYTES)
    cdef Cursor at = start
    while at < stop and at[0] == 0:
        at += 1
    parser.in_game = False
    parser.tokenizer.braceless_from = NULL
    warn(parser, STRAY_TEXT, NO_PLY, span(start, start), b"the file has NUL bytes here, where text may have been lost")
    return at
