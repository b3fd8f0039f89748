# The tables that the parser fills. store/schemas.py gives their Arrow types.

cdef struct GameColumns:
    Column game_id
    Column date
    Column year
    Column played_at
    Column result
    Column base_seconds
    Column increment_seconds
    Column speed
    Column variant
    Column notation
    Column start_fen
    Column ply_count
    Column ending
    Column complete
    Column board
    Column source_line
    Column packed_moves
    Column packed_readings
    Column tag_names
    Column tag_values
    Column from_tags[MAX_TAG_KINDS]  # one for each of COLUMN_TAGS; the rest are unused

cdef struct VariationColumns:
    Column game_id
    Column variation
    Column parent_variation
    Column start_ply
    Column ply_count
    Column packed_moves

cdef struct NoteColumns:  # a comment or a glyph
    Column game_id
    Column variation
    Column ply
    Column seq
    Column value

cdef struct CommentColumns:
    NoteColumns notes
    Column after_variation

cdef struct ProblemColumns:
    Column source_line
    Column source_column
    Column game_id
    Column ply
    Column severity
    Column code
    Column token
    Column message
    Column unread

cdef enum:
    GAMES_TABLE
    VARIATIONS_TABLE
    COMMENTS_TABLE
    NAGS_TABLE
    PROBLEMS_TABLE
    TABLE_COUNT

cdef struct Rows:
    GameColumns games
    VariationColumns variations
    CommentColumns comments
    NoteColumns nags
    ProblemColumns problems
    Table tables[TABLE_COUNT]


cdef Table declare_games(GameColumns* games) noexcept nogil:
    cdef const KnownTag* tag
    cdef int index
    declare_number(&games.game_id, b"game_id", 8)
    declare_number(&games.date, b"date", 4)
    declare_number(&games.year, b"year", 4)
    declare_number(&games.played_at, b"played_at", 8)
    declare_label(&games.result, b"result", b"1-0 0-1 1/2-1/2 *")
    declare_number(&games.base_seconds, b"base_seconds", 8)
    declare_number(&games.increment_seconds, b"increment_seconds", 8)
    declare_label(&games.speed, b"speed", speed_names())
    declare_text(&games.variant, b"variant")
    declare_label(&games.notation, b"notation", NOTATION_NAMES)
    declare_text(&games.start_fen, b"start_fen")
    declare_number(&games.ply_count, b"ply_count", 4)
    declare_label(&games.ending, b"ending", ending_names())
    declare_boolean(&games.complete, b"complete")
    declare_label(&games.board, b"board", b"A B")
    declare_number(&games.source_line, b"source_line", 8)
    declare_text(&games.packed_moves, b"packed_moves")
    declare_text(&games.packed_readings, b"packed_readings")
    declare_text(&games.tag_names, b"tag_names")
    declare_text(&games.tag_values, b"tag_values")
    for index in range(column_tag_count):
        tag = &KNOWN_TAGS[COLUMN_TAGS[index]]
        if tag.parser == AS_TEXT:
            declare_text(&games.from_tags[index], tag.column)
        else:
            declare_number(&games.from_tags[index], tag.column, 4 if tag.parser == AS_RATING else 8)
    return as_table(games, <char*>&games.from_tags[column_tag_count] - <char*>games)


cdef void declare_variations(VariationColumns* variations) noexcept nogil:
    declare_number(&variations.game_id, b"game_id", 8)
    declare_number(&variations.variation, b"variation", 4)
    declare_number(&variations.parent_variation, b"parent_variation", 4)
    declare_number(&variations.start_ply, b"start_ply", 4)
    declare_number(&variations.ply_count, b"ply_count", 4)
    declare_text(&variations.packed_moves, b"packed_moves")


cdef void declare_notes(NoteColumns* notes) noexcept nogil:
    declare_number(&notes.game_id, b"game_id", 8)
    declare_number(&notes.variation, b"variation", 4)
    declare_number(&notes.ply, b"ply", 4)
    declare_number(&notes.seq, b"seq", 4)


cdef void declare_problems(ProblemColumns* problems) noexcept nogil:
    declare_number(&problems.source_line, b"source_line", 8)
    declare_number(&problems.source_column, b"source_column", 8)
    declare_number(&problems.game_id, b"game_id", 8)
    declare_number(&problems.ply, b"ply", 4)
    declare_label(&problems.severity, b"severity", b"warning error")
    declare_label(&problems.code, b"code", code_names())
    declare_text(&problems.token, b"token")
    declare_text(&problems.message, b"message")
    declare_text(&problems.unread, b"unread")


cdef void declare_rows(Rows* rows) noexcept nogil:
    declare_variations(&rows.variations)
    declare_notes(&rows.comments.notes)
    declare_text(&rows.comments.notes.value, b"text")
    declare_number(&rows.comments.after_variation, b"after_variation", 4)
    declare_notes(&rows.nags)
    declare_number(&rows.nags.value, b"nag", 4)
    declare_problems(&rows.problems)
    rows.tables[GAMES_TABLE] = declare_games(&rows.games)
    rows.tables[VARIATIONS_TABLE] = as_table(&rows.variations, sizeof(VariationColumns))
    rows.tables[COMMENTS_TABLE] = as_table(&rows.comments, sizeof(CommentColumns))
    rows.tables[NAGS_TABLE] = as_table(&rows.nags, sizeof(NoteColumns))
    rows.tables[PROBLEMS_TABLE] = as_table(&rows.problems, sizeof(ProblemColumns))


cdef struct RowCounts:
    size_t rows[TABLE_COUNT]


cdef inline RowCounts count_rows(const Rows* rows) noexcept nogil:
    cdef RowCounts counts
    cdef int table
    for table in range(TABLE_COUNT):
        counts.rows[table] = rows.tables[table].columns[0].rows
    return counts


cdef void renumber_rows(Rows* rows, int64_t first_game_id, int64_t first_line) noexcept nogil:
    """Add to the game ids and line numbers, which count from 0 in each chunk."""
    add_to_each(&rows.games.game_id, first_game_id)
    add_to_each(&rows.variations.game_id, first_game_id)
    add_to_each(&rows.comments.notes.game_id, first_game_id)
    add_to_each(&rows.nags.game_id, first_game_id)
    add_to_each(&rows.problems.game_id, first_game_id)
    add_to_each(&rows.games.source_line, first_line)
    add_to_each(&rows.problems.source_line, first_line)


cdef void release_rows(Rows* rows) noexcept nogil:
    cdef int table
    for table in range(TABLE_COUNT):
        release_table(rows.tables[table])
