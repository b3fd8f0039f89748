# Stored games as PGN, in the standard's export format.

cdef struct PgnWriter:
    Lines lines
    StoredGames games
    Readings readings
    int notation
    int64_t game_id
    int depth
    bint owes_number  # Black's move does not directly follow White's


cdef inline void add_move(PgnWriter* writer, Board* board, Move move) noexcept nogil:
    """Also plays it. The number is part of the word, and so stays on its move's line."""
    cdef uint8_t* out = begin_word(&writer.lines, MOVE_TEXT_SIZE + 16)
    if out == NULL:
        play_unchecked(board, move)
        return
    if board.turn == WHITE:
        out = write_text(write_number(out, board.fullmoves), b". ")
    elif writer.owes_number:
        out = write_text(write_number(out, board.fullmoves), b"... ")
    writer.owes_number = False
    end_word(&writer.lines, play_and_write_move(out, board, move, writer.notation))


cdef void add_next_nag(PgnWriter* writer) noexcept nogil:
    cdef uint8_t word[16]
    cdef StoredNotes* nags = &writer.games.nags
    add_word(&writer.lines, span(word, write_number(write_text(word, b"$"), nags.number[nags.next])))
    nags.next += 1


cdef bint add_next_variation(PgnWriter* writer) noexcept nogil:
    cdef StoredNotes* variations = &writer.games.variations
    cdef size_t row = variations.next
    cdef PackedGame line
    variations.next += 1
    if writer.depth == MOST_NESTING or not unpack(&line, text_or_empty(&variations.text, row)):
        return False
    writer.depth += 1
    add_word(&writer.lines, span_of(b"("))
    if not add_line(writer, &line, variations.number[row], variations.ply[row] - 1):
        return False
    add_word(&writer.lines, span_of(b")"))
    writer.depth -= 1
    return True


cdef bint add_notes(PgnWriter* writer, int64_t line, int64_t ply, bint after_move) noexcept nogil:
    """Each kind of note is taken strictly in turn, which keeps the order that they were written in."""
    cdef StoredGames* games = &writer.games
    cdef bint owes_readings = after_move and line == 0
    while True:
        if next_is_at(&games.nags, writer.game_id, line, ply):
            add_next_nag(writer)
        elif owes_readings:
            owes_readings = False
            writer.owes_number |= add_readings(&writer.lines, &writer.readings, ply)
        elif next_is_at(&games.comments, writer.game_id, line, ply):
            add_comment_words(&writer.lines, text_or_empty(&games.comments.text, games.comments.next), False)
            games.comments.next += 1
            writer.owes_number = True
        elif after_move and next_is_at(&games.variations, writer.game_id, line, ply):
            if not add_next_variation(writer):
                return False
            writer.owes_number = True
        else:
            return True


cdef inline bint has_notes_left(const PgnWriter* writer, const StoredNotes* notes) noexcept nogil:
    return notes.next < notes.rows and notes.game_id[notes.next] == writer.game_id


cdef inline bint has_any_notes_left(const PgnWriter* writer) noexcept nogil:
    cdef const StoredGames* games = &writer.games
    return (
        has_notes_left(writer, &games.nags)
        or has_notes_left(writer, &games.comments)
        or has_notes_left(writer, &games.variations)
    )


cdef bint add_line(PgnWriter* writer, PackedGame* game, int64_t line, int64_t ply) noexcept nogil:
    """False if the stored moves are damaged."""
    cdef bint is_bare = not has_any_notes_left(writer) and not has_readings(&writer.readings)
    cdef size_t index
    cdef Move move
    add_notes(writer, line, ply, False)
    writer.owes_number = True
    for index in range(game.plies):
        move = packed_move(game, index)
        if unlikely(not is_legal(&game.board, move)):
            return False
        add_move(writer, &game.board, move)
        if not is_bare and not add_notes(writer, line, ply + index + 1, True):
            return False
    return True


cdef bint add_stored_game(PgnWriter* writer, size_t row) noexcept nogil:
    cdef StoredGames* games = &writer.games
    cdef PackedGame game
    writer.game_id = games.game_id[row]
    skip_to_game(&games.comments, writer.game_id)
    skip_to_game(&games.nags, writer.game_id)
    skip_to_game(&games.variations, writer.game_id)
    clear_readings(&writer.readings)
    if is_present(&games.packed_readings, row):
        if not unpack_readings(&writer.readings, string_at(&games.packed_readings, row)):
            return False
    add_tags(&writer.lines, games, row)
    end_line(&writer.lines)
    if is_present(&games.packed_moves, row):
        if not unpack(&game, string_at(&games.packed_moves, row)) or not add_line(writer, &game, 0, 0):
            return False
    add_comment_words(&writer.lines, text_or_empty(&games.unread, row), True)
    add_word(&writer.lines, text_or_empty(&games.tag_columns[<int>RESULT_TAG], row))
    end_line(&writer.lines)
    end_line(&writer.lines)
    return not has_any_notes_left(writer)


def write_pgn(dict games, dict comments, dict nags, dict variations, str notation):
    cdef PgnWriter* writer = <PgnWriter*>calloc(1, sizeof(PgnWriter))
    cdef bint is_sound = True
    cdef size_t row = 0
    if writer == NULL:
        raise MemoryError()
    declare_text(&writer.lines.text, b"pgn")
    try:
        writer.notation = notation_named(notation)
        borrow_games(&writer.games, games)
        borrow_notes(&writer.games.comments, comments)
        borrow_notes(&writer.games.nags, nags)
        borrow_notes(&writer.games.variations, variations)
        with nogil:
            while is_sound and row < writer.games.rows:
                is_sound = add_stored_game(writer, row)
                row += 1
        if not is_sound:
            raise ValueError(f"the stored rows of game {writer.game_id} are damaged")
        check_memory(as_table(&writer.lines.text, sizeof(Column)))
        return adopt(&writer.lines.text.text, writer.lines.text.text_size)
    finally:
        release(&writer.lines.text)
        free(writer)
