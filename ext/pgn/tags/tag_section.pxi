# Parsing a game's tag section into the parser's header.

cdef bint names_an_earlier_tag(const Header* header, Span name, int earlier) noexcept nogil:
    cdef int index
    for index in range(earlier):
        if header.lines[index].kind != STRAY_LINE and same_text_any_case(header.lines[index].tag.name, name):
            return True
    return False


cdef bint starts_like_movetext(Parser* parser, Span line) noexcept nogil:
    cdef Cursor at = line.start
    if read_number(&at, line.end, 7) >= 0:  # but for 2nd and the like
        return not (is_letter(peek(at, line.end)) and peek(at + 1, line.end) in b"tdh")
    if at[0] == c'*' or (at[0] == c'{' and not memchr(at, c'}', size_of(line))):
        return True
    return starts_movetext(parser, at) or starts_later_moves(parser, line)


cdef bint starts_later_moves(Parser* parser, Span line) noexcept nogil:
    """Tell whether the line starts as the moves from a FEN may: with no number, or with a comment before it."""
    cdef Token token = next_token(&parser.tokenizer, line.start)
    while token.kind == COMMENT_TOKEN and token.text.end < line.end:
        token = next_token(&parser.tokenizer, token.text.end)
    note_looked_at(&parser.tokenizer, token.text.end)
    return token.kind in (NUMBER_TOKEN, RESULT_TOKEN) or is_any_move(parser, &token)


cdef bint parse_stray_line(Parser* parser, Tag* line, Cursor at) noexcept nogil:
    """Take a line that is no tag into the header, and tell whether it belongs there.

    It does if the game's tags go on below it, with no move or result between.
    """
    cdef Cursor near = within(at, parser.tokenizer.end, PEEK)
    cdef Cursor below = at
    cdef Cursor stop
    if likely(starts_with(at, near, b"1.")):
        return False
    line.whole = span(at, line_end(at, near))
    while not is_tag_start(below, parser.tokenizer.end):
        stop = line_end(below, near)
        if stop == near or starts_like_movetext(parser, span(below, stop)):
            return False
        below = skip_space(stop, near)
    return below > at and not names_an_earlier_tag(&parser.header, tag_name_at(below, near), parser.header.size)


cdef Cursor collect_fast_tags(Header* header, Cursor at, Cursor end) noexcept nogil:
    """Add tags of the usual shape that have another on the next line. Return the start of the first that is left."""
    cdef HeaderLine* line = &header.lines[header.size]
    cdef HeaderLine* full = &header.lines[MAX_TAGS]
    cdef Cursor gap, close
    cdef size_t line_break
    while likely(end - at > 64 and line < full):
        gap = at + 1 + text_before(at + 1, c' ', c']')
        if unlikely(memcmp(gap, b' "', 2) != 0 or at[0] != c'[' or not is_letter(at[1])):
            break
        close = find_special(gap + 2, end - 8, c'"', c'\\')
        line_break = 1 + (close[2] == c'\r')
        if unlikely(memcmp(close, b'"]', 2) != 0 or memcmp(close + 1 + line_break, b"\n[", 2) != 0):
            break
        line.tag.name, line.tag.value, line.tag.whole = span(at + 1, gap), span(gap + 2, close), span(at, close + 2)
        line.tag.is_verbatim, line.tag.repair, line.is_in_column = True, NULL, False
        line.kind = tag_kind(line.tag.name, at + 64, &line.is_usual_case)
        line += 1
        at = close + 2 + line_break
    header.size = line - &header.lines[0]
    return at


cdef Cursor collect_tags(Parser* parser, Cursor at) noexcept nogil:
    """Fill `header.lines`, with one over MAX_TAGS at most, and return where the movetext starts."""
    cdef Header* header = &parser.header
    cdef Cursor end = parser.tokenizer.end
    cdef HeaderLine* line
    cdef int before_gap = 0  # the lines above the last empty one
    header.size = 0
    while at < end and header.size <= MAX_TAGS:
        if likely(before_gap == 0):
            at = collect_fast_tags(header, at, end)
        line = &header.lines[header.size]
        if likely(at[0] == c'[' and parse_tag(&line.tag, at, end)):
            line.kind = tag_kind(line.tag.name, end, &line.is_usual_case)
            line.is_in_column = False
            if unlikely(before_gap) and names_an_earlier_tag(header, line.tag.name, before_gap):
                # The tags above the empty line were a game with no moves.
                note_looked_at(&parser.tokenizer, line.tag.whole.end)
                header.size = before_gap
                return header.lines[before_gap].tag.whole.start
        elif header.size and parse_stray_line(parser, &line.tag, at):
            line.kind = STRAY_LINE
        else:
            break
        header.size += 1
        if likely(starts_with(line.tag.whole.end, end, b"\n[")):
            at = line.tag.whole.end + 1
        else:
            at = skip_escaped_lines(&parser.tokenizer, line.tag.whole.end)
            if peek(at, end) == c'[' and count_line_breaks(line.tag.whole.end, at, end) > 1:
                before_gap = header.size
    return at


cdef void warn_of_odd_date(Parser* parser, Span text) noexcept nogil:
    cdef const char* fault = parse_date(text).fault
    if fault:
        warn(parser, REPAIRED, NO_PLY, text, b"the date '%s' was not read whole: %s", quoted(text).text, fault)


cdef void index_tags(Parser* parser) noexcept nogil:
    """Fill `header.known`, and report what was repaired."""
    cdef Header* header = &parser.header
    cdef HeaderLine* line
    cdef int index
    memset(header.known, 0, tag_kind_count * sizeof(HeaderLine*))
    for index in range(header.size):
        line = &header.lines[index]
        if unlikely(line.kind == STRAY_LINE):
            report(parser, STRAY_TEXT, NO_PLY, line.tag.whole, line.tag.whole, b"this text among the tags is no tag")
            continue
        if unlikely(line.tag.repair != NULL):
            warn(parser, REPAIRED, NO_PLY, line.tag.whole, b"%s", line.tag.repair)
        if line.kind != OTHER_TAG and unlikely(header.known[line.kind] != NULL):
            if not same_text(header.known[line.kind].tag.value, line.tag.value):
                warn(
                    parser, REPAIRED, NO_PLY, line.tag.whole, b"the %s tag comes twice; the later value is used",
                    quoted(line.tag.name).text,
                )
        header.known[line.kind] = line
    if header.known[<int>DATE_TAG] and unlikely(not is_obviously_valid(header.known[<int>DATE_TAG].tag.value)):
        warn_of_odd_date(parser, tag_text(parser, DATE_TAG))
