# Reporting text that is outside any game, and telling it from a game without tags.

cdef bint is_first_move(Cursor at, Cursor end, int notation, bint is_numbered) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Token token
    if not scan_move(&token, at, end, notation):
        return False
    if notation != DESCRIPTIVE_NOTATION:
        return token.san.form == SAN_MOVE and (is_numbered or resolve_san(usual_start(), token.san) != NO_MOVE)
    if token.descriptive.mover.role == NO_ROLE:
        return False
    return is_numbered or described_moves(&token.descriptive, usual_start(), 0, BY_START_OR_PLACE, moves)


cdef bint starts_movetext(Parser* parser, Cursor at) noexcept nogil:
    """Tell whether, after any comments, a first move comes next: numbered 1, or else legal."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef Token token = next_token(tokenizer, at)
    cdef Token after
    cdef int comments = 0
    cdef int notation
    # The bound keeps a run of comments, each of which is asked about in turn, linear.
    while token.kind == COMMENT_TOKEN and comments < 8:
        token = next_token(tokenizer, token.text.end)
        comments += 1
    cdef bint is_numbered = token.kind == NUMBER_TOKEN and token.number == 1
    if is_numbered:
        token = next_token(tokenizer, token.text.end)
    if is_numbered and same_text(token.text, span_of(b"N")):
        after = look_ahead(tokenizer, token.text.end)
        if after.kind == MOVE_TOKEN:  # 1. N f3
            return True
    note_looked_at(tokenizer, token.text.end)
    if token.kind not in (MOVE_TOKEN, UNREADABLE_TOKEN, GLYPH_TOKEN):
        return False
    for notation in range(NOTATION_COUNT):
        if parser.detects_notation or notation == tokenizer.notation:
            if is_first_move(token.text.start, tokenizer.end, notation, is_numbered):
                return True
    return False


cdef inline bint starts_game(Parser* parser, Cursor at) noexcept nogil:
    return is_tag_start(at, parser.tokenizer.end) or starts_movetext(parser, at)


cdef Cursor stray_line_end(Cursor at, Cursor stop, Cursor end) noexcept nogil:
    """Return the line's end, or a tag on it: a file with no last line break may have been joined to the next."""
    at += 1
    while at < stop:
        at = find_special(at, stop, c'[', c'[')
        if at == stop or is_line_break(at[0]) or is_tag_start(at, end):
            return at
        at += 1
    return stop


cdef bint ends_stray_text(Parser* parser, Cursor at, Cursor* asked_to) noexcept nogil:
    """Tell whether a game starts here. Lines of dots all lead to the same word, which is asked about only once."""
    if at < asked_to[0]:
        return False
    asked_to[0] = skip_filler(&parser.tokenizer, at)
    return starts_game(parser, at)


cdef Cursor stray_text_end(Parser* parser, Cursor at, Cursor stop, Cursor* asked_to) noexcept nogil:
    """Return the start of the next game after `at`, or the first place from `stop` on that is in no comment."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef Token token
    while True:
        if at[0] == c'{':
            # Moves and tags that a comment quotes start no game.
            token = look_ahead(tokenizer, at)
            at = token.text.end if token.kind == COMMENT_TOKEN else stray_line_end(at, stop, tokenizer.end)
        else:
            at = stray_line_end(at, stop, tokenizer.end)
        at = skip_escaped_lines(tokenizer, at)
        if at >= stop or ends_stray_text(parser, at, asked_to):
            return at


cdef Cursor read_stray_text(Parser* parser, Cursor at) noexcept nogil:
    """Report the text from `at` to the next game, or a row's worth of it, and return its end.

    It takes more rows while they lie in a word or an open comment that has been scanned to its end already. As items
    of their own, each would scan the rest again.
    """
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef Cursor last_start = within(at, tokenizer.end, MAX_GAME_BYTES - MAX_STRAY_BYTES)
    cdef Cursor asked_to = at
    cdef Cursor stop
    cdef Span text
    parser.in_game = False
    while True:
        stop = shortened(span(at, tokenizer.end), MAX_STRAY_BYTES).end
        text = span(at, stray_text_end(parser, at, stop, &asked_to))
        report(parser, STRAY_TEXT, NO_PLY, text, text, b"this text belongs to no game")
        at = text.end
        if at < stop or at >= last_start or tokenizer.furthest - at < MAX_STRAY_BYTES:
            return at
        if is_tag_start(at, tokenizer.end) or (is_line_break(at[-1]) and ends_stray_text(parser, at, &asked_to)):
            return at
