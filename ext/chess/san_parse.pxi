# Reading a move's text. Nothing here looks at a board.

cdef enum:
    ANY_LINE = 8  # no file, or no rank, was given

cdef enum:
    SAN_MOVE
    SAN_KINGSIDE
    SAN_QUEENSIDE
    SAN_NULL

cdef struct San:
    uint8_t form
    uint8_t role  # NO_ROLE where only the origin square says what moves
    uint8_t origin_file
    uint8_t origin_rank
    uint8_t target
    uint8_t promotion
    uint8_t is_capture
    uint8_t manner  # the row of ORIGINS that holds this move, or NO_MANNER if it needs more thought


cdef Cursor parse_castling_text(Cursor at, Cursor end, San* san) noexcept nogil:
    cdef uint8_t ring = at[0]
    cdef int rings = 1
    at += 1
    while rings < 3 and peek(at, end) == c'-' and peek(at + 1, end) == ring:
        rings += 1
        at += 2
    san.form = SAN_KINGSIDE if rings == 2 else SAN_QUEENSIDE
    return at if rings > 1 else NULL


cdef Cursor parse_squares(Cursor at, Cursor end, San* san) noexcept nogil:
    """What lies between the piece's letter and a promotion: f3, xd5, bd2, 1a5, g1-f3."""
    cdef Cursor start = at
    if is_file_letter(peek(at, end)):
        san.origin_file = at[0] - c'a'
        at += 1
    if is_rank_digit(peek(at, end)):
        san.origin_rank = at[0] - c'1'
        at += 1
    cdef Cursor origin_end = at
    san.is_capture = peek(at, end) == c'x'
    if san.is_capture or (peek(at, end) == c'-' and at - start == 2):
        at += 1
    if is_file_letter(peek(at, end)) and is_rank_digit(peek(at + 1, end)):
        san.target = square_at(at[0] - c'a', at[1] - c'1')
        return at + 2
    if origin_end - start != 2:
        return NULL
    # There is no second square, so the first was the target.
    san.target = square_at(san.origin_file, san.origin_rank)
    san.origin_file = san.origin_rank = ANY_LINE
    san.is_capture = False
    return origin_end


cdef Cursor parse_promotion(Cursor at, Cursor end, San* san) noexcept nogil:
    cdef Cursor letter = at + (peek(at, end) == c'=')
    if not bit(san.target) & BACK_RANKS or not is_letter(peek(letter, end)):
        return at
    san.promotion = role_from_letter(letter[0] & ~32)
    return letter + 1 if san.promotion else at


cdef Cursor parse_san(Cursor at, Cursor end, San* san) noexcept nogil:
    """Read the move that starts at `at`, up to any check sign. Returns its end, or NULL."""
    memset(san, 0, sizeof(San))
    san.origin_file = san.origin_rank = ANY_LINE
    san.manner = NO_MANNER
    if accept(&at, end, b"--") or accept(&at, end, b"Z0"):
        san.form = SAN_NULL
        return at
    if peek(at, end) == c'O' or peek(at, end) == c'0':
        return parse_castling_text(at, end, san)
    san.role = role_from_letter(peek(at, end))
    at = parse_squares(at + (san.role != NO_ROLE), end, san)
    if at == NULL:
        return NULL
    if san.role > PAWN:
        san.manner = san.role
        return at
    at = parse_promotion(at, end, san)
    if san.role == NO_ROLE and san.origin_rank != ANY_LINE:
        return at if san.origin_file != ANY_LINE else NULL
    san.role = PAWN
    if not bit(san.target) & BACK_RANKS:
        san.manner = PAWN_CAPTURE if san.is_capture else PAWN_PUSH
    return at
