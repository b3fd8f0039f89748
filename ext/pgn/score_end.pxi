# Where a game ends if no result says so: at words such as "Resigns", before a heading, or with its source.

cdef enum Outcome:  # for the side that the words are about
    LOSES
    WINS
    DRAWS

cdef struct Phrase:
    const char* text
    Outcome outcome

# A longer text comes before any that it starts with.
cdef Phrase CLOSING_PHRASES[25]
CLOSING_PHRASES[:] = [
    Phrase(b"resigns", LOSES), Phrase(b"resigned", LOSES), Phrase(b"lost on time", LOSES),
    Phrase(b"loses on time", LOSES), Phrase(b"forfeits on time", LOSES), Phrase(b"aufgegeben", LOSES),
    Phrase(b"gibt auf", LOSES), Phrase(b"abandon", LOSES), Phrase(b"abandonne", LOSES), Phrase(b"abandona", LOSES),
    Phrase(b"abandonan", LOSES), Phrase(b"abbandona", LOSES), Phrase(b"wins on time", WINS),
    Phrase(b"won on time", WINS), Phrase(b"wins", WINS), Phrase(b"won", WINS), Phrase(b"draw agreed", DRAWS),
    Phrase(b"drawn game", DRAWS), Phrase(b"drawn", DRAWS), Phrase(b"draw", DRAWS), Phrase(b"stalemate", DRAWS),
    Phrase(b"remis", DRAWS), Phrase(b"tablas", DRAWS), Phrase(b"nulle", DRAWS), Phrase(b"patta", DRAWS),
]

cdef enum:
    SURE_HABIT = 3  # games that end in a result, and so show that a line end is no game's end


cdef bint accept_words(Cursor* at, Cursor end, const char* words) noexcept nogil:
    """Step over whole words in any case, and the blanks before them."""
    cdef Cursor start = skip_blanks(at[0], end)
    cdef Span text = span(start, within(start, end, strlen(words)))
    if not same_text_any_case(text, span_of(words)) or is_letter(peek(text.end, end)):
        return False
    at[0] = text.end
    return True


cdef Result result_said(Outcome outcome, int side, Color turn) noexcept nogil:
    """`side` is -1 if none is named. A score has "Resigns" in the loser's column; "wins" may only judge a line."""
    if outcome == DRAWS:
        return DRAWN
    if outcome == LOSES:
        return <Result>((side if side >= 0 else <int>turn) ^ 1)
    return <Result>side if side >= 0 else UNDECIDED


