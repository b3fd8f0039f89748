# Finding the legal move that a token names and playing it, or reporting why there is none.

cdef Advance fail_move(Parser* parser, const Token* token, Code code, const char* reason) noexcept nogil:
    cdef const Board* board = &parser.game.board
    cdef char message[MESSAGE_SIZE]
    cdef uint8_t fen[POSITION_TEXT_SIZE]
    write_fen(fen, board)[0] = 0
    snprintf(
        message, MESSAGE_SIZE, b"%u%s %s%s is %s: %s (position: %s)",
        board.fullmoves, <const char*>b"..." if board.turn else <const char*>b".", quoted(token.text).text,
        <const char*>b" in a variation" if parser.game.depth else <const char*>b"",
        <const char*>b"ambiguous" if code == AMBIGUOUS else <const char*>b"illegal", reason, fen,
    )
    return fail(parser, code, token.text, message)


cdef Advance fail_ambiguous(Parser* parser, const Token* token, const Move* moves, int count) noexcept nogil:
    cdef char reason[REASON_SIZE]
    explain_ambiguity(reason, &parser.game.board, moves, count)
    return fail_move(parser, token, AMBIGUOUS, reason)


cdef void warn_of_interpretation(Parser* parser, const Token* token, Move move, const char* why) noexcept nogil:
    cdef uint8_t san[SAN_SIZE + 1]
    cdef Board board = parser.game.board
    play_and_write_san(san, &board, move)[0] = 0
    warn(parser, REPAIRED, parser.game.ply + 1, token.text, b"%s was read as %s, %s", quoted(token.text).text, san, why)


cdef Advance play_token(Parser* parser, const Token* token, Move move) noexcept nogil:
    cdef Game* game = &parser.game
    if game.ply == MAX_PLIES:
        return fail(parser, LIMIT, token.text, b"a line may have at most 20,000 plies")
    if kind_of(move) == NULL_MOVE and not game.depth and not has_reported(parser, NULL_MOVE_PLAYED):
        warn(parser, NULL_MOVE_PLAYED, game.ply + 1, token.text, b"the main line has a null move")
    parser.moves[game.ply] = move
    game.ply += 1
    game.fingerprint = mix64(game.fingerprint, move)
    play_unchecked(&game.board, move)
    return Advance(token.text.end, False)


cdef Advance take_descriptive_move(Parser* parser, const Token* token) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int count = 0
    cdef ResolvedMove resolved = resolve_descriptive(parser, token, moves, &count)
    if token.descriptive.runs_into_next:
        return fail_move(parser, token, AMBIGUOUS, b"the spacing does not show which letters start the next move")
    if count == 0:
        parser.game.has_bad_drop |= dropped_by(token.descriptive.null_or_drop) != NO_ROLE
        return fail_move(parser, token, ILLEGAL, b"no legal move fits it")
    if resolved.move == NO_MOVE:
        return fail_ambiguous(parser, token, moves, count)
    if resolved.warning:
        warn_of_interpretation(parser, token, resolved.move, resolved.warning)
    return play_token(parser, token, resolved.move)


cdef bint is_disputed(const Parser* parser, const Token* token) noexcept nogil:
    """Tell whether another language that reads the game as well takes this letter for another piece."""
    cdef uint64_t rivals = parser.rival_notations
    cdef Token other
    while rivals:
        if scan_move(&other, token.text.start, parser.tokenizer.end, pop_square(&rivals)):
            if other.san.role != token.san.role or other.san.promotion != token.san.promotion:
                return True
    return False


cdef Advance fail_disputed(Parser* parser, const Token* token) noexcept nogil:
    cdef uint8_t reason[REASON_SIZE + MAX_NOTATIONS * (NAME_SIZE + 2)]
    cdef uint64_t rivals = parser.rival_notations
    cdef uint8_t* at = write_text(reason, b"the game has other moves in ")
    at = write_text(write_text(at, NOTATION_TABLE[parser.tokenizer.notation].name), b" than in ")
    while rivals:
        at = write_text(at, NOTATION_TABLE[pop_square(&rivals)].name)
        at = write_text(at, b", ") if rivals else write_text(at, b"; name its language with --notation")
    at[0] = 0
    return fail_move(parser, token, AMBIGUOUS, <const char*>&reason[0])


