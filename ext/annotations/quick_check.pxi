# Telling from a comment's start whether its game's readings could be left unsettled.

cdef enum Glance:
    NO_READING
    SURE_READING
    DOUBTFUL_READING

cdef enum:
    MAX_GLANCES = 40  # which reaches past an engine's book moves


cdef Glance glance_at_commands(Cursor at, Cursor end) noexcept nogil:
    cdef Glance glance = NO_READING
    cdef Command command
    while True:
        at = read_command(&command, at, end)
        if at == NULL:
            return glance
        if command.form != PLAIN_FORM:
            return DOUBTFUL_READING
        if command.kind != SPENT_SERIES:  # ChessBase's book moves have nothing else
            glance = SURE_READING
        at = skip_space(at, end)


cdef Glance glance_at_comment(Cursor at, Cursor end) noexcept nogil:
    """`end` may lie past the comment's."""
    cdef uint8_t lead = peek(at, end)
    cdef int colons
    if lead == c'[':
        return glance_at_commands(at, end)
    if starts_with(at, end, b"d=") or starts_with(at, end, b"ERR"):
        return SURE_READING
    cdef Cursor after = at
    if read_parts(&after, end, &colons) >= 0 and colons:
        return DOUBTFUL_READING
    cdef int64_t score = read_engine_score(&at, end)
    if score == MISSING or score == 0 or not accept(&at, end, b"/"):
        return NO_READING
    return DOUBTFUL_READING if is_digit(lead) else SURE_READING  # a score with its sign has a side of its own
