# What a source's first games show of how the rest is written.

cdef enum:
    TELLING_GAMES = 5  # that show a language; no more are read
    MOST_SAMPLED_GAMES = 100

cdef struct Census:
    int games  # but for a last one with no result, which may be cut
    int results
    int telling
    int votes[MOST_NOTATIONS]


cdef bint has_english_letter(Reader* reader, Cursor end) noexcept nogil:
    """Whether the game that was just read moves a Q or an N. The other letters are common in other languages."""
    cdef Token token = next_token(&reader.tokenizer, reader.game.movetext)
    while token.text.end <= end and not ends_game(token):
        if token.kind == MOVE_TOKEN and token.san.letter_case and token.san.role in (QUEEN, KNIGHT):
            return True
        token = next_token(&reader.tokenizer, token.text.end)
    return False


cdef void count_game(Census* census, Reader* reader, Cursor end) noexcept nogil:
    cdef const Game* game = &reader.game
    cdef uint64_t fitting = reader.fitting_notations
    if size_of(game.marker) or end < reader.tokenizer.end:
        census.games += 1
        census.results += size_of(game.marker) > 0
    if not fitting and game.movetext and has_english_letter(reader, end):
        fitting = 1 << SAN_NOTATION
    census.telling += fitting != 0
    while fitting:
        census.votes[pop_square(&fitting)] += 1


cdef void take_census(Census* census, Reader* reader, Span text) noexcept nogil:
    cdef Cursor at = text.start
    cdef Chunk chunk
    memset(&chunk, 0, sizeof(Chunk))
    chunk.text, chunk.end, chunk.hole = text, INPUT_ENDS, find_hole(at, text.end)
    reader.tokenizer.start, reader.tokenizer.starts_line = at, True
    while at < text.end and census.telling < TELLING_GAMES and census.games < MOST_SAMPLED_GAMES:
        reader.place = reader.item_place = Place(at, 0, 0)
        reader.fitting_notations = 0
        at = read_settled_item(reader, &chunk, at)
        if reader.in_game:
            count_game(census, reader, at)


cdef int language_shown(const Census* census) noexcept nogil:
    """The one that fits most games; but English, which settles nothing, if another fits as many with other moves."""
    cdef int best = SAN_NOTATION
    cdef int notation
    for notation in range(NOTATION_COUNT):
        best = notation if census.votes[notation] > census.votes[best] else best
    for notation in range(best + 1, NOTATION_COUNT if best != SAN_NOTATION else 0):
        if census.votes[notation] == census.votes[best] and notations_clash(best, notation):
            return SAN_NOTATION
    return best


def sample_habits(const uint8_t[::1] text not None):
    cdef Batch empty = Batch(b"", stop=0, end="end", column=0, keep_games=False)
    cdef Reader* reader = new_reader(&empty.rows, False, None)
    cdef Census census
    memset(&census, 0, sizeof(Census))
    if text.shape[0]:
        take_census(&census, reader, span(&text[0], &text[0] + text.shape[0]))
    retire_reader(reader)
    cdef int best = language_shown(&census)
    language = None if best == SAN_NOTATION else NOTATION_TABLE[best].name.decode()
    return language, census.results if census.results == census.games else 0, census.games
