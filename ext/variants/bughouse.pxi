# Bughouse: crazyhouse on two boards, where a captured piece goes to the captor's partner.
# pgn/movetext/bughouse_match.pxi plays the boards together.

cdef inline Piece piece_sent_by(const Board* before, Move move) noexcept nogil:
    """Return the piece that a move sends to the partner, or 0. It keeps its colour, which is the partner's."""
    return piece_of(before.turn ^ 1, pocketed_role(before, move)) if pocketed_role(before, move) else 0


cdef void receive_piece(Board* board, Piece piece) noexcept nogil:
    # Only a damaged blob can send more than there are.
    if piece and pocketed_pieces(board) < MAX_PIECES:
        board.pockets[piece] += 1
        refresh_variant_key(board)


cdef void define_bughouse() noexcept nogil:
    cdef Rules* rules = begin_rules(BUGHOUSE, b"bughouse", b"Bughouse", b"bughouse bughousechess bug")
    rules.has_pockets = True
    rules.has_partner = True
    rules.side_effects = update_pocket_and_promoted
