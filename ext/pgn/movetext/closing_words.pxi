# Parsing the words that may end movetext, such as "Resigns".

cdef enum ClosingMeaning:  # for the side that the words are about
    GIVES_UP
    LOSES
    WINS
    DRAWS
    STOPS

cdef Phrases CLOSING_WORDS, SIDE_WORDS, LINK_WORDS, LEAD_WORDS


cdef void init_closing_words() noexcept nogil:
    # Only ASCII is compared in any case, so a Cyrillic word is given with a capital too.
    define_phrases(
        &CLOSING_WORDS, GIVES_UP,
        "resigns, resigned, resign, res, lost on time, loses on time, forfeits, forfeited, gives up, gave up, "
        "aufgegeben, gibt auf, gab auf, geeft op, abandon, abandonne, abandonnent, abandona, abandonan, abandonam, "
        "abbandona, rinden",
    )
    define_phrases(&CLOSING_WORDS, GIVES_UP, utf8("сдались, Сдались\0"))
    define_phrases(&CLOSING_WORDS, LOSES, "loses, lost")
    define_phrases(&CLOSING_WORDS, WINS, "wins, won, mates, checkmates, gewinnt, gagnent, ganan, vince")
    define_phrases(
        &CLOSING_WORDS, DRAWS,
        "draw, drawn, draw agreed, drawn game, agreed drawn, agreed a draw, stalemate, perpetual check, "
        "remis, remise, tablas, empate, nulle, patta",
    )
    define_phrases(&CLOSING_WORDS, DRAWS, utf8("ничья, Ничья\0"))
    define_phrases(&CLOSING_WORDS, STOPS, "adjourned, abandoned, unfinished, etc")
    define_phrases(&SIDE_WORDS, WHITE, "white, weiss, wit, les blancs, las blancas, blancas, il bianco")
    define_phrases(&SIDE_WORDS, WHITE, utf8("weiß, белые, Белые\0"))
    define_phrases(&SIDE_WORDS, BLACK, "black, schwarz, zwart, les noirs, las negras, negras, il nero")
    define_phrases(&SIDE_WORDS, BLACK, utf8("черные, Черные, чёрные, Чёрные\0"))
    # These start the manner or the time, as in "drawn by repetition". Other words, as in "wins a piece", end no game.
    define_phrases(&LINK_WORDS, True, "by, on, in, after, at, because, due, here, soon, shortly, easily, next, a few")
    define_phrases(&LEAD_WORDS, True, "and, und, et, y, the game, game, was, is, soon, then, eventually")


cdef inline bint has_word_next(Cursor at, Cursor end) noexcept nogil:
    return is_letter(peek(skip_space_on_line(at, end), end))


cdef Cursor skip_prose_words(Cursor at, Cursor end) noexcept nogil:
    """Step over the words on this line, up to a move, a move's number or a result."""
    cdef Cursor word, stop
    while True:
        word = stop = skip_space_on_line(at, end)
        while is_letter(peek(stop, end)):
            stop += 1
        if stop == word:
            read_number(&stop, end, 3)
            if peek(stop, end) not in b" -" or not is_letter(peek(stop + 1, end)):  # 12 moves, 50-move
                return at
        if stop == word or is_digit(peek(stop, end)):
            return at
        if peek(stop, end) == c'-' and c'A' <= word[0] <= c'Z':  # O-O, or a descriptive move
            return at
        at = stop + (peek(stop, end) == c'-')


cdef Cursor scan_closing_words(const Parser* parser, Cursor start, Result* said) noexcept nogil:
    """Return the end of words such as "and Black resigned soon.", or NULL. Set `said` to any result."""
    cdef Cursor near = within(start, parser.tokenizer.end, PEEK)
    cdef Cursor at = start
    while read_words(&at, near, &LEAD_WORDS) > 0:
        pass
    cdef bint has_lead = at > start
    cdef int side = read_words(&at, near, &SIDE_WORDS)
    read_words(&at, near, &LEAD_WORDS)
    cdef int meaning = read_words(&at, near, &CLOSING_WORDS)
    if meaning < 0:
        return NULL
    # Books put "Resigns" in the loser's column. "And resigned" may be about either side, and "wins" about a line.
    if side < 0 and meaning == GIVES_UP and not has_lead:
        side = parser.game.board.turn
    if meaning == DRAWS:
        said[0] = DRAWN
    elif meaning != STOPS and side >= 0:
        said[0] = <Result>(side if meaning == WINS else side ^ 1)
    cdef bint may_be_heading = line_breaks_before(parser, start) > 1  # such as "Draw by repetition"
    if not may_be_heading and has_word_next(at, near) and read_words(&at, near, &LINK_WORDS) > 0:
        at = skip_prose_words(at, near)
    cdef bint ends_sentence = accept(&at, near, b".") or accept(&at, near, b"!")
    if has_word_next(at, near) and (may_be_heading or not ends_sentence):
        return NULL
    return at


cdef Cursor take_closing_words(Parser* parser, const Token* token) noexcept nogil:
    """Keep closing words as a comment, without any brackets around them. Return their end, or NULL."""
    cdef Game* game = &parser.game
    cdef bint has_bracket = token.kind == OPEN_TOKEN
    cdef Cursor start = token.text.start + has_bracket
    cdef Result said = UNDECIDED
    if token.kind != UNREADABLE_TOKEN and not (has_bracket and is_letter(peek(start, parser.tokenizer.end))):
        return NULL
    cdef Cursor stop = scan_closing_words(parser, start, &said)
    if stop == NULL or (has_bracket and peek(stop, parser.tokenizer.end) != c')'):
        return NULL
    if parser.keeps_games:
        add_comment_text(parser, trimmed(span(start, stop)), 0)
    if not game.depth:
        game.closing_ply = game.ply + 1
        game.said_result = said
    return stop + has_bracket


cdef inline bint ends_in_closing_words(const Game* game) noexcept nogil:
    return game.closing_ply == game.ply + 1
