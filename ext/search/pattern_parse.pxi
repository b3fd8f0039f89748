# Reading the text of a pattern. docs/searching.md gives the syntax.

cdef enum:
    ANY_WHITE_PIECE = 0b1111110
    MAX_WRITTEN_TERMS = MAX_TERMS - 12  # which leaves room for those of a material balance


cdef uint64_t pieces_lettered(uint8_t letter) noexcept nogil:
    """Return a bit for each Piece that a letter stands for; 0 if it is no piece's. A is any piece, and _ none."""
    if letter == c'_':
        return 1
    if lower(letter) == c'a':
        return ANY_WHITE_PIECE << 8 * (letter == c'a')
    return bit(CELL_OF[letter]) if is_letter(letter) and CELL_OF[letter] != NO_CELL else 0


cdef int typed_space_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of the white space at `at`, or 0. An East Asian keyboard's counts too."""
    return 3 if starts_with(at, end, b"\xe3\x80\x80") else space_size(at, end)


cdef Span take_word(Span* text) noexcept nogil:
    while size_of(text[0]) and typed_space_size(text.start, text.end):
        text.start += typed_space_size(text.start, text.end)
    cdef Span word = span(text.start, text.start)
    while word.end < text.end and not typed_space_size(word.end, text.end):
        word.end += max(utf8_size(word.end, text.end), 1)
    text.start = word.end
    return word


cdef PatternError parse_piece_term(Pattern* pattern, Span word) noexcept nogil:
    """Read a term such as Nn:d4,e5, !P:c or P:d>=2."""
    cdef bint is_negated = accept(&word.start, word.end, b"!")
    cdef uint64_t pieces = 0
    cdef Bitboard area
    while pieces_lettered(peek(word.start, word.end)):
        pieces |= pieces_lettered(word.start[0])
        word.start += 1
    if not pieces or not accept(&word.start, word.end, b":"):
        return PatternError(b"a term is piece letters, a colon and squares, as in Nn:d4,e5", word.start)
    cdef Cursor at = word.start
    while at < word.end and at[0] not in b"<=>":
        at += 1
    cdef PatternError error = parse_area(&area, span(word.start, at))
    if error.reason:
        return error
    if at == word.end:
        add_term(pattern, pieces, area, 0 if is_negated else 1, 0 if is_negated else 64)
        return no_error()
    if is_negated:
        return PatternError(b"! means none, so it takes no count", at)
    return parse_count(pattern, pieces, area, span(at, word.end))


cdef PatternError parse_count(Pattern* pattern, uint64_t pieces, Bitboard area, Span text) noexcept nogil:
    """Read the end of a term, such as >=2, and add the term."""
    cdef bint allows_fewer = accept(&text.start, text.end, b"<")
    cdef bint allows_more = not allows_fewer and accept(&text.start, text.end, b">")
    cdef bint allows_equal = accept(&text.start, text.end, b"=")
    cdef Cursor number = text.start
    cdef int count = read_number(&text.start, text.end, 2)
    cdef int least = 0 if allows_fewer else count + (not allows_equal)
    cdef int most = 64 if allows_more else count - (not allows_equal)
    if count < 0 or size_of(text) or not least <= most <= 64:
        return PatternError(b"a count must be a number that a board can meet, as in P:d>=2", number)
    add_term(pattern, pieces, area, least, most)
    return no_error()


cdef uint16_t castling_wings(Span text) noexcept nogil:
    """Return the wings of a MoveTerm for O-O or O-O-O; else 0."""
    cdef size_t index
    for index in range(size_of(text)):
        if text.start[index] != c'-' if index % 2 else text.start[index] not in b"O0":
            return 0
    return 1 if size_of(text) == 5 else 2 if size_of(text) == 3 else 0


