# Parsing the words that may end movetext, such as "Resigns".

cdef enum ClosingMeaning:  # for the side that the words are about
    GIVES_UP
    LOSES
    WINS
    DRAWS
    STOPS

cdef enum:
    MAX_PHRASES = 64

cdef Phrase CLOSING_PHRASES[MAX_PHRASES]
cdef Phrase SIDE_PHRASES[MAX_PHRASES]
cdef Phrase LINK_PHRASES[MAX_PHRASES]
cdef Phrase LEAD_PHRASES[MAX_PHRASES]


cdef void init_closing_words() noexcept nogil:
    # Only ASCII is compared in any case, so a Cyrillic word is given with a capital too.
    define_words(
        CLOSING_PHRASES, GIVES_UP,
        "resigns, resigned, resign, res, lost on time, loses on time, forfeits, forfeited, gives up, gave up, "
        "aufgegeben, gibt auf, gab auf, geeft op, abandon, abandonne, abandonnent, abandona, abandonan, abandonam, "
        "abbandona, rinden",
    )
    define_words(CLOSING_PHRASES, GIVES_UP, utf8("сдались, Сдались\0"))
    define_words(CLOSING_PHRASES, LOSES, "loses, lost")
    define_words(CLOSING_PHRASES, WINS, "wins, won, mates, checkmates, gewinnt, gagnent, ganan, vince")
    define_words(
        CLOSING_PHRASES, DRAWS,
        "draw, drawn, draw agreed, drawn game, agreed drawn, agreed a draw, stalemate, perpetual check, "
        "remis, remise, tablas, empate, nulle, patta",
    )
    define_words(CLOSING_PHRASES, DRAWS, utf8("ничья, Ничья\0"))
    define_words(CLOSING_PHRASES, STOPS, "adjourned, abandoned, unfinished, etc")
    define_words(SIDE_PHRASES, WHITE, "white, weiss, wit, les blancs, las blancas, blancas, il bianco")
    define_words(SIDE_PHRASES, WHITE, utf8("weiß, белые, Белые\0"))
    define_words(SIDE_PHRASES, BLACK, "black, schwarz, zwart, les noirs, las negras, negras, il nero")
    define_words(SIDE_PHRASES, BLACK, utf8("черные, Черные, чёрные, Чёрные\0"))
    # These start the manner or the time, as in "drawn by repetition". Other words, as in "wins a piece", end no game.
    define_words(LINK_PHRASES, True, "by, on, in, after, at, because, due, here, soon, shortly, easily, next, a few")
    define_words(LEAD_PHRASES, True, "and, und, et, y, the game, game, was, is, soon, then, eventually")


cdef void define_words(Phrase* phrases, int meaning, const char* texts) noexcept nogil:
    cdef Span rest = span_of(texts)
    while size_of(rest):
        add_phrase(phrases, MAX_PHRASES, meaning, trimmed(take_until(&rest, c',')))


cdef Cursor skip_word_gap(Cursor at, Cursor end) noexcept nogil:
    """Step over white space, unless it holds an empty line."""
    cdef Cursor word = skip_space(at, end)
    return word if count_line_breaks(at, word, end) < 2 else at


cdef int read_phrase(Cursor* at, Cursor end, const Phrase* phrase) noexcept nogil:
    """Step over one of these phrases, in any case, and return its meaning; -1 if none comes next."""
    cdef Cursor start = skip_word_gap(at[0], end)
    cdef Span text
    while phrase.text[0]:
        text = span(start, within(start, end, strlen(phrase.text)))
        if same_text_any_case(text, span_of(phrase.text)) and not is_letter(peek(text.end, end)):
            at[0] = text.end
            return phrase.meaning
        phrase += 1
    return -1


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


cdef Result result_said(int meaning, int side) noexcept nogil:
    """Return the result that the words give. `side` is -1 if they do not name one."""
    if meaning == DRAWS:
        return DRAWN
    return UNDECIDED if meaning == STOPS or side < 0 else <Result>(side ^ (meaning != WINS))


cdef Cursor scan_closing_words(const Parser* parser, Cursor start, Result* said) noexcept nogil:
    """Return the end of words such as "and Black resigned in a few moves.", and set `said`; or return NULL."""
    cdef Cursor near = within(start, parser.tokenizer.end, PEEK)
    cdef Cursor at = start
    while read_phrase(&at, near, LEAD_PHRASES) > 0:
        pass
    cdef bint has_lead = at > start
    cdef int side = read_phrase(&at, near, SIDE_PHRASES)
    read_phrase(&at, near, LEAD_PHRASES)
    cdef int meaning = read_phrase(&at, near, CLOSING_PHRASES)
    if meaning < 0:
        return NULL
    # Books put "Resigns" in the loser's column. "And resigned" may be about either side, and "wins" about a line.
    if side < 0 and meaning == GIVES_UP and not has_lead:
        side = parser.game.board.turn
    said[0] = result_said(meaning, side)
    cdef bint may_be_heading = line_breaks_before(parser, start) > 1  # such as "Draw by repetition"
    if not may_be_heading and has_word_next(at, near) and read_phrase(&at, near, LINK_PHRASES) > 0:
        at = skip_prose_words(at, near)
    cdef bint ends_sentence = accept(&at, near, b".") or accept(&at, near, b"!")
    if has_word_next(at, near) and (may_be_heading or not ends_sentence):
        return NULL
    return at


cdef Cursor take_closing_words(Parser* parser, const Token* token) noexcept nogil:
    """Keep closing words as a comment, without any brackets around them. Return their end, or NULL."""
    cdef Game* game = &parser.game
    cdef Cursor start = token.text.start + (token.kind == OPEN_TOKEN)
    cdef Result said = UNDECIDED
    cdef Cursor stop = scan_closing_words(parser, start, &said)
    if stop == NULL or (token.kind == OPEN_TOKEN and peek(stop, parser.tokenizer.end) != c')'):
        return NULL
    if parser.keeps_games:
        add_comment_text(parser, trimmed(span(start, stop)), 0)
    if not game.depth:
        game.closing_ply = game.ply + 1
        game.said_result = said
    return stop + (token.kind == OPEN_TOKEN)


cdef inline bint may_be_closing_words(const Parser* parser, const Token* token) noexcept nogil:
    if token.kind == OPEN_TOKEN:
        return is_letter(peek(token.text.end, parser.tokenizer.end))
    return token.kind == UNREADABLE_TOKEN


cdef inline bint ends_in_closing_words(const Game* game) noexcept nogil:
    return game.closing_ply == game.ply + 1
