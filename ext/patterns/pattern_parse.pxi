# Reading the text of a pattern. docs/patterns.md gives the syntax.

cdef enum:
    MAX_WRITTEN_TERMS = MAX_TERMS - 12  # which leaves room for those of a material balance


cdef int typed_space_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of the white space at `at`, or 0. An East Asian keyboard's counts too."""
    return 3 if starts_with(at, end, b"\xe3\x80\x80") else space_size(at, end)


cdef void skip_typed_spaces(Span* text) noexcept nogil:
    while size_of(text[0]) and typed_space_size(text.start, text.end):
        text.start += typed_space_size(text.start, text.end)


cdef Span take_word(Span* text) noexcept nogil:
    """Take the text up to a space or a bar, and step over the spaces on both sides of it."""
    skip_typed_spaces(text)
    cdef Span word = span(text.start, text.start)
    while word.end < text.end and word.end[0] != c'|' and not typed_space_size(word.end, text.end):
        word.end += max(utf8_size(word.end, text.end), 1)
    text.start = word.end
    skip_typed_spaces(text)
    return word


cdef bint holds_only_at_the_end(const Pattern* pattern, const Clause* clause) noexcept nogil:
    if clause.is_negated:
        return False
    if clause.kind == MOVES_CLAUSE:
        return pattern.moves[clause.end - 1].sign == c'#'
    if clause.kind == MOTIF_CLAUSE:
        return clause.bits & mate_motifs() != 0
    return clause.kind in (MATE_CLAUSE, STALEMATE_CLAUSE)


cdef PatternError simplify_last(Pattern* pattern, Cursor at) noexcept nogil:
    """Say what can be said of the last clause by a term, the turn or the move, and drop it if that is all of it.

    It must have no alternative.
    """
    cdef const Clause* clause = &pattern.clauses[pattern.clause_count - 1]
    cdef Bitboard area = clause.area
    cdef bint is_whole = False
    cdef size_t index
    if clause.kind == MEN_CLAUSE:
        is_whole = clause.first == clause.end
        for index in range(clause.first, clause.end):
            if index == clause.first or pattern.properties[index - 1].is_last:
                area |= pattern.properties[index].area
        if is_whole or clause.least:
            add_term(pattern, clause.bits, area, clause.least, clause.most if is_whole else 64)
    elif clause.kind == TURN_CLAUSE:
        if pattern.turn != EITHER_SIDE:
            return error_at(at, b"the side to move is given once, as turn:white or turn:black")
        pattern.turn, is_whole = clause.bits ^ clause.is_negated, True
    elif clause.kind == MOVES_CLAUSE and not clause.is_negated:
        if pattern.move.kinds:
            return error_at(at, b"a pattern has one move; join a series with commas, or give several patterns")
        pattern.move = pattern.moves[clause.first]
        is_whole = clause.end == clause.first + 1 and not pattern.move.sign
    pattern.clause_count -= is_whole
    return no_error()


cdef PatternError parse_alternatives(Pattern* pattern, Span word, Span* rest) noexcept nogil:
    """Read a term, and any others that bars join to it."""
    cdef size_t first = pattern.clause_count
    cdef bint all_need_no_moves = True
    cdef Clause* clause
    cdef PatternError error
    while True:
        if pattern.clause_count == MAX_CLAUSES:
            return error_at(word.start, b"there are too many terms")
        if not size_of(word):
            return error_at(word.start, b"| needs a term on each side, as in mate|stalemate")
        clause = &pattern.clauses[pattern.clause_count]
        error = parse_term(pattern, clause, word)
        if error.reason:
            return error
        pattern.clause_count += 1
        pattern.is_about_move |= clause.kind in (MOVES_CLAUSE, MOTIF_CLAUSE)
        all_need_no_moves &= holds_only_at_the_end(pattern, clause)
        clause.has_alternative = accept(&rest.start, rest.end, b"|")
        if not clause.has_alternative:
            break
        word = take_word(rest)
    pattern.needs_no_moves_left |= all_need_no_moves
    return simplify_last(pattern, word.start) if pattern.clause_count == first + 1 else no_error()


cdef PatternError parse_pattern(Pattern* pattern, Span text) noexcept nogil:
    """Add what the text says to a pattern, which has no terms yet but those of a material balance."""
    cdef size_t max_count = pattern.term_count + MAX_WRITTEN_TERMS
    cdef Span rest = text
    cdef Span word = take_word(&rest)
    cdef bint is_fen = memchr(word.start, c'/', size_of(word)) != NULL
    cdef PatternError error
    if not size_of(word) and not size_of(rest):
        return error_at(text.start, b"it is empty")
    error = parse_partial_placement(pattern, word) if is_fen else parse_alternatives(pattern, word, &rest)
    while size_of(rest) and not error.reason:
        word = take_word(&rest)
        if not (is_fen and size_of(word) and is_ignored_fen_field(word)):
            error = parse_alternatives(pattern, word, &rest)
        if pattern.term_count > max_count:
            error = error_at(word.start, b"there are too many terms")
    return error
