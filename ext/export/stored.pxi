# Stored rows, as the PGN writer takes them. They are not trusted.

cdef struct StoredNotes:  # comments, glyphs or variations, in order of game and then as written
    size_t rows
    size_t next
    const int64_t* game_id
    const int64_t* line  # for a variation, its parent
    const int64_t* ply  # for a variation, the ply of the move that it replaces
    const int64_t* number  # a glyph's or a variation's; for a comment, that of the variation that it follows, or 0
    Strings text  # a comment's, or a variation's packed moves

cdef struct StoredGames:
    size_t rows
    const int64_t* game_id
    Strings packed_moves
    Strings packed_readings
    Strings tag_names
    Strings tag_values
    Strings unread
    Strings marker  # the result at the end of the moves, where the Result tag outranked it
    Strings board
    Strings tag_columns[TAG_KINDS]  # the text that a typed column gives back; no rows for a tag that has none


cdef const int64_t* numbers_in(dict columns, str name, size_t rows) except? NULL:
    """Good for as long as `columns` lives."""
    cdef const int64_t[::1] numbers = columns[name]
    if <size_t>numbers.shape[0] != rows:
        raise ValueError("the arrays differ in length")
    if rows == 0:
        return NULL
    return &numbers[0]


cdef Strings strings_in(dict columns, str name, size_t rows) except *:
    cdef Strings strings = (<BorrowedStrings?>columns[name]).view
    if strings.rows != rows:
        raise ValueError("the arrays differ in length")
    return strings


cdef int borrow_notes(StoredNotes* notes, dict columns) except -1:
    notes.rows = len(columns["game_id"])
    notes.game_id = numbers_in(columns, "game_id", notes.rows)
    notes.line = numbers_in(columns, "line", notes.rows)
    notes.ply = numbers_in(columns, "ply", notes.rows)
    notes.number = numbers_in(columns, "number", notes.rows)
    notes.text = strings_in(columns, "text", notes.rows)
    return 0


cdef int borrow_games(StoredGames* games, dict columns) except -1:
    cdef int kind
    games.rows = len(columns["game_id"])
    games.game_id = numbers_in(columns, "game_id", games.rows)
    games.packed_moves = strings_in(columns, "packed_moves", games.rows)
    games.packed_readings = strings_in(columns, "packed_readings", games.rows)
    games.tag_names = strings_in(columns, "tag_names", games.rows)
    games.tag_values = strings_in(columns, "tag_values", games.rows)
    games.unread = strings_in(columns, "unread", games.rows)
    games.marker = strings_in(columns, "marker", games.rows)
    games.board = strings_in(columns, "board", games.rows)
    for kind in range(EVENT_TAG, TAG_KINDS):
        if TAG_NAMES[kind].decode() in columns:
            games.tag_columns[kind] = strings_in(columns, TAG_NAMES[kind].decode(), games.rows)
    return 0


cdef inline void skip_to_game(StoredNotes* notes, int64_t game_id) noexcept nogil:
    while notes.next < notes.rows and notes.game_id[notes.next] < game_id:
        notes.next += 1


cdef inline bint is_of_game(const StoredNotes* notes, size_t row, int64_t game_id) noexcept nogil:
    return row < notes.rows and notes.game_id[row] == game_id


cdef inline bint row_is_at(
    const StoredNotes* notes, size_t row, int64_t game_id, int64_t line, int64_t ply
) noexcept nogil:
    return is_of_game(notes, row, game_id) and notes.line[row] == line and notes.ply[row] == ply


cdef inline bint next_is_at(const StoredNotes* notes, int64_t game_id, int64_t line, int64_t ply) noexcept nogil:
    return row_is_at(notes, notes.next, game_id, line, ply)
