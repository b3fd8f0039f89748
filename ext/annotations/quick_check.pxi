# Telling from a comment's start whether its game's readings could be left unsettled.

cdef enum ReadingKind:
    NO_READING
    UNAMBIGUOUS_READING
    AMBIGUOUS_READING

cdef enum:
    MAX_CHECKED_COMMENTS = 40  # which reaches past an engine's book moves


cdef ReadingKind classify_commands(Cursor at, Cursor end) noexcept nogil:
    cdef ReadingKind found = NO_READING
    cdef Command command
    while True:
        at = read_command(&command, at, end)
        if at == NULL:
            return found
        if command.form != PLAIN_FORM:
            return AMBIGUOUS_READING
        if command.kind != SPENT_SERIES:  # ChessBase's book moves have nothing else
            found = UNAMBIGUOUS_READING
        at = skip_space(at, end)


cdef ReadingKind classify_comment(Cursor at, Cursor end) noexcept nogil:
    """Tell what kind of reading the comment starts with. `end` may lie past the comment's end."""
    cdef uint8_t lead = peek(at, end)
    cdef int colons
    if lead == c'[':
        return classify_commands(at, end)
    if starts_with(at, end, b"d=") or starts_with(at, end, b"ERR"):
        return UNAMBIGUOUS_READING
    cdef Cursor after = at
    if read_parts(&after, end, &colons) >= 0 and colons:
        return AMBIGUOUS_READING
    cdef int64_t eval = read_engine_eval(&at, end)
    if eval == MISSING or eval == 0 or not accept(&at, end, b"/"):
        return NO_READING
    return AMBIGUOUS_READING if is_digit(lead) else UNAMBIGUOUS_READING  # an eval with its sign has a side of its own
