# Writing a stored game's moves, comments, glyphs and variations as movetext.

cdef struct ExportGame:  # a game that is being written
    int64_t game_id
    uint8_t board_letter  # A or B, or 0 outside a match
    StoredNotes comments
    StoredNotes nags
    StoredNotes variations
    Excerpt excerpt
    Marks marks
    Readings readings
    Span unread  # what an error left of the main line, until it is written

cdef struct PgnWriter:
    WrappedText lines
    Column ends  # for each game, where its text ends; that of a match goes with its first board
    TagSection section
    StoredGames games
    ExportGame current[2]  # the second is board B of a match
    int notation
    int depth
    bint needs_number  # Black's move does not directly follow White's


cdef inline uint8_t* write_move_number(uint8_t* out, const Board* board, uint8_t board_letter) noexcept nogil:
    out = write_number(out, board.fullmoves)
    if unlikely(board_letter):
        out[0] = lower(board_letter) if board.turn else board_letter
        return write_text(out + 1, b".")
    return write_text(out, b"...") if board.turn else write_text(out, b".")


cdef inline bint add_next_move(PgnWriter* writer, const ExportGame* game, Replay* replay) noexcept nogil:
    """Write and play the next move, with its number if it needs one. Return false if it is illegal."""
    cdef Move move = next_move(replay)
    cdef uint8_t* out
    if not game.board_letter and (replay.board.turn == WHITE or writer.needs_number):
        out = begin_word(&writer.lines, 16)
        if out:
            end_word(&writer.lines, write_move_number(out, &replay.board, 0))
    writer.needs_number = False
    out = begin_word(&writer.lines, MOVE_TEXT_SIZE + 16)
    if unlikely(out == NULL or not is_legal(&replay.board, move)):
        return False
    if unlikely(game.board_letter):  # the number names the board, so it stays on its move's line
        out = write_text(write_move_number(out, &replay.board, game.board_letter), b" ")
    end_word(&writer.lines, play_and_write_move(out, &replay.board, move, writer.notation))
    return True


cdef void add_next_nag(WrappedText* lines, StoredNotes* nags) noexcept nogil:
    cdef uint8_t word[16]
    add_word(lines, span(word, write_number(write_text(word, b"$"), nags.number[nags.next])))
    nags.next += 1


cdef inline bint add_mark(WrappedText* lines) noexcept nogil:
    return add_comment_words(lines, span_of(b"match"), False)


cdef bint add_next_variation(PgnWriter* writer, ExportGame* game, const Replay* before) noexcept nogil:
    """Write the next variation. PGN's replace a move, so one that goes on from a move repeats it, from `before`."""
    cdef StoredNotes* variations = &game.variations
    cdef size_t row = variations.next
    cdef TextPlace start = place_in(&writer.lines)
    cdef bint is_left_out = is_past_end(&game.excerpt, variations.ply[row])
    cdef Replay line, repeated
    variations.next += 1
    if writer.depth == MAX_NESTING or not open_replay(&line, text_or_empty(&variations.text, row)):
        return False
    writer.depth += 1
    add_word(&writer.lines, span_of(b"("))
    writer.needs_number = True
    if before != NULL:
        repeated = before[0]
        if not add_next_move(writer, game, &repeated):
            return False
    if not add_move_line(writer, game, &line, variations.number[row], <int64_t>variations.ply[row] - 1):
        return False
    add_word(&writer.lines, span_of(b")"))
    if is_left_out:
        erase_to(&writer.lines, start)
    writer.needs_number = True
    writer.depth -= 1
    return True


cdef size_t row_after_lines(const StoredNotes* notes, int64_t first, int64_t last) noexcept nogil:
    cdef size_t row = notes.next
    while row < notes.end and first <= notes.line[row] <= last:
        row += 1
    return row


cdef size_t row_after_next_variations(const StoredNotes* variations, int64_t line, int64_t ply) noexcept nogil:
    """Return the first row that is neither one of the variations on the move after `ply`, nor inside them."""
    cdef size_t row = variations.next
    cdef int64_t first = variations.number[row]
    while row < variations.end and (variations.line[row] >= first or row_is_at(variations, row, line, ply + 1)):
        row += 1
    return row


cdef bint has_notes_behind_variations(const ExportGame* game, int64_t line, int64_t ply, size_t end) noexcept nogil:
    """Tell whether this move has notes that follow the variations before `end`, as in 1. e4 (1... c5) (1. d4) e5."""
    cdef const StoredNotes* variations = &game.variations
    cdef int64_t first = variations.number[variations.next]
    cdef int64_t last = variations.number[end - 1]
    return (
        row_is_at(variations, end, line, ply)
        or row_is_at(&game.comments, row_after_lines(&game.comments, first, last), line, ply)
        or row_is_at(&game.nags, row_after_lines(&game.nags, first, last), line, ply)
    )


cdef bint is_comment_due(const ExportGame* game, int64_t line, int64_t ply, bint after_move) noexcept nogil:
    """Tell whether the next comment is on this move, and does not wait for a variation that was written before it."""
    cdef const StoredNotes* variations = &game.variations
    if not next_is_at(&game.comments, line, ply):
        return False
    if not after_move or not has_rows_left(variations):
        return True
    if variations.number[variations.next] > game.comments.number[game.comments.next]:
        return True
    return not next_is_at(variations, line, ply) and not next_is_at(variations, line, ply + 1)


