# Reading a FEN.

cdef struct ParsedFen:
    const char* fault  # why the text is no position, or NULL
    bint dropped_castling  # it claims a right that has no king or rook to go with it
    bint names_castling_files  # as only FENs of Chess960 do
    bint has_pockets
    bint has_checks
    int fields  # how many of the first four it has

cdef enum:
    PLACEMENT_CELLS = 8 * 9 - 1
    SLASH_CELL = 16
    NO_CELL = 32

cdef uint8_t CELL_OF[256]  # by letter: a Piece, SLASH_CELL or NO_CELL
cdef uint8_t CELLS_IN[256]


cdef inline const char* not_eight_by_eight() noexcept nogil:
    return b"the board is not 8 ranks of 8 squares"


cdef Span next_field(Span* text) noexcept nogil:
    cdef Span field
    field.start = field.end = trimmed(text[0]).start
    while field.end < text.end and field.end[0] > c' ':
        field.end = find_special(field.end + 1, text.end, c' ', c' ')
    text.start = field.end
    return field


cdef void init_placement_letters() noexcept nogil:
    cdef int index
    memset(CELL_OF, NO_CELL, 256)
    memset(CELLS_IN, 1, 256)
    for index in range(16):
        if piece_letters()[index] != c' ':
            CELL_OF[piece_letters()[index]] = index
    for index in range(1, 9):
        CELL_OF[c'0' + index] = 0
        CELLS_IN[c'0' + index] = index
    CELL_OF[<uint8_t>c'/'] = SLASH_CELL


cdef const char* parse_placement(Board* board, Span field) noexcept nogil:
    """Fill the board from a FEN's first field, or return a fault.

    The text is laid out as rows of eight squares and a slash, with no branch on what each letter is.
    """
    cdef uint8_t cells[PLACEMENT_CELLS]
    cdef uint8_t seen = 0
    cdef size_t filled = 0
    cdef uint64_t row
    cdef Bitboard occupied = 0
    cdef Square square
    cdef int rank
    memset(cells, 0, PLACEMENT_CELLS)
    while field.start < field.end and filled < PLACEMENT_CELLS:
        cells[filled] = CELL_OF[field.start[0]]
        seen |= cells[filled]
        filled += CELLS_IN[field.start[0]]
        field.start += 1
    if seen & NO_CELL:
        return b"the board holds a character that is neither a piece nor a count of squares"
    if filled != PLACEMENT_CELLS or size_of(field):
        return not_eight_by_eight()
    for rank in range(8):
        row = load64(cells + 9 * (7 - rank))
        if bytes_equal(row, SLASH_CELL) or (rank and cells[9 * (7 - rank) + 8] != SLASH_CELL):
            return not_eight_by_eight()
        store64(&board.pieces[8 * rank], row)
        occupied |= (top_bits(bytes_below(row, 1)) ^ 0xFF) << (8 * rank)
    while occupied:
        square = pop_square(&occupied)
        put_piece(board, square, board.pieces[square])
    return NULL


cdef Bitboard castling_rook_named(const Board* board, uint8_t letter) noexcept nogil:
    """Return the rook that a castling letter names, or 0.

    K and Q name the outermost rook of a wing; a file's letter names the rook on it.
    """
    cdef Color color = letter >= c'a'
    cdef Square king = king_square(board, color)
    cdef Bitboard rooks = squares_of(board, color, ROOK) & home_rank(color)
    if squares_of(board, color, KING) != bit(king) or not bit(king) & home_rank(color):
        return 0
    if not rules_of(board).has_castling:
        return 0
    if is_file_letter(lower(letter)):
        return rooks & file_squares(lower(letter) - c'a')
    rooks &= wing_of(king, lower(letter) == c'k')
    if not rooks:
        return 0
    return bit(msb(rooks) if lower(letter) == c'k' else lsb(rooks))


cdef void parse_castling(Board* board, Span field, ParsedFen* parsed) noexcept nogil:
    cdef Bitboard rook
    cdef Square king
    cdef uint8_t letter
    if same_text(field, span_of(b"-")):
        return
    while field.start < field.end:
        letter = field.start[0]
        field.start += 1
        if not (is_file_letter(lower(letter)) or lower(letter) == c'k' or lower(letter) == c'q'):
            parsed.fault = b"the castling field is not made of KQkq, file letters or -"
            return
        parsed.names_castling_files |= is_file_letter(lower(letter))
        rook = castling_rook_named(board, letter)
        king = king_square(board, letter >= c'a')
        if rook and not board.castling_rooks & ~rook & wing_of(king, rook > bit(king)):
            board.castling_rooks |= rook
        else:
            parsed.dropped_castling = True


