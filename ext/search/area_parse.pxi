# The squares that a pattern's term is about: d4, d, 4, c-f, a1-h8 or a region's name, joined by "," and "&".

cdef struct PatternError:
    const char* reason  # NULL if there is none
    Cursor at

cdef struct Region:
    const char* name
    Bitboard area

cdef enum:
    REGION_COUNT = 9

cdef Region REGIONS[REGION_COUNT]
cdef uint8_t EXPECTED_AREA[256]  # the error, which lists them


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


cdef inline PatternError no_error() noexcept nogil:
    return PatternError(NULL, NULL)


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


cdef PatternError parse_area(Bitboard* area, Span text) noexcept nogil:
    """Read a union of intersections: & binds more tightly than the comma."""
    cdef Bitboard common = ALL_SQUARES
    cdef Bitboard named
    cdef Span name = span(text.start, text.start)
    area[0] = 0
    while True:
        while name.end < text.end and name.end[0] not in b",&":
            name.end += 1
        named = region_named(name) or area_named(name)
        if not named:
            return PatternError(<const char*>&EXPECTED_AREA[0], name.start)
        common &= named
        if peek(name.end, text.end) != c'&':
            area[0] |= common
            common = ALL_SQUARES
        if name.end == text.end:
            return no_error()
        name.start = name.end = name.end + 1
