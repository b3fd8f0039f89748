# Going through a stored game's tags, as they were written.

cdef struct TagCursor:
    const StoredGames* games
    size_t row
    Span names
    Span values


cdef inline TagCursor tags_of(const StoredGames* games, size_t row) noexcept nogil:
    return TagCursor(games, row, text_or_empty(&games.tag_names, row), text_or_empty(&games.tag_values, row))


cdef inline bint next_tag(TagCursor* cursor, Span* name, Span* value) noexcept nogil:
    cdef bint is_usual_case
    cdef int kind
    if not size_of(cursor.names):
        return False
    name[0] = take_line(&cursor.names)
    value[0] = take_line(&cursor.values)
    if size_of(value[0]):
        value.start += 1
    else:
        kind = tag_kind(name[0], cursor.names.end, &is_usual_case)
        value[0] = text_or_empty(&cursor.games.tag_columns[kind], cursor.row)
    return True
