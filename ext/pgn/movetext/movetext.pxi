# A game's moves, replayed as they are read.

cdef Step fail_word(Reader* reader, const Token* token) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    cdef Quote shown
    cdef Cursor end = reader.tokenizer.end
    if skip_blanks(token.text.end, end) == end:
        snprintf(message, MESSAGE_SIZE, b"'%s' is not a move, and the text ends there", quote(&shown, token.text))
        return fail(reader, TRUNCATED, token.text, message)
    snprintf(message, MESSAGE_SIZE, b"'%s' is not a move", quote(&shown, token.text))
    return fail(reader, UNREADABLE, token.text, message)


cdef Step begin_variation(Reader* reader, const Token* token) noexcept nogil:
    cdef Code code = LIMIT
    cdef const char* message = b"variations may nest at most 1,000 deep"
    if reader.game.ply == reader.game.line.start_ply:
        code = UNREADABLE
        message = b"a variation opens where there is no move for it to replace"
    elif reader.game.depth < MAX_NESTING:
        open_variation(reader, continues_line(reader, token.text.end))
        return step(token.text.end, False)
    cdef Cursor close = give_up_variation(reader, code, token.text, token.text.end, message)
    if accept(&close, reader.tokenizer.end, b")"):
        return step(close, False)
    return step(give_up(reader, TRUNCATED, NO_PLY, token.text, close, b"a variation is never closed"), True)


cdef Step end_in_variation(Reader* reader, const Token* token) noexcept nogil:
    """With a result before the game's end only a bracket is missing; without one, moves may be."""
    cdef Span marker = reader.game.marker
    if not size_of(marker) or skip_filler(&reader.tokenizer, marker.end) != token.text.start:
        reader.game.marker.end = marker.start
        marker = span(trimmed(span(reader.item_place.at, token.text.start)).end, token.text.start)
        return step(give_up(reader, TRUNCATED, NO_PLY, marker, marker.end, b"a variation is never closed"), True)
    while reader.game.depth:
        close_variation(reader)
    warn(reader, REPAIRED, NO_PLY, marker, b"a variation is still open at the game's result, and was closed")
    return step(token.text.start, True)


cdef Cursor read_closing_comments(Reader* reader, Cursor at) noexcept nogil:
    """Comments on the result's line, or the next, belong to the game that it ends."""
    cdef Cursor end = reader.tokenizer.end
    cdef Cursor start
    cdef Token token
    while True:
        start = skip_space(at, within(at, end, PEEK))
        if (peek(start, end) != c'{' and peek(start, end) != c';') or count_line_breaks(at, start, end) > 1:
            return at
        token = next_token(&reader.tokenizer, start)
        reader.tokenizer.furthest = max(reader.tokenizer.furthest, token.text.end)
        if token.kind != COMMENT_TOKEN:
            return at
        if not is_on_other_board(&reader.game):
            add_comment(reader, token.text)
        at = token.text.end


cdef Cursor pass_tag_among_moves(Reader* reader, Cursor at) noexcept nogil:
    """A tag such as [Diagram "1"] starts no game if the numbers run on after it. Returns its end, or NULL."""
    cdef Tag tag
    if reader.game.board.fullmoves == 1 or not parse_tag(&tag, at, reader.tokenizer.end):
        return NULL
    cdef Token after = next_token(&reader.tokenizer, tag.whole.end)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, after.text.end)
    if after.kind != NUMBER_TOKEN or <uint32_t>after.number != reader.game.board.fullmoves:
        return NULL
    report(reader, STRAY_TEXT, reader.game.ply, tag.whole, tag.whole, b"this tag stands among the moves")
    return tag.whole.end


cdef inline bint is_lone_letter(const Token* token) noexcept nogil:
    return token.kind == GLYPH_TOKEN and size_of(token.text) == 1 and is_letter(token.text.start[0])


cdef inline bint is_lone_n(const Token* token) noexcept nogil:
    return is_lone_letter(token) and token.text.start[0] == c'N'


cdef bint follows_number(const Reader* reader, Cursor at) noexcept nogil:
    """Or nothing at all, or a bracket: a glyph there has no move to mark."""
    cdef Span before = trimmed(span(reader.game.movetext, at))
    while size_of(before) and is_digit(before.end[-1]):
        before.end -= 1
    return not size_of(before) or before.end[-1] <= c' ' or before.end[-1] in b".("


cdef bint may_be_piece(Reader* reader, const Token* letter) noexcept nogil:
    """Whether an N or a D may start a move instead of being a glyph. D marks a diagram, and is a foreign queen."""
    if letter.text.end == reader.tokenizer.end:
        return True
    if letter.text.start[0] != c'D':
        return False
    cdef Token square = next_token(&reader.tokenizer, letter.text.end)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, square.text.end)
    if square.kind != MOVE_TOKEN or reader.tokenizer.notation == DESCRIPTIVE_NOTATION or square.san.role > PAWN:
        return False
    square.san.role = square.san.movement = QUEEN
    if square.san.form != SAN_MOVE or resolve_san(&reader.game.board, square.san) == NO_MOVE:
        return False
    if follows_number(reader, letter.text.start):
        return True
    warn(reader, REPAIRED, reader.game.ply + 1, letter.text, b"the D was read as a diagram's mark, and not as a queen")
    return False


