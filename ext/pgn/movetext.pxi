# A game's moves, replayed as they are read.
#
# Each step returns where to read on. One that ends the game sets `is_over` and returns the game's end.

cdef struct Step:
    Cursor at
    bint is_over


cdef inline Step step(Cursor at, bint is_over) noexcept nogil:
    cdef Step made
    made.at = at
    made.is_over = is_over
    return made


cdef Step fail(Reader* reader, Code code, Span token, const char* message) noexcept nogil:
    """A bad move cuts short the line that it is in, and no more."""
    if reader.game.depth:
        return step(give_up_variation(reader, code, token, token.start, message), False)
    return step(give_up(reader, code, reader.game.ply + 1, token, token.start, message), True)


cdef Step fail_move(Reader* reader, const Token* token) noexcept nogil:
    cdef const Board* board = &reader.game.board
    cdef bint ambiguous = is_ambiguous(board, token.san)
    cdef char reason[REASON_SIZE]
    cdef char message[MESSAGE_SIZE]
    cdef uint8_t fen[POSITION_TEXT_SIZE]
    cdef Quote shown
    explain(reason, board, token.san)
    write_fen(fen, board)[0] = 0
    snprintf(
        message, MESSAGE_SIZE, b"%u%s %s%s is %s: %s (position: %s)",
        board.fullmoves, <const char*>b"..." if board.turn else <const char*>b".", quote(&shown, token.text),
        <const char*>b" in a variation" if reader.game.depth else <const char*>b"",
        <const char*>b"ambiguous" if ambiguous else <const char*>b"illegal", reason, fen,
    )
    return fail(reader, AMBIGUOUS if ambiguous else ILLEGAL, token.text, message)


cdef Step fail_word(Reader* reader, const Token* token) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    cdef Quote shown
    if token.text.end == reader.tokenizer.end:
        snprintf(message, MESSAGE_SIZE, b"the text ends in the middle of '%s'", quote(&shown, token.text))
        return fail(reader, TRUNCATED, token.text, message)
    snprintf(message, MESSAGE_SIZE, b"'%s' is not a move", quote(&shown, token.text))
    return fail(reader, UNREADABLE, token.text, message)


cdef Step take_move(Reader* reader, const Token* token) noexcept nogil:
    cdef Game* game = &reader.game
    cdef Move move = resolve(&game.board, token.san)
    if move == NO_MOVE:
        return fail_move(reader, token)
    if game.ply == MOST_PLIES:
        return fail(reader, LIMIT, token.text, b"a line may have at most 20,000 plies")
    if kind_of(move) == NULL_MOVE and not game.depth and not has_reported(reader, NULL_MOVE_PLAYED):
        warn(reader, NULL_MOVE_PLAYED, game.ply + 1, token.text, b"the main line has a null move")
    if token.san.is_capture and not captured_by(&game.board, move):
        warn(reader, REPAIRED, game.ply + 1, token.text, b"the move is written as a capture but takes nothing")
    remember_move(reader, token)
    reader.moves[game.ply] = move
    game.ply += 1
    play_unchecked(&game.board, move)
    return step(token.text.end, False)


cdef Step check_move_number(Reader* reader, const Token* token) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    if starts_next_game(reader, token):
        return step(token.text.start, True)
    if token.text.end == reader.tokenizer.end and is_digit(token.text.end[-1]):
        return fail_word(reader, token)
    if <uint32_t>token.number != reader.game.board.fullmoves and not has_reported(reader, MOVE_NUMBER):
        snprintf(message, MESSAGE_SIZE, b"move %u is numbered %d", reader.game.board.fullmoves, token.number)
        warn(reader, MOVE_NUMBER, reader.game.ply + 1, token.text, message)
    return step(token.text.end, False)


cdef Step begin_variation(Reader* reader, const Token* token) noexcept nogil:
    cdef Code code = LIMIT
    cdef const char* message = b"variations may nest at most 1,000 deep"
    if reader.game.ply == reader.game.line.start_ply:
        code = UNREADABLE
        message = b"a variation opens where there is no move for it to replace"
    elif reader.game.depth < MOST_NESTING:
        open_variation(reader)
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
        add_comment(reader, token.text)
        at = token.text.end


cdef Step take_token(Reader* reader, Token token) noexcept nogil:
    cdef Game* game = &reader.game
    cdef Cursor odd_end = odd_result_end(reader, token.text.start)
    if odd_end and token.kind != RESULT_TOKEN and not game.depth:
        token.kind = RESULT_TOKEN
        token.number = UNDECIDED
        token.text.end = odd_end
    if token.kind == MOVE_TOKEN:
        return take_move(reader, &token)
    if token.kind == NUMBER_TOKEN:
        return check_move_number(reader, &token)
    if token.kind == OPEN_TOKEN:
        return begin_variation(reader, &token)
    # A last N may be a knight's move cut short as well as a novelty.
    if token.kind == UNREADABLE_TOKEN or same_text(span(token.text.start, reader.tokenizer.end), span_of(b"N")):
        return fail_word(reader, &token)
    if token.kind == UNCLOSED_COMMENT_TOKEN:
        return step(
            give_up(reader, TRUNCATED, game.ply + 1, token.text, token.text.start, b"a comment is never closed"), True
        )
    if ends_game(token):
        return end_in_variation(reader, &token) if game.depth else step(token.text.start, True)

    if token.kind == RESULT_TOKEN:
        mark_result(game, &token)
        if not game.depth:
            return step(read_closing_comments(reader, token.text.end), True)
    elif token.kind == COMMENT_TOKEN:
        add_comment(reader, token.text)
    elif token.kind == GLYPH_TOKEN:
        add_glyph(reader, token.number)
    elif token.kind == CLOSE_TOKEN and game.depth:
        game.marker.end = game.marker.start  # a result in a variation is not the game's
        close_variation(reader)
    else:
        warn(reader, REPAIRED, game.ply, token.text, b"this bracket closes nothing, and was passed over")
    return step(token.text.end, False)


cdef Cursor read_movetext(Reader* reader, Cursor at) noexcept nogil:
    """Read to the game's end and return it."""
    cdef Step taken = step(at, False)
    while not taken.is_over:
        taken = take_token(reader, next_token(&reader.tokenizer, read_plain_moves(reader, taken.at)))
    return taken.at
