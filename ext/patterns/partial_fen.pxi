# Reading a board in which only some squares matter, as a pattern's first word.

cdef uint64_t pieces_lettered(uint8_t letter) noexcept nogil:
    """Return a bit for each Piece that a letter stands for; 0 if it is no piece's. A is any piece, and _ none."""
    if letter == c'_':
        return 1
    if lower(letter) == c'a':
        return ANY_ROLE << 8 * (letter == c'a')
    return bit(CELL_OF[letter]) if is_letter(letter) and CELL_OF[letter] != NO_CELL else 0


cdef inline size_t squares_meant_by(uint8_t letter) noexcept nogil:
    if is_rank_digit(letter):
        return letter - c'0'
    return letter != c'*'


cdef PatternError parse_rank(uint8_t* letters, Span text) noexcept nogil:
    """Fill in a rank's eight letters. Digits, ? and one * stand for squares that do not matter, and leave zeros."""
    cdef size_t squares = 0
    cdef size_t stars = 0
    cdef size_t file = 0
    cdef uint8_t letter
    cdef size_t index
    for index in range(size_of(text)):
        letter = text.start[index]
        if not pieces_lettered(letter) and not is_rank_digit(letter) and letter not in b"?*":
            return error_at(text.start + index, b"expected a piece, a count of squares, _, ? or *")
        stars += letter == c'*'
        squares += squares_meant_by(letter)
    if stars > 1 or squares > 8 or (squares < 8 and not stars):
        return error_at(text.start, b"this rank does not have 8 squares")
    for index in range(size_of(text)):
        letter = text.start[index]
        if pieces_lettered(letter):
            letters[file] = letter
        file += 8 - squares if letter == c'*' else squares_meant_by(letter)
    return no_error()


cdef PatternError parse_partial_placement(Pattern* pattern, Span text) noexcept nogil:
    """Read a board as a FEN has it, and add a term for each letter in it."""
    cdef uint8_t letters[64]
    cdef PatternError error
    cdef Span rank
    cdef Bitboard area
    cdef int row, index
    memset(letters, 0, sizeof(letters))
    for row in range(8):
        rank = take_until(&text, c'/')
        error = parse_rank(&letters[8 * row], rank)
        if error.reason:
            return error
        if (rank.end == text.end) != (row == 7):
            return error_at(text.start, b"a board has 8 ranks")
    for index in range(64):
        area = mask_of_64(letters, letters[index])
        if letters[index] and lsb(area) == index:
            add_term(pattern, pieces_lettered(letters[index]), flip_ranks(area), popcount(area), 64)
    return no_error()


cdef bint is_ignored_fen_field(Span word) noexcept nogil:
    """Tell whether a word is a FEN's castling rights, en passant square or counter."""
    cdef bint is_number = True
    cdef bint is_rights = True
    cdef size_t index
    for index in range(size_of(word)):
        is_number &= is_digit(word.start[index])
        is_rights &= word.start[index] in b"KQkqABCDEFGH"
    if size_of(word) == 2 and is_file_letter(word.start[0]) and word.start[1] in b"36":
        return True
    return is_number or is_rights or same_text(word, span_of(b"-"))
