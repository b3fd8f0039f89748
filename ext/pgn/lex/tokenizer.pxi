# Splitting movetext into tokens. They borrow the input's bytes, and nothing here knows which moves are legal.

cdef enum TokenKind:
    MOVE_TOKEN
    NUMBER_TOKEN
    COMMENT_TOKEN  # with its braces or its semicolon
    UNCLOSED_COMMENT_TOKEN
    GLYPH_TOKEN
    SIGN_TOKEN  # a check, mate or en passant sign that stands apart from its move
    OPEN_TOKEN
    CLOSE_TOKEN
    STRAY_BRACE_TOKEN
    RESULT_TOKEN
    TAG_TOKEN  # empty: the next game starts here
    UNREADABLE_TOKEN
    END_TOKEN

cdef struct Token:
    TokenKind kind
    int number  # of a move, a glyph or a Result
    uint8_t board_letter  # of a number in bughouse, as in 1A. or 1b.; else 0
    San san
    Descriptive descriptive  # instead, in that notation
    Span text

cdef struct OpenComment:  # the last one found to be never closed
    Span opening  # any other that opens here has the same end
    Cursor end
    Cursor looked_at  # past its end; else the text's start

cdef struct Tokenizer:
    Cursor start
    Cursor end
    int notation
    bint starts_line  # whether `start` is in column one
    bint end_is_final  # no text follows `end`
    Cursor furthest  # the last byte that a decision rested on, where that is far past its token
    Cursor braceless_from  # no closing brace follows this, or NULL
    OpenComment open_comment  # cleared when `end` moves


