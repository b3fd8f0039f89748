# What variants add to a FEN: pockets, promoted pieces and check counts; and which variant they show.

cdef enum:
    MAX_PIECES = 64  # on the board and in the pockets; a match of bughouse starts with as many
    CHECKS_TO_WIN = 3


cdef int pocketed_pieces(const Board* board) noexcept nogil:
    cdef int count = 0
    cdef Piece piece
    for piece in range(16):
        count += board.pockets[piece]
    return count


cdef inline int all_pieces(const Board* board) noexcept nogil:
    return pocketed_pieces(board) + popcount(occupied_squares(board))


cdef const char* parse_pockets(Board* board, Span text) noexcept nogil:
    cdef uint8_t piece
    if size_of(text) + popcount(occupied_squares(board)) > MAX_PIECES:
        return b"there are more than 64 pieces"
    while text.start < text.end and not same_text(text, span_of(b"-")):
        piece = CELL_OF[text.start[0]]
        if piece >= SLASH_CELL or not PAWN <= role_of(piece) <= QUEEN:
            return b"a pocket holds something other than queens, rooks, bishops, knights and pawns"
        board.pockets[piece] += 1
        text.start += 1
    return NULL


cdef void parse_variant_placement(Board* board, Span field, bint expects_pockets, ParsedFen* parsed) noexcept nogil:
    """Read a placement with ~ after a promoted piece, and pockets in brackets or as a ninth rank."""
    cdef uint8_t plain[PLACEMENT_CELLS + 1]
    cdef size_t size = 0
    cdef size_t cell = 0
    cdef int slashes = 0
    cdef Bitboard promoted = 0
    cdef Cursor at = field.start
    while at < field.end and at[0] != c'[' and cell <= PLACEMENT_CELLS and not (at[0] == c'/' and slashes == 7):
        if at[0] == c'~' and size and is_letter(at[-1]):
            promoted |= bit(square_at((cell - 1) % 9 & 7, 7 - (cell - 1) // 9))
        else:
            plain[size] = at[0]
            size += 1
            cell += CELLS_IN[at[0]]
            slashes += at[0] == c'/'
        at += 1
    memset(board, 0, sizeof(Board))
    parsed.fault = parse_placement(board, span(plain, plain + size))
    board.promoted = promoted & ~board.by_role[PAWN] & ~board.by_role[KING]
    if parsed.fault or at == field.end:
        return
    parsed.has_pockets = True
    if at[0] == c'[':
        field.end -= field.end[-1] == c']'
    elif at + 1 == field.end and not expects_pockets or is_digit(peek(at + 1, field.end)):
        parsed.fault = not_eight_by_eight()
        return
    parsed.fault = parse_pockets(board, span(at + 1, field.end))


cdef bint parse_checks(Board* board, Span field) noexcept nogil:
    """Read three-check's field and tell whether it is one: 2+3 checks are left, or Lichess's +1+0 were given."""
    cdef bint counts_given = accept(&field.start, field.end, b"+")
    cdef int64_t white = read_number(&field.start, field.end, 1)
    cdef int64_t black = read_number(&field.start, field.end, 1) if accept(&field.start, field.end, b"+") else -1
    if size_of(field) or not (0 <= white <= CHECKS_TO_WIN and 0 <= black <= CHECKS_TO_WIN):
        return False
    board.checks_left[WHITE] = CHECKS_TO_WIN - white if counts_given else white
    board.checks_left[BLACK] = CHECKS_TO_WIN - black if counts_given else black
    return True


cdef const char* settle_variant(Board* board, int variant, ParsedFen parsed) noexcept nogil:
    """Give a board that has its pieces and its turn a variant, and return why it is no position of that."""
    board.variant = variant
    if variant < 0:
        board.variant = CRAZYHOUSE if parsed.has_pockets else THREE_CHECK if parsed.has_checks else STANDARD
        if board.promoted and not parsed.has_pockets:
            board.variant = BUGHOUSE
    cdef const Rules* rules = rules_of(board)
    if (parsed.has_pockets or board.promoted) and not rules.has_pockets:
        return b"it has pockets or promoted pieces, and the variant has none"
    board.pockets_are_unknown = rules.has_partner and not parsed.has_pockets
    board.checks_left[WHITE] = board.checks_left[BLACK] = CHECKS_TO_WIN if rules.counts_checks else 0
    cdef const char* fault = rules.fault(board)
    if fault and variant == ANY_VARIANT and board.variant == STANDARD:
        for variant in range(HORDE, BUGHOUSE, -1):  # those whose kings are not chess's
            board.variant = variant
            if not RULES[variant].fault(board):
                return NULL
    return fault


cdef uint8_t* write_variant_placement(uint8_t* placement, uint8_t* end, const Board* board) noexcept nogil:
    """Add to the placement that has just been written, and return its new end."""
    cdef uint8_t* out = end + popcount(board.promoted)
    cdef uint8_t* moved = out
    cdef int square = FILE_H
    cdef int color, role
    while moved > end > placement:  # backwards, from h1, to make room for each ~
        end -= 1
        if is_letter(end[0]) and board.promoted & bit(square):
            moved -= 1
            moved[0] = c'~'
        square += 16 if end[0] == c'/' else -CELLS_IN[end[0]]
        moved -= 1
        moved[0] = end[0]
    if not rules_of(board).has_pockets or board.pockets_are_unknown:
        return out
    out = write_text(out, b"[")
    for color in range(2):
        for role in range(QUEEN, NO_ROLE, -1):
            memset(out, piece_letters()[piece_of(color, role)], board.pockets[piece_of(color, role)])
            out += board.pockets[piece_of(color, role)]
    return write_text(out, b"]")


cdef uint8_t* write_checks(uint8_t* out, const Board* board) noexcept nogil:
    if not rules_of(board).counts_checks:
        return out
    out = write_number(write_text(out, b" "), board.checks_left[WHITE])
    return write_number(write_text(out, b"+"), board.checks_left[BLACK])
