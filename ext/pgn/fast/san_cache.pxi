# Chess has few different moves, so each one's text is parsed once and then looked up as one word.

cdef inline MemoEntry* memo_entry(MemoEntry* memo, uint64_t word) noexcept nogil:
    return &memo[word * 0x9E3779B97F4A7C15ULL >> (64 - MEMO_BITS)]


cdef void clear_memo(Parser* parser) noexcept nogil:
    """Of a parser that is all zeros, and so would find a move for the empty word."""
    memo_entry(parser.memo, 0).word = 1


cdef inline bint is_after_move(uint8_t byte) noexcept nogil:
    return byte <= c' ' or byte == c')'


cdef void remember_move(Parser* parser, const Token* move) noexcept nogil:
    cdef Span text = move.text
    if parser.tokenizer.notation >= DESCRIPTIVE_NOTATION or is_digit(text.start[0]):  # 0-0 may be a forfeit's result
        return
    if text.start[0] == c'P':  # each game must note it, as it may be the Dutch knight
        return
    if not size_of(text) < 8 <= <size_t>(parser.tokenizer.end - text.start) or not is_after_move(text.end[0]):
        return
    cdef uint64_t word = first_bytes(load64(text.start), size_of(text))
    cdef MemoEntry* entry = memo_entry(parser.memo, word)
    entry.word = word
    entry.move = fast_move_for(move.san)
