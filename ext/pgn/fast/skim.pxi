# Finding a game's end without playing its moves, for a parser that wants only tags or boundaries.
#
# It must end the game just where replaying would. So it takes only the usual movetext, with its result, and leaves
# anything else to be read in full.


cdef Cursor skim_result(Parser* parser, Cursor start, Cursor sign) noexcept nogil:
    """Return the game's end, if the word around `sign` is its result; else NULL."""
    cdef Cursor word = sign - (sign[0] != c'*')
    if word < start or (word > start and word[-1] > c' '):
        return NULL
    cdef Token token = next_token(&parser.tokenizer, word)
    # Which game owns a comment after the result depends on whether the moves are legal.
    if token.kind != RESULT_TOKEN or read_closing_comments(parser, token.text.end) != token.text.end:
        return NULL
    record_result(&parser.game, &token)
    return token.text.end


cdef Cursor skim_movetext(Parser* parser, Cursor start) noexcept nogil:
    """Return the game's end, or NULL if its moves must be played to find that."""
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor at = start
    cdef int64_t depth = 0
    cdef const Game* game = &parser.game
    if game.match.is_on or game.is_unnumbered or game.has_suspect_rights or nonstandard_result_end(parser, start):
        return NULL
    while True:
        at = find_punctuation(at, end)
        if at == end:
            return NULL
        if likely(at[0] == c'{'):
            at = find_special(at + 1, end, c'}', c'{')
            while at < end and at[0] >= 0x80:
                at = find_special(at + 1, end, c'}', c'{')
            if not accept(&at, end, b"}"):
                return NULL
        elif is_line_break(at[0]):
            at += 2 if starts_with(at, end, b"\r\n") else 1
            if peek(at, end) <= c' ' or at[0] in b".," or (at[0] == c'1' and peek(at + 1, end) not in b"0123456789-/"):
                return NULL  # the next game may start here
        elif at[0] == c'(' or (at[0] == c')' and depth):
            depth += 1 if at[0] == c'(' else -1
            at += 1
        elif at > start and starts_with(at - 1, end, b"O-O"):
            at += 1
        else:
            return skim_result(parser, start, at) if depth == 0 and at[0] in b"-/*" else <Cursor>NULL