cdef PatternError parse_move_term(MoveTerm* term, Span text) noexcept nogil:
    """Read a move such as Nf5, Bxh7, e2e4, e8=Q or O-O. The target is found from the end."""
    cdef PatternError malformed = PatternError(b"expected a move such as Nf5, Bxh7, e2e4, e8=Q or O-O", text.start)
    if size_of(text) and text.end[-1] in b"+#":
        return PatternError(b"a pattern cannot ask for check or mate; the view moves has both", text.end - 1)
    if castling_wings(text):
        term[0] = MoveTerm(1 << CASTLING, 0, 0, castling_wings(text), ALL_SQUARES, 0)
        return no_error()
    cdef bint is_two_squares = size_of(text) == 4 and text.start[1] == text.start[3]
    if is_two_squares and text.start[0] == c'e' and text.start[1] in b"18" and text.start[2] in b"cg":
        term.wings = 1 if text.start[2] == c'c' else 2  # as coordinates write castling
    cdef Role promotion = role_from_letter(text.end[-1] & ~32) if size_of(text) > 2 else <Role>NO_ROLE
    if promotion > PAWN:
        text.end -= 1 + (text.end[-2] == c'=')
    if size_of(text) < 2 or not is_file_letter(text.end[-2]) or not is_rank_digit(text.end[-1]):
        return malformed
    text.end -= 2
    cdef Square target = square_at(text.end[0] - c'a', text.end[1] - c'1')
    cdef Role role = role_from_letter(peek(text.start, text.end))
    text.start += role != NO_ROLE
    cdef int file = read_file(&text.start, text.end)
    cdef int rank = read_rank(&text.start, text.end)
    cdef uint8_t sign = peek(text.start, text.end)
    if size_of(text) != (sign in b"-x@"):
        return malformed
    term.roles = bit(role) if role else <uint64_t>ANY_WHITE_PIECE if ANY_LINE not in (file, rank) else 1 << PAWN
    if term.roles == 1 << PAWN and file == ANY_LINE and sign not in b"x@":
        file = file_of(target)
    term.kinds = bit(promotion) if promotion else term.roles << <int>DROP if sign == c'@' else bit(CASTLING) - 1
    term.kinds |= (term.wings != 0) << CASTLING
    term.victims = 0xFE if sign == c'x' else 0xFF
    term.origins, term.targets = FILE_FILTERS[file] & RANK_FILTERS[rank], bit(target)
    return no_error()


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
            return PatternError(b"expected a piece, a count of squares, _, ? or *", text.start + index)
        stars += letter == c'*'
        squares += squares_meant_by(letter)
    if stars > 1 or squares > 8 or (squares < 8 and not stars):
        return PatternError(b"this rank does not have 8 squares", text.start)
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
            return PatternError(b"a board has 8 ranks", text.start)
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


cdef Color color_named(Span text) noexcept nogil:
    if same_text(text, span_of(b"w")) or same_text(text, span_of(b"white")):
        return WHITE
    return BLACK if same_text(text, span_of(b"b")) or same_text(text, span_of(b"black")) else <Color>EITHER_SIDE


cdef PatternError parse_word(Pattern* pattern, Span word) noexcept nogil:
    cdef Span value = word
    cdef Span name = take_until(&value, c':')
    if same_text(name, span_of(b"move")):
        if pattern.move.kinds:
            return PatternError(b"a pattern has one move; for a series of moves, give several patterns", word.start)
        return parse_move_term(&pattern.move, value)
    cdef bint names_turn = same_text(name, span_of(b"turn"))
    cdef Color turn = color_named(value if names_turn else word)
    if not names_turn and turn == EITHER_SIDE:
        return parse_piece_term(pattern, word)
    if turn == EITHER_SIDE or pattern.turn != EITHER_SIDE:
        return PatternError(b"the side to move is given once, as turn:white or turn:black", word.start)
    pattern.turn = turn
    return no_error()


cdef PatternError parse_pattern(Pattern* pattern, Span text) noexcept nogil:
    """Add what the text says to a pattern that is empty, or has only a material balance."""
    cdef size_t max_count = pattern.count + MAX_WRITTEN_TERMS
    cdef PatternError error = PatternError(b"it is empty", text.start)
    cdef Span word = take_word(&text)
    cdef bint is_fen = memchr(word.start, c'/', size_of(word)) != NULL
    if size_of(word):
        error = parse_partial_placement(pattern, word) if is_fen else parse_word(pattern, word)
    while not error.reason:
        word = take_word(&text)
        if not size_of(word):
            break
        if not (is_fen and is_ignored_fen_field(word)):
            error = parse_word(pattern, word)
        if pattern.count > max_count:
            error = PatternError(b"there are too many terms", word.start)
    return error


cdef void put_pattern_error(Column* message, const char* subject, Span text, PatternError error) noexcept nogil:
    """Add a message of three lines to the column's records: the reason, the text, and a caret under the place."""
    cdef char heading[400]
    cdef size_t column = 0
    cdef Cursor at = text.start
    while at < error.at:
        column += not is_continuation(at[0])
        at += 1
    snprintf(heading, sizeof(heading), b"bad %s at column %zu: %s\n  ", subject, column + 1, error.reason)
    put_record(message, heading, strlen(heading))
    while size_of(text):
        put_record(message, text.start if text.start[0] > c' ' else span_of(b" ").start, 1)
        text.start += 1
    put_record(message, b"\n  ", 3)
    for _ in range(column):
        put_record(message, b" ", 1)
    put_record(message, b"^", 1)
