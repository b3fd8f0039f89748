# Adding the rows of notes, which are comments and glyphs.

cdef void put_note_place(NoteColumns* notes, const Parser* parser, int seq) noexcept nogil:
    put_number(&notes.game_id, parser.game_id)
    put_number(&notes.variation, parser.game.line.id)
    put_number(&notes.ply, parser.game.ply)
    put_number(&notes.seq, seq)


cdef void add_glyph(Parser* parser, int nag) noexcept nogil:
    if parser.keeps_games:
        parser.game.nags += 1
        put_note_place(&parser.rows.nags, parser, parser.game.nags)
        put_number(&parser.rows.nags.value, nag)


cdef inline bint is_stripped(Span text) noexcept nogil:
    """Tell whether the text has no command, and only single spaces between words. With no branch, it is vectorised."""
    cdef uint8_t is_odd = (text.start[0] <= c' ') | (text.start[0] == c'[') | (text.end[-1] == c' ')
    cdef size_t index
    for index in range(1, size_of(text)):
        is_odd |= (text.start[index] < c' ') | (text.start[index] == c'[')
        is_odd |= (text.start[index] == c' ') & (text.start[index - 1] == c' ')
    return not is_odd


ctypedef Cursor (*CommandTaker)(Readings* readings, int ply, Cursor at, Cursor end) noexcept nogil


cdef uint8_t* strip_comment(uint8_t* start, Span text, CommandTaker take, Readings* readings, int ply) noexcept nogil:
    """Copy a comment without the commands that `take` takes, and with one space for each run of white space.

    Return the copy's end. `start` may be where the text lies, or before.
    """
    cdef uint8_t* out = start
    cdef Cursor at = text.start
    cdef Cursor command_end
    cdef bint needs_space = False
    while at < text.end:
        command_end = take(readings, ply, at, text.end) if at[0] == c'[' and ply else NULL
        if command_end or at[0] <= c' ':
            at = command_end if command_end else at + 1
            needs_space = out > start
            continue
        if needs_space:
            out[0] = c' '
            out += 1
            needs_space = False
        out[0] = at[0]
        out += 1
        at += 1
    return out


cdef void add_comment_text(Parser* parser, Span text, int ply) noexcept nogil:
    """Add a comment's row, unless only commands were in it. `ply` is 0 if it can have no readings."""
    cdef ClosedVariation closed = parser.game.last_closed
    cdef int variation = closed.id if closed.line == parser.game.line.id and closed.ply == parser.game.ply else 0
    cdef NoteColumns* comments = &parser.rows.comments.notes
    cdef uint8_t* start = begin_text(&comments.value, UTF8_GROWTH * size_of(text))
    if start == NULL:
        return
    cdef uint8_t* end = write_utf8(start, text)
    if not is_stripped(span(start, end)):
        end = strip_comment(start, span(start, end), take_command, &parser.readings, ply)
    if end > start:
        if ply:
            take_engine_comment(&parser.readings, ply, span(start, end))
        elif not parser.game.depth:
            take_profile(&parser.readings, span(start, end))
        end_text(&comments.value, end)
        parser.game.comments += 1
        put_note_place(comments, parser, parser.game.comments)
        put_optional(&parser.rows.comments.after_variation, variation, variation != 0)


cdef void add_comment(Parser* parser, Span token) noexcept nogil:
    parser.game.may_have_comments = True
    if not parser.keeps_games:
        return
    cdef Span text = trimmed(span(token.start + 1, token.end - (token.start[0] == c'{')))
    # Only a move that was played has columns for a clock; elsewhere commands stay text.
    cdef int ply = 0 if parser.game.depth else parser.game.ply
    cdef int forms_before = parser.readings.forms
    cdef Cursor after
    while ply and size_of(text):
        after = take_command(&parser.readings, ply, text.start, text.end)
        if after == NULL:
            break
        text.start = skip_blanks(after, text.end)
    if size_of(text):
        add_comment_text(parser, text, ply)
        if unlikely(parser.readings.forms != forms_before):
            note_first_comment(&parser.readings, parser.readings.forms & ~forms_before, ply, text)


cdef void take_out_settled_commands(Parser* parser) noexcept nogil:
    """Remove from the game's comments the commands that have since filled columns, and drop comments left empty."""
    cdef NoteColumns* comments = &parser.rows.comments.notes
    cdef Table table = parser.rows.tables[COMMENTS_TABLE]
    cdef size_t row
    cdef int ply
    if lacks_memory(table):
        return
    cdef size_t first = comments.value.rows - parser.game.comments
    cdef size_t kept = first
    cdef int64_t* offsets = <int64_t*>comments.value.values
    cdef int32_t* variations = <int32_t*>comments.variation.values
    cdef int32_t* plies = <int32_t*>comments.ply.values
    cdef uint8_t* text = comments.value.text
    cdef Span comment = span(text + offsets[first], text + offsets[first])
    cdef uint8_t* end
    for row in range(first, comments.value.rows):
        comment = span(comment.end, text + offsets[row + 1])
        ply = 0 if variations[row] else plies[row]
        end = strip_comment(text + offsets[kept], comment, take_settled_command, &parser.readings, ply)
        if end > text + offsets[kept]:
            variations[kept], plies[kept] = variations[row], plies[row]
            copy_row(&parser.rows.comments.after_variation, row, kept)
            kept += 1
            offsets[kept] = end - text
    keep_table_rows(table, kept)
    comments.value.text_size = offsets[kept]
    parser.game.comments = kept - first
