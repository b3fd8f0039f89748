# Reading one term of a pattern, as a clause.

cdef enum:
    MAX_BALANCE = 999


cdef inline const char* position_names() noexcept nogil:
    """Return the words that are terms by themselves, in the order of their kinds."""
    return b"check mate stalemate"


cdef inline bint is_named(Span name, const char* text) noexcept nogil:
    return same_text(name, span_of(text))


cdef inline Cursor find_comparison(Span text) noexcept nogil:
    while size_of(text) and text.start[0] not in b"<=>":
        text.start += 1
    return text.start


cdef PatternError parse_comparison(
    Clause* clause, Span text, int lowest, int highest, const char* expected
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
    clause.least = lowest if allows_fewer else number + (not allows_equal)
    clause.most = highest if allows_more else number - (not allows_equal)
    if size < 0 or size_of(text) or not (allows_fewer or allows_more or allows_equal):
        return error
    return no_error() if lowest <= clause.least <= clause.most <= highest else error


cdef PatternError unknown_term(Span word, Span name, Cursor at) noexcept nogil:
    """Return the error for a word that is no term. It fails at `at`, unless it seems to be a mistyped name."""
    cdef PatternError error = error_at(
        word.start,
        b"a term is piece letters, a colon and squares, as in Nn:d4,e5; or check, mate, stalemate, balance, ply, turn, "
        b"castled, move or motif",
    )
    cdef MoveTerm move
    cdef int index
    memset(&move, 0, sizeof(MoveTerm))
    if peek(word.start, word.end) == c'(':
        return error_at(word.start, b"terms take no brackets; | binds more tightly than a space, as in mate|check w")
    if is_named(name, b"preset"):
        return error_at(word.start, b"a preset is no term; give it with --preset")
    if is_named(name, b"material"):
        return error_at(word.start, b"material is no term; write balance>=3 for a lead, or give --material")
    suggest(&error, name, b"", position_names())
    suggest(&error, name, b"", b"balance ply turn: castled: move: motif: white black")
    suggest(&error, name, b"motif:", motif_names())
    for index in range(PROPERTY_COUNT):
        suggest(&error, name, b"N:" if PROPERTIES[index].pieces >> KNIGHT & 1 else b"P:", PROPERTIES[index].name)
    if size_of(word) > 2 and word.start[0] != c'P' and read_move_to_square(&move, word):
        error.meant_prefix, error.meant = b"move:", word
    error.at = word.start if error.meant_prefix else at
    return error


cdef PatternError parse_men(Pattern* pattern, Clause* clause, Span word, Span name) noexcept nogil:
    """Read a term such as Nn:d4,e5, P:passed or P:d>=2."""
    cdef Cursor at = word.start
    while pieces_lettered(peek(at, word.end)):
        clause.bits |= pieces_lettered(at[0])
        at += 1
    if not clause.bits or not accept(&at, word.end, b":"):
        return unknown_term(word, name, at)
    cdef Span count = span(find_comparison(span(at, word.end)), word.end)
    cdef PatternError error = parse_area(pattern, clause, span(at, count.start))
    if error.reason or not size_of(count):
        clause.least, clause.most = (0, 0) if clause.is_negated else (1, 64)
        clause.is_negated = False
        return error
    if clause.is_negated:
        return error_at(count.start, b"! means none, so it takes no count")
    return parse_comparison(clause, count, 0, 64, b"a count must be a number that a board can meet, as in P:d>=2")


cdef Color color_named(Span text) noexcept nogil:
    if same_text(text, span_of(b"w")) or same_text(text, span_of(b"white")):
        return WHITE
    return BLACK if same_text(text, span_of(b"b")) or same_text(text, span_of(b"black")) else <Color>EITHER_SIDE


cdef PatternError parse_castled(Clause* clause, Span letters) noexcept nogil:
    """Read the letters of a FEN's castling rights, such as Kq."""
    cdef PatternError error = error_at(letters.start, b"expected K or Q for White's wing, k or q for Black's, or both")
    cdef uint32_t wing, side
    while size_of(letters):
        wing = QUEEN_WING if lower(letters.start[0]) == c'q' else KING_WING if lower(letters.start[0]) == c'k' else 0
        side = 2 * (letters.start[0] >= c'a')
        if not wing or clause.bits >> side & 3:
            return error
        clause.bits |= wing << side
        letters.start += 1
    return no_error() if clause.bits else error


cdef PatternError parse_motif(Clause* clause, Span name) noexcept nogil:
    cdef int number = word_number(motif_names(), name)
    cdef PatternError error = error_at(name.start, b"expected a motif, such as fork, pin or back_rank_mate")
    if number < 0:
        suggest(&error, name, b"", motif_names())
        return error
    clause.bits = bit(number)
    return no_error()


cdef PatternError parse_term(Pattern* pattern, Clause* clause, Span word) noexcept nogil:
    memset(clause, 0, sizeof(Clause))
    clause.is_negated = accept(&word.start, word.end, b"!")
    cdef Span comparison = span(find_comparison(word), word.end)
    if word.start < comparison.start < word.end and comparison.start[-1] == c'!':
        return error_at(comparison.start - 1, b"the comparisons are =, <, <=, > and >=; join two with | for any other")
    cdef Span before = span(word.start, comparison.start)
    cdef Span name = take_until(&before, c':')
    cdef Span value = span(before.start, word.end)
    cdef int position = word_number(position_names(), span_of(b"mate") if is_named(word, b"checkmate") else word)
    if position >= 0:
        clause.kind = <ClauseKind>(<int>CHECK_CLAUSE + position)
        return no_error()
    if is_named(name, b"balance"):
        clause.kind, comparison.start = BALANCE_CLAUSE, name.end
        return parse_comparison(clause, comparison, -MAX_BALANCE, MAX_BALANCE, b"write it as in balance<=-3")
    if is_named(name, b"ply"):
        clause.kind, comparison.start = PLY_CLAUSE, name.end
        return parse_comparison(clause, comparison, 0, MAX_PLIES, b"write it as in ply>=40, with at most 20000")
    if is_named(name, b"move"):
        clause.kind = MOVES_CLAUSE
        return parse_moves(pattern, clause, value)
    if is_named(name, b"motif"):
        clause.kind = MOTIF_CLAUSE
        return parse_motif(clause, value)
    if is_named(name, b"castled"):
        clause.kind = CASTLED_CLAUSE
        return parse_castled(clause, value)
    cdef Color turn = color_named(value if is_named(name, b"turn") else word)
    if turn != EITHER_SIDE:
        clause.kind, clause.bits = TURN_CLAUSE, turn
        return no_error()
    if is_named(name, b"turn"):
        return error_at(word.start, b"the side to move is turn:white or turn:black")
    return parse_men(pattern, clause, word, name)
