# A cache of parsed moves. Chess has few different moves, so each text is parsed once and then looked up as one word.

cdef inline CachedMove* san_cache_entry(CachedMove* san_cache, uint64_t word) noexcept nogil:
    return &san_cache[word * 0x9E3779B97F4A7C15ULL >> (64 - SAN_CACHE_BITS)]


cdef inline bint is_after_move(uint8_t byte) noexcept nogil:
    return byte <= c' ' or byte == c')'


cdef void cache_move(Parser* parser, const Token* move) noexcept nogil:
    """Add a move to the cache, unless its text is too long or could mean something else in another game."""
    cdef Span text = move.text
    if parser.tokenizer.notation >= DESCRIPTIVE_NOTATION or is_digit(text.start[0]):  # 0-0 may be a forfeit's result
        return
    if text.start[0] == c'P':  # each game must note it, as it may be the Dutch knight
        return
    if not size_of(text) < 8 <= <size_t>(parser.tokenizer.end - text.start) or not is_after_move(text.end[0]):
        return
    cdef uint64_t word = first_bytes(load64(text.start), size_of(text))
    cdef CachedMove* entry = san_cache_entry(parser.san_cache, word)
    entry.word = word
    entry.move = fast_move_for(move.san)
