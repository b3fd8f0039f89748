# Comments and glyphs as rows.

cdef void put_note_place(NoteColumns* notes, const Reader* reader, int seq) noexcept nogil:
    put_number(&notes.game_id, reader.game_id)
    put_number(&notes.variation, reader.game.line.id)
    put_number(&notes.ply, reader.game.ply)
    put_number(&notes.seq, seq)


cdef void add_glyph(Reader* reader, int nag) noexcept nogil:
    if reader.keeps_games:
        reader.game.nags += 1
        put_note_place(&reader.rows.nags, reader, reader.game.nags)
        put_number(&reader.rows.nags.value, nag)


cdef inline bint is_stripped(Span text) noexcept nogil:
    """It has no command, and no white space but single spaces between words. With no branch, this takes vectors."""
    cdef uint8_t is_odd = (text.start[0] <= c' ') | (text.start[0] == c'[') | (text.end[-1] == c' ')
    cdef size_t index
    for index in range(1, size_of(text)):
        is_odd |= (text.start[index] < c' ') | (text.start[index] == c'[')
        is_odd |= (text.start[index] == c' ') & (text.start[index - 1] == c' ')
    return not is_odd


cdef uint8_t* strip_comment(Reader* reader, uint8_t* start, Cursor end, int ply) noexcept nogil:
    """In place: take out the commands that become columns, and make each run of white space one space."""
    cdef uint8_t* out = start
    cdef Cursor at = start
    cdef Cursor command_end
    cdef bint owes_space = False
    while at < end:
        command_end = take_command(&reader.readings, ply, at, end) if at[0] == c'[' and ply else NULL
        if command_end or at[0] <= c' ':
            at = command_end if command_end else at + 1
            owes_space = out > start
            continue
        if owes_space:
            out[0] = c' '
            out += 1
            owes_space = False
        out[0] = at[0]
        out += 1
        at += 1
    return out


cdef void add_comment_text(Reader* reader, Span text, int ply) noexcept nogil:
    cdef ClosedVariation closed = reader.game.last_closed
    cdef int variation = closed.id if closed.line == reader.game.line.id and closed.ply == reader.game.ply else 0
    cdef NoteColumns* comments = &reader.rows.comments.notes
    cdef uint8_t* start = begin_text(&comments.value, UTF8_GROWTH * size_of(text))
    if start == NULL:
        return
    cdef uint8_t* end = write_utf8(start, text)
    if not is_stripped(span(start, end)):
        end = strip_comment(reader, start, end, ply)
    if end > start:
        if ply:
            take_engine_comment(&reader.readings, ply, span(start, end))
        elif not reader.game.depth:
            take_profile(&reader.readings, span(start, end))
        end_text(&comments.value, end)
        reader.game.comments += 1
        put_note_place(comments, reader, reader.game.comments)
        put_optional(&reader.rows.comments.after_variation, variation, variation != 0)


cdef void add_comment(Reader* reader, Span token) noexcept nogil:
    reader.game.may_have_comments = True
    if not reader.keeps_games:
        return
    cdef Span text = trimmed(span(token.start + 1, token.end - (token.start[0] == c'{')))
    # Only a move that was played has columns for a clock; elsewhere commands stay text.
    cdef int ply = 0 if reader.game.depth else reader.game.ply
    cdef int forms_before = reader.readings.forms
    cdef Cursor after
    while ply and size_of(text):
        after = take_command(&reader.readings, ply, text.start, text.end)
        if after == NULL:
            break
        text.start = skip_blanks(after, text.end)
    if size_of(text):
        add_comment_text(reader, text, ply)
        if unlikely(reader.readings.forms != forms_before):
            note_first_comment(&reader.readings, reader.readings.forms & ~forms_before, ply, text)


cdef uint8_t* without_settled_commands(Readings* readings, int ply, Span text, uint8_t* out) noexcept nogil:
    """Copy a stripped comment to `out`, which may be where it lies, or before. Returns the copy's end."""
    cdef uint8_t* start = out
    cdef Cursor at = text.start
    cdef Cursor command_end
    cdef Command command
    cdef bint owes_space = False
    while at < text.end:
        command_end = read_command(&command, at, text.end) if at[0] == c'[' and ply else NULL
        if command_end and claim_settled_command(readings, ply, command.form):
            at, owes_space = command_end, out > start
        elif at[0] == c' ':
            at, owes_space = at + 1, out > start
        else:
            out = write_text(out, b" ") if owes_space else out
            out[0] = at[0]
            out += 1
            at, owes_space = at + 1, False
    return out


cdef void take_out_settled_commands(Reader* reader) noexcept nogil:
    """Go over the game's comments again, in place, and drop those that had nothing else."""
    cdef NoteColumns* comments = &reader.rows.comments.notes
    cdef Table table = reader.rows.tables[COMMENTS_TABLE]
    cdef size_t index, row
    for index in range(table.count):
        if table.columns[index].out_of_memory:
            return
    cdef size_t first = comments.value.rows - reader.game.comments
    cdef size_t kept = first
    cdef int64_t* offsets = <int64_t*>comments.value.values
    cdef int32_t* variations = <int32_t*>comments.variation.values
    cdef int32_t* plies = <int32_t*>comments.ply.values
    cdef uint8_t* text = comments.value.text
    cdef Span comment = span(text + offsets[first], text + offsets[first])
    cdef uint8_t* end
    for row in range(first, comments.value.rows):
        comment = span(comment.end, text + offsets[row + 1])
        end = without_settled_commands(
            &reader.readings, 0 if variations[row] else plies[row], comment, text + offsets[kept]
        )
        if end > text + offsets[kept]:
            variations[kept], plies[kept] = variations[row], plies[row]
            copy_row(&reader.rows.comments.after_variation, row, kept)
            kept += 1
            offsets[kept] = end - text
    keep_table_rows(table, kept)
    comments.value.text_size = offsets[kept]
    reader.game.comments = kept - first
