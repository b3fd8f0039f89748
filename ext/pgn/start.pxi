# A game's rules and first position, from its Variant and FEN tags.

cdef bint looks_like_chess960(const Board* board, FenReading reading) noexcept nogil:
    """Tell Chess960's castling rights from a careless KQkq: all must be real, and the two sides alike."""
    cdef Bitboard white = board.castling_rooks & home_rank(WHITE)
    cdef Bitboard black = board.castling_rooks >> 56
    if reading.dropped_castling or standard_castling_rooks(board) == board.castling_rooks:
        return False
    if not white or not black:
        return True
    return king_square(board, WHITE) == file_of(king_square(board, BLACK)) and popcount(white | black) <= 2


cdef const char* set_up_from_fen(Reader* reader, Span fen) noexcept nogil:
    """Returns the FEN's fault, or NULL."""
    cdef Game* game = &reader.game
    cdef FenReading reading = parse_fen(&game.start, fen)
    if reading.fault:
        return reading.fault
    if game.variant == STANDARD and looks_like_chess960(&game.start, reading):
        game.variant = CHESS960
        warn(reader, GUESSED_VARIANT, 0, fen, b"the FEN's castling rights are Chess960's, so the game is read as that")
    elif game.variant == STANDARD and standard_castling_rooks(&game.start) != game.start.castling_rooks:
        game.start.castling_rooks = standard_castling_rooks(&game.start)
        reading.dropped_castling = True
    if reading.dropped_castling:
        warn(reader, REPAIRED, 0, fen, b"castling rights that the FEN's kings and rooks cannot have were dropped")
    return NULL


cdef Cursor set_up(Reader* reader, Cursor movetext) noexcept nogil:
    """Ready the board and return NULL; or, if the game cannot be played, give it up and return its end."""
    cdef Game* game = &reader.game
    cdef Span variant = tag_text(reader, VARIANT_TAG)
    cdef Span fen = tag_text(reader, FEN_TAG)
    cdef char message[MESSAGE_SIZE]
    cdef const char* fault = NULL
    cdef Token token
    cdef Quote shown
    game.variant = variant_named(variant) if size_of(variant) else STANDARD
    if game.variant < 0:
        token = next_token(&reader.tokenizer, movetext)
        while token.kind == NUMBER_TOKEN or token.kind == COMMENT_TOKEN:
            token = next_token(&reader.tokenizer, token.text.end)
        snprintf(message, MESSAGE_SIZE, b"the rules of the variant '%s' are not known", quote(&shown, variant))
        return give_up(reader, UNSUPPORTED_VARIANT, 1, token.text, movetext, message)
    if size_of(fen):
        fault = set_up_from_fen(reader, fen)
    else:
        game.start = USUAL_START
    if fault:
        snprintf(message, MESSAGE_SIZE, b"the FEN tag is no position: %s", fault)
        return give_up(reader, BAD_FEN, 0, fen, movetext, message)
    begin_moves(game)
    return NULL


cdef inline void begin_moves(Game* game) noexcept nogil:
    game.has_start = True
    game.start.variant = game.variant
    game.board = game.line.anchor = game.start
