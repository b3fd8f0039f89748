# Counting lines and columns, which is done only when a game starts or a problem is found.

cdef enum:
    ROW_END = 0x1E  # ASCII's record separator, which ends each row in the text of a table

cdef struct Place:
    Cursor at
    int64_t line  # line breaks since the chunk's start
    int64_t column  # characters since the line's start
    bint counts_rows  # the text is a table's, and `line` counts its rows instead


cdef void pass_row_ends(Place* place, Cursor to) noexcept nogil:
    cdef Cursor row_end
    while place.at < to:
        row_end = <Cursor>memchr(place.at, ROW_END, to - place.at)
        if row_end == NULL:
            return
        place[0] = Place(row_end + 1, place.line + 1, 0, True)


cdef void move_place(Place* place, Cursor to, Cursor end) noexcept nogil:
    """Advance the place to `to`, which must not lie before it."""
    cdef Cursor line_start = to
    if unlikely(place.counts_rows):
        pass_row_ends(place, to)
    else:
        place.line += count_line_breaks(place.at, to, end)
    while line_start > place.at and not is_line_break(line_start[-1]):
        line_start -= 1
    if line_start > place.at:
        place.column = 0
    while line_start < to:
        place.column += not is_continuation(line_start[0])
        line_start += 1
    place.at = to
