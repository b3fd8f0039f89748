# Sampling a source's first games, to learn its language and whether its games end in results.

cdef enum:
    ENOUGH_VOTERS = 5  # games that show a language; more are parsed only while two languages tie
    MAX_SAMPLED_GAMES = 100

cdef struct GameSample:
    int games  # not counting a last one with no result, which may be cut
    int results
    int voters  # games that show a language
    bint has_ambiguous_r  # in a game that reads as English, and has no other letter that shows it
    int votes[MAX_NOTATIONS]


cdef uint32_t lettered_roles(Parser* parser, Cursor end) noexcept nogil:
    """Return a bit for each role whose English letter is in the game that was just parsed."""
    cdef Token token = next_token(&parser.tokenizer, parser.game.movetext)
    cdef uint32_t roles = 0
    while token.text.end <= end and not ends_game(token):
        if token.kind == MOVE_TOKEN and token.san.letter_case:
            roles |= 1 << token.san.role
        token = next_token(&parser.tokenizer, token.text.end)
    return roles


cdef void count_game(GameSample* sample, Parser* parser, Cursor end) noexcept nogil:
    cdef const Game* game = &parser.game
    cdef uint64_t fitting = parser.fitting_notations
    if size_of(game.marker) or end != parser.tokenizer.end:
        sample.games += 1
        sample.results += size_of(game.marker) > 0
    cdef uint32_t roles = lettered_roles(parser, end) if game.movetext and not fitting else 0
    if roles & (1 << QUEEN | 1 << KNIGHT):  # the other letters are common in other languages
        fitting = 1 << SAN_NOTATION
    sample.has_ambiguous_r |= roles == 1 << ROOK
    sample.voters += fitting != 0
    while fitting:
        sample.votes[pop_square(&fitting)] += 1


cdef void sample_games(GameSample* sample, Parser* parser, Span text, bint is_table) noexcept nogil:
    """Parse the first games of `text`, until they show a language or there have been enough."""
    cdef Cursor at = text.start
    cdef Chunk chunk
    memset(sample, 0, sizeof(GameSample))
    open_chunk(&chunk, text, size_of(text), INPUT_ENDS, MAX_SAMPLED_GAMES)
    chunk.is_table, chunk.nul_run = is_table, find_nul_run(at, text.end)
    parser.tokenizer.start, parser.tokenizer.starts_line = at, True
    while at < text.end and sample.games < MAX_SAMPLED_GAMES:
        if sample.voters >= ENOUGH_VOTERS and not has_rival_language(sample):
            return
        parser.place = parser.item_place = Place(at, 0, 0, is_table)
        parser.fitting_notations = 0
        at = read_item_if_final(parser, &chunk, at)
        if parser.in_game:
            count_game(sample, parser, at)


cdef int leading_language(const GameSample* sample) noexcept nogil:
    """Return the language that fits most games; the first, if several do."""
    cdef int best = SAN_NOTATION
    cdef int notation
    for notation in range(NOTATION_COUNT):
        best = notation if sample.votes[notation] > sample.votes[best] else best
    return best


cdef bint has_rival_language(const GameSample* sample) noexcept nogil:
    """Tell whether another language fits as many games as the leading one, and gives some letter to another piece."""
    cdef int best = leading_language(sample)
    cdef int notation
    for notation in range(best + 1, NOTATION_COUNT if best != SAN_NOTATION else 0):
        if sample.votes[notation] == sample.votes[best] and notations_clash(best, notation):
            return True
    return False


cdef int language_shown(const GameSample* sample) noexcept nogil:
    """Return the sample's language, or English, which decides nothing, if two fit it equally.

    But an R beside letters such as D and T is a king, which breaks the tie.
    """
    cdef int best = leading_language(sample)
    cdef int notation
    if not has_rival_language(sample):
        return best
    for notation in range(best, NOTATION_COUNT if sample.has_ambiguous_r else 0):
        if sample.votes[notation] == sample.votes[best] and role_of_letter(notation, b"R") == KING:
            return notation
    return SAN_NOTATION
