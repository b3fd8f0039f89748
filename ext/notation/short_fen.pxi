# A FEN that stops before its castling rights or its en passant square, and the positions that it may stand for.

cdef void put_completions(Column* boards, Board board, bint has_castling_field) noexcept nogil:
    """Add a Board to the column's records for each way to fill in the missing fields."""
    if has_castling_field or not rules_of(&board).has_castling:
        put_en_passant_choices(boards, board)
    else:
        put_castling_choices(boards, board, 0)


cdef void put_castling_choices(Column* boards, Board board, int wing) noexcept nogil:
    """Give the right to no rook, and then to each, on this wing and the later ones. Wings 2 and 3 are Black's."""
    if wing == 4:
        put_en_passant_choices(boards, board)
        return
    cdef Color color = wing // 2
    cdef Bitboard rights = board.castling_rooks
    cdef Bitboard rooks = squares_of(&board, color, ROOK) & wing_of(king_square(&board, color), wing % 2)
    put_castling_choices(boards, board, wing + 1)
    while rooks and squares_of(&board, color, KING) & home_rank(color):
        board.castling_rooks = rights | bit(pop_square(&rooks))
        put_castling_choices(boards, board, wing + 1)


cdef void put_en_passant_choices(Column* boards, Board board) noexcept nogil:
    """Add the board with no such square, and with each on which a double step could just have allowed a capture."""
    cdef Square target
    cdef int file
    board.is_chess960 |= standard_castling_rooks(&board) != board.castling_rooks
    put_record(boards, &board, sizeof(Board))
    for file in range(8):
        target = square_at(file, 2 if board.turn == BLACK else 5)
        board.en_passant = NO_EN_PASSANT
        if allows_en_passant(&board, target):
            board.en_passant = target
            put_record(boards, &board, sizeof(Board))


cdef inline bint omits_pockets_or_checks(const Board* board, ParsedFen parsed) noexcept nogil:
    """Tell whether a FEN stands for any pockets or check counts."""
    cdef const Rules* rules = rules_of(board)
    return rules.has_pockets and not parsed.has_pockets or rules.counts_checks and not parsed.has_checks
