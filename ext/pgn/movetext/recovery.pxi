# Recovering from an error: the rest of the main line or the variation is passed over and kept as text.

cdef struct Advance:  # where the parser stands after a token
    Cursor at  # where to read on, or the game's end
    bint is_over


cdef Cursor nonstandard_result_end(const Parser* parser, Cursor at) noexcept nogil:
    """Return the end of the Result tag's text, such as 0-0 or +/- for a forfeit, if it ends the game here; else NULL.

    Real files write it twice: in place of the moves, and as the result.
    """
    cdef const HeaderLine* line = parser.header.known[RESULT_TAG]
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor near = within(at, end, PEEK)
    cdef Cursor stop = NULL
    if line == NULL or not 0 < size_of(line.tag.value) < 16 or line.tag.value.start[0] != peek(at, end):
        return NULL
    while same_text(line.tag.value, span(at, within(at, near, size_of(line.tag.value)))):
        stop = at + size_of(line.tag.value)
        at = skip_space(stop, near)
    if at == end or is_tag_start(at, end) or (parser.game.ply == 0 and at[0] == c'{'):
        return stop
    return NULL


cdef int64_t line_breaks_before(const Parser* parser, Cursor at) noexcept nogil:
    """Count the line breaks in the white space that ends at `at`, within the game."""
    cdef Cursor gap = at
    while gap > parser.item_place.at and gap[-1] <= c' ':
        gap -= 1
    return count_line_breaks(gap, at, parser.tokenizer.end)


cdef bint starts_next_game(const Parser* parser, const Token* number) noexcept nogil:
    """Tell whether this "1." opens a game without tags, after one without a result."""
    cdef Cursor at = number.text.start
    cdef Cursor end = parser.tokenizer.end
    if number.number != 1 or parser.game.ply + parser.game.match.plies == 0 or parser.game.depth:
        return False
    cdef Cursor move = skip_blanks(at + 1 + starts_with(at, end, b"1."), within(at, end, PEEK))
    if at[0] != c'1' or number.board_letter or skip_dots(move, within(at, end, PEEK)) != move:
        return False
    return line_breaks_before(parser, at) >= (1 if parser.header.size == 0 and parser.game.ply > 1 else 2)


cdef inline bint ends_game(Token token) noexcept nogil:
    return token.kind == TAG_TOKEN or token.kind == END_TOKEN


cdef bint starts_game_after_error(Parser* parser, const Token* token, Cursor error) noexcept nogil:
    if token.kind == NUMBER_TOKEN:
        return starts_next_game(parser, token)
    return parser.game.is_unnumbered and token.text.start > error and follows_bad_unnumbered_game(parser, token)


cdef Token skip_rest_of_moves(Parser* parser, Cursor at, bint in_variation) noexcept nogil:
    """Pass over tokens, and return the one that ends the variation or the game."""
    cdef Cursor start = at
    cdef int64_t depth = 0
    cdef Token token
    while True:
        token = next_token(&parser.tokenizer, at)
        if ends_game(token) or (depth == 0 and token.kind == (CLOSE_TOKEN if in_variation else RESULT_TOKEN)):
            return token
        if depth == 0 and not in_variation and starts_game_after_error(parser, &token, start):
            token.kind = TAG_TOKEN
            token.text.end = token.text.start
            return token
        depth += (token.kind == OPEN_TOKEN) - (token.kind == CLOSE_TOKEN and depth > 0)
        at = token.text.end


cdef inline void record_result(Game* game, const Token* token) noexcept nogil:
    if token.kind == RESULT_TOKEN:
        game.marker = token.text
        game.marked_result = <Result>token.number


cdef Cursor give_up(Parser* parser, Code code, int ply, Span token, Cursor unread, const char* message) noexcept nogil:
    """End the game with an error, and return the end of its text."""
    while parser.game.depth:
        close_variation(parser)
    cdef Token last = skip_rest_of_moves(parser, unread, False)
    record_result(&parser.game, &last)
    parser.game.is_complete = False
    report(parser, code, ply, token, span(unread, last.text.end), message)
    return last.text.end


cdef Cursor give_up_variation(Parser* parser, Code code, Span token, Cursor rest, const char* message) noexcept nogil:
    """Report an error, and return the token that closes the variation in which `rest` lies."""
    cdef Token last = skip_rest_of_moves(parser, rest, True)
    report(parser, code, parser.game.ply + 1, token, span(token.start, last.text.start), message)
    return last.text.start


cdef Advance fail(Parser* parser, Code code, Span token, const char* message) noexcept nogil:
    """Report an error, which cuts short only the main line or the variation that it is in."""
    if parser.game.depth:
        return Advance(give_up_variation(parser, code, token, token.start, message), False)
    # In a match, only its number says which board the move was on.
    cdef Cursor unread = parser.game.match.label_start if parser.game.match.label else token.start
    return Advance(give_up(parser, code, parser.game.ply + 1, token, unread, message), True)
