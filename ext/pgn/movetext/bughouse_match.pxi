# Parsing a match of bughouse from BPGN.
#
# It is read twice, once for each board's row. Each time the other board's moves are replayed too, for the
# pieces that they send, and its comments and variations are passed over.

cdef bint is_match(Parser* parser, Cursor movetext) noexcept nogil:
    """Tell whether the game is a match: its first number names a board or, if it has no moves, its tags do."""
    if likely(starts_with(movetext, parser.tokenizer.end, b"1.")):
        return False
    cdef Token token = first_word(parser, movetext)
    if token.kind in (NUMBER_TOKEN, MOVE_TOKEN, UNREADABLE_TOKEN):
        return token.board_letter != 0
    return parser.header.known[<int>BOARD_A_TAGS] != NULL and parser.header.known[<int>BOARD_B_TAGS] != NULL


cdef void take_own_players(Header* header, int own_board) noexcept nogil:
    """Make one board's tags, such as WhiteA, stand for White, Black and their ratings."""
    cdef HeaderLine** own = &header.known[<int>(BOARD_B_TAGS if own_board else BOARD_A_TAGS)]
    cdef int index
    for index in range(4):
        if own[index]:
            own[index].is_usual_case = False  # the column does not stand in for a tag of another name
            header.known[(WHITE_TAG if index < 2 else WHITE_ELO_TAG) + index % 2] = own[index]


cdef const char* set_up_match(Parser* parser, Span fens) noexcept nogil:
    """Set up both boards. Return the FENs' fault, or NULL."""
    cdef Game* game = &parser.game
    cdef BughouseMatch* match = &game.match
    cdef Cursor bar = <Cursor>memchr(fens.start, c'|', size_of(fens))
    cdef Span fen[2]
    game.variant = BUGHOUSE
    match.is_on = True
    take_own_players(&parser.header, match.own_board)
    if size_of(fens) and not bar:
        return b"a match needs a position for each board, with | between them"
    fen[0] = trimmed(span(fens.start, bar)) if bar else fens
    fen[1] = trimmed(span(bar + 1, fens.end)) if bar else fens
    cdef const char* fault = set_up_board(parser, &game.start, fen[match.own_board])
    if not fault:
        fault = set_up_board(parser, &match.other, fen[match.own_board ^ 1])
    if not fault and all_pieces(&game.start) + all_pieces(&match.other) > MAX_PIECES:
        return b"there are more than 64 pieces"
    match.is_over = not fault and (is_checkmate(&game.start) or is_checkmate(&match.other))
    return fault


cdef inline Span match_moves_of(const Parser* parser) noexcept nogil:
    cdef Cursor moves = &parser.match_moves[0]
    return span(moves, moves + parser.game.match.plies) if parser.game.match.is_on else span(NULL, NULL)


cdef inline bint is_on_other_board(const Game* game) noexcept nogil:
    return game.match.is_on and game.match.labelled_board != game.match.own_board


cdef const char* why_out_of_turn(const BughouseMatch* match, const Board* board) noexcept nogil:
    if match.is_over:
        return b"a mate has ended the match"
    if match.label and (match.label >= c'a') != board.turn:
        return b"its number says that the other side moves"
    return NULL


cdef Move only_fitting_move(Parser* parser, const Token* token, const Board* board) noexcept nogil:
    """Return the only move that fits the token, or NO_MOVE. Both passes must agree, so later moves play no part."""
    cdef Move moves[MAX_MOVES]
    cdef int notation = parser.tokenizer.notation
    if token.descriptive.runs_into_next or (notation != DESCRIPTIVE_NOTATION and is_disputed(parser, token)):
        return NO_MOVE
    return moves[0] if moves_for_token(token, notation, board, moves) == 1 else NO_MOVE


cdef void record_match_move(Parser* parser, uint8_t entry, const Board* after) noexcept nogil:
    cdef BughouseMatch* match = &parser.game.match
    parser.match_moves[match.plies] = entry
    match.plies += 1
    match.label = 0
    match.is_over = is_checkmate(after)


