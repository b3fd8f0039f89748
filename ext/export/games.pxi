# Writing stored games as PGN in the standard's export format, and bughouse matches as BPGN.

cdef bint open_export_game(ExportGame* game, const StoredGames* games, size_t row) noexcept nogil:
    """Find a game's notes and unpack its readings. Return false if those are damaged."""
    cdef Span board = text_or_empty(&games.board, row)
    game.game_id = games.game_id[row]
    game.board_letter = peek(board.start, board.end)
    game.unread = span(NULL, NULL)
    game.excerpt.line, game.excerpt.first_ply = games.first_line[row], games.first_ply[row]
    game.excerpt.last_ply = games.last_ply[row]
    game.excerpt.has_begun, game.excerpt.has_ended = not starts_late(&game.excerpt), False
    game.marks = Marks(games.end_mark[row] - games.first_mark[row], games.marks + games.first_mark[row])
    go_to_game(&game.comments, games.ordinal[row])
    go_to_game(&game.nags, games.ordinal[row])
    go_to_game(&game.variations, games.ordinal[row])
    clear_readings(&game.readings)
    if not is_present(&games.packed_readings, row):
        return True
    return unpack_readings(&game.readings, string_at(&games.packed_readings, row))


cdef void end_game(PgnWriter* writer, size_t row, Span unread) noexcept nogil:
    """Write the text that the import could not read, and the result."""
    if is_present(&writer.games.packed_moves, row) or not add_unplayed_text(&writer.lines, unread):
        add_comment_words(&writer.lines, unread, True)
    add_word(&writer.lines, result_of(&writer.games, row))
    end_line(&writer.lines)
    end_line(&writer.lines)


cdef bint add_stored_game(PgnWriter* writer, size_t row) noexcept nogil:
    cdef const StoredGames* games = &writer.games
    cdef ExportGame* game = &writer.current[0]
    cdef bint was_played = is_present(&games.packed_moves, row)
    cdef Excerpt* excerpt = &game.excerpt
    cdef const Board* start = NULL
    cdef Replay replay, first
    if was_played:
        if not open_replay(&replay, string_at(&games.packed_moves, row)):
            return False
        start = &replay.board
        if starts_late(excerpt):
            first, start = replay, &first.board
            if not play_to_excerpt(&first, excerpt, &game.variations):
                return False
    cdef bint is_shortened = was_played and (starts_late(excerpt) or excerpt.last_ply < <int64_t>replay.plies)
    if not add_tags(&writer.lines, &writer.section, games, row, start, is_shortened):
        return False
    game.unread, excerpt.start = text_or_empty(&games.unread, row), place_in(&writer.lines)
    writer.needs_number, writer.depth = True, 0
    if was_played and not add_move_line(writer, game, &replay, 0, 0) and not excerpt.has_ended:
        return False
    end_game(writer, row, span_of(b"") if excerpt.has_ended else game.unread)
    return excerpt.has_ended or not has_notes_left(game)


cdef bint add_stored_match(PgnWriter* writer, size_t row) noexcept nogil:
    """Write the match whose board A is at `row`; B must be next. Return false if its rows are damaged."""
    cdef const StoredGames* games = &writer.games
    cdef ExportGame* current = writer.current
    cdef Replay boards[2]
    cdef int board
    if row + 1 == games.rows or not open_export_game(&current[1], games, row + 1):
        return False
    if current[0].board_letter != c'A' or current[1].board_letter != c'B':
        return False
    if not add_tags(&writer.lines, &writer.section, games, row, NULL, False):
        return False
    cdef Span unread = text_or_empty(&games.unread, row if is_present(&games.unread, row) else row + 1)
    if is_present(&games.packed_moves, row):
        for board in range(2):
            if not open_replay(&boards[board], text_or_empty(&games.packed_moves, row + board)):
                return False
        if not add_match_moves(writer, boards, &unread) and not current[0].excerpt.has_ended:
            return False
    end_game(writer, row, span_of(b"") if current[0].excerpt.has_ended else unread)
    return current[0].excerpt.has_ended or not (has_notes_left(&current[0]) or has_notes_left(&current[1]))


cdef bint add_stored_games(PgnWriter* writer) noexcept nogil:
    """Write all the games. Return false at the first whose rows are damaged."""
    cdef ExportGame* game = &writer.current[0]
    cdef size_t row = 0
    while row < writer.games.rows:
        if not open_export_game(game, &writer.games, row):
            return False
        if not (add_stored_match(writer, row) if game.board_letter else add_stored_game(writer, row)):
            return False
        for _ in range(2 if game.board_letter else 1):
            put_number(&writer.ends, writer.lines.text.text_size)
            row += 1
    return True
