# A stored game's moves and notes as movetext.

cdef struct Sheet:  # a game that is being written; a match has two at once
    int64_t game_id
    uint8_t board_letter  # A or B, or 0 outside a match
    StoredNotes comments
    StoredNotes nags
    StoredNotes variations
    Readings readings
    Span unread  # what an error left of the main line, until it is written

cdef struct PgnWriter:
    Lines lines
    TagSection section
    StoredGames games
    Sheet sheets[2]
    int notation
    int depth
    bint owes_number  # Black's move does not directly follow White's


cdef inline uint8_t* write_move_number(uint8_t* out, const Board* board, uint8_t board_letter) noexcept nogil:
    out = write_number(out, board.fullmoves)
    if unlikely(board_letter):
        out[0] = lower(board_letter) if board.turn else board_letter
        return write_text(out + 1, b".")
    return write_text(out, b"...") if board.turn else write_text(out, b".")


cdef inline void add_move_number(Lines* lines, const Board* board) noexcept nogil:
    cdef uint8_t* out = begin_word(lines, 16)
    if out:
        end_word(lines, write_move_number(out, board, 0))


cdef inline bint add_next_move(PgnWriter* writer, const Sheet* sheet, Replay* game) noexcept nogil:
    """False if it is illegal."""
    cdef Move move = next_move(game)
    if not sheet.board_letter and (game.board.turn == WHITE or writer.owes_number):
        add_move_number(&writer.lines, &game.board)
    writer.owes_number = False
    cdef uint8_t* out = begin_word(&writer.lines, MOVE_TEXT_SIZE + 16)
    if unlikely(out == NULL or not is_legal(&game.board, move)):
        return False
    if unlikely(sheet.board_letter):  # the number names the board, so it stays on its move's line
        out = write_text(write_move_number(out, &game.board, sheet.board_letter), b" ")
    end_word(&writer.lines, play_and_write_move(out, &game.board, move, writer.notation))
    return True


cdef void add_next_nag(Lines* lines, StoredNotes* nags) noexcept nogil:
    cdef uint8_t word[16]
    add_word(lines, span(word, write_number(write_text(word, b"$"), nags.number[nags.next])))
    nags.next += 1


cdef bint add_next_comment(Lines* lines, StoredNotes* comments) noexcept nogil:
    comments.next += 1
    return add_comment_words(lines, text_or_empty(&comments.text, comments.next - 1), False)


cdef bint repeat_move(PgnWriter* writer, const Sheet* sheet, const Replay* before) noexcept nogil:
    cdef Replay game = before[0]
    return add_next_move(writer, sheet, &game)


cdef bint add_next_variation(PgnWriter* writer, Sheet* sheet, const Replay* before) noexcept nogil:
    """PGN's variations replace a move. So one that goes on from a move starts with it again, from `before`."""
    cdef StoredNotes* variations = &sheet.variations
    cdef size_t row = variations.next
    cdef Replay line
    variations.next += 1
    if writer.depth == MAX_NESTING or not open_replay(&line, text_or_empty(&variations.text, row)):
        return False
    writer.depth += 1
    add_word(&writer.lines, span_of(b"("))
    writer.owes_number = True
    if before != NULL and not repeat_move(writer, sheet, before):
        return False
    if not add_line(writer, sheet, &line, variations.number[row], variations.ply[row] - 1):
        return False
    add_word(&writer.lines, span_of(b")"))
    writer.owes_number = True
    writer.depth -= 1
    return True


cdef size_t row_after_lines(const Sheet* sheet, const StoredNotes* notes, int64_t first, int64_t last) noexcept nogil:
    cdef size_t row = notes.next
    while is_of_game(notes, row, sheet.game_id) and first <= notes.line[row] <= last:
        row += 1
    return row


cdef bint has_notes_behind_next_variations(const Sheet* sheet, int64_t line, int64_t ply) noexcept nogil:
    """Whether this move has notes that came after variations on the next move, as in 1. e4 (1... c5) (1. d4) e5."""
    cdef const StoredNotes* variations = &sheet.variations
    cdef int64_t game_id = sheet.game_id
    cdef size_t row = variations.next
    cdef int64_t first = variations.number[row]
    cdef int64_t last = first
    while is_of_game(variations, row, game_id):
        if variations.line[row] < first and not row_is_at(variations, row, game_id, line, ply + 1):
            break
        last = variations.number[row]
        row += 1
    return (
        row_is_at(variations, row, game_id, line, ply)
        or row_is_at(&sheet.comments, row_after_lines(sheet, &sheet.comments, first, last), game_id, line, ply)
        or row_is_at(&sheet.nags, row_after_lines(sheet, &sheet.nags, first, last), game_id, line, ply)
    )


