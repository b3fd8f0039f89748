# Setting up a game's rules and first position from its Variant and FEN tags.

cdef bint looks_like_chess960(const Board* board, ParsedFen parsed) noexcept nogil:
    """Tell Chess960's castling rights from a stale KQkq, where they are not all those of standard chess."""
    cdef Bitboard white = board.castling_rooks & home_rank(WHITE)
    cdef Square king = king_square(board, WHITE)
    if parsed.names_castling_files or popcount(occupied_squares(board) & BACK_RANKS) == 16:
        return True
    if popcount(white) != 2 or white != board.castling_rooks >> 56 or king != file_of(king_square(board, BLACK)):
        return False
    return king != FILE_E and white & ~CORNERS != 0


cdef void warn_of_guess(Parser* parser, Span place, const char* why) noexcept nogil:
    warn(parser, GUESSED_VARIANT, 0, place, b"the game is read as %s, since %s", RULES[parser.game.variant].name, why)


cdef inline bint is_giveaway(const Parser* parser) noexcept nogil:
    return is_spelt_as(tag_text(parser, VARIANT_TAG), span_of(b"giveaway"))


cdef void settle_antichess_rights(Parser* parser, Board* board, bint has_fen) noexcept nogil:
    """Set the castling rights in antichess. Only giveaway has any, and they are kept only if the game uses them."""
    parser.game.has_suspect_rights = is_giveaway(parser)
    if not (parser.trusts_rights and is_giveaway(parser)):
        board.castling_rooks = 0
    elif not has_fen:
        board.castling_rooks = CORNERS
    refresh_variant_key(board)


cdef const char* set_up_from_fen(Parser* parser, Board* board, Span fen, bint is_chess960) noexcept nogil:
    """Set up the board from a FEN tag, repairing its castling rights. Return the FEN's fault, or NULL."""
    cdef Game* game = &parser.game
    cdef ParsedFen parsed = parse_fen(board, fen, game.variant)
    if parsed.fault:
        return parsed.fault
    if max(board.halfmoves, board.fullmoves) > MAX_FIRST_COUNTER:
        return b"a move counter is over 999,999"
    if game.variant == SHOWN_VARIANT:
        game.variant = board.variant
        if not is_orthodox(board):
            warn_of_guess(parser, fen, b"its FEN has that variant's marks")
    board.is_chess960 = is_chess960
    if not is_chess960 and not parsed.dropped_castling and standard_castling_rooks(board) != board.castling_rooks:
        board.is_chess960 = parser.trusts_rights or looks_like_chess960(board, parsed)
        game.has_suspect_rights = not board.is_chess960
    if board.is_chess960 and game.variant == STANDARD:
        game.variant = board.variant = CHESS960
        warn_of_guess(parser, fen, b"its FEN's castling rights are Chess960's")
    elif not board.is_chess960 and standard_castling_rooks(board) != board.castling_rooks:
        board.castling_rooks = standard_castling_rooks(board)
        parsed.dropped_castling = True
    if parsed.dropped_castling or (board.variant == ANTICHESS and board.castling_rooks and not is_giveaway(parser)):
        warn(parser, REPAIRED, 0, fen, b"castling rights that the FEN's kings and rooks cannot have were dropped")
    return NULL


cdef const char* set_up_board(Parser* parser, Board* board, Span fen) noexcept nogil:
    """Set up the board from the FEN or, if that is empty, as the variant starts. Return the FEN's fault, or NULL."""
    cdef Game* game = &parser.game
    cdef bint is_chess960 = game.variant == CHESS960 or names_chess960(tag_text(parser, VARIANT_TAG))
    cdef const char* fault = NULL
    if size_of(fen):
        fault = set_up_from_fen(parser, board, fen, is_chess960)
    game.variant = max(game.variant, <int>STANDARD)
    if not size_of(fen):
        board[0] = RULES[game.variant].start
        board.is_chess960 = is_chess960
    if unlikely(game.variant == ANTICHESS) and not fault:
        settle_antichess_rights(parser, board, size_of(fen) > 0)
    if unlikely(RULES[game.variant].has_partner):
        set_pockets_unknown(board, not game.match.is_on)
    return fault


cdef Token first_word(Parser* parser, Cursor movetext) noexcept nogil:
    """Return the first token that is no comment."""
    cdef Token token = next_token(&parser.tokenizer, movetext)
    while token.kind == COMMENT_TOKEN:
        token = next_token(&parser.tokenizer, token.text.end)
    return token


cdef Cursor refuse_variant(Parser* parser, Span name, Cursor movetext) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    cdef Token token = first_word(parser, movetext)
    if token.kind == NUMBER_TOKEN:
        token = first_word(parser, token.text.end)
    snprintf(message, MESSAGE_SIZE, b"the rules of the variant '%s' are not known", quoted(name).text)
    return give_up(parser, UNSUPPORTED_VARIANT, 1, token.text, movetext, message)


cdef Cursor set_up(Parser* parser, Cursor movetext) noexcept nogil:
    """Set up the board and return NULL; or, if the game cannot be played, give it up and return its end."""
    cdef Game* game = &parser.game
    cdef Span variant = tag_text(parser, VARIANT_TAG)
    cdef Span fen = tag_text(parser, FEN_TAG)
    cdef char message[MESSAGE_SIZE]
    cdef const char* fault
    game.variant = variant_named(variant) if size_of(variant) else parser.untagged_variant
    if game.variant == UNKNOWN_VARIANT:
        return refuse_variant(parser, variant, movetext)
    if game.variant in (SHOWN_VARIANT, BUGHOUSE) and unlikely(is_match(parser, movetext)):
        fault = set_up_match(parser, fen)
    else:
        if unlikely(game.variant >= 0) and not size_of(variant):
            warn_of_guess(parser, span(movetext, movetext), b"it has drops and no Variant tag")
        fault = set_up_board(parser, &game.start, fen)
    if fault:
        snprintf(message, MESSAGE_SIZE, b"the FEN tag is no position: %s", fault)
        return give_up(parser, BAD_FEN, 0, fen, movetext, message)
    game.has_start = True
    game.board = game.line.earlier_board = game.start
    return NULL
