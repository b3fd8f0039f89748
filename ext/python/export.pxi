# Python's entry to the PGN writer.

cdef const int64_t* numbers_in(dict columns, str name, size_t rows) except? NULL:
    """Return a column's numbers, which are valid for as long as `columns` lives."""
    cdef const int64_t[::1] numbers = columns[name]
    check_lengths(<size_t>numbers.shape[0] == rows)
    return &numbers[0] if rows else <const int64_t*>NULL


cdef const int32_t* small_numbers_in(dict columns, str name, size_t rows) except? NULL:
    cdef const int32_t[::1] numbers = columns[name]
    check_lengths(<size_t>numbers.shape[0] == rows)
    return &numbers[0] if rows else <const int32_t*>NULL


cdef Strings strings_in(dict columns, str name, size_t rows) except *:
    cdef Strings strings = (<BorrowedStrings?>columns[name]).view
    check_lengths(strings.rows == rows)
    return strings


cdef int borrow_notes(StoredNotes* notes, dict columns) except -1:
    notes.rows = len(columns["game"])
    notes.game = numbers_in(columns, "game", notes.rows)
    notes.line = small_numbers_in(columns, "line", notes.rows)
    notes.ply = small_numbers_in(columns, "ply", notes.rows)
    notes.number = small_numbers_in(columns, "number", notes.rows)
    if "text" in columns:
        notes.text = strings_in(columns, "text", notes.rows)
    return 0


cdef int borrow_marks(StoredGames* games, dict columns) except -1:
    cdef int64_t count = len(columns["marks"])
    cdef size_t row
    games.marks = numbers_in(columns, "marks", count) if count else <const int64_t*>NULL
    games.first_mark = numbers_in(columns, "first_mark", games.rows)
    games.end_mark = numbers_in(columns, "end_mark", games.rows)
    for row in range(games.rows):
        check_lengths(0 <= games.first_mark[row] <= games.end_mark[row] <= count)
    return 0


cdef int borrow_games(StoredGames* games, dict columns) except -1:
    cdef int kind
    games.rows = len(columns["game_id"])
    games.game_id = numbers_in(columns, "game_id", games.rows)
    games.ordinal = numbers_in(columns, "ordinal", games.rows)
    games.first_line = numbers_in(columns, "first_line", games.rows)
    games.first_ply = numbers_in(columns, "first_ply", games.rows)
    games.last_ply = numbers_in(columns, "last_ply", games.rows)
    games.packed_moves = strings_in(columns, "packed_moves", games.rows)
    games.packed_readings = strings_in(columns, "packed_readings", games.rows)
    games.tag_names = strings_in(columns, "tag_names", games.rows)
    games.tag_values = strings_in(columns, "tag_values", games.rows)
    games.unread = strings_in(columns, "unread", games.rows)
    games.marker = strings_in(columns, "marker", games.rows)
    games.board = strings_in(columns, "board", games.rows)
    for kind in range(EVENT_TAG, tag_kind_count):
        name = KNOWN_TAGS[kind].name.decode()
        if name in columns:
            games.tag_columns[kind] = strings_in(columns, name, games.rows)
    return 0


def write_pgn(dict games, dict comments, dict nags, dict variations, str notation):
    cdef PgnWriter* writer = <PgnWriter*>calloc(1, sizeof(PgnWriter))
    cdef bint is_valid
    cdef int board
    if writer == NULL:
        raise MemoryError()
    declare_text(&writer.lines.text, b"pgn")
    declare_text(&writer.section.texts, b"tags")
    declare_number(&writer.ends, b"ends", 8)
    try:
        writer.notation = notation_named(notation)
        borrow_games(&writer.games, games)
        borrow_marks(&writer.games, games)
        for board in range(2):
            borrow_notes(&writer.current[board].comments, comments)
            borrow_notes(&writer.current[board].nags, nags)
            borrow_notes(&writer.current[board].variations, variations)
        with nogil:
            is_valid = add_stored_games(writer)
        check_memory(as_table(&writer.lines.text, sizeof(Column)))
        check_memory(as_table(&writer.section.texts, sizeof(Column)))
        if not is_valid:
            raise ValueError(f"the stored rows of game {writer.current[0].game_id} are damaged")
        return adopt(&writer.lines.text.text, writer.lines.text.text_size), export_column(&writer.ends)
    finally:
        release(&writer.lines.text)
        release(&writer.section.texts)
        release(&writer.ends)
        free(writer)
