# What a source's first games show of how the rest is written.

cdef enum:
    TELLING_GAMES = 5  # that show a language; more are read only while they leave a doubt
    MAX_SAMPLED_GAMES = 100

cdef struct Census:
    int games  # but for a last one with no result, which may be cut
    int results
    int telling
    bint has_doubtful_r  # in a game that reads as English, and has no other letter that shows it
    int votes[MAX_NOTATIONS]


cdef uint32_t lettered_roles(Parser* parser, Cursor end) noexcept nogil:
    """A bit for each role whose English letter the game that was just read has."""
    cdef Token token = next_token(&parser.tokenizer, parser.game.movetext)
    cdef uint32_t roles = 0
    while token.text.end <= end and not ends_game(token):
        if token.kind == MOVE_TOKEN and token.san.letter_case:
            roles |= 1 << token.san.role
        token = next_token(&parser.tokenizer, token.text.end)
    return roles


cdef void count_game(Census* census, Parser* parser, Cursor end) noexcept nogil:
    cdef const Game* game = &parser.game
    cdef uint64_t fitting = parser.fitting_notations
    if size_of(game.marker) or end < parser.tokenizer.end:
        census.games += 1
        census.results += size_of(game.marker) > 0
    cdef uint32_t roles = lettered_roles(parser, end) if game.movetext and not fitting else 0
    if roles & (1 << QUEEN | 1 << KNIGHT):  # the other letters are common in other languages
        fitting = 1 << SAN_NOTATION
    census.has_doubtful_r |= roles == 1 << ROOK
    census.telling += fitting != 0
    while fitting:
        census.votes[pop_square(&fitting)] += 1


cdef void take_census(Census* census, Parser* parser, Span text) noexcept nogil:
    cdef Cursor at = text.start
    cdef Chunk chunk
    memset(&chunk, 0, sizeof(Chunk))
    chunk.text, chunk.end, chunk.hole = text, INPUT_ENDS, find_hole(at, text.end)
    parser.tokenizer.start, parser.tokenizer.starts_line = at, True
    while at < text.end and census.games < MAX_SAMPLED_GAMES:
        if census.telling >= TELLING_GAMES and not is_in_doubt(census):
            return
        parser.place = parser.item_place = Place(at, 0, 0)
        parser.fitting_notations = 0
        at = read_settled_item(parser, &chunk, at)
        if parser.in_game:
            count_game(census, parser, at)


cdef int leading_language(const Census* census) noexcept nogil:
    """The first of those that fit most games."""
    cdef int best = SAN_NOTATION
    cdef int notation
    for notation in range(NOTATION_COUNT):
        best = notation if census.votes[notation] > census.votes[best] else best
    return best


cdef bint is_in_doubt(const Census* census) noexcept nogil:
    """Whether another language fits as many games as the leading one, and gives some letter to another piece."""
    cdef int best = leading_language(census)
    cdef int notation
    for notation in range(best + 1, NOTATION_COUNT if best != SAN_NOTATION else 0):
        if census.votes[notation] == census.votes[best] and notations_clash(best, notation):
            return True
    return False


cdef int language_shown(const Census* census) noexcept nogil:
    """English, which settles nothing, if there is doubt. But beside letters such as D and T, an R is a king."""
    cdef int best = leading_language(census)
    cdef int notation
    if not is_in_doubt(census):
        return best
    for notation in range(best, NOTATION_COUNT if census.has_doubtful_r else 0):
        if census.votes[notation] == census.votes[best] and role_of_letter(notation, b"R") == KING:
            return notation
    return SAN_NOTATION