cdef bint allows_en_passant(const Board* board, Square target) noexcept nogil:
    """Tell whether a pawn can have just passed `target`, and can legally be taken there."""
    return (
        rank_of(target) == (2 if board.turn == BLACK else 5)
        and board.pieces[target ^ 8] == piece_of(board.turn ^ 1, PAWN)
        and not (bit(target) | bit(target ^ 24)) & occupied_squares(board)
        and en_passant_origins(board, target) != 0
    )


cdef const char* parse_en_passant(Board* board, Span field) noexcept nogil:
    if not size_of(field) or same_text(field, span_of(b"-")):
        return NULL
    if size_of(field) != 2 or not is_file_letter(field.start[0]) or not is_rank_digit(field.start[1]):
        return b"the en passant field is neither a square nor -"
    cdef Square target = square_at(field.start[0] - c'a', field.start[1] - c'1')
    if allows_en_passant(board, target):
        board.en_passant = target
    return NULL


cdef const char* parse_counters(Board* board, Span text) noexcept nogil:
    cdef int64_t counters[2]
    cdef Span field
    cdef int index
    for index in range(2):
        field = next_field(&text)
        if index == 0 and rules_of(board).counts_checks and parse_checks(board, field):
            field = next_field(&text)
        counters[index] = 0
        if size_of(field) and not same_text(field, span_of(b"-")):
            counters[index] = read_number(&field.start, field.end, 7)
            if size_of(field):
                return b"a move counter is not a number of at most seven digits"
    board.halfmoves = counters[0]
    board.fullmoves = max(counters[1], 1)
    text = trimmed(text)
    if size_of(text) and not (rules_of(board).counts_checks and parse_checks(board, text)):
        return b"there are more than six fields"
    return NULL


cdef ParsedFen parse_fen(Board* board, Span text, int variant) noexcept nogil:
    """Read castling rights as Chess960 does, which takes in standard chess. Two fields are enough.

    `variant` may be SHOWN_VARIANT or ANY_VARIANT.
    """
    cdef ParsedFen parsed
    cdef Span field
    memset(board, 0, sizeof(Board))
    memset(&parsed, 0, sizeof(ParsedFen))
    text = trimmed(text)
    if size_of(text) and text.end[-1] == c';':  # as EPD ends its fields
        text.end -= 1
    field = next_field(&text)
    if unlikely(parse_placement(board, field) != NULL):
        parse_variant_placement(board, field, variant >= 0 and RULES[variant].has_pockets, &parsed)
        if parsed.fault:
            return parsed
    field = next_field(&text)
    if size_of(field) != 1 or (lower(field.start[0]) != c'w' and lower(field.start[0]) != c'b'):
        parsed.fault = b"the side to move, w or b, must follow the board"
        return parsed
    board.turn = lower(field.start[0]) == c'b'
    parsed.has_checks = memchr(text.start, c'+', size_of(text)) != NULL
    parsed.fault = settle_variant(board, variant, parsed)
    cdef Span castling = next_field(&text)
    field = next_field(&text)
    parsed.fields = 2 + (size_of(castling) > 0) + (size_of(field) > 0)
    if not parsed.fault:
        parse_castling(board, castling, &parsed)
    if not parsed.fault:
        parsed.fault = parse_counters(board, text)
    if not parsed.fault:
        parsed.fault = parse_en_passant(board, field)
    board.is_chess960 = variant == CHESS960 or standard_castling_rooks(board) != board.castling_rooks
    if not is_orthodox(board):
        refresh_variant_key(board)
    return parsed


cdef Bitboard standard_castling_rooks(const Board* board) noexcept nogil:
    """Return the castling rights that standard chess allows too."""
    cdef Bitboard rooks = board.castling_rooks & CORNERS
    cdef Color color
    for color in range(2):
        if file_of(king_square(board, color)) != FILE_E:
            rooks &= ~home_rank(color)
    return rooks
