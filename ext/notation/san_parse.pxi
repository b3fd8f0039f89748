# Reading an algebraic move's text, strict or loose, in any language. Nothing here looks at a board.

cdef enum:
    ANY_LINE = 8  # no file, or no rank, was given

cdef enum:
    SAN_MOVE
    SAN_KINGSIDE
    SAN_QUEENSIDE
    SAN_NULL
    SAN_BY_FILES  # a pawn's capture such as cxd; `target` is only a file
    SAN_DROP

cdef struct San:
    uint8_t form
    uint8_t role  # NO_ROLE where only the origin square says what moves
    uint8_t origin_file
    uint8_t origin_rank
    uint8_t target
    uint8_t promotion
    uint8_t is_capture
    uint8_t movement  # the row of ORIGINS that holds this move, or NO_MOVEMENT if it needs more thought
    uint8_t style  # SAN_NOTATION, or the long, coordinate or figurine notation that it is in
    uint8_t may_be_bishop  # it starts with a small b and no rank
    int8_t letter_case  # of a piece's letter: 1 for a capital, -1 for a small one, 0 if there is none


cdef Phrases NULL_MOVES


cdef void init_null_moves() noexcept nogil:
    define_phrases(&NULL_MOVES, True, utf8("--, ---, ----, ––, Z0, z0, 0000, @@@@, <>, null, Null, NULL, pass, Pass\0"))


cdef Cursor skip_spaced_dash(Cursor start, Cursor end) noexcept nogil:
    """Skip a dash with space on either side, as in O - O, if one comes next."""
    cdef Cursor near = within(start, end, 12)
    cdef Cursor dash = skip_space(start, near)
    cdef Cursor at = dash
    if not accept_dash(&at, near) or (dash == start and skip_space(at, near) == at):
        return start
    return skip_space(at, near)


cdef Cursor parse_castling_text(Cursor at, Cursor end, San* san, size_t letter_size) noexcept nogil:
    cdef Span letter = span(at, at + letter_size)
    cdef int letters = 1
    cdef Cursor ahead = letter.end
    cdef bint is_spaced = skip_spaced_dash(ahead, end) > ahead
    at = ahead
    while letters < 3:
        if is_spaced and skip_spaced_dash(ahead, end) > ahead:
            ahead = skip_spaced_dash(ahead, end)
        elif accept_dash(&ahead, end):
            ahead = skip_space(ahead, within(ahead, end, 2))  # lines are wrapped after a dash
        if not same_text(letter, span(ahead, within(ahead, end, letter_size))):
            break
        letters += 1
        ahead += letter_size
        at = ahead
    san.form = SAN_KINGSIDE if letters == 2 else SAN_QUEENSIDE
    # 001. and 00. are move numbers.
    cdef bint is_zeros = letter.start[0] == c'0' and at - letter.start == letters
    if is_zeros and (peek(at, end) == c'.' or is_digit(peek(at, end))):
        return NULL
    return at if letters > 1 else NULL


cdef inline int read_file(Cursor* at, Cursor end) noexcept nogil:
    if is_file_letter(peek(at[0], end)):
        at[0] += 1
        return at[0][-1] - c'a'
    # Russian typists reach for the Cyrillic letters that look like a, c and e.
    if accept(at, end, b"\xd0\xb0"):
        return FILE_A
    return FILE_C if accept(at, end, b"\xd1\x81") else FILE_E if accept(at, end, b"\xd0\xb5") else ANY_LINE


cdef inline int read_rank(Cursor* at, Cursor end) noexcept nogil:
    if not is_rank_digit(peek(at[0], end)):
        return ANY_LINE
    at[0] += 1
    return at[0][-1] - c'1'


cdef bint accept_capture_sign(Cursor* at, Cursor end) noexcept nogil:
    """Step over an x, a colon, a multiplication sign in either encoding, or the Cyrillic letter like x."""
    return (
        accept(at, end, b"x") or accept(at, end, b":") or accept(at, end, b"X")
        or accept(at, end, b"\xc3\x97") or accept(at, end, b"\xd7") or accept(at, end, b"\xd1\x85")
    )


cdef Cursor parse_squares(Cursor at, Cursor end, San* san) noexcept nogil:
    """Read what lies between the piece's letter and a promotion: f3, xd5, bd2, 1a5, g1-f3, cxd."""
    san.origin_file = read_file(&at, end)
    san.origin_rank = read_rank(&at, end)
    cdef Cursor origin_end = at
    cdef bint has_origin = san.origin_file != ANY_LINE and san.origin_rank != ANY_LINE
    san.is_capture = accept_capture_sign(&at, end)
    cdef bint has_dash = not san.is_capture and accept_dash(&at, end)
    cdef int file = read_file(&at, end)
    cdef int rank = read_rank(&at, end)
    if file != ANY_LINE and not san.is_capture:
        san.is_capture = accept(&at, end, b":")  # older German print has ed5: and ed:
    if file != ANY_LINE and rank != ANY_LINE:
        san.target = square_at(file, rank)
        if has_origin and san.style == SAN_NOTATION:
            san.style = LONG_NOTATION if san.role or san.is_capture or has_dash else COORDINATE_NOTATION
        if has_dash and not has_origin and san.role == NO_ROLE:
            return NULL
        return at
    if has_origin:  # there is no second square, so the first was the target
        san.target = square_at(san.origin_file, san.origin_rank)
        san.origin_file = san.origin_rank = ANY_LINE
        san.is_capture = accept(&origin_end, end, b":")
        return origin_end
    if san.role > PAWN or has_dash or ANY_LINE in (file, san.origin_file) or abs(file - san.origin_file) != 1:
        return NULL
    san.form = SAN_BY_FILES
    san.target = file
    return at