cdef Advance take_own_move(Parser* parser, Token* token) noexcept nogil:
    cdef Game* game = &parser.game
    cdef const char* reason = why_out_of_turn(&game.match, &game.board)
    cdef Move move = only_fitting_move(parser, token, &game.board)
    cdef int ply = game.ply
    cdef Advance taken
    if reason:
        return fail_move(parser, token, ILLEGAL, reason)
    # Catching up from an earlier position would miss the pieces that have arrived since.
    game.line.earlier_board = game.board
    game.line.earlier_ply = ply
    if parser.tokenizer.notation != DESCRIPTIVE_NOTATION:
        token.san.may_be_bishop = False
        taken = take_algebraic_move(parser, token)
    elif move:
        taken = play_token(parser, token, move)
    else:
        return fail_move(parser, token, ILLEGAL, b"it does not name just one legal move")
    if game.ply > ply:
        receive_piece(&game.match.other, piece_sent_by(&game.line.earlier_board, move))
        record_match_move(parser, OWN_MOVE, &game.board)
    return taken


cdef Advance stop_with_other_board(Parser* parser, const Token* token) noexcept nogil:
    cdef Token last
    if not parser.game.match.is_over:
        return fail(parser, TRUNCATED, token.text, b"the match stops at a bad move on the other board")
    last = skip_rest_of_moves(parser, token.text.start, False)
    record_result(&parser.game, &last)
    return Advance(last.text.end, True)


cdef Advance take_other_move(Parser* parser, const Token* token) noexcept nogil:
    cdef Game* game = &parser.game
    cdef Board* other = &game.match.other
    cdef Move move = only_fitting_move(parser, token, other)
    if not move or why_out_of_turn(&game.match, other) or game.match.plies - game.ply == MAX_PLIES:
        return stop_with_other_board(parser, token)
    cdef Piece sent = piece_sent_by(other, move)
    receive_piece(&game.board, sent)
    play_unchecked(other, move)
    game.fingerprint = mix64(game.fingerprint, move)
    record_match_move(parser, sent, other)
    return Advance(token.text.end, False)


cdef bint take_match_clock(Parser* parser, Span comment) noexcept nogil:
    """Record a comment that is BPGN's seconds left, such as {118.5}, and tell whether it was one."""
    cdef Span text = trimmed(span(comment.start + 1, comment.end - 1))
    cdef int64_t millis = read_thousandths(&text.start, text.end)
    if comment.start[0] != c'{' or millis < 0 or size_of(text):
        return False
    return record_reading(&parser.readings, CLOCK_SERIES, parser.game.ply, millis)


cdef Advance take_match_token(Parser* parser, Token token) noexcept nogil:
    cdef Game* game = &parser.game
    cdef int board = lower(token.board_letter) - c'a'
    cdef Token close
    cdef Result said
    cdef Cursor words_end
    if token.board_letter and game.depth and board != game.match.own_board:
        return fail(parser, UNREADABLE, token.text, b"a variation cannot go on to the other board")
    if token.board_letter and not game.depth:
        game.match.labelled_board = board
        game.match.label = token.board_letter
        game.match.label_start = token.text.start
    token.board_letter = 0
    if game.depth or nonstandard_result_end(parser, token.text.start):
        return take_token(parser, token)
    if is_lone_n(&token):
        tell_knight_from_novelty(parser, &token, &game.match.other if is_on_other_board(game) else &game.board)
    if not is_on_other_board(game):
        if token.kind == COMMENT_TOKEN and take_match_clock(parser, token.text):
            return Advance(token.text.end, False)
        return take_own_move(parser, &token) if token.kind == MOVE_TOKEN else take_token(parser, token)
    if token.kind == MOVE_TOKEN:
        return take_other_move(parser, &token)
    if token.kind == UNREADABLE_TOKEN:
        words_end = scan_closing_words(parser, token.text.start, &said)
        return Advance(words_end, False) if words_end else stop_with_other_board(parser, &token)
    if token.kind == OPEN_TOKEN:
        close = skip_rest_of_moves(parser, token.text.end, True)
        return Advance(close.text.end, False) if close.kind == CLOSE_TOKEN else stop_with_other_board(parser, &token)
    if token.kind == NUMBER_TOKEN and starts_next_game(parser, &token):
        return Advance(token.text.start, True)
    if ends_game(token) or token.kind in (RESULT_TOKEN, UNCLOSED_COMMENT_TOKEN):
        return take_token(parser, token)
    return Advance(token.text.end, False)
