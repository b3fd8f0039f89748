# What a move's text does not say, in one integer, since each stored column costs time. In standard chess that takes
# in what the move destroyed, so the position before it follows from the one after, and one FEN a row is enough.
# The layout is in docs/binary-formats.md.

cdef enum:
    MOVER_DETAIL = 0
    CAPTURED_DETAIL = 1
    KIND_DETAIL = 4
    WIN_DETAIL = 8
    IN_MATCH_DETAIL = 9
    MATCH_PLY_DETAIL = 10
    # In its place, in standard chess:
    EN_PASSANT_DETAIL = 10
    ROOK_FILE_DETAIL = 16
    CASTLING_DETAIL = 19
    HALFMOVES_DETAIL = 35


cdef inline uint64_t details_before(const Board* board, Move move) noexcept nogil:
    """Return the details that every variant has."""
    return board.turn << MOVER_DETAIL | captured_by(board, move) << CAPTURED_DETAIL | kind_of(move) << KIND_DETAIL


cdef struct Undo:
    Square en_passant
    Bitboard castling_rooks
    uint64_t halfmoves


cdef inline uint64_t undo_details(Undo undo, Move move, const Board* after) noexcept nogil:
    """Return the details that `take_back` needs.

    They keep only the rights that were lost and a clock that was reset, so that few values differ.
    """
    cdef Bitboard lost = undo.castling_rooks ^ after.castling_rooks
    return (
        undo.en_passant << EN_PASSANT_DETAIL
        | (file_of(target_of(move)) if kind_of(move) == CASTLING else 0) << ROOK_FILE_DETAIL
        | (lost & 0xFF | lost >> 48) << CASTLING_DETAIL
        | (undo.halfmoves & -<uint64_t>(after.halfmoves == 0)) << HALFMOVES_DETAIL
    )


cdef Move move_with_details(Cursor uci, uint64_t details) noexcept nogil:
    """Return the move that a UCI text and its details stand for. This reads four bytes, whatever they are."""
    cdef unsigned int kind = details >> KIND_DETAIL & 15
    cdef unsigned int file = details >> ROOK_FILE_DETAIL if kind == CASTLING else <uint64_t>uci[2] - c'a'
    cdef Square origin = square_at((uci[0] - c'a') & 7, (uci[1] - c'1') & 7)
    return make_move(origin, square_at(file & 7, (uci[3] - c'1') & 7), kind)


cdef bint take_back(Board* board, Move move, uint64_t details) noexcept nogil:
    """Undo a move by its details. Neither is trusted: if this returns false the board is of no further use."""
    cdef Role captured = details >> CAPTURED_DETAIL & 7
    cdef Bitboard lost = details >> CASTLING_DETAIL
    cdef Color us = board.turn ^ 1
    cdef Square victim = victim_square(move)
    cdef Piece piece
    if kind_of(move) == CASTLING:
        take_piece(board, castled_king(move))
        take_piece(board, castled_rook(move))
        put_piece(board, origin_of(move), piece_of(us, KING))
        put_piece(board, target_of(move), piece_of(us, ROOK))
    elif kind_of(move) != NULL_MOVE:
        piece = take_piece(board, target_of(move))
        put_piece(board, origin_of(move), piece_of(us, PAWN) if promotion_of(move) else piece)
        if captured:
            put_piece(board, victim, piece_of(us ^ 1, captured))
    board.turn = us
    board.fullmoves -= us
    board.en_passant = details >> EN_PASSANT_DETAIL & 63
    board.castling_rooks |= lost & 0xFF | (lost & 0xFF00) << 48
    board.halfmoves = board.halfmoves - 1 if board.halfmoves else details >> HALFMOVES_DETAIL
    return (
        squares_of(board, WHITE, KING) != 0
        and squares_of(board, BLACK, KING) != 0
        and popcount(board.castling_rooks) <= 4
    )


cdef const char* put_fen_before(Column* column, Span uci, Span fen, uint64_t details) noexcept nogil:
    """Take a stored move of standard chess back from the FEN after it. Return what is wrong, or NULL."""
    cdef Board board
    cdef const char* fault = parse_fen(&board, fen, STANDARD).fault
    if fault:
        return fault
    if size_of(uci) < 4 or not take_back(&board, move_with_details(uci.start, details), details):
        return b"the stored move does not lead to it"
    put_fen(column, &board)
    return NULL