cdef Cursor take_closing_words(Reader* reader, Cursor start) noexcept nogil:
    """Keep words such as "and Black resigned." as a comment, and return their end; NULL if others come next."""
    cdef Game* game = &reader.game
    cdef Cursor near = within(start, reader.tokenizer.end, PEEK)
    cdef Cursor at = start
    cdef size_t index
    accept_words(&at, near, b"and")
    cdef int side = WHITE if accept_words(&at, near, b"white") else BLACK if accept_words(&at, near, b"black") else -1
    for index in range(sizeof(CLOSING_PHRASES) // sizeof(Phrase)):
        if accept_words(&at, near, CLOSING_PHRASES[index].text):
            break
    else:
        return NULL
    at += peek(at, near) == c'.' or peek(at, near) == c'!'
    if is_letter(peek(skip_blanks(at, near), near)):
        return NULL
    if reader.keeps_games:
        add_comment_text(reader, span(start, at), 0)
    if not game.depth:
        game.closing_ply = game.ply + 1
        game.said_result = result_said(CLOSING_PHRASES[index].outcome, side, game.board.turn)
    return at


cdef inline bint ends_in_closing_words(const Game* game) noexcept nogil:
    return game.closing_ply == game.ply + 1


cdef bint is_any_move(const Reader* reader, const Token* token) noexcept nogil:
    """In any notation. But a row of dashes is a rule, and four digits among other moves are a year."""
    cdef Cursor end = reader.tokenizer.end
    cdef Cursor at = token.text.start
    cdef Token other
    cdef int notation
    if token.kind not in (MOVE_TOKEN, UNREADABLE_TOKEN, GLYPH_TOKEN) or starts_with(at, end, b"---"):
        return False
    if is_rank_digit(at[0]) and not reader.game.styled_moves[NUMERIC_NOTATION]:
        return False
    for notation in range(NOTATION_COUNT):
        if scan_move(&other, at, end, notation):
            return True
    return False


cdef bint looks_like_move(const Reader* reader, const Token* token) noexcept nogil:
    """Also a mistyped one, such as Nf9."""
    cdef Cursor end = token.text.end
    cdef Cursor at = token.text.start
    if token.kind != UNREADABLE_TOKEN or is_any_move(reader, token):
        return is_any_move(reader, token)
    if c'A' <= at[0] <= c'Z':
        at += 1
        if accept_dash(&at, end):
            return True
    accept_capture_sign(&at, end)
    return c'a' <= peek(at, end) <= c'z' and is_digit(peek(at + 1, end))


cdef bint is_prose(Reader* reader, Token token) noexcept nogil:
    """Whether the text from `token` to the next game has no moves, nor a result, that could be this game's."""
    cdef int64_t words = 0
    cdef int64_t moves = 0
    cdef bint is_move_due = True
    cdef bint is_move
    while not ends_game(token) and not (token.kind == NUMBER_TOKEN and starts_next_game(reader, &token)):
        is_move = looks_like_move(reader, &token)
        if token.kind == UNCLOSED_COMMENT_TOKEN or (is_move and is_move_due):
            return False
        if token.kind == RESULT_TOKEN and (words == 0 or line_breaks_before(reader, token.text.start)):
            return False
        if token.kind == NUMBER_TOKEN:
            is_move_due = words == 0 or <uint32_t>token.number >= reader.game.board.fullmoves
        elif token.kind != COMMENT_TOKEN:
            is_move_due = False
            words += 1
            moves += is_move
        token = next_token(&reader.tokenizer, token.text.end)
        reader.game.searched_for_heading = token.text.end
        reader.tokenizer.furthest = max(reader.tokenizer.furthest, token.text.end)
    return 2 * moves < words or (words == 0 and token.kind != END_TOKEN)


cdef bint starts_heading(Reader* reader, const Token* token) noexcept nogil:
    """Whether text between games starts here, after an empty line. The short cut must stop at any such token."""
    cdef const Game* game = &reader.game
    cdef Cursor at = token.text.start
    if game.depth or game.ply == 0 or game.match.is_on or at < game.searched_for_heading:
        return False
    if token.kind not in (UNREADABLE_TOKEN, NUMBER_TOKEN, SIGN_TOKEN, GLYPH_TOKEN, MOVE_TOKEN) or at[0] == c'$':
        return False
    if token.kind == NUMBER_TOKEN and <uint32_t>token.number == game.board.fullmoves:
        return False
    return line_breaks_before(reader, at) > 1 and is_prose(reader, token[0])


cdef Step end_with_source(Reader* reader) noexcept nogil:
    """The last game has no result. It was cut short if the source's first games all have one."""
    cdef const Game* game = &reader.game
    cdef Cursor end = reader.tokenizer.end
    cdef Span place = span(trimmed(span(reader.item_place.at, end)).end, end)
    cdef int64_t line_breaks = line_breaks_before(reader, end)
    if not reader.habits.results or ends_in_closing_words(game) or game.match.is_over or is_checkmate(&game.board):
        return step(end, True)
    cdef const char* message = b"the text ends without a result, though its first games have one"
    if line_breaks == 0 or (reader.habits.results >= SURE_HABIT and (line_breaks == 1 or game.ply == 0)):
        return step(give_up(reader, TRUNCATED, game.ply + 1, place, end, message), True)
    warn(reader, REPAIRED, game.ply + 1, place, message)
    return step(end, True)
