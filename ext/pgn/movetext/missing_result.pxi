# Finding the end of a game that has no result: before a heading, or at the end of its source.

cdef enum:
    ENOUGH_RESULTS = 3  # so many first games with a result show that every game should have one


cdef bint is_any_move(const Parser* parser, const Token* token) noexcept nogil:
    """Tell whether the token is a move in any notation. A row of dashes is not, nor is a year among other moves."""
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor at = token.text.start
    cdef Token other
    cdef int notation
    if token.kind not in (MOVE_TOKEN, UNREADABLE_TOKEN, GLYPH_TOKEN) or starts_with(at, end, b"---"):
        return False
    if is_rank_digit(at[0]) and not parser.game.styled_moves[NUMERIC_NOTATION]:
        return False
    for notation in range(NOTATION_COUNT):
        if scan_move(&other, at, end, notation):
            return True
    return False


cdef bint looks_like_move(const Parser* parser, const Token* token) noexcept nogil:
    """Tell whether the token is a move, or a mistyped one such as Nf9."""
    cdef Cursor end = token.text.end
    cdef Cursor at = token.text.start
    if token.kind != UNREADABLE_TOKEN or is_any_move(parser, token):
        return is_any_move(parser, token)
    if c'A' <= at[0] <= c'Z':
        at += 1
        if accept_dash(&at, end):
            return True
    accept_capture_sign(&at, end)
    return c'a' <= peek(at, end) <= c'z' and is_digit(peek(at + 1, end))


cdef bint is_prose(Parser* parser, Token token, bint is_strict) noexcept nogil:
    """Tell whether the text from `token` to the next game has no moves, nor a result, that could be this game's.

    If it `is_strict`, one word is not enough, since that may be a bad move, and any result is the game's.
    """
    cdef int64_t numbers = 0
    cdef int64_t words = 0
    cdef int64_t moves = 0
    cdef bint is_move_due = True
    cdef bint is_move
    while not ends_game(token) and not (token.kind == NUMBER_TOKEN and starts_next_game(parser, &token)):
        is_move = looks_like_move(parser, &token)
        if token.kind == UNCLOSED_COMMENT_TOKEN or (is_move and is_move_due):
            return False
        if token.kind == RESULT_TOKEN and (is_strict or words == 0 or line_breaks_before(parser, token.text.start)):
            return False
        if token.kind == NUMBER_TOKEN:
            numbers += 1
            is_move_due = words == 0 or <uint32_t>token.number >= parser.game.board.fullmoves
        elif token.kind != COMMENT_TOKEN:
            is_move_due = False
            words += 1
            moves += is_move
        token = next_token(&parser.tokenizer, token.text.end)
        parser.game.searched_for_heading = token.text.end
        note_looked_at(&parser.tokenizer, token.text.end)
    if is_strict and words + numbers < 2:
        return False
    return 2 * moves < words or (words == 0 and token.kind != END_TOKEN)


cdef Cursor number_before(const Parser* parser, Cursor at) noexcept nogil:
    """Return the start of the number and dot that come just before `at` on its line; else NULL."""
    cdef Cursor limit = parser.game.movetext
    while at > limit and at[-1] == c' ':
        at -= 1
    if at - limit < 2 or at[-1] != c'.' or not is_digit(at[-2]):
        return NULL
    at -= 1
    while at > limit and is_digit(at[-1]):
        at -= 1
    return at


cdef bint is_bracketed_number(const Parser* parser, Cursor at) noexcept nogil:
    """Tell whether a number such as 12) or (12) comes next."""
    accept(&at, parser.tokenizer.end, b"(")
    return read_number(&at, parser.tokenizer.end, 7) >= 0 and peek(at, parser.tokenizer.end) == c')'


cdef Cursor heading_start(Parser* parser, const Token* token) noexcept nogil:
    """Return where the text between games starts, if the token opens it; else NULL.

    The fast path must stop at any such token. It may already have taken a number that fits the next move, so a
    heading that starts with one is known by its first word.
    """
    cdef const Game* game = &parser.game
    cdef Cursor at = token.text.start
    if game.depth or game.ply == 0 or game.match.is_on or at < game.searched_for_heading:
        return NULL
    if token.kind == OPEN_TOKEN or (token.kind == NUMBER_TOKEN and <uint32_t>token.number == game.board.fullmoves):
        if not is_bracketed_number(parser, at):
            return NULL
    elif token.kind not in (UNREADABLE_TOKEN, NUMBER_TOKEN, SIGN_TOKEN, GLYPH_TOKEN, MOVE_TOKEN) or at[0] == c'$':
        return NULL
    cdef int64_t line_breaks = line_breaks_before(parser, at)
    if line_breaks > 1:
        return at if is_prose(parser, token[0], False) else <Cursor>NULL
    if token.kind != UNREADABLE_TOKEN:
        return NULL
    cdef bint is_own_line = line_breaks and trimmed(span(game.movetext, at)).end[-1] != c'.'
    if is_own_line or ends_in_closing_words(game):
        return at if is_prose(parser, token[0], True) else <Cursor>NULL
    at = number_before(parser, at)
    return at if at and line_breaks_before(parser, at) > 1 and is_prose(parser, token[0], True) else <Cursor>NULL


cdef Advance end_with_source(Parser* parser) noexcept nogil:
    """End the last game, which has no result. It was cut short if the source's first games all have one."""
    cdef const Game* game = &parser.game
    cdef Cursor end = parser.tokenizer.end
    cdef Span place = span(trimmed(span(parser.item_place.at, end)).end, end)
    cdef int64_t line_breaks = line_breaks_before(parser, end)
    if not parser.conventions.results or ends_in_closing_words(game) or game.match.is_over or is_checkmate(&game.board):
        return Advance(end, True)
    cdef const char* message = b"the text ends without a result, though its first games have one"
    if line_breaks == 0 or (parser.conventions.results >= ENOUGH_RESULTS and (line_breaks == 1 or game.ply == 0)):
        return Advance(give_up(parser, TRUNCATED, game.ply + 1, place, end, message), True)
    warn(parser, REPAIRED, game.ply + 1, place, b"%s", message)
    return Advance(end, True)
