# Writing the movetext of a game with an unknown variant or a bad FEN. Another program may be able to play it.

cdef Tokenizer tokenizer_of(Span text) noexcept nogil:
    cdef Tokenizer tokenizer
    memset(&tokenizer, 0, sizeof(Tokenizer))
    tokenizer.start = text.start
    tokenizer.end = text.end
    tokenizer.starts_line = True
    return tokenizer


cdef Cursor find_last_result(Span text) noexcept nogil:
    """Return where the result starts, if the text is one game's, ends with that, and is safe to wrap; else NULL."""
    cdef Tokenizer tokenizer = tokenizer_of(text)
    cdef Token token = next_token(&tokenizer, text.start)
    cdef int64_t depth = 0
    while not (token.kind == RESULT_TOKEN and depth == 0):
        if ends_game(token) or token.kind == UNCLOSED_COMMENT_TOKEN:
            return NULL
        if token.text.start[0] in b"[%":  # at the start of a line, it could be read as a tag or an escape
            return NULL
        depth += (token.kind == OPEN_TOKEN) - (token.kind == CLOSE_TOKEN and depth > 0)
        token = next_token(&tokenizer, token.text.end)
    return token.text.start if token.text.end == text.end else NULL


cdef bint add_unplayed_text(WrappedText* lines, Span text) noexcept nogil:
    """Write the words as they came, without the result. Return false, writing nothing, if they must be a comment."""
    cdef Cursor end = find_last_result(text)
    if end == NULL or memchr(text.start, DELETE_BYTE, size_of(text)):  # that is a gap here, but not for the tokenizer
        return False
    cdef Tokenizer tokenizer = tokenizer_of(span(text.start, end))
    cdef Span word = span(text.start, text.start)
    while True:
        word.start = word.end = skip_escaped_lines(&tokenizer, word.end)
        if word.start == end:
            return True
        if word.start[0] == c'{' or word.start[0] == c';':
            word = next_token(&tokenizer, word.start).text
            add_comment_words(lines, span(word.start + 1, word.end - (word.start[0] == c'{')), False)
            continue
        word.end += 1
        while word.end < end and not (is_gap(word.end[0]) or word.end[0] == c'{' or word.end[0] == c';'):
            word.end += 1
        add_word(lines, word)
