# Movetext as tokens. They borrow the input's bytes, and nothing here knows which moves are legal.

cdef enum TokenKind:
    MOVE_TOKEN
    NUMBER_TOKEN
    COMMENT_TOKEN  # with its braces or its semicolon
    UNCLOSED_COMMENT_TOKEN
    GLYPH_TOKEN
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
    San san
    Span text

cdef struct Tokenizer:
    Cursor start
    Cursor end
    bint starts_line  # whether `start` is in column one
    bint end_is_final  # no text follows `end`
    Cursor furthest  # the last byte that a decision rested on, where that is far past its token
    Cursor braceless_from  # no closing brace follows this, or NULL


cdef inline bint is_line_start(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    return tokenizer.starts_line if at == tokenizer.start else is_line_break(at[-1])


cdef inline bint ends_word(Cursor at, Cursor end) noexcept nogil:
    return at == end or space_size(at, end) or memchr(b"{}();[$*", at[0], 8) != NULL


cdef Cursor word_end(Cursor at, Cursor end) noexcept nogil:
    at += utf8_size(at, end) or 1
    while not ends_word(at, end):
        at += utf8_size(at, end) or 1
    return at


cdef bint is_two_tags(Cursor at, Cursor end) noexcept nogil:
    cdef Tag tag
    end = within(at, end, 3 * PEEK)
    return parse_tag(&tag, at, end) and is_tag_start(skip_space(tag.whole.end, end), end)


cdef void scan_comment(Tokenizer* tokenizer, Token* token) noexcept nogil:
    """A comment was never closed if it holds two tags in a row, or a tag and then another comment, or has no end."""
    cdef Cursor end = tokenizer.end
    cdef Cursor at = token.text.start + 1
    cdef Cursor first_tag = NULL
    cdef bint is_hopeless = tokenizer.braceless_from != NULL and at >= tokenizer.braceless_from
    token.kind = UNCLOSED_COMMENT_TOKEN
    while True:
        at = find_special(at, end, c'}', c'{')
        if at == end:
            break
        if at[0] == c'}':
            token.kind = COMMENT_TOKEN
            token.text.end = at + 1
            return
        if at[0] == c'{' and first_tag:
            tokenizer.furthest = max(tokenizer.furthest, at)
            token.text.end = first_tag
            return
        if not is_line_break(at[0]):
            at += 1
            continue
        at = skip_space(at, end)
        if is_tag_start(at, end):
            if is_hopeless or is_two_tags(at, end):
                token.text.end = at
                return
            first_tag = first_tag if first_tag else at
    token.text.end = end
    if tokenizer.end_is_final and first_tag:
        token.text.end = first_tag
        tokenizer.braceless_from = first_tag


cdef inline Cursor skip_dots(Cursor at, Cursor end) noexcept nogil:
    while accept(&at, end, b".") or accept(&at, end, b"\xe2\x80\xa6") or accept(&at, end, b"\x85"):
        pass
    return at


cdef Cursor skip_escaped_lines(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Past white space, and lines that start with %."""
    at = skip_space(at, tokenizer.end)
    while peek(at, tokenizer.end) == c'%' and is_line_start(tokenizer, at):
        at = skip_space(line_end(at, tokenizer.end), tokenizer.end)
    return at


cdef Cursor skip_filler(const Tokenizer* tokenizer, Cursor at) noexcept nogil:
    """Also past dots that stand alone."""
    cdef Cursor before = NULL
    while at != before:
        before = at
        at = skip_dots(skip_escaped_lines(tokenizer, at), tokenizer.end)
    return at


cdef bint ends_move(Cursor at, Cursor end) noexcept nogil:
    """Whether a move may stop here: glyphs may be joined to it, but nothing else."""
    cdef Cursor near = within(at, end, PEEK)
    while not ends_word(at, end):
        if is_letter(at[0]) or read_glyph(&at, near) < 0:
            return False
    return True


cdef Cursor scan_move(Cursor at, Cursor end, San* san) noexcept nogil:
    """The end of the move and its check sign, or NULL. The board decides on checks, so signs are skipped."""
    cdef int signs
    at = parse_san(at, end, san)
    if at == NULL:
        return NULL
    # In Qe2+- the plus belongs to the glyph, and in Qh5++- only the second does.
    for signs in range(3):
        if ends_move(at, end):
            return at
        if not (accept(&at, end, b"+") or accept(&at, end, b"#")):
            break
    return NULL


cdef Cursor scan_word(Token* token, Cursor at, Cursor end) noexcept nogil:
    """Set the token's kind and value, and return its end."""
    cdef Cursor stop = at
    token.kind = RESULT_TOKEN
    token.number = read_result(&stop, end)
    if token.number != NO_RESULT and not is_digit(peek(stop, end)):
        return stop
    token.kind = MOVE_TOKEN
    stop = scan_move(at, end, &token.san)
    if stop:
        return stop
    stop = at
    token.kind = NUMBER_TOKEN
    token.number = read_number(&stop, end, 7)
    if token.number >= 0 and (skip_dots(stop, end) != stop or ends_word(stop, end) or is_letter(stop[0])):
        return skip_dots(stop, end)
    stop = at
    token.kind = GLYPH_TOKEN
    token.number = read_glyph(&stop, end)
    if token.number >= 0 and ends_move(stop, end):
        return stop
    token.kind = UNREADABLE_TOKEN
    return word_end(at, end)


cdef Token next_token(Tokenizer* tokenizer, Cursor at) noexcept nogil:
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
    elif at[0] == c'(' or at[0] == c')' or at[0] == c'}':
        token.kind = OPEN_TOKEN if at[0] == c'(' else CLOSE_TOKEN if at[0] == c')' else STRAY_BRACE_TOKEN
        token.text.end += 1
    elif is_tag_start(at, end):
        token.kind = TAG_TOKEN
    else:
        token.text.end = scan_word(&token, at, end)
    return token
