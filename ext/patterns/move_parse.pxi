# Reading the moves of a `move:` term.

cdef uint16_t castling_wings(Span text) noexcept nogil:
    """Return the wings of a MoveTerm for O-O or O-O-O; else 0."""
    cdef size_t index
    for index in range(size_of(text)):
        if text.start[index] != c'-' if index % 2 else text.start[index] not in b"O0":
            return 0
    return QUEEN_WING if size_of(text) == 5 else KING_WING if size_of(text) == 3 else 0


cdef bint read_move_to_square(MoveTerm* term, Span text) noexcept nogil:
    """Read a move such as Nf5, Bxh7, Axf7, e2e4 or e8=Q. The target is found from the end."""
    cdef bint is_two_squares = size_of(text) == 4 and text.start[1] == text.start[3]
    if is_two_squares and text.start[0] == c'e' and text.start[1] in b"18" and text.start[2] in b"cg":
        term.wings = QUEEN_WING if text.start[2] == c'c' else KING_WING  # as coordinates write castling
    cdef Role promotion = role_from_letter(text.end[-1] & ~32) if size_of(text) > 2 else <Role>NO_ROLE
    if promotion > PAWN:
        text.end -= 1 + (text.end[-2] == c'=')
    if size_of(text) < 2 or not is_file_letter(text.end[-2]) or not is_rank_digit(text.end[-1]):
        return False
    text.end -= 2
    cdef Square target = square_at(text.end[0] - c'a', text.end[1] - c'1')
    cdef Role role = role_from_letter(peek(text.start, text.end))
    cdef bint is_any_man = peek(text.start, text.end) == c'A'
    text.start += role != NO_ROLE or is_any_man
    cdef int file = read_file(&text.start, text.end)
    cdef int rank = read_rank(&text.start, text.end)
    cdef uint8_t sign = peek(text.start, text.end)
    if size_of(text) != (sign in b"-x@"):
        return False
    term.roles = bit(role) if role else <uint64_t>ANY_ROLE if is_any_man or ANY_LINE not in (file, rank) else 1 << PAWN
    if term.roles == 1 << PAWN and file == ANY_LINE and sign not in b"x@":
        file = file_of(target)
    term.kinds = bit(promotion) if promotion else term.roles << <int>DROP if sign == c'@' else bit(CASTLING) - 1
    term.kinds |= (term.wings != 0) << CASTLING
    term.victims = 0xFE if sign == c'x' else 0xFF
    term.origins, term.targets = FILE_FILTERS[file] & RANK_FILTERS[rank], bit(target)
    return True


cdef bint read_move_to_anywhere(MoveTerm* term, Span text) noexcept nogil:
    """Read a move with no target, such as Q, Qx, QxR, ex, N@ or =N. A, or no letter, is any man."""
    cdef Role role = role_from_letter(peek(text.start, text.end))
    text.start += role != NO_ROLE or peek(text.start, text.end) == c'A'
    cdef int file = read_file(&text.start, text.end)
    cdef bint captures = accept(&text.start, text.end, b"x")
    cdef Role victim = role_from_letter(peek(text.start, text.end)) if captures else <Role>NO_ROLE
    text.start += victim != NO_ROLE
    cdef bint drops = not captures and accept(&text.start, text.end, b"@")
    cdef bint promotes = not drops and role <= PAWN and accept(&text.start, text.end, b"=")
    cdef Role promotion = role_from_letter(peek(text.start, text.end) & ~32) if promotes else <Role>NO_ROLE
    text.start += promotion > PAWN
    term.roles = bit(role) if role else 1 << PAWN if file != ANY_LINE else <uint64_t>ANY_ROLE
    term.victims = bit(victim) if victim else 0xFE if captures else 0xFF
    term.origins, term.targets, term.wings = FILE_FILTERS[file], ALL_SQUARES, QUEEN_WING | KING_WING
    if drops:
        term.kinds = term.roles << <int>DROP
    elif promotes:
        term.kinds = bit(promotion) if promotion else bit(CASTLING) - bit(KNIGHT)
    else:
        term.kinds = bit(CASTLING) - 1 if role or captures else 0xFFFF ^ bit(NULL_MOVE)
    return not size_of(text) and (captures or file == ANY_LINE)


cdef PatternError parse_move(MoveTerm* term, Span text) noexcept nogil:
    memset(term, 0, sizeof(MoveTerm))
    cdef bint is_empty = size_of(text) == 0
    if not is_empty and text.end[-1] in b"+#":
        text.end -= 1
        term.sign = text.end[0]
    term.wings = castling_wings(text)
    if term.wings:
        term.kinds, term.origins = 1 << CASTLING, ALL_SQUARES
    elif is_empty or not (read_move_to_square(term, text) or read_move_to_anywhere(term, text)):
        return error_at(text.start, b"expected a move such as Nf5, Bxh7+, e2e4, e8=Q, O-O, Qx or #")
    return no_error()


cdef PatternError parse_moves(Pattern* pattern, Clause* clause, Span text) noexcept nogil:
    """Read moves that commas separate."""
    cdef PatternError error = no_error()
    cdef Span move = span(text.start, NULL)
    clause.first = pattern.move_count
    while move.end != text.end and not error.reason:
        if pattern.move_count == MAX_MOVE_TERMS:
            return error_at(text.start, b"there are too many moves")
        move = take_until(&text, c',')
        error = parse_move(&pattern.moves[pattern.move_count], move)
        pattern.move_count += 1
    clause.end = pattern.move_count
    return error
