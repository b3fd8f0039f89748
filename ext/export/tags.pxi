# A game's tag section: the seven tags of the roster, then the others as they came.

cdef struct StoredTag:
    Span name
    Span value
    int kind
    bint is_usual_case

cdef struct TagCursor:
    const StoredGames* games
    size_t row
    Span names
    Span values


cdef inline Span take_line(Span* text) noexcept nogil:
    cdef Span line = span(text.start, text.start)
    while line.end < text.end and line.end[0] != c'\n':
        line.end += 1
    text.start = line.end + (line.end < text.end)
    return line


cdef inline TagCursor tags_of(const StoredGames* games, size_t row) noexcept nogil:
    cdef TagCursor cursor
    cursor.games = games
    cursor.row = row
    cursor.names = text_or_empty(&games.tag_names, row)
    cursor.values = text_or_empty(&games.tag_values, row)
    return cursor


cdef inline bint next_tag(TagCursor* cursor, StoredTag* tag) noexcept nogil:
    if not size_of(cursor.names):
        return False
    tag.name = take_line(&cursor.names)
    tag.value = take_line(&cursor.values)
    tag.kind = tag_kind(tag.name, cursor.names.end, &tag.is_usual_case)
    if size_of(tag.value):
        tag.value.start += 1
    else:
        tag.value = text_or_empty(&cursor.games.tag_columns[tag.kind], cursor.row)
    return True


cdef void add_tag(Lines* lines, Span name, Span value) noexcept nogil:
    cdef uint8_t* out = room_for(lines, size_of(name) + 2 * size_of(value) + 5)
    cdef Cursor special
    if out == NULL:
        return
    out = write_text(out, b"[")
    while name.start < name.end:
        out[0] = name.start[0] if is_name_byte(name.start[0]) else c'_'
        out += 1
        name.start += 1
    out = write_text(out, b' "')
    while True:
        special = find_special(value.start, value.end, c'"', c'\\')
        memcpy(out, value.start, special - value.start)
        out += special - value.start
        if special == value.end:
            break
        if special[0] == c'"' or special[0] == c'\\':
            out = write_text(out, b"\\")
        out[0] = c' ' if special[0] < c' ' and special[0] != c'\t' else special[0]
        out += 1
        value.start = special + 1
    keep(lines, write_text(out, b'"]'))
    end_line(lines)


cdef void add_tags(Lines* lines, const StoredGames* games, size_t row) noexcept nogil:
    """A roster tag in another case stays as well as its usual form, and the later of two stays the later."""
    cdef Span roster[RESULT_TAG + 1]
    cdef TagCursor cursor = tags_of(games, row)
    cdef StoredTag tag
    cdef unsigned int seen = 0
    cdef int kind
    for kind in range(EVENT_TAG, RESULT_TAG + 1):
        roster[kind] = span_of(b"?")
    roster[<int>DATE_TAG] = span_of(b"????.??.??")
    roster[<int>RESULT_TAG] = text_or_empty(&games.tag_columns[<int>RESULT_TAG], row)
    while seen != (2 << RESULT_TAG) - 2 and next_tag(&cursor, &tag):
        if EVENT_TAG <= tag.kind <= RESULT_TAG and not seen >> tag.kind & 1:
            roster[tag.kind] = tag.value
            seen |= 1 << tag.kind
    for kind in range(EVENT_TAG, RESULT_TAG + 1):
        add_tag(lines, span_of(TAG_NAMES[kind]), roster[kind])
    cursor = tags_of(games, row)
    seen = 0
    while next_tag(&cursor, &tag):
        if not (EVENT_TAG <= tag.kind <= RESULT_TAG and tag.is_usual_case and not seen >> tag.kind & 1):
            add_tag(lines, tag.name, tag.value)
        seen |= 1 << tag.kind


cdef void add_match_tags(Lines* lines, const StoredGames* games, size_t row) noexcept nogil:
    """As they came, since BPGN names its players in tags of its own."""
    cdef TagCursor cursor = tags_of(games, row)
    cdef StoredTag tag
    cdef bint has_result = False
    while next_tag(&cursor, &tag):
        add_tag(lines, tag.name, tag.value)
        has_result |= tag.kind == RESULT_TAG
    if not has_result:
        add_tag(lines, span_of(TAG_NAMES[<int>RESULT_TAG]), text_or_empty(&games.tag_columns[<int>RESULT_TAG], row))
