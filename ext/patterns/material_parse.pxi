# Reading a material balance, such as KRPvKR or KQA*vK, as a pattern.

cdef PatternError parse_side(Pattern* pattern, Span text, Color color) noexcept nogil:
    """Add a term for each of one side's pieces but the king, which is taken for granted."""
    cdef int64_t least[KING + 1]
    cdef int64_t most[KING + 1]
    cdef Cursor at = skip_space(text.start, text.end)
    cdef uint8_t suffix
    cdef Role role
    cdef int index
    memset(least, 0, sizeof(least))
    memset(most, 0, sizeof(most))  # NO_ROLE's is for A*, which allows any more of each
    while at < text.end:
        role = role_from_letter(at[0] & ~32)
        suffix = peek(at + 1, text.end) if peek(at + 1, text.end) in b"*+?" else 0
        if role == NO_ROLE and not (lower(at[0]) == c'a' and suffix == c'*'):
            return error_at(at, b"expected a piece's letter, perhaps with *, + or ? after it")
        least[role] += suffix not in b"*?"
        most[role] += 64 if suffix in b"*+" else 1
        at = skip_space(at + 1 + (suffix != 0), text.end)
    for role in range(PAWN, KING + 1):
        if least[role] > 64:
            return error_at(text.start, b"no board holds so many pieces")
    for index in range(5):
        role = role_from_letter(span_of(b"QRPBN").start[index])  # the likeliest to rule a position out first
        add_term(pattern, bit(piece_of(color, role)), ALL_SQUARES, least[role], min(most[role] + most[0], 64))
    return no_error()


cdef Cursor find_versus(Cursor at, Cursor end) noexcept nogil:
    while at < end and lower(at[0]) != c'v':
        at += 1
    return at


cdef PatternError parse_material(Pattern* pattern, Span text) noexcept nogil:
    """Add the terms of a balance to an empty pattern."""
    cdef Cursor versus = find_versus(text.start, text.end)
    cdef Cursor second = find_versus(within(versus, text.end, 1), text.end)
    if versus == text.end or second != text.end:
        return error_at(second, b"expected one v, as in KRPvKR")
    cdef PatternError error = parse_side(pattern, span(text.start, versus), WHITE)
    return error if error.reason else parse_side(pattern, span(versus + 1, text.end), BLACK)