cdef void tell_knight_from_novelty(Reader* reader, Token* token, const Board* board) noexcept nogil:
    """A lone N is a novelty, unless it follows a number and so has no move to mark: 1. N f3."""
    cdef Token square = next_token(&reader.tokenizer, token.text.end)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, square.text.end)
    if square.kind != MOVE_TOKEN or reader.tokenizer.notation >= DESCRIPTIVE_NOTATION or square.san.role > PAWN:
        return
    square.san.role = square.san.movement = KNIGHT
    square.text.start = token.text.start
    if square.san.form != SAN_MOVE or resolve_san(board, square.san) == NO_MOVE:
        return
    if follows_number(reader, token.text.start):
        token[0] = square
    if board != &reader.game.board:  # the other board's game has the warning
        return
    if token.kind == MOVE_TOKEN:
        warn(reader, REPAIRED, reader.game.ply + 1, square.text, b"the N was read as a knight, and not as a novelty")
    else:
        warn(reader, REPAIRED, reader.game.ply + 1, square.text, b"the N was read as a novelty, and not as a knight")


cdef void warn_of_swallowed_moves(Reader* reader, Span comment) noexcept nogil:
    """A lost brace, or a book's semicolon between moves, turns moves into a comment that reads without error."""
    cdef const Board* board = &reader.game.board
    cdef Cursor at = comment.start + 1
    cdef Cursor stop = <Cursor>memchr(at, c'{', comment.end - at)
    cdef int64_t number
    if comment.start[0] == c';':
        at = skip_blanks(at, comment.end)
        number = read_number(&at, comment.end, 5)
        if number in (board.fullmoves, board.fullmoves + board.turn) and peek(at, comment.end) == c'.':
            warn(reader, REPAIRED, reader.game.ply, comment, b"a semicolon makes a comment of the moves after it")
    elif stop:
        warn(reader, REPAIRED, reader.game.ply, comment, b"this comment holds a {, so a } may be missing before it")


cdef Step take_token(Reader* reader, Token token) noexcept nogil:
    cdef Game* game = &reader.game
    cdef Cursor odd_end = odd_result_end(reader, token.text.start)
    if odd_end and token.kind != RESULT_TOKEN and not game.depth:
        token.kind = RESULT_TOKEN
        token.number = UNDECIDED
        token.text.end = odd_end
    if is_lone_n(&token) and (game.depth or not game.match.is_on):  # a match has asked already
        tell_knight_from_novelty(reader, &token, &game.board)
    if is_odd_word(&token):
        read_odd_word(reader, &token)
    odd_end = take_closing_words(reader, &token) if may_be_closing_words(reader, &token) else <Cursor>NULL
    if odd_end:
        return step(odd_end, False)
    odd_end = heading_start(reader, &token)
    if odd_end:
        return step(odd_end, True)
    if token.kind == MOVE_TOKEN and game.is_unnumbered and starts_unnumbered_game(reader, &token):
        return step(token.text.start, True)
    if token.kind == MOVE_TOKEN:
        return take_doubted_move(reader, &token) if game.side_doubt else take_move(reader, &token)
    if token.kind == NUMBER_TOKEN:
        return check_move_number(reader, &token)
    if token.kind == OPEN_TOKEN:
        return begin_variation(reader, &token)
    if token.kind == UNREADABLE_TOKEN or (is_lone_letter(&token) and may_be_piece(reader, &token)):
        return fail_word(reader, &token)
    if token.kind == UNCLOSED_COMMENT_TOKEN:
        return step(
            give_up(reader, TRUNCATED, game.ply + 1, token.text, token.text.start, b"a comment is never closed"), True
        )
    if ends_game(token):
        odd_end = pass_tag_among_moves(reader, token.text.start) if token.kind == TAG_TOKEN else <Cursor>NULL
        if odd_end:
            return step(odd_end, False)
        if game.depth:
            return end_in_variation(reader, &token)
        return end_with_source(reader) if token.kind == END_TOKEN else step(token.text.start, True)

    if token.kind == RESULT_TOKEN:
        mark_result(game, &token)
        if not game.depth:
            return step(read_closing_comments(reader, token.text.end), True)
    elif token.kind == COMMENT_TOKEN:
        warn_of_swallowed_moves(reader, token.text)
        add_comment(reader, token.text)
    elif token.kind == GLYPH_TOKEN:
        add_glyph(reader, nag_for(token.number, game.board.turn))
    elif token.kind == CLOSE_TOKEN and game.depth:
        end_variation(reader)
    elif token.kind != SIGN_TOKEN:
        warn(reader, REPAIRED, game.ply, token.text, b"this bracket closes nothing, and was passed over")
    return step(token.text.end, False)


cdef inline bint may_take_short_cut(const Reader* reader) noexcept nogil:
    cdef const Game* game = &reader.game
    return likely(reader.tokenizer.notation < DESCRIPTIVE_NOTATION and not game.side_doubt) and is_orthodox(&game.board)


cdef Cursor read_movetext(Reader* reader, Cursor at) noexcept nogil:
    """Read to the game's end and return it."""
    cdef Step taken = step(at, False)
    reader.game.movetext = at
    while unlikely(reader.game.match.is_on) and not taken.is_over:
        taken = take_match_token(reader, next_token(&reader.tokenizer, taken.at))
    while not taken.is_over:
        if may_take_short_cut(reader):
            if likely(not reader.game.is_unnumbered):
                taken.at = read_plain_moves(reader, taken.at, reader.tokenizer.end)
            else:
                taken.at = read_plain_moves_on_line(reader, taken.at)
            if take_plain_result(reader, taken.at):
                return reader.game.marker.end
        note_lone_dots(reader, taken.at)
        taken = take_token(reader, next_token(&reader.tokenizer, taken.at))
    return taken.at
