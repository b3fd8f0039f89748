# Stored games as PGN in the standard's export format, and matches as BPGN.


cdef bint open_sheet(Sheet* sheet, const StoredGames* games, size_t row) noexcept nogil:
    cdef Span board = text_or_empty(&games.board, row)
    sheet.game_id = games.game_id[row]
    sheet.board_letter = peek(board.start, board.end)
    sheet.unread = span(NULL, NULL)
    skip_to_game(&sheet.comments, sheet.game_id)
    skip_to_game(&sheet.nags, sheet.game_id)
    skip_to_game(&sheet.variations, sheet.game_id)
    clear_readings(&sheet.readings)
    if not is_present(&games.packed_readings, row):
        return True
    return unpack_readings(&sheet.readings, string_at(&games.packed_readings, row))


cdef void end_game(PgnWriter* writer, size_t row) noexcept nogil:
    add_word(&writer.lines, text_or_empty(&writer.games.tag_columns[<int>RESULT_TAG], row))
    end_line(&writer.lines)
    end_line(&writer.lines)


cdef bint add_stored_game(PgnWriter* writer, size_t row) noexcept nogil:
    cdef const StoredGames* games = &writer.games
    cdef Sheet* sheet = &writer.sheets[0]
    cdef bint was_played = is_present(&games.packed_moves, row)
    cdef const Board* start = NULL
    cdef Replay game
    if was_played:
        if not open_replay(&game, string_at(&games.packed_moves, row)):
            return False
        start = &game.board
    if not add_tags(&writer.lines, &writer.section, games, row, start):
        return False
    sheet.unread = text_or_empty(&games.unread, row)
    writer.owes_number = True
    if was_played and not add_line(writer, sheet, &game, 0, 0):
        return False
    if was_played or not add_unplayed_text(&writer.lines, sheet.unread):
        add_comment_words(&writer.lines, sheet.unread, True)
    end_game(writer, row)
    return not has_notes_left(sheet)


cdef bint add_stored_match(PgnWriter* writer, size_t row) noexcept nogil:
    """`row` is board A's, and the next must be B's."""
    cdef const StoredGames* games = &writer.games
    cdef Sheet* sheets = writer.sheets
    cdef Replay boards[2]
    cdef int board
    if row + 1 == games.rows or not open_sheet(&sheets[1], games, row + 1):
        return False
    if sheets[0].board_letter != c'A' or sheets[1].board_letter != c'B':
        return False
    if not add_tags(&writer.lines, &writer.section, games, row, NULL):
        return False
    cdef Span unread = text_or_empty(&games.unread, row if is_present(&games.unread, row) else row + 1)
    cdef bint was_played = is_present(&games.packed_moves, row)
    if was_played:
        for board in range(2):
            if not open_replay(&boards[board], text_or_empty(&games.packed_moves, row + board)):
                return False
        if not add_match_moves(writer, boards, &unread):
            return False
    if was_played or not add_unplayed_text(&writer.lines, unread):
        add_comment_words(&writer.lines, unread, True)
    end_game(writer, row)
    return not has_notes_left(&sheets[0]) and not has_notes_left(&sheets[1])


cdef bint add_stored_games(PgnWriter* writer) noexcept nogil:
    cdef Sheet* sheet = &writer.sheets[0]
    cdef size_t row = 0
    while row < writer.games.rows:
        if not open_sheet(sheet, &writer.games, row):
            return False
        if not (add_stored_match(writer, row) if sheet.board_letter else add_stored_game(writer, row)):
            return False
        row += 2 if sheet.board_letter else 1
    return True
