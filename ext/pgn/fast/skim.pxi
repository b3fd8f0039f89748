# Finding a game's end without playing its moves, for a parser that wants only tags or boundaries.
#
# It must end the game just where replaying would. So it takes only the usual movetext, with its result, and leaves
# anything else to be read in full.


cdef Cursor skim_result(Parser* parser, Cursor start, Cursor sign) noexcept nogil:
    """Return the game's end, if the word around `sign` is its result; else NULL."""
    cdef Cursor word = sign - (sign[0] != c'*')
    if word < start or (word > start and word[-1] > c' '):
        return NULL
    cdef Token token = next_token(&parser.tokenizer, word)
    # Which game owns a comment after the result depends on whether the moves are legal.
    if token.kind != RESULT_TOKEN or read_closing_comments(parser, token.text.end) != token.text.end:
        return NULL
    record_result(&parser.game, &token)
    return token.text.end


cdef inline uint64_t between_pairs(uint64_t bits) noexcept nogil:
    """Set each bit that has an odd number of these at or below it."""
    bits ^= bits << 1
    bits ^= bits << 2
    bits ^= bits << 4
    bits ^= bits << 8
    bits ^= bits << 16
    return bits ^ bits << 32


cdef Cursor skim_comments(Cursor at, Cursor end) noexcept nogil:
    """Do as `find_punctuation` does, but pass over comments, 64 bytes at a time.

    Return NULL if one of them holds a brace or a control byte, such as a line break, or is never closed.
    """
    cdef uint8_t last_block[64]
    cdef Cursor block
    cdef uint64_t opens, closes, controls, faults, stops
    cdef uint64_t inside = 0  # from each opening brace up to the byte before its closing one
    while True:
        block = at
        if unlikely(end - at < 64):
            memset(last_block, 0, sizeof(last_block))  # control bytes, which end the loop
            block = <Cursor>memcpy(last_block, at, end - at)
        opens, closes = mask_of_64(block, c'{'), mask_of_64(block, c'}')
        controls = (spaces_of_32(block) | spaces_of_32(block + 32) << 32) & ~mask_of_64(block, c' ')
        inside = between_pairs(opens | closes) ^ -(inside >> 63)
        faults = opens & ~inside | (closes | controls) & inside
        stops = faults | (punctuation_of_32(block) | punctuation_of_32(block + 32) << 32) & ~(inside | closes)
        if stops:
            return <Cursor>NULL if faults >> lsb(stops) & 1 else at + lsb(stops)
        at += 64


cdef Cursor skim_movetext(Parser* parser, Cursor start) noexcept nogil:
    """Return the game's end, or NULL if its moves must be played to find that."""
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor at = start
    cdef int64_t depth = 0
    cdef const Game* game = &parser.game
    if game.match.is_on or game.is_unnumbered or game.has_suspect_rights or nonstandard_result_end(parser, start):
        return NULL
    while True:
        at = find_punctuation(at, end)
        if at == end:
            return NULL
        if likely(at[0] == c'{'):
            at = skim_comments(at, end)
            if at == NULL:
                return NULL
        elif is_line_break(at[0]):
            at += 2 if starts_with(at, end, b"\r\n") else 1
            if peek(at, end) <= c' ' or at[0] in b".," or (at[0] == c'1' and peek(at + 1, end) not in b"0123456789-/"):
                return NULL  # the next game may start here
        elif at[0] == c'(' or (at[0] == c')' and depth):
            depth += 1 if at[0] == c'(' else -1
            at += 1
        elif at > start and starts_with(at - 1, end, b"O-O"):
            at += 1
        else:
            return skim_result(parser, start, at) if depth == 0 and at[0] in b"-/*" else <Cursor>NULL