cdef bint is_comment_due(const Sheet* sheet, int64_t line, int64_t ply, bint after_move) noexcept nogil:
    """Whether the next comment is on this move, and does not wait for a variation that was written before it."""
    cdef const StoredNotes* variations = &sheet.variations
    if not next_is_at(&sheet.comments, sheet.game_id, line, ply):
        return False
    if not after_move or not has_rows_left(sheet, variations):
        return True
    if variations.number[variations.next] > sheet.comments.number[sheet.comments.next]:
        return True
    return not next_is_at(variations, sheet.game_id, line, ply) and not next_is_at(
        variations, sheet.game_id, line, ply + 1
    )


cdef bint add_notes(
    PgnWriter* writer, Sheet* sheet, int64_t line, int64_t ply, const Replay* before, bint is_last
) noexcept nogil:
    """Each kind of note is taken strictly in turn, which keeps the order that they were written in.

    `before` is the line as it stood before the move that has these notes, or NULL at its start.
    """
    cdef bint after_move = before != NULL
    cdef bint owes_readings = after_move and line == 0
    while True:
        if next_is_at(&sheet.nags, sheet.game_id, line, ply):
            add_next_nag(&writer.lines, &sheet.nags)
            writer.owes_number = True
        elif owes_readings:
            owes_readings = False
            writer.owes_number |= add_readings(&writer.lines, &sheet.readings, ply, sheet.board_letter != 0)
        elif is_comment_due(sheet, line, ply, after_move):
            writer.owes_number |= add_next_comment(&writer.lines, &sheet.comments)
        elif is_last and line == 0 and size_of(sheet.unread) and not has_rows_left(sheet, &sheet.comments):
            # Where it will stand once it has been imported as a comment.
            add_comment_words(&writer.lines, sheet.unread, True)
            sheet.unread.end = sheet.unread.start
        elif after_move and next_is_at(&sheet.variations, sheet.game_id, line, ply):
            if not add_next_variation(writer, sheet, NULL):
                return False
        elif after_move and next_is_at(&sheet.variations, sheet.game_id, line, ply + 1):
            if not is_last and not has_notes_behind_next_variations(sheet, line, ply):
                return True
            if not add_next_variation(writer, sheet, before):
                return False
        else:
            return True


cdef inline bint has_rows_left(const Sheet* sheet, const StoredNotes* notes) noexcept nogil:
    return is_of_game(notes, notes.next, sheet.game_id)


cdef inline bint has_notes_left(const Sheet* sheet) noexcept nogil:
    return (
        has_rows_left(sheet, &sheet.nags)
        or has_rows_left(sheet, &sheet.comments)
        or has_rows_left(sheet, &sheet.variations)
    )


cdef bint add_line(PgnWriter* writer, Sheet* sheet, Replay* game, int64_t line, int64_t ply) noexcept nogil:
    """False if the stored moves are damaged."""
    cdef bint is_bare = not has_notes_left(sheet) and not has_readings(&sheet.readings)
    cdef Replay before
    cdef size_t played
    add_notes(writer, sheet, line, ply, NULL, False)
    for played in range(1, game.plies + 1):
        if not is_bare:
            before = game[0]
        if not add_next_move(writer, sheet, game):
            return False
        if not is_bare and not add_notes(writer, sheet, line, ply + played, &before, played == game.plies):
            return False
    return True


cdef bint add_match_moves(PgnWriter* writer, Replay* boards, Span* unread) noexcept nogil:
    """Both boards' moves, in the order that they were played. False if they are damaged.

    `unread` goes with the last move, if there is one, and is then left empty.
    """
    cdef Span order = boards[0].match_moves
    cdef Sheet* sheets = writer.sheets
    cdef uint8_t number[16]
    cdef size_t plies[2]
    cdef Replay before
    cdef int board
    plies[0] = plies[1] = 0
    if size_of(order) != boards[0].plies + boards[1].plies:
        return False
    add_notes(writer, &sheets[0], 0, 0, NULL, False)
    if next_is_at(&sheets[1].comments, sheets[1].game_id, 0, 0) or next_is_at(&sheets[1].nags, sheets[1].game_id, 0, 0):
        # A note belongs to the board that was last named.
        add_word(&writer.lines, span(number, write_move_number(number, &boards[1].board, c'B')))
        add_notes(writer, &sheets[1], 0, 0, NULL, False)
    while size_of(order):
        board = order.start[0] != OWN_MOVE
        order.start += 1
        plies[board] += 1
        before = boards[board]
        if not size_of(order):
            sheets[board].unread = unread[0]
            unread.end = unread.start
        if plies[board] > boards[board].plies or not add_next_move(writer, &sheets[board], &boards[board]):
            return False
        if not add_notes(writer, &sheets[board], 0, plies[board], &before, not size_of(order)):
            return False
    return True