cdef Role read_promotion(Cursor* at, Cursor end, int notation) noexcept nogil:
    """Step over Q, =Q, /Q or (Q), and return the role; NO_ROLE if none comes next."""
    cdef Cursor cursor = skip_blanks(at[0], within(at[0], end, 2))
    cdef bint has_bracket = accept(&cursor, end, b"(")
    if has_bracket or accept(&cursor, end, b"=") or accept(&cursor, end, b"/"):
        cursor = skip_blanks(cursor, within(cursor, end, 2 * (peek(at[0], end) == c' ')))
    else:
        cursor = at[0]
    cdef Role role = read_piece(&cursor, end, notation)
    if role == NO_ROLE and notation < DESCRIPTIVE_NOTATION and accept(&cursor, end, b"b"):
        role = BISHOP
    if role == NO_ROLE or (has_bracket and not accept(&cursor, end, b")")):
        return NO_ROLE
    # After a space, the letter may as well start the next move.
    if peek(at[0], end) == c' ' and not has_bracket and peek(cursor, end) > c'+':
        return NO_ROLE
    at[0] = cursor
    return role


cdef Cursor parse_piece_move(Cursor at, Cursor end, San* san, int notation) noexcept nogil:
    """Read what follows the piece's letter, if there is one."""
    cdef int file, rank
    if accept(&at, end, b"@"):
        file = read_file(&at, end)
        rank = read_rank(&at, end)
        san.form = SAN_DROP
        san.role = san.role or PAWN
        san.target = square_at(file, rank) & 63
        return at if ANY_LINE not in (file, rank) else NULL
    at = parse_squares(at, end, san)
    if at == NULL or san.role > PAWN:
        san.movement = san.role
        return at
    if san.form == SAN_BY_FILES or bit(san.target) & BACK_RANKS:
        san.promotion = read_promotion(&at, end, notation)
    elif san.origin_rank == ANY_LINE:
        san.movement = PAWN_CAPTURE if san.is_capture else PAWN_PUSH
    if san.role == NO_ROLE and san.origin_rank != ANY_LINE:
        return at if san.origin_file != ANY_LINE else NULL
    san.role = PAWN
    return at


cdef Cursor parse_numeric(Cursor at, Cursor end, San* san) noexcept nogil:
    """Read a move of correspondence chess: 5254 is e2e4. A fifth digit is from 1 for a queen to 4 for a knight."""
    san.origin_file = read_rank(&at, end)
    san.origin_rank = read_rank(&at, end)
    accept(&at, end, b"-")
    cdef int file = read_rank(&at, end)
    cdef int rank = read_rank(&at, end)
    if ANY_LINE in (san.origin_rank, file, rank):
        return NULL
    san.target = square_at(file, rank)
    san.style = NUMERIC_NOTATION
    if c'1' <= peek(at, end) <= c'5' and bit(san.target) & BACK_RANKS:
        san.promotion = KING if at[0] == c'5' else QUEEN - (at[0] - c'1')
        at += 1
    return NULL if peek(at, end) == c'.' or is_digit(peek(at, end)) else at  # it is a move's number


cdef inline bint accept_null_move(Cursor* at, Cursor end) noexcept nogil:
    """Step over a null move, in any spelling. But --+ is a glyph, and 00001. a number."""
    if starts_with(at[0], end, b"--+") or (starts_with(at[0], end, b"0000") and is_digit(peek(at[0] + 4, end))):
        return False
    return read_phrase(at, end, &NULL_MOVES) > 0


cdef inline San blank_san() noexcept nogil:
    cdef San san
    memset(&san, 0, sizeof(San))
    san.origin_file = san.origin_rank = ANY_LINE
    san.movement = NO_MOVEMENT
    return san


cdef inline size_t castling_letter_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of an O, a zero, or the Cyrillic or the Greek O; else 0."""
    if lower(peek(at, end)) == c'o' or peek(at, end) == c'0':
        return 1
    return 2 if starts_with(at, end, b"\xd0\x9e") or starts_with(at, end, b"\xce\x9f") else 0


cdef Cursor parse_san(Cursor at, Cursor end, San* san, int notation) noexcept nogil:
    """Read the move that starts at `at`, up to any check sign. Return its end, or NULL."""
    cdef Cursor start = at
    cdef uint8_t first = peek(at, end)
    san[0] = blank_san()
    if accept_null_move(&at, end):
        san.form = SAN_NULL
        return at
    if is_rank_digit(first):
        return parse_numeric(at, end, san)
    if castling_letter_size(at, end):
        at = parse_castling_text(at, end, san, castling_letter_size(at, end))
        if at or notation <= DESCRIPTIVE_NOTATION:  # Bulgarian has an O for the bishop
            return at
        at, san.form = start, SAN_MOVE
    san.role = read_piece(&at, end, notation)
    if san.role:
        san.style = FIGURINE_NOTATION if first == 0xE2 else SAN_NOTATION  # as every figurine starts, and no letter
        if is_letter(first) and san.role != PAWN:
            san.letter_case = 1 if first < c'a' else -1
    at = parse_piece_move(at, end, san, notation)
    if at and first == c'b' and notation < DESCRIPTIVE_NOTATION:
        san.may_be_bishop = san.form == SAN_MOVE and not san.promotion and not is_rank_digit(start[1])
    return at
