# The main loop over a game's movetext, which plays the moves as it parses them.

cdef Advance fail_word(Parser* parser, const Token* token) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    cdef Cursor end = parser.tokenizer.end
    if skip_blanks(token.text.end, end) == end:
        snprintf(message, MESSAGE_SIZE, b"'%s' is not a move, and the text ends there", quoted(token.text).text)
        return fail(parser, TRUNCATED, token.text, message)
    snprintf(message, MESSAGE_SIZE, b"'%s' is not a move", quoted(token.text).text)
    return fail(parser, UNREADABLE, token.text, message)


cdef Advance begin_variation(Parser* parser, const Token* token) noexcept nogil:
    cdef Code code = LIMIT
    cdef const char* message = b"variations may nest at most 1,000 deep"
    if parser.game.ply == parser.game.line.start_ply:
        code = UNREADABLE
        message = b"a variation opens where there is no move for it to replace"
    elif parser.game.depth < MAX_NESTING:
        open_variation(parser, continues_line(parser, token.text.end))
        return Advance(token.text.end, False)
    cdef Cursor close = give_up_variation(parser, code, token.text, token.text.end, message)
    if accept(&close, parser.tokenizer.end, b")"):
        return Advance(close, False)
    return Advance(give_up(parser, TRUNCATED, NO_PLY, token.text, close, b"a variation is never closed"), True)


cdef Advance end_in_variation(Parser* parser, const Token* token) noexcept nogil:
    """End a game inside a variation. If a result came last, only a bracket is missing; if not, moves may be."""
    cdef Span marker = parser.game.marker
    if not size_of(marker) or skip_filler(&parser.tokenizer, marker.end) != token.text.start:
        parser.game.marker.end = marker.start
        marker = span(trimmed(span(parser.item_place.at, token.text.start)).end, token.text.start)
        return Advance(give_up(parser, TRUNCATED, NO_PLY, marker, marker.end, b"a variation is never closed"), True)
    while parser.game.depth:
        close_variation(parser)
    warn(parser, REPAIRED, NO_PLY, marker, b"a variation is still open at the game's result, and was closed")
    return Advance(token.text.start, True)


cdef Cursor read_closing_comments(Parser* parser, Cursor at) noexcept nogil:
    """Add the comments on the result's line, or the next, to the game that it ends. Return their end."""
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor start
    cdef Token token
    while True:
        start = skip_space(at, within(at, end, PEEK))
        if (peek(start, end) != c'{' and peek(start, end) != c';') or count_line_breaks(at, start, end) > 1:
            return at
        token = look_ahead(&parser.tokenizer, start)
        if token.kind != COMMENT_TOKEN:
            return at
        if not is_on_other_board(&parser.game):
            add_comment(parser, token.text)
        at = token.text.end


cdef Cursor pass_tag_among_moves(Parser* parser, Cursor at) noexcept nogil:
    """Step over a tag such as [Diagram "1"] if the move numbers run on after it. Return its end, or NULL."""
    cdef const Game* game = &parser.game
    cdef uint32_t due = game.board.fullmoves
    cdef Tag tag
    if (game.match.is_on and game.depth) or not parse_tag(&tag, at, parser.tokenizer.end):
        return NULL
    cdef Token after = look_ahead(&parser.tokenizer, tag.whole.end)
    # Both boards' passes must agree, so both ask the board that the number names.
    if game.match.is_on and (lower(after.board_letter) == c'b') != game.match.own_board:
        due = game.match.other.fullmoves
    if after.kind != NUMBER_TOKEN or <uint32_t>after.number != due or due == 1:
        return NULL
    report(parser, STRAY_TEXT, game.ply, tag.whole, tag.whole, b"this tag stands among the moves")
    return tag.whole.end


cdef inline bint is_lone_letter(const Token* token) noexcept nogil:
    return token.kind == GLYPH_TOKEN and size_of(token.text) == 1 and is_letter(token.text.start[0])


cdef inline bint is_lone_n(const Token* token) noexcept nogil:
    return is_lone_letter(token) and token.text.start[0] == c'N'


cdef bint follows_number(const Parser* parser, Cursor at) noexcept nogil:
    """Tell whether `at` follows a move number, a bracket or nothing, where a glyph would have no move to annotate."""
    cdef Span before = trimmed(span(parser.game.movetext, at))
    while size_of(before) and is_digit(before.end[-1]):
        before.end -= 1
    return not size_of(before) or before.end[-1] <= c' ' or before.end[-1] in b".("


cdef bint may_be_piece(Parser* parser, const Token* letter) noexcept nogil:
    """Tell whether an N or a D may start a move instead of being a glyph. D is a diagram, or a foreign queen."""
    if letter.text.end == parser.tokenizer.end:
        return True
    if letter.text.start[0] != c'D':
        return False
    cdef Token square = look_ahead(&parser.tokenizer, letter.text.end)
    if square.kind != MOVE_TOKEN or parser.tokenizer.notation == DESCRIPTIVE_NOTATION or square.san.role > PAWN:
        return False
    square.san.role = square.san.movement = QUEEN
    if square.san.form != SAN_MOVE or resolve_san(&parser.game.board, square.san) == NO_MOVE:
        return False
    if follows_number(parser, letter.text.start):
        return True
    warn(parser, REPAIRED, parser.game.ply + 1, letter.text, b"the D was read as a diagram's mark, and not as a queen")
    return False


