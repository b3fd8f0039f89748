# The stored rows that the PGN writer takes. They may be damaged, so nothing in them is trusted.

cdef struct StoredNotes:  # comments, glyphs or variations, in order of game and then as written
    size_t rows
    size_t next
    size_t end  # of the rows of the game that is being written
    const int64_t* game  # its game's `ordinal`
    const int32_t* line  # for a variation, its parent
    const int32_t* ply  # for a variation, the ply of the move that it replaces
    const int32_t* number  # a glyph's or a variation's; for a comment, that of the variation that it follows, or 0
    Strings text  # a comment's, or a variation's packed moves; no rows for glyphs

cdef struct Marks:  # the places that get a comment of their own
    size_t count
    const int64_t* places  # rising, as `mark_place` makes them

cdef struct StoredGames:
    size_t rows
    const int64_t* game_id
    const int64_t* ordinal  # its place among the games whose notes are given
    const int64_t* first_line  # the excerpt that is written
    const int64_t* first_ply
    const int64_t* last_ply
    const int64_t* first_mark  # the range of `marks` that it has
    const int64_t* end_mark
    const int64_t* marks
    Strings packed_moves
    Strings packed_readings
    Strings tag_names
    Strings tag_values
    Strings unread
    Strings marker  # the result at the end of the moves, where the Result tag outranked it
    Strings board
    Strings tag_columns[MAX_TAG_KINDS]  # the text that a typed column gives back; no rows for a tag that has none


cdef inline void go_to_game(StoredNotes* notes, int64_t ordinal) noexcept nogil:
    notes.next = first_at_least(notes.game, notes.rows, ordinal)
    notes.end = notes.next
    while notes.end < notes.rows and notes.game[notes.end] == ordinal:
        notes.end += 1


cdef inline bint has_rows_left(const StoredNotes* notes) noexcept nogil:
    return notes.next < notes.end


cdef inline bint row_is_at(const StoredNotes* notes, size_t row, int64_t line, int64_t ply) noexcept nogil:
    return row < notes.end and notes.line[row] == line and notes.ply[row] == ply


cdef inline bint next_is_at(const StoredNotes* notes, int64_t line, int64_t ply) noexcept nogil:
    return row_is_at(notes, notes.next, line, ply)


cdef inline int64_t mark_place(int64_t line, int64_t ply) noexcept nogil:
    return line << 32 | ply


cdef inline bint is_marked(Marks marks, int64_t line, int64_t ply) noexcept nogil:
    cdef size_t index = first_at_least(marks.places, marks.count, mark_place(line, ply))
    return index < marks.count and marks.places[index] == mark_place(line, ply)