cdef bint add_notes(
    PgnWriter* writer, ExportGame* game, int64_t line, int64_t ply, const Replay* before, bint is_last
) noexcept nogil:
    """Write a move's notes and variations in their original order. Return false if a variation is damaged.

    `before` is the line as it stood before the move that has these notes, or NULL at its start.
    """
    cdef bint after_move = before != NULL
    cdef bint needs_readings = after_move and line == 0
    cdef bint needs_mark = is_marked(game.marks, line, ply)
    cdef Span comment
    # What looking ahead has shown is kept, or a long row of variations would be scanned for each of them.
    cdef size_t variations_end = 0
    cdef bint has_notes_behind = False
    cdef bint had_notes_behind
    while True:
        had_notes_behind, has_notes_behind = has_notes_behind, False
        if next_is_at(&game.nags, line, ply):
            add_next_nag(&writer.lines, &game.nags)
            writer.needs_number = True
        elif needs_readings:
            needs_readings = False
            writer.needs_number |= add_readings(&writer.lines, &game.readings, ply, game.board_letter != 0)
        elif needs_mark:
            needs_mark = False
            writer.needs_number |= add_mark(&writer.lines)
        elif is_comment_due(game, line, ply, after_move):
            comment = text_or_empty(&game.comments.text, game.comments.next)
            writer.needs_number |= add_comment_words(&writer.lines, comment, False)
            game.comments.next += 1
        elif is_last and line == 0 and size_of(game.unread) and not has_rows_left(&game.comments):
            # Where it will stand once it has been imported as a comment.
            add_comment_words(&writer.lines, game.unread, True)
            game.unread.end = game.unread.start
        elif after_move and next_is_at(&game.variations, line, ply):
            if not add_next_variation(writer, game, NULL):
                return False
        elif after_move and next_is_at(&game.variations, line, ply + 1):
            if game.variations.next >= variations_end:
                variations_end = row_after_next_variations(&game.variations, line, ply)
            if not (is_last or had_notes_behind or has_notes_behind_variations(game, line, ply, variations_end)):
                return True
            has_notes_behind = True
            if not add_next_variation(writer, game, before):
                return False
        else:
            return True


cdef inline bint has_notes_left(const ExportGame* game) noexcept nogil:
    return has_rows_left(&game.nags) or has_rows_left(&game.comments) or has_rows_left(&game.variations)


cdef bint add_move_line(PgnWriter* writer, ExportGame* game, Replay* replay, int64_t line, int64_t ply) noexcept nogil:
    """Write the main line or a variation, with its notes.

    Return false if the stored moves are damaged, or once the excerpt `has_ended`.
    """
    cdef bint is_bare = not (has_notes_left(game) or has_readings(&game.readings) or game.marks.count)
    cdef Excerpt* excerpt = &game.excerpt
    cdef TextPlace cut = TextPlace(0, 0)
    cdef Replay before
    cdef size_t played
    writer.needs_number |= begin_if_at(excerpt, &writer.lines, line, ply)
    add_notes(writer, game, line, ply, NULL, False)
    for played in range(1, replay.plies + 1):
        if is_past_end(excerpt, ply + played) and not cut.size:
            cut = place_in(&writer.lines)  # a variation's other moves are still gone through, to use up their notes
            if line == excerpt.line:
                break
        if not is_bare:
            before = replay[0]
        if not add_next_move(writer, game, replay):
            return False
        if not is_bare and not add_notes(writer, game, line, ply + played, &before, played == replay.plies):
            return False
        if begin_if_at(excerpt, &writer.lines, line, ply + played):
            writer.needs_number = True
            if is_marked(game.marks, line, ply + played):
                add_mark(&writer.lines)
    if cut.size:
        erase_to(&writer.lines, cut)
    excerpt.has_ended = line == excerpt.line and (line != 0 or cut.size != 0)
    return not excerpt.has_ended


cdef bint add_match_moves(PgnWriter* writer, Replay* boards, Span* unread) noexcept nogil:
    """Write both boards' moves, in the order that they were played. Return false as `add_move_line` does.

    `unread` goes with the last move, if there is one, and is then left empty.
    """
    cdef Span order = boards[0].match_moves
    cdef ExportGame* current = writer.current
    cdef uint8_t number[16]
    cdef Replay before
    cdef int board
    if size_of(order) != boards[0].plies + boards[1].plies:
        return False
    add_notes(writer, &current[0], 0, 0, NULL, False)
    cdef bint has_notes = next_is_at(&current[1].comments, 0, 0) or next_is_at(&current[1].nags, 0, 0)
    if has_notes or is_marked(current[1].marks, 0, 0):
        # A note belongs to the board that was last named.
        add_word(&writer.lines, span(number, write_move_number(number, &boards[1].board, c'B')))
        add_notes(writer, &current[1], 0, 0, NULL, False)
    while size_of(order):
        board = order.start[0] != OWN_MOVE
        order.start += 1
        before = boards[board]
        if not size_of(order):
            current[board].unread = unread[0]
            unread.end = unread.start
        if before.ply < before.plies and is_past_end(&current[0].excerpt, before.ply + 1):
            current[0].excerpt.has_ended = True
            return False
        if before.ply == before.plies or not add_next_move(writer, &current[board], &boards[board]):
            return False
        if not add_notes(writer, &current[board], 0, boards[board].ply, &before, not size_of(order)):
            return False
    return True