cdef void tell_knight_from_novelty(Parser* parser, Token* token, const Board* board) noexcept nogil:
    """Join a lone N to the square after it if it follows a number, as in 1. N f3. Elsewhere it is a novelty."""
    cdef Token square = look_ahead(&parser.tokenizer, token.text.end)
    if square.kind != MOVE_TOKEN or parser.tokenizer.notation >= DESCRIPTIVE_NOTATION or square.san.role > PAWN:
        return
    square.san.role = square.san.movement = KNIGHT
    square.text.start = token.text.start
    if square.san.form != SAN_MOVE or resolve_san(board, square.san) == NO_MOVE:
        return
    if follows_number(parser, token.text.start):
        token[0] = square
    if board != &parser.game.board:  # the other board's game has the warning
        return
    if token.kind == MOVE_TOKEN:
        warn(parser, REPAIRED, parser.game.ply + 1, square.text, b"the N was read as a knight, and not as a novelty")
    else:
        warn(parser, REPAIRED, parser.game.ply + 1, square.text, b"the N was read as a novelty, and not as a knight")


cdef void warn_of_swallowed_moves(Parser* parser, Span comment) noexcept nogil:
    """Warn if a lost brace, or a book's semicolon between moves, may have turned moves into a comment."""
    cdef const Board* board = &parser.game.board
    cdef Cursor at = comment.start + 1
    cdef Cursor stop = <Cursor>memchr(at, c'{', comment.end - at)
    cdef int64_t number
    if comment.start[0] == c';':
        at = skip_blanks(at, comment.end)
        number = read_number(&at, comment.end, 5)
        if number in (board.fullmoves, board.fullmoves + board.turn) and peek(at, comment.end) == c'.':
            warn(parser, REPAIRED, parser.game.ply, comment, b"a semicolon makes a comment of the moves after it")
    elif stop:
        warn(parser, REPAIRED, parser.game.ply, comment, b"this comment holds a {, so a } may be missing before it")


cdef Advance take_token(Parser* parser, Token token) noexcept nogil:
    """Act on one token that the fast path left."""
    cdef Game* game = &parser.game
    cdef Cursor odd_end = nonstandard_result_end(parser, token.text.start)
    if odd_end and token.kind != RESULT_TOKEN and not game.depth:
        token.kind = RESULT_TOKEN
        token.number = UNDECIDED
        token.text.end = odd_end
    if is_lone_n(&token) and (game.depth or not game.match.is_on):  # a match has asked already
        tell_knight_from_novelty(parser, &token, &game.board)
    read_odd_word(parser, &token)
    odd_end = take_closing_words(parser, &token)
    if odd_end:
        return Advance(odd_end, False)
    odd_end = heading_start(parser, &token)
    if odd_end:
        return Advance(odd_end, True)
    if token.kind == MOVE_TOKEN and game.is_unnumbered and starts_unnumbered_game(parser, &token):
        return Advance(token.text.start, True)
    if token.kind == MOVE_TOKEN:
        return take_misnumbered_move(parser, &token) if game.mismatch else take_move(parser, &token)
    if token.kind == NUMBER_TOKEN:
        return check_move_number(parser, &token)
    if token.kind == OPEN_TOKEN:
        return begin_variation(parser, &token)
    if token.kind == UNREADABLE_TOKEN or (is_lone_letter(&token) and may_be_piece(parser, &token)):
        return fail_word(parser, &token)
    if token.kind == UNCLOSED_COMMENT_TOKEN:
        return Advance(
            give_up(parser, TRUNCATED, game.ply + 1, token.text, token.text.start, b"a comment is never closed"), True
        )
    if ends_game(token):
        odd_end = pass_tag_among_moves(parser, token.text.start) if token.kind == TAG_TOKEN else <Cursor>NULL
        if odd_end:
            return Advance(odd_end, False)
        if game.depth:
            return end_in_variation(parser, &token)
        return end_with_source(parser) if token.kind == END_TOKEN else Advance(token.text.start, True)

    if token.kind == RESULT_TOKEN:
        record_result(game, &token)
        if not game.depth:
            return Advance(read_closing_comments(parser, token.text.end), True)
    elif token.kind == COMMENT_TOKEN:
        warn_of_swallowed_moves(parser, token.text)
        add_comment(parser, token.text)
    elif token.kind == GLYPH_TOKEN:
        add_glyph(parser, nag_for(token.number, game.board.turn))
    elif token.kind == CLOSE_TOKEN and game.depth:
        end_variation(parser)
    elif token.kind != SIGN_TOKEN:
        warn(parser, REPAIRED, game.ply, token.text, b"this bracket closes nothing, and was passed over")
    return Advance(token.text.end, False)


cdef inline bint may_take_fast_path(const Parser* parser) noexcept nogil:
    cdef const Game* game = &parser.game
    return likely(has_san_cache(parser) and not game.mismatch) and is_orthodox(&game.board)


cdef Cursor read_movetext(Parser* parser, Cursor at) noexcept nogil:
    """Parse and play the movetext, and return the game's end."""
    cdef Advance taken = Advance(at, False)
    parser.game.movetext = at
    while unlikely(parser.game.match.is_on) and not taken.is_over:
        taken = take_match_token(parser, next_token(&parser.tokenizer, taken.at))
    while not taken.is_over:
        if may_take_fast_path(parser):
            if likely(not parser.game.is_unnumbered):
                taken.at = read_fast_moves(parser, taken.at, parser.tokenizer.end)
            else:
                taken.at = read_fast_moves_on_line(parser, taken.at)
            if take_fast_result(parser, taken.at):
                return parser.game.marker.end
        note_lone_dots(parser, taken.at)
        taken = take_token(parser, next_token(&parser.tokenizer, taken.at))
    return taken.at
