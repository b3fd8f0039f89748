# Reading one term of a pattern, as a condition.

cdef enum:
    MAX_BALANCE = 999


cdef inline const char* position_names() noexcept nogil:
    """Return the words that are terms by themselves, in the order of their kinds."""
    return b"check mate stalemate"


cdef inline Cursor find_comparison(Span text) noexcept nogil:
    while size_of(text) and text.start[0] not in b"<=>":
        text.start += 1
    return text.start


cdef PatternError parse_comparison(
    Condition* condition, Span text, int lowest, int highest, const char* expected
) noexcept nogil:
    """Read the end of a term, such as >=2, for a number that can be from `lowest` to `highest`."""
    cdef bint allows_fewer = accept(&text.start, text.end, b"<")
    cdef bint allows_more = not allows_fewer and accept(&text.start, text.end, b">")
    cdef bint allows_equal = accept(&text.start, text.end, b"=")
    cdef PatternError error = error_at(text.start, expected)
    cdef bint is_negative = lowest < 0 and accept(&text.start, text.end, b"-")
    if lowest < 0 and not is_negative:
        accept(&text.start, text.end, b"+")
    cdef int size = read_number(&text.start, text.end, 6)
    cdef int number = -size if is_negative else size
    condition.least = lowest if allows_fewer else number + (not allows_equal)
    condition.most = highest if allows_more else number - (not allows_equal)
    if size < 0 or size_of(text) or not (allows_fewer or allows_more or allows_equal):
        return error
    return no_error() if lowest <= condition.least <= condition.most <= highest else error


cdef PatternError unknown_term(Span word, Span name, Cursor at) noexcept nogil:
    """Return the error for a word that is no term. It fails at `at`, unless it seems to be a mistyped name."""
    cdef PatternError error = error_at(
        word.start,
        b"a term is piece letters, a colon and squares, as in Nn:d4,e5; or check, mate, stalemate, balance, ply, turn, "
        b"castled, move or motif",
    )
    cdef int index
    suggest(&error, name, b"", position_names())
    suggest(&error, name, b"", b"balance ply turn: castled: move: motif: white black")
    suggest(&error, name, b"motif:", motif_names())
    for index in range(PROPERTY_COUNT):
        suggest(&error, name, b"N:" if PROPERTIES[index].pieces >> KNIGHT & 1 else b"P:", PROPERTIES[index].name)
    error.at = word.start if error.meant_prefix else at
    return error


cdef PatternError parse_men(Pattern* pattern, Condition* condition, Span word, Span name) noexcept nogil:
    """Read a term such as Nn:d4,e5, P:passed or P:d>=2."""
    cdef Cursor at = word.start
    while pieces_lettered(peek(at, word.end)):
        condition.bits |= pieces_lettered(at[0])
        at += 1
    if not condition.bits or not accept(&at, word.end, b":"):
        return unknown_term(word, name, at)
    cdef Span count = span(find_comparison(span(at, word.end)), word.end)
    cdef PatternError error = parse_area(pattern, condition, span(at, count.start))
    if error.reason or not size_of(count):
        condition.least, condition.most = (0, 0) if condition.is_negated else (1, 64)
        condition.is_negated = False
        return error
    if condition.is_negated:
        return error_at(count.start, b"! means none, so it takes no count")
    return parse_comparison(condition, count, 0, 64, b"a count must be a number that a board can meet, as in P:d>=2")


cdef Color color_named(Span text) noexcept nogil:
    if same_text(text, span_of(b"w")) or same_text(text, span_of(b"white")):
        return WHITE
    return BLACK if same_text(text, span_of(b"b")) or same_text(text, span_of(b"black")) else <Color>EITHER_SIDE


cdef PatternError parse_castled(Condition* condition, Span letters) noexcept nogil:
    """Read the letters of a FEN's castling rights, such as Kq."""
    cdef PatternError error = error_at(letters.start, b"expected K or Q for White's wing, k or q for Black's, or both")
    cdef uint32_t wing, side
    while size_of(letters):
        wing = QUEEN_WING if lower(letters.start[0]) == c'q' else KING_WING if lower(letters.start[0]) == c'k' else 0
        side = 2 * (letters.start[0] >= c'a')
        if not wing or condition.bits >> side & 3:
            return error
        condition.bits |= wing << side
        letters.start += 1
    return no_error() if condition.bits else error


cdef PatternError parse_motif(Condition* condition, Span name) noexcept nogil:
    cdef int number = word_number(motif_names(), name)
    cdef PatternError error = error_at(name.start, b"expected a motif, such as fork, pin or back_rank_mate")
    if number < 0:
        suggest(&error, name, b"", motif_names())
        return error
    condition.bits = bit(number)
    return no_error()


cdef inline bint is_named(Span name, const char* text) noexcept nogil:
    return same_text(name, span_of(text))


cdef PatternError parse_term(Pattern* pattern, Condition* condition, Span word) noexcept nogil:
    memset(condition, 0, sizeof(Condition))
    condition.is_negated = accept(&word.start, word.end, b"!")
    cdef Span comparison = span(find_comparison(word), word.end)
    cdef Span before = span(word.start, comparison.start)
    cdef Span name = take_until(&before, c':')
    cdef Span value = span(before.start, word.end)
    cdef int position = word_number(position_names(), span_of(b"mate") if is_named(word, b"checkmate") else word)
    if position >= 0:
        condition.kind = <ConditionKind>(<int>CHECK_CONDITION + position)
        return no_error()
    if is_named(name, b"balance"):
        condition.kind, comparison.start = BALANCE_CONDITION, name.end
        return parse_comparison(condition, comparison, -MAX_BALANCE, MAX_BALANCE, b"write it as in balance<=-3")
    if is_named(name, b"ply"):
        condition.kind, comparison.start = PLY_CONDITION, name.end
        return parse_comparison(condition, comparison, 0, MAX_PLIES, b"write it as in ply>=40, with at most 20000")
    if is_named(name, b"move"):
        condition.kind = MOVES_CONDITION
        return parse_moves(pattern, condition, value)
    if is_named(name, b"motif"):
        condition.kind = MOTIF_CONDITION
        return parse_motif(condition, value)
    if is_named(name, b"castled"):
        condition.kind = CASTLED_CONDITION
        return parse_castled(condition, value)
    cdef Color turn = color_named(value if is_named(name, b"turn") else word)
    if turn != EITHER_SIDE:
        condition.kind, condition.bits = TURN_CONDITION, turn
        return no_error()
    if is_named(name, b"turn"):
        return error_at(word.start, b"the side to move is turn:white or turn:black")
    return parse_men(pattern, condition, word, name)
