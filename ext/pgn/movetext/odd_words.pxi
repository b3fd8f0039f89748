# Making moves of words that need the board to be understood: "Castles", and two moves with no space between them.

cdef enum:
    MAX_MOVE_BYTES = 12  # with a figurine and a check

cdef Phrases CASTLING_WORDS, WING_WORDS


cdef void init_castling_words() noexcept nogil:
    define_phrases(&CASTLING_WORDS, True, "castles, castle")
    define_phrases(&WING_WORDS, SAN_KINGSIDE, "kingside, king's side, short, KR")
    define_phrases(&WING_WORDS, SAN_QUEENSIDE, "queenside, queen's side, long, QR")


cdef bint read_castles(const Parser* parser, Token* word) noexcept nogil:
    """Make a move of the word, if a wing follows it or the king may castle on just one."""
    cdef const Board* board = &parser.game.board
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor at = word.text.start
    cdef San kingside, queenside
    if read_words(&at, end, &CASTLING_WORDS) < 0:
        return False
    cdef int wing = read_words(&at, within(at, end, PEEK), &WING_WORDS)
    at = scan_signs(at, end, NULL)
    kingside = queenside = blank_san()
    kingside.form, queenside.form = SAN_KINGSIDE, SAN_QUEENSIDE
    if wing < 0 and (resolve_san(board, kingside) == NO_MOVE) != (resolve_san(board, queenside) == NO_MOVE):
        wing = SAN_KINGSIDE if resolve_san(board, kingside) != NO_MOVE else SAN_QUEENSIDE
    if at == NULL or wing < 0:
        return False
    word.kind, word.text.end = MOVE_TOKEN, at
    word.san = kingside if wing == SAN_KINGSIDE else queenside
    return True


cdef Move read_leading_move(const Parser* parser, const Board* board, Span text, Token* move) noexcept nogil:
    """Return the longest legal move that the text starts with, or NO_MOVE."""
    cdef Cursor stop = within(text.start, text.end, MAX_MOVE_BYTES)
    while stop > text.start:
        if scan_move(move, text.start, stop, parser.tokenizer.notation) == stop:
            if move.san.form in (SAN_MOVE, SAN_KINGSIDE, SAN_QUEENSIDE) and resolve_san(board, move.san) != NO_MOVE:
                move.kind, move.text = MOVE_TOKEN, span(text.start, stop)
                return resolve_san(board, move.san)
        stop -= 1
    return NO_MOVE


cdef bint split_joined_moves(Parser* parser, Token* word) noexcept nogil:
    """Cut the word down to its first move, if the next move or its number follows, as in Nf3Nc6 and c52."""
    cdef Board board = parser.game.board
    cdef Token first = word[0]
    cdef Token second
    cdef Move move = read_leading_move(parser, &board, word.text, &first)
    if move == NO_MOVE:
        return False
    play_unchecked(&board, move)
    cdef Span rest = span(first.text.end, word.text.end)
    cdef Cursor at = rest.start
    cdef bint is_number = read_number(&at, rest.end, 7) == board.fullmoves and at == rest.end and board.turn == WHITE
    if not is_number and read_leading_move(parser, &board, rest, &second) == NO_MOVE:
        return False
    if not parser.game.has_joined_moves:
        warn(parser, REPAIRED, parser.game.ply + 1, word.text, b"a space is missing after this move, and was supplied")
    parser.game.has_joined_moves = True
    word[0] = first
    return True


cdef bint has_short_move_ahead(Parser* parser, Token token) noexcept nogil:
    """Tell whether the next words show that a first move such as d4d5 is not a bad one in coordinates."""
    cdef Cursor near = within(token.text.end, parser.tokenizer.end, PEEK)
    while token.text.end < near and token.kind in (MOVE_TOKEN, NUMBER_TOKEN, COMMENT_TOKEN, GLYPH_TOKEN):
        if token.kind == MOVE_TOKEN and token.san.form == SAN_MOVE and token.san.style == SAN_NOTATION:
            return True
        token = look_ahead(&parser.tokenizer, token.text.end)
    return token.kind == UNREADABLE_TOKEN


cdef void read_odd_word(Parser* parser, Token* word) noexcept nogil:
    """Make a move of the word, or of its start, where that is the only sense that it has."""
    cdef const int* styled = parser.game.styled_moves
    cdef bint has_two_squares = word.kind == MOVE_TOKEN and word.san.style in (LONG_NOTATION, COORDINATE_NOTATION)
    if parser.tokenizer.notation == DESCRIPTIVE_NOTATION:
        return
    if parser.game.match.is_on and not parser.game.depth:  # the other board's pass would not make the same move
        return
    if word.kind == UNREADABLE_TOKEN:
        if not read_castles(parser, word):
            split_joined_moves(parser, word)
    elif has_two_squares and not (styled[LONG_NOTATION] or styled[COORDINATE_NOTATION]):
        if first_fitting_move(parser, word, &parser.game.board) != NO_MOVE:
            return
        if parser.game.ply or has_short_move_ahead(parser, word[0]):
            split_joined_moves(parser, word)