cdef bint uses_small_letters(Parser* parser) noexcept nogil:
    """Tell whether the game's first letter for a piece is a small one."""
    cdef Token token
    token.text.end = parser.game.movetext
    while parser.game.letter_case == 0:
        token = next_token(&parser.tokenizer, token.text.end)
        if token.kind == MOVE_TOKEN:
            parser.game.letter_case = token.san.letter_case
        elif ends_game(token) or token.kind == RESULT_TOKEN:
            parser.game.letter_case = 1
        note_looked_at(&parser.tokenizer, token.text.end)
    return parser.game.letter_case < 0


cdef Move as_bishop_move(Parser* parser, San san) noexcept nogil:
    """Return the bishop's move for a small b that no pawn fits, or NO_MOVE.

    It is a bishop only if no b-pawn could ever reach the square, or other pieces have small letters too.
    """
    if file_of(san.target) in (FILE_A, FILE_C) and not uses_small_letters(parser):
        return NO_MOVE
    san.role = BISHOP
    san.origin_file = ANY_LINE
    return resolve_san(&parser.game.board, san)


cdef Advance take_algebraic_move(Parser* parser, const Token* token) noexcept nogil:
    cdef Game* game = &parser.game
    cdef Move moves[MAX_CANDIDATES]
    cdef char reason[REASON_SIZE]
    cdef int count = fitting_moves(&game.board, token.san, moves)
    if unlikely(parser.rival_notations) and is_disputed(parser, token):
        return fail_disputed(parser, token)
    if count == 0 and token.san.may_be_bishop:
        moves[0] = as_bishop_move(parser, token.san)
        count = moves[0] != NO_MOVE
        if count:
            warn_of_interpretation(parser, token, moves[0], b"since no pawn fits it")
    if count > 1:
        return fail_ambiguous(parser, token, moves, count)
    if count == 0:
        game.has_bad_drop |= token.san.form == SAN_DROP
        explain_illegal(reason, &game.board, token.san)
        return fail_move(parser, token, ILLEGAL, reason)
    if token.san.is_capture and not captured_by(&game.board, moves[0]):
        warn(parser, REPAIRED, game.ply + 1, token.text, b"the move is written as a capture but takes nothing")
    cache_move(parser, token)
    game.has_pawn_letter |= token.text.start[0] == c'P' and token.san.form == SAN_MOVE
    game.has_bare_pawn_move |= is_file_letter(token.text.start[0])
    game.styled_moves[token.san.style] += game.depth == 0
    return play_token(parser, token, moves[0])


cdef inline Advance take_move(Parser* parser, const Token* token) noexcept nogil:
    if parser.tokenizer.notation == DESCRIPTIVE_NOTATION:
        return take_descriptive_move(parser, token)
    return take_algebraic_move(parser, token)


cdef int moves_for_token(const Token* token, int notation, const Board* board, Move* moves) noexcept nogil:
    """Fill `moves`, which has room for MAX_MOVES, with those that fit by the position alone, and count them."""
    if notation == DESCRIPTIVE_NOTATION:
        return described_moves(&token.descriptive, board, kingside_pieces_at_start(board), BY_START_OR_PLACE, moves)
    return fitting_moves(board, token.san, moves)


cdef Move first_fitting_move(const Parser* parser, const Token* token, const Board* board) noexcept nogil:
    """Return a legal move that fits the token, for looking ahead; else NO_MOVE."""
    cdef Move moves[MAX_MOVES]
    return moves[0] if moves_for_token(token, parser.tokenizer.notation, board, moves) else NO_MOVE


cdef int notation_used(const Parser* parser) noexcept nogil:
    """Return the game's notation. A long form counts only if most moves have it, since SAN needs one now and then."""
    cdef const Game* game = &parser.game
    cdef const int* styled = game.styled_moves
    cdef bint is_foreign = parser.tokenizer.notation >= DESCRIPTIVE_NOTATION
    if styled[FIGURINE_NOTATION]:
        return FIGURINE_NOTATION
    if 2 * styled[NUMERIC_NOTATION] > game.ply:
        return NUMERIC_NOTATION
    if 2 * (styled[LONG_NOTATION] + styled[COORDINATE_NOTATION]) <= game.ply or (is_foreign and styled[LONG_NOTATION]):
        return parser.tokenizer.notation if is_foreign else SAN_NOTATION
    return LONG_NOTATION if styled[LONG_NOTATION] else COORDINATE_NOTATION
