# A cache of parsed moves. Chess has few different moves, so each text is parsed once and then looked up as one word.
#
# The source's language has its own cache, since a letter may be another piece there. So have games that have shown a
# figurine: each game's first one must miss, so that the game notes it.

cdef inline CachedMove* san_cache_entry(CachedMove* san_cache, uint64_t word) noexcept nogil:
    return &san_cache[word * 0x9E3779B97F4A7C15ULL >> (64 - SAN_CACHE_BITS)]


cdef inline CachedMove* san_cache_of(Parser* parser) noexcept nogil:
    cdef bint is_foreign = parser.tokenizer.notation > DESCRIPTIVE_NOTATION
    return &parser.san_caches[is_foreign][parser.game.styled_moves[FIGURINE_NOTATION] > 0][0]


cdef inline bint has_san_cache(const Parser* parser) noexcept nogil:
    """Tell whether moves are cached for the notation that is being read."""
    cdef int notation = parser.tokenizer.notation
    return likely(notation < DESCRIPTIVE_NOTATION) or (
        notation == parser.cached_language and not parser.compares_notations
    )


cdef void open_san_caches(Parser* parser, bint is_foreign) noexcept nogil:
    """Make empty caches of zeroed ones, in which the empty word would be a move."""
    san_cache_entry(&parser.san_caches[is_foreign][0][0], 0).word = 1
    san_cache_entry(&parser.san_caches[is_foreign][1][0], 0).word = 1


cdef void cache_source_language(Parser* parser) noexcept nogil:
    """Give the foreign caches to the language that the source has shown, or that the user has named."""
    cdef int language = parser.conventions.language if parser.detects_notation else parser.tokenizer.notation
    if language > DESCRIPTIVE_NOTATION and language != parser.cached_language:
        memset(&parser.san_caches[1][0][0], 0, sizeof(parser.san_caches) // 2)
        open_san_caches(parser, True)
        parser.cached_language = language


cdef inline bint is_after_move(uint8_t byte) noexcept nogil:
    return byte <= c' ' or byte == c')'


cdef void cache_move(Parser* parser, const Token* move) noexcept nogil:
    """Add a move to the cache, unless its text is too long or could mean something else in another game."""
    cdef Span text = move.text
    cdef bint is_noted_figurine = move.san.style == FIGURINE_NOTATION and parser.game.styled_moves[FIGURINE_NOTATION]
    if not has_san_cache(parser) or not (move.san.style == SAN_NOTATION or is_noted_figurine):
        return
    if is_digit(text.start[0]):  # 0-0 may be a forfeit's result
        return
    if text.start[0] == c'P' and parser.tokenizer.notation < DESCRIPTIVE_NOTATION:  # it may be the Dutch knight
        return
    if not size_of(text) < 8 <= <size_t>(parser.tokenizer.end - text.start) or not is_after_move(text.end[0]):
        return
    cdef uint64_t word = first_bytes(load64(text.start), size_of(text))
    cdef CachedMove* entry = san_cache_entry(san_cache_of(parser), word)
    entry.word = word
    entry.move = fast_move_for(move.san)
