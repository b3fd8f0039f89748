# Where the men stand, and nothing else: all that a pattern needs, and twice as fast to move as a Board.

cdef struct Diagram:
    Bitboard squares[16]  # by Piece; 0 has the empty ones
    uint8_t pieces[64]


cdef inline void draw_diagram(Diagram* diagram, const Board* board) noexcept nogil:
    cdef Piece piece
    memcpy(diagram.pieces, board.pieces, 64)
    for piece in range(16):
        diagram.squares[piece] = squares_of(board, color_of(piece), role_of(piece))
    diagram.squares[0] = ~occupied_squares(board)


cdef inline Piece replace_piece(Diagram* diagram, Square square, Piece piece) noexcept nogil:
    cdef Piece replaced = diagram.pieces[square]
    diagram.squares[replaced] ^= bit(square)
    diagram.squares[piece] ^= bit(square)
    diagram.pieces[square] = piece
    return replaced


cdef void shift_special(Diagram* diagram, Move move, Color us) noexcept nogil:
    if kind_of(move) >= NULL_MOVE:
        return
    replace_piece(diagram, origin_of(move), 0)
    replace_piece(diagram, victim_square(move), 0)
    if kind_of(move) == CASTLING:
        replace_piece(diagram, castled_king(move), piece_of(us, KING))
        replace_piece(diagram, castled_rook(move), piece_of(us, ROOK))
    else:
        replace_piece(diagram, target_of(move), piece_of(us, promotion_of(move) or PAWN))


cdef inline void shift(Diagram* diagram, Move move, Color us) noexcept nogil:
    """For standard chess. Safe for any 16 bits, though an illegal move draws nonsense."""
    if likely(kind_of(move) == PLAIN):
        replace_piece(diagram, target_of(move), replace_piece(diagram, origin_of(move), 0))
    else:
        shift_special(diagram, move, us)
