# What is wrong with a pattern's text, and the name that may have been meant.

cdef enum:
    MAX_COMPARED_LETTERS = 32

cdef struct PatternError:
    const char* reason  # NULL if there is none
    Cursor at
    # The nearest name, as two texts to be joined, and how far it is from what was typed.
    const char* meant_prefix
    Span meant
    size_t edits


cdef inline PatternError error_at(Cursor at, const char* reason) noexcept nogil:
    return PatternError(reason, at, NULL, span(NULL, NULL), 0)


cdef inline PatternError no_error() noexcept nogil:
    return error_at(NULL, NULL)


cdef size_t edits_between(Span typed, Span name) noexcept nogil:
    """Count the letters to add, drop, change or swap with the next. Neither has over MAX_COMPARED_LETTERS."""
    cdef size_t edits[MAX_COMPARED_LETTERS + 1][MAX_COMPARED_LETTERS + 1]  # between their beginnings
    cdef size_t row, column
    for row in range(size_of(typed) + 1):
        for column in range(size_of(name) + 1):
            if row == 0 or column == 0:
                edits[row][column] = row + column
                continue
            edits[row][column] = min(
                min(edits[row - 1][column], edits[row][column - 1]) + 1,
                edits[row - 1][column - 1] + (lower(typed.start[row - 1]) != name.start[column - 1]),
            )
            if row > 1 and column > 1 and lower(typed.start[row - 1]) == name.start[column - 2]:
                if lower(typed.start[row - 2]) == name.start[column - 1]:
                    edits[row][column] = min(edits[row][column], edits[row - 2][column - 2] + 1)
    return edits[size_of(typed)][size_of(name)]


cdef void suggest(PatternError* error, Span typed, const char* prefix, const char* names) noexcept nogil:
    """Offer names, which spaces separate. One is taken if it is nearer than any so far, and near enough to be meant."""
    cdef Span rest = span_of(names)
    cdef Span name
    cdef size_t edits
    while size_of(rest) and 2 < size_of(typed) <= MAX_COMPARED_LETTERS:
        name = take_until(&rest, c' ')
        edits = edits_between(typed, name)
        if size_of(typed) < size_of(name) and same_text_any_case(typed, span(name.start, name.start + size_of(typed))):
            edits = 1
        if 2 * edits <= size_of(typed) and (error.meant_prefix == NULL or edits < error.edits):
            error.meant_prefix, error.meant, error.edits = prefix, name, edits


cdef inline void put_words(Column* message, const char* words) noexcept nogil:
    put_record(message, words, strlen(words))


cdef void put_pattern_error(Column* message, const char* subject, Span text, PatternError error) noexcept nogil:
    """Add a message of three lines to the column's records: the reason, the text, and a caret under the place."""
    cdef char heading[64]
    cdef size_t column = 0
    cdef Cursor at = text.start
    while at < error.at:
        column += not is_continuation(at[0])
        at += 1
    snprintf(heading, sizeof(heading), b"bad %s at column %zu: ", subject, column + 1)
    put_words(message, heading)
    if error.meant_prefix:
        put_words(message, b"did you mean ")
        put_words(message, error.meant_prefix)
        put_record(message, error.meant.start, size_of(error.meant))
        put_words(message, b"? Otherwise, ")
    put_words(message, error.reason)
    put_words(message, b"\n  ")
    while size_of(text):
        put_record(message, text.start if text.start[0] > c' ' else span_of(b" ").start, 1)
        text.start += 1
    put_words(message, b"\n  ")
    for _ in range(column):
        put_words(message, b" ")
    put_words(message, b"^")
