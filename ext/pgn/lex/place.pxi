# Counting lines and columns, which is done only when a game starts or a problem is found.

cdef struct Place:
    Cursor at
    int64_t line  # line breaks since the chunk's start
    int64_t column  # characters since the line's start


cdef void move_place(Place* place, Cursor to, Cursor end) noexcept nogil:
    """Advance the place to `to`, which must not lie before it."""
    cdef Cursor line_start = to
    place.line += count_line_breaks(place.at, to, end)
    while line_start > place.at and not is_line_break(line_start[-1]):
        line_start -= 1
    if line_start > place.at:
        place.column = 0
    while line_start < to:
        place.column += not is_continuation(line_start[0])
        line_start += 1
    place.at = to
