# The rows of a table as a source: writing them as PGN, and parsing each as one game.
#
# A byte that no cell holds ends each row, and the parser never looks past it. So whatever is in a row cannot reach
# the next. The text's checksum is stored, so the way that it is written must not change.

cdef enum:
    ROW_PADDING = 96  # the fast path keeps SCAN_SLACK bytes clear of the end


cdef uint8_t* write_cell_as_value(uint8_t* out, Span cell) noexcept nogil:
    """Write a tag's value, escaped, in at most twice its size. A stored value has one line."""
    cdef Cursor at = cell.start
    cdef Cursor special
    while True:
        special = find_special(at, cell.end, c'"', c'\\')
        out = write_span(out, span(at, special))
        if special == cell.end:
            return out
        if special[0] in b'"\\':
            out = write_text(out, b"\\")
        out[0] = c' ' if is_line_break(special[0]) or special[0] == ROW_END or special[0] == 0 else special[0]
        out += 1
        at = special + 1 + starts_with(special, cell.end, b"\r\n")


cdef uint8_t* write_cell_as_movetext(uint8_t* out, Span cell) noexcept nogil:
    cdef uint8_t* end = write_span(out, cell)
    while True:
        out = <uint8_t*>memchr(out, ROW_END, end - out)
        if out == NULL:
            return end
        out[0] = c' '


cdef void put_table_row(
    Column* text, const Strings* names, const Strings* tags, const Strings* movetexts, size_t row
) noexcept nogil:
    """Add a row's text. `tags` has a column for each of the `names`, which must be valid."""
    # With no empty line before them, the tags of a whole game in the cell join those of the row.
    cdef Span movetext = trimmed(text_or_empty(movetexts, row))
    cdef size_t size = size_of(movetext) + ROW_PADDING + 4
    cdef size_t tag
    for tag in range(names.rows):
        size += size_of(string_at(names, tag)) + 2 * size_of(string_at(&tags[tag], row)) + 6
    if not reserve_text(text, text.text_size + size):
        return
    cdef uint8_t* out = text.text + text.text_size
    for tag in range(names.rows):
        if is_present(&tags[tag], row):
            out = write_text(write_span(write_text(out, b"["), string_at(names, tag)), b' "')
            out = write_text(write_cell_as_value(out, string_at(&tags[tag], row)), b'"]\n')
    out = write_text(write_cell_as_movetext(out, movetext), b"\n\n")
    memset(out, c' ', ROW_PADDING)
    out[ROW_PADDING], out[ROW_PADDING + 1] = c'\n', ROW_END
    text.text_size = out + ROW_PADDING + 2 - text.text


cdef void report_rest_of_row(Parser* parser, Span rest) noexcept nogil:
    if starts_game(parser, rest.start):
        report(parser, UNREADABLE, NO_PLY, rest, rest, b"the row holds another game, which was not read")
    else:
        report(parser, STRAY_TEXT, NO_PLY, rest, rest, b"this text follows the end of the row's game")


cdef Cursor read_table_row(Parser* parser, Cursor at, Cursor end, bint is_final) noexcept nogil:
    """Parse the row at `at` as one game and return its end; or return NULL if it goes on in later text."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef Cursor row_end = <Cursor>memchr(at, ROW_END, end - at)
    if row_end == NULL and not is_final:
        return NULL
    cdef Cursor stop = row_end if row_end else end
    tokenizer.start = tokenizer.furthest = at
    tokenizer.end = within(at, stop, MAX_GAME_BYTES)
    tokenizer.starts_line = tokenizer.end_is_final = True
    tokenizer.braceless_from = NULL
    forget_open_comment(tokenizer)
    if unlikely(tokenizer.end < stop):
        at = read_game(parser, at, True)
    else:
        at = detect_and_read_game(parser, at, count_rows(parser.rows))
    cdef Span rest = trimmed(span(at, tokenizer.end))
    rest.start = skip_escaped_lines(tokenizer, rest.start)
    if unlikely(rest.start < rest.end):
        report_rest_of_row(parser, rest)
    return stop + (row_end != NULL)
