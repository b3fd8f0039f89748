# The legal moves that a descriptive text may mean.

cdef const Bitboard QUEENSIDE_HALF = 0x0F0F0F0F0F0F0F0F

cdef enum WingRule:
    BY_START  # the king's knight is the one that started on the king's side
    BY_START_OR_PLACE  # or, as later writers have it, the one that stands there now


cdef Bitboard kingside_pieces_at_start(const Board* start) noexcept nogil:
    """Return the pieces that belong to the king's side. A set-up position shows that for certain only of bishops."""
    cdef Bitboard kingside_pieces = occupied_squares(start) & ~QUEENSIDE_HALF
    if start.is_chess960:
        return kingside_pieces
    return kingside_pieces & ~start.by_role[BISHOP] | start.by_role[BISHOP] & (start.by_color[BLACK] ^ LIGHT_SQUARES)


cdef inline Bitboard kingside_pieces_after(Bitboard kingside_pieces, Move move) noexcept nogil:
    if dropped_by(move):
        return kingside_pieces & ~bit(target_of(move)) | bit(target_of(move)) & ~QUEENSIDE_HALF
    cdef Square origin = target_of(move) if kind_of(move) == CASTLING else origin_of(move)
    cdef Square target = castled_rook(move) if kind_of(move) == CASTLING else target_of(move)
    return kingside_pieces & ~bit(target) | (kingside_pieces >> origin & 1) << target


cdef bint stands_on_wing(const Board* board, Square square, int wing) noexcept nogil:
    """Tell whether a piece is on that half of the board, or nearer to it than its twin."""
    cdef Bitboard twins = squares_of(board, color_of(board.pieces[square]), role_of(board.pieces[square]))
    cdef int toward = 1 if wing == KINGSIDE else -1
    if (file_of(square) >= FILE_E) == (wing == KINGSIDE):
        return True
    while twins:
        if (<int>file_of(square) - <int>file_of(pop_square(&twins))) * toward > 0:
            return True
    return False


cdef inline bint is_at(const DescribedPiece* piece, Square square, Color mover) noexcept nogil:
    return piece.files >> file_of(square) & 1 and piece.rank in (ANY_LINE, rank_of(square) ^ 7 * mover)


cdef bint is_described(
    const DescribedPiece* piece, const Board* board, Square square, Bitboard kingside_pieces, WingRule rule
) noexcept nogil:
    if role_of(board.pieces[square]) != piece.role:
        return False
    if not piece.wing or (kingside_pieces >> square & 1) == (piece.wing == KINGSIDE):
        return True
    return rule == BY_START_OR_PLACE and stands_on_wing(board, square, piece.wing)


cdef bint fits(
    const Descriptive* text, const Board* board, Move move, Bitboard kingside_pieces, WingRule rule
) noexcept nogil:
    cdef Square target = target_of(move)
    cdef Square victim = victim_square(move)
    if text.castling or kind_of(move) >= CASTLING:
        return kind_of(move) == CASTLING and text.castling & (KINGSIDE if is_kingside(move) else QUEENSIDE)
    return (
        is_described(&text.mover, board, origin_of(move), kingside_pieces, rule)
        and is_at(&text.mover, origin_of(move), board.turn)
        and is_described(&text.target, board, victim, kingside_pieces, rule)
        and (is_at(&text.target, target, board.turn) or is_at(&text.target, victim, board.turn))
        and text.promotion in (NO_ROLE, promotion_of(move))  # old books leave the new piece to be seen from later moves
    )


cdef bint deserves_sign(const Board* board, Move move, int sign) noexcept nogil:
    cdef Board after = board[0]
    if sign == EN_PASSANT_SIGN:
        return kind_of(move) == EN_PASSANT
    play_unchecked(&after, move)
    return check_sign(&after) == c'#' if sign == MATE_SIGN else check_sign(&after) != 0


cdef int narrow_by_sign(const Board* board, Move* moves, int count, int sign) noexcept nogil:
    """Keep the moves that deserve the sign, and count them. As in algebraic, a sign that none deserves is ignored."""
    cdef int kept = 0
    cdef int index
    for index in range(count):
        if deserves_sign(board, moves[index], sign):
            moves[kept] = moves[index]
            kept += 1
    return kept or count


cdef int described_moves(
    const Descriptive* text, const Board* board, Bitboard kingside_pieces, WingRule rule, Move* moves
) noexcept nogil:
    """Fill `moves`, which has room for MAX_MOVES, and count them."""
    cdef int count = 0
    cdef int sign = 1
    cdef int index
    if text.null_or_drop:
        moves[0] = text.null_or_drop
        return is_legal_special(board, moves[0])
    for index in range(legal_moves(board, moves, MAX_MOVES)):
        if fits(text, board, moves[index], kingside_pieces, rule):
            moves[count] = moves[index]
            count += 1
    while count > 1 and sign <= text.signs:
        if text.signs & sign:
            count = narrow_by_sign(board, moves, count, sign)
        sign <<= 1
    return count