cdef inline void note_looked_at(Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Record that a decision rests on the text up to `at`, so that it is made again if the chunk ends near there."""
    tokenizer.furthest = max(tokenizer.furthest, at)


cdef inline bint is_line_start(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    return tokenizer.starts_line if at == tokenizer.start else is_line_break(at[-1])


cdef inline bint ends_word(Cursor at, Cursor end) noexcept nogil:
    return at == end or space_size(at, end) or memchr(b"{}();[$*,", at[0], 9) != NULL


cdef Cursor word_end(Cursor at, Cursor end) noexcept nogil:
    at += utf8_size(at, end) or 1
    while not ends_word(at, end):
        at += utf8_size(at, end) or 1
        while at < end and (is_letter(at[0]) or is_digit(at[0])):
            at += 1
    return at


cdef bint is_two_tags(Cursor at, Cursor end) noexcept nogil:
    cdef Tag tag
    end = within(at, end, 3 * PEEK)
    return parse_tag(&tag, at, end) and is_tag_start(skip_space(tag.whole.end, end), end)


cdef inline void forget_open_comment(Tokenizer* tokenizer) noexcept nogil:
    tokenizer.open_comment.opening = span(NULL, NULL)


cdef void leave_open(Tokenizer* tokenizer, Token* token, Cursor first_tag, Cursor end, Cursor looked_at) noexcept nogil:
    """End a comment that is never closed, and remember it, or each brace in it would be scanned from again."""
    tokenizer.open_comment = OpenComment(span(token.text.start, first_tag if first_tag else end), end, looked_at)
    token.text.end = end
    note_looked_at(tokenizer, looked_at)


cdef void scan_comment(Tokenizer* tokenizer, Token* token) noexcept nogil:
    """Find the end of the comment that `token` starts, and set its kind.

    It counts as never closed if it has no closing brace, or holds two tags in a row, or a tag and then a comment.
    """
    cdef Cursor end = tokenizer.end
    cdef Cursor at = token.text.start + 1
    cdef Cursor first_tag = NULL
    cdef bint cannot_close = tokenizer.braceless_from != NULL and at >= tokenizer.braceless_from
    token.kind = UNCLOSED_COMMENT_TOKEN
    if tokenizer.open_comment.opening.start <= token.text.start < tokenizer.open_comment.opening.end:
        token.text.end = tokenizer.open_comment.end
        note_looked_at(tokenizer, tokenizer.open_comment.looked_at)
        return
    while True:
        at = find_special(at, end, c'}', c'{')
        if at == end:
            break
        if at[0] == c'}':
            token.kind = COMMENT_TOKEN
            token.text.end = at + 1
            return
        if at[0] == c'{' and first_tag:
            leave_open(tokenizer, token, first_tag, first_tag, at)
            return
        if not is_line_break(at[0]):
            at += 1
            continue
        at = skip_space(at, end)
        if is_tag_start(at, end):
            if cannot_close or is_two_tags(at, end):
                leave_open(tokenizer, token, first_tag, at, tokenizer.start)
                return
            first_tag = first_tag if first_tag else at
    if tokenizer.end_is_final and first_tag:
        end = tokenizer.braceless_from = first_tag
    leave_open(tokenizer, token, first_tag, end, tokenizer.start)


cdef inline Cursor skip_dots(Cursor at, Cursor end) noexcept nogil:
    while accept(&at, end, b".") or accept(&at, end, b"\xe2\x80\xa6") or accept(&at, end, b"\x85"):
        pass
    return at


cdef Cursor skip_escaped_lines(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Step over white space, and lines that start with %."""
    at = skip_space(at, tokenizer.end)
    while peek(at, tokenizer.end) == c'%' and is_line_start(tokenizer, at):
        at = skip_space(line_end(at, tokenizer.end), tokenizer.end)
    return at


cdef Cursor skip_filler(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Step over white space, escaped lines, commas, and dots that stand alone."""
    cdef Cursor before = NULL
    while at != before:
        before = at
        at = skip_dots(skip_escaped_lines(tokenizer, at), tokenizer.end)
        accept(&at, tokenizer.end, b",")
    return at


cdef bint starts_number_or_result(Cursor at, Cursor end) noexcept nogil:
    cdef Cursor past = at
    if read_result(&past, end) != NO_RESULT:
        return ends_word(past, end)
    return at[0] != c'0' and read_number(&past, end, 3) > 0 and skip_dots(past, within(past, end, 3)) > past


cdef bint ends_move(Cursor at, Cursor end) noexcept nogil:
    """Tell whether a move may stop here. Glyphs, a full stop, the next number or the result may be joined to it."""
    cdef Cursor near = within(at, end, PEEK)
    while not ends_word(at, end):
        if at[0] == c'.':
            return ends_word(skip_dots(at, near), end)
        if at[0] == c'N' and not is_letter(at[-1]) and not is_letter(peek(at + 1, end)):  # a novelty
            return ends_word(at + 1, end) or at[1] in b"!?"
        if is_letter(at[0]) or read_glyph(&at, near) < 0:
            return starts_number_or_result(at, end)
    return True


cdef Cursor scan_signs(Cursor at, Cursor end, uint8_t* signs) noexcept nogil:
    """Return the end of the signs joined to a move, or NULL if other text is joined. Add them to `signs`, if given."""
    cdef int sign, count
    # In Qe2+- the plus belongs to the glyph, and in Qh5++- only the second does.
    for count in range(4):
        if ends_move(at, end):
            return at
        sign = read_sign(&at, end)
        if not sign:
            break
        if signs:
            signs[0] |= sign
    return NULL


cdef Cursor scan_lone_signs(Cursor at, Cursor end, uint8_t* signs) noexcept nogil:
    """Return the end of a word that is nothing but signs, or NULL."""
    cdef Cursor glyph_end = at
    if read_glyph(&glyph_end, end) >= 0 and ends_move(glyph_end, end):
        return NULL
    cdef uint8_t found = read_sign(&at, end)
    at = scan_signs(at, end, &found) if found else <Cursor>NULL
    if at and signs:
        signs[0] |= found
    return at


cdef Cursor scan_descriptive(Descriptive* move, Cursor at, Cursor end) noexcept nogil:
    """Return the end of a descriptive move, or NULL. It includes signs that stand apart, which help to identify it."""
    cdef Cursor near = within(at, end, PEEK)
    cdef Cursor past = parse_descriptive(at, near, move)
    if past:
        past = scan_signs(past, end, &move.signs)
    at = NULL
    while past:
        at = past
        past = scan_lone_signs(skip_space(at, near), end, &move.signs) if at < near else <Cursor>NULL
    return at


cdef Cursor scan_move(Token* token, Cursor at, Cursor end, int notation) noexcept nogil:
    """Parse a move into `token`, and return the end of it and its signs; NULL if there is none."""
    if notation == DESCRIPTIVE_NOTATION:
        return scan_descriptive(&token.descriptive, at, end)
    at = parse_san(at, end, &token.san, notation)
    return scan_signs(at, end, NULL) if at else <Cursor>NULL  # the board decides on checks


cdef Cursor scan_word(Token* token, Cursor at, Cursor end, int notation) noexcept nogil:
    """Set the token's kind and value, and return its end."""
    cdef Cursor stop = at
    token.kind = RESULT_TOKEN
    token.number = read_result(&stop, end)
    if token.number != NO_RESULT and not is_digit(peek(stop, end)):
        return stop
    token.kind = MOVE_TOKEN
    stop = scan_move(token, at, end, notation)
    if stop:
        return stop
    stop = at
    token.kind = NUMBER_TOKEN
    token.number = read_number(&stop, end, 7)
    if token.number >= 0 and lower(peek(stop, end)) in (c'a', c'b') and peek(stop + 1, end) == c'.':
        token.board_letter = stop[0]
        return skip_dots(stop + 1, end)
    if token.number >= 0 and (skip_dots(stop, end) != stop or ends_word(stop, end) or stop[0] >= c'A'):
        return skip_dots(stop, end)
    stop = at
    token.kind = GLYPH_TOKEN
    token.number = read_glyph(&stop, end)
    if token.number >= 0 and ends_move(stop, end):
        return stop
    token.kind = SIGN_TOKEN
    stop = scan_lone_signs(at, end, NULL)
    if stop:
        return stop
    token.kind = UNREADABLE_TOKEN
    return word_end(at, end)


cdef bint is_last_word(const Tokenizer* tokenizer, Cursor word_end) noexcept nogil:
    """Tell whether the text's end, a tag or an empty line follows. False for NULL."""
    if word_end == NULL:
        return False
    cdef Cursor after = skip_space(word_end, within(word_end, tokenizer.end, PEEK))
    return after == tokenizer.end or after[0] == c'[' or count_line_breaks(word_end, after, tokenizer.end) > 1


cdef Token next_token(Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Return the first token at or after `at`."""
    cdef Cursor end = tokenizer.end
    cdef Token token
    memset(&token, 0, sizeof(Token))
    at = skip_filler(tokenizer, at)
    token.text = span(at, at)
    if at == end:
        token.kind = END_TOKEN
    elif at[0] == c'{':
        scan_comment(tokenizer, &token)
    elif at[0] == c';':
        token.kind = COMMENT_TOKEN
        token.text.end = line_end(at, end)
    elif at[0] == c'(' and scan_lone_signs(at, end, NULL):
        token.kind = SIGN_TOKEN
        token.text.end = scan_lone_signs(at, end, NULL)
    elif starts_with(at, end, b"(D)"):
        token.kind, token.number = GLYPH_TOKEN, DIAGRAM_NAG
        token.text.end += 3
    elif at[0] == c'(' and is_last_word(tokenizer, scan_bracketed_result(at, end, &token.number)):
        token.kind = RESULT_TOKEN
        token.text.end = scan_bracketed_result(at, end, &token.number)
    elif at[0] == c'(' or at[0] == c')' or at[0] == c'}':
        token.kind = OPEN_TOKEN if at[0] == c'(' else CLOSE_TOKEN if at[0] == c')' else STRAY_BRACE_TOKEN
        token.text.end += 1
    elif is_tag_start(at, end):
        token.kind = TAG_TOKEN
    else:
        token.text.end = scan_word(&token, at, end, tokenizer.notation)
    return token


cdef inline Token look_ahead(Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Return the next token, for a decision about text that comes before it."""
    cdef Token token = next_token(tokenizer, at)
    note_looked_at(tokenizer, token.text.end)
    return token
