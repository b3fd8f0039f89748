# Where the pieces stand, and nothing else: all that a pattern needs, and twice as fast to move as a Board.

cdef struct Placement:
    Bitboard squares[16]  # by Piece; 0 has the empty ones
    uint8_t pieces[64]


cdef inline void copy_placement(Placement* placement, const Board* board) noexcept nogil:
    cdef Piece piece
    memcpy(placement.pieces, board.pieces, 64)
    for piece in range(16):
        placement.squares[piece] = squares_of(board, color_of(piece), role_of(piece))
    placement.squares[0] = ~occupied_squares(board)


cdef inline Piece replace_piece(Placement* placement, Square square, Piece piece) noexcept nogil:
    cdef Piece replaced = placement.pieces[square]
    placement.squares[replaced] ^= bit(square)
    placement.squares[piece] ^= bit(square)
    placement.pieces[square] = piece
    return replaced


cdef void move_placement_special(Placement* placement, Move move, Color us) noexcept nogil:
    if kind_of(move) >= NULL_MOVE:
        return
    replace_piece(placement, origin_of(move), 0)
    replace_piece(placement, victim_square(move), 0)
    if kind_of(move) == CASTLING:
        replace_piece(placement, castled_king(move), piece_of(us, KING))
        replace_piece(placement, castled_rook(move), piece_of(us, ROOK))
    else:
        replace_piece(placement, target_of(move), piece_of(us, promotion_of(move) or PAWN))


cdef inline void move_placement(Placement* placement, Move move, Color us) noexcept nogil:
    """Make a move of standard chess. Any 16 bits are safe, though an illegal move leaves nonsense."""
    if likely(kind_of(move) == PLAIN):
        replace_piece(placement, target_of(move), replace_piece(placement, origin_of(move), 0))
    else:
        move_placement_special(placement, move, us)
