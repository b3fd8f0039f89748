# Moving the men on a board's squares, and keeping nothing else up to date. That is several times as fast as playing.
#
# It is for standard chess only. Any 16 bits are safe as a move, though an illegal one leaves nonsense.

cdef inline Bitboard squares_changed_by(Move move) noexcept nogil:
    if kind_of(move) >= NULL_MOVE:
        return 0
    cdef Bitboard squares = bit(origin_of(move)) | bit(target_of(move)) | bit(victim_square(move))
    return squares | bit(castled_king(move)) | bit(castled_rook(move)) if kind_of(move) == CASTLING else squares


cdef void move_men_unusually(uint8_t* pieces, Move move) noexcept nogil:
    """Make a move of any kind but PLAIN."""
    cdef Color us = color_of(pieces[origin_of(move)])
    if kind_of(move) >= NULL_MOVE:
        return
    pieces[origin_of(move)] = pieces[victim_square(move)] = 0
    if kind_of(move) == CASTLING:
        pieces[castled_king(move)] = piece_of(us, KING)
        pieces[castled_rook(move)] = piece_of(us, ROOK)
    else:
        pieces[target_of(move)] = piece_of(us, promotion_of(move) or PAWN)


cdef void refresh_bitboards(Board* board) noexcept nogil:
    cdef Role role
    cdef Bitboard white, black
    board.by_color[WHITE] = board.by_color[BLACK] = 0
    for role in range(PAWN, KING + 1):
        white = mask_of_64(board.pieces, piece_of(WHITE, role))
        black = mask_of_64(board.pieces, piece_of(BLACK, role))
        board.by_role[role] = white | black
        board.by_color[WHITE] |= white
        board.by_color[BLACK] |= black


cdef inline void move_men(uint8_t* pieces, Move move) noexcept nogil:
    cdef Piece piece = pieces[origin_of(move)]
    if likely(kind_of(move) == PLAIN):
        pieces[origin_of(move)], pieces[target_of(move)] = 0, piece
    else:
        move_men_unusually(pieces, move)


cdef bint may_end_without_moves(const Replay* start) noexcept nogil:
    """Tell whether a game's last position has no legal move, leaving aside castling and en passant."""
    cdef Board board = start.board
    cdef size_t ply
    for ply in range(start.plies):
        move_men(board.pieces, CODED_MOVES[code_at(start.codes, ply)])
    refresh_bitboards(&board)
    board.turn, board.castling_rooks, board.en_passant = board.turn ^ start.plies & 1, 0, NO_EN_PASSANT
    return not has_legal_move(&board)
