# What a move destroys, in one integer. With it, the position before a move follows from the one after,
# so the stored moves need one FEN a row and not two. Standard chess only. The layout is in docs/storage.md.

cdef enum:
    UNDO_CAPTURED = 16
    UNDO_EN_PASSANT = 19
    UNDO_CASTLING = 25
    UNDO_HALFMOVES = 41

cdef struct Undo:
    uint64_t record
    Bitboard castling_rooks
    uint64_t halfmoves


cdef inline Undo undo_before(const Board* board, Move move) noexcept nogil:
    cdef Undo undo
    undo.record = move | captured_by(board, move) << UNDO_CAPTURED | board.en_passant << UNDO_EN_PASSANT
    undo.castling_rooks = board.castling_rooks
    undo.halfmoves = board.halfmoves
    return undo


cdef inline int64_t undo_record(Undo undo, const Board* after) noexcept nogil:
    """Keeps only the rights that were lost and a clock that was reset, so that most records are small."""
    cdef Bitboard lost = undo.castling_rooks ^ after.castling_rooks
    cdef uint64_t halfmoves = undo.halfmoves if after.halfmoves == 0 else 0
    return undo.record | (lost & 0xFF | lost >> 48) << UNDO_CASTLING | halfmoves << UNDO_HALFMOVES


cdef bint take_back(Board* board, uint64_t record) noexcept nogil:
    """The record is not trusted. If this returns false the board is of no further use."""
    cdef Move move = record & 0xFFFF
    cdef Role captured = record >> UNDO_CAPTURED & 7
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
    board.en_passant = record >> UNDO_EN_PASSANT & 63
    board.castling_rooks |= record >> UNDO_CASTLING & 0xFF | (record >> UNDO_CASTLING & 0xFF00) << 48
    board.halfmoves = board.halfmoves - 1 if board.halfmoves else record >> UNDO_HALFMOVES
    return (
        squares_of(board, WHITE, KING) != 0
        and squares_of(board, BLACK, KING) != 0
        and popcount(board.castling_rooks) <= 4
    )
