# What follows a term's colon: d4, d, 4, c-f, a1-h8, or the name of a region or a property, joined by "," and "&".

cdef struct Region:
    const char* name
    Bitboard area

cdef enum:
    REGION_COUNT = 9

cdef Region REGIONS[REGION_COUNT]
cdef uint8_t EXPECTED_AREA[400]  # the error, which lists them


cdef void init_regions() noexcept nogil:
    cdef uint8_t* out = write_text(EXPECTED_AREA, b"expected a square, a file, a rank, a line such as a1-h8, or one of")
    cdef int index
    REGIONS[:] = [
        Region(b"any", ALL_SQUARES),
        Region(b"center", CENTER),
        Region(b"extended_center", area_named(span_of(b"c-f")) & area_named(span_of(b"3-6"))),
        Region(b"queenside", area_named(span_of(b"a-d"))),
        Region(b"kingside", area_named(span_of(b"e-h"))),
        Region(b"white_side", area_named(span_of(b"1-4"))),
        Region(b"black_side", area_named(span_of(b"5-8"))),
        Region(b"light", LIGHT_SQUARES),
        Region(b"dark", ~LIGHT_SQUARES),
    ]
    for index in range(REGION_COUNT):
        out = write_text(write_text(out, b", ") if index else write_text(out, b" "), REGIONS[index].name)
    for index in range(PROPERTY_COUNT):
        out = write_text(write_text(out, b", "), PROPERTIES[index].name)


cdef Bitboard lines_between(const Bitboard* lines, int one, int other) noexcept nogil:
    """Return the squares of these two files or ranks, and of those between them."""
    cdef Bitboard squares = 0
    cdef int line
    for line in range(min(one, other), max(one, other) + 1):
        squares |= lines[line]
    return squares


cdef Bitboard area_named(Span text) noexcept nogil:
    """Return a square, a file or a rank, or all from one to another; 0 if the text is none of these."""
    cdef int file = read_file(&text.start, text.end)
    cdef int rank = read_rank(&text.start, text.end)
    cdef int last_file = file
    cdef int last_rank = rank
    if accept(&text.start, text.end, b"-"):
        last_file = read_file(&text.start, text.end)
        last_rank = read_rank(&text.start, text.end)
    if size_of(text) or file == rank == ANY_LINE:
        return 0
    if (file == ANY_LINE) != (last_file == ANY_LINE) or (rank == ANY_LINE) != (last_rank == ANY_LINE):
        return 0
    if abs(file - last_file) != abs(rank - last_rank) or file == last_file:
        return lines_between(FILE_FILTERS, file, last_file) & lines_between(RANK_FILTERS, rank, last_rank)
    cdef Square first = square_at(file, rank)
    cdef Square last = square_at(last_file, last_rank)
    return bit(first) | BETWEEN[first][last] | bit(last)


cdef Bitboard region_named(Span text) noexcept nogil:
    cdef int index
    for index in range(REGION_COUNT):
        if same_text(text, span_of(REGIONS[index].name)):
            return REGIONS[index].area
    return 0


cdef const Property* property_named(Span text) noexcept nogil:
    cdef int index
    for index in range(PROPERTY_COUNT):
        if same_text(text, span_of(PROPERTIES[index].name)):
            return &PROPERTIES[index]
    return NULL


cdef PatternError unknown_area(Span name) noexcept nogil:
    cdef PatternError error = error_at(name.start, <const char*>&EXPECTED_AREA[0])
    cdef int index
    for index in range(REGION_COUNT):
        suggest(&error, name, b"", REGIONS[index].name)
    for index in range(PROPERTY_COUNT):
        suggest(&error, name, b"", PROPERTIES[index].name)
    return error


cdef PatternError parse_roles(uint32_t* roles, Span* text) noexcept nogil:
    """Read the letters in the brackets of attacked(NB), after the first bracket. Their case does not matter."""
    cdef Role role
    roles[0] = 0
    while not (roles[0] and accept(&text.start, text.end, b")")):
        role = role_from_letter(peek(text.start, text.end) & ~32)
        if not role and lower(peek(text.start, text.end)) != c'a':
            return error_at(text.start, b"expected piece letters and a closing bracket, as in attacked(NB)")
        roles[0] |= bit(role) if role else <uint64_t>ANY_ROLE
        text.start += 1
        accept(&text.start, text.end, b",")
    return no_error()


cdef PatternError parse_area_part(Pattern* pattern, uint32_t pieces, Bitboard* area, Span* text) noexcept nogil:
    """Read one name, perhaps after a "!". Squares narrow the area, and a property is added to the pattern."""
    cdef bint is_negated = accept(&text.start, text.end, b"!")
    cdef Span name = span(text.start, text.start)
    while name.end < text.end and name.end[0] not in b",&(":
        name.end += 1
    text.start = name.end
    cdef Bitboard named = region_named(name) or area_named(name)
    if named:
        area[0] &= ~named if is_negated else named
        return no_error()
    cdef const Property* row = property_named(name)
    if row == NULL:
        return unknown_area(name)
    if not row.pieces & pieces:
        return error_at(name.start, row.misuse)
    if pattern.property_count == MAX_PROPERTY_TERMS:
        return error_at(name.start, b"there are too many properties")
    cdef PropertyTerm* term = &pattern.properties[pattern.property_count]
    term[0] = PropertyTerm(row, ANY_ROLE, is_negated, False, ALL_SQUARES)
    pattern.property_count += 1
    return parse_roles(&term.roles, text) if takes_roles(row) and accept(&text.start, text.end, b"(") else no_error()


cdef PatternError parse_area(Pattern* pattern, Clause* clause, Span text) noexcept nogil:
    """Read a union of intersections into a clause that has its pieces: & binds more tightly than the comma."""
    cdef Bitboard common = ALL_SQUARES
    cdef PatternError error
    clause.first = clause.end = pattern.property_count
    while True:
        error = parse_area_part(pattern, clause.bits, &common, &text)
        if error.reason:
            return error
        if accept(&text.start, text.end, b"&"):
            continue
        if clause.end == pattern.property_count:
            clause.area |= common
        else:
            pattern.properties[clause.end].area = common
            pattern.properties[pattern.property_count - 1].is_last = True
            clause.end = pattern.property_count
        common = ALL_SQUARES
        if not size_of(text):
            return no_error()
        if not accept(&text.start, text.end, b","):
            return error_at(text.start, b"expected a comma or &; only attacked and defended take brackets")
