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
    cdef NoteColumns* comments = &reader.rows.comments
    cdef uint8_t* start = begin_text(&comments.value, UTF8_GROWTH * size_of(text))
    if start == NULL:
        return
    cdef uint8_t* end = write_utf8(start, text)
    if not is_stripped(span(start, end)):
        end = strip_comment(reader, start, end, ply)
    if end > start:
        if ply:
            take_engine_comment(&reader.readings, ply, reader.game.board.turn ^ 1, span(start, end))
        end_text(&comments.value, end)
        reader.game.comments += 1
        put_note_place(comments, reader, reader.game.comments)


cdef void add_comment(Reader* reader, Span token) noexcept nogil:
    if not reader.keeps_games:
        return
    cdef Span text = trimmed(span(token.start + 1, token.end - (token.start[0] == c'{')))
    # Only a move that was played has columns for a clock; elsewhere commands stay text.
    cdef int ply = 0 if reader.game.depth else reader.game.ply
    cdef Cursor after
    while ply and size_of(text):
        after = take_command(&reader.readings, ply, text.start, text.end)
        if after == NULL:
            break
        text.start = skip_blanks(after, text.end)
    if size_of(text):
        add_comment_text(reader, text, ply)
