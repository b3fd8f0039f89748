# Finding a position by replay. Boards are compared whole, and never by a hash, so there is no false match.

cdef struct WantedPosition:
    Board board
    # What its FEN leaves open.
    bint any_castling
    bint any_en_passant
    bint any_pockets_and_checks


cdef inline WantedPosition wanted_position(const Board* board, ParsedFen parsed) noexcept nogil:
    return WantedPosition(board[0], parsed.fields < 3, parsed.fields < 4, omits_pockets_or_checks(board, parsed))


cdef inline bint is_one_position(const WantedPosition* wanted) noexcept nogil:
    return not (wanted.any_castling or wanted.any_en_passant or wanted.any_pockets_and_checks)


cdef bint is_wanted_position(const Board* board, const WantedPosition* wanted) noexcept nogil:
    cdef const Board* other = &wanted.board
    cdef bint any_castling = wanted.any_castling or board.variant == ANTICHESS  # so that giveaway games are found too
    if board.turn != other.turn or memcmp(board.pieces, other.pieces, 64):
        return False
    if board.castling_rooks != other.castling_rooks and not any_castling:
        return False
    if board.en_passant != other.en_passant and not wanted.any_en_passant:
        return False
    if is_orthodox(board) or is_orthodox(other):
        return is_orthodox(board) and is_orthodox(other)
    return board.variant == other.variant and (
        wanted.any_pockets_and_checks
        or board.promoted == other.promoted
        and board.pockets_are_unknown == other.pockets_are_unknown
        and memcmp(board.pockets, other.pockets, sizeof(board.pockets)) == 0
        and memcmp(board.checks_left, other.checks_left, sizeof(board.checks_left)) == 0
    )


cdef inline Bitboard pawns_at_home(const Board* board) noexcept nogil:
    return squares_of(board, WHITE, PAWN) & rank_squares(1) | squares_of(board, BLACK, PAWN) & rank_squares(6)


cdef inline int next_arrival(Replay* game, const WantedPosition* wanted, Move* following) noexcept nogil:
    """Return the next ply at which a game has the position, NOT_FOUND or DAMAGED. Set the move from it, and play it."""
    cdef Bitboard occupied = occupied_squares(&wanted.board)
    # In chess a captured man never returns, and nor does a pawn to its home.
    cdef int fewest_men = popcount(occupied) if is_orthodox(&wanted.board) else 0
    cdef Bitboard unmoved = pawns_at_home(&wanted.board) if is_orthodox(&wanted.board) else 0
    if game.ply > game.plies:
        return NOT_FOUND
    while occupied_squares(&game.board) != occupied or not is_wanted_position(&game.board, wanted):
        if game.ply == game.plies or popcount(occupied_squares(&game.board)) < fewest_men:
            return NOT_FOUND
        if unmoved & ~game.board.by_role[PAWN]:
            return NOT_FOUND
        if not play_if_undamaged(game, CODED_MOVES[code_at(game.codes, game.ply)]):
            return DAMAGED
        game.ply += 1
    following[0] = move_at(game, game.ply)
    game.ply += 1
    return game.ply - 1 if game.ply > game.plies or play_if_undamaged(game, following[0]) else <int>DAMAGED


cdef int first_arrival(Span blob, const WantedPosition* wanted, Move* following) noexcept nogil:
    cdef Replay game
    return next_arrival(&game, wanted, following) if open_replay(&game, blob) else <int>DAMAGED


cdef bint put_first_arrival(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil:
    cdef Move following = NO_MOVE
    cdef int ply = first_arrival(blob, <const WantedPosition*>wanted, &following)
    if ply >= 0:
        put_line_hit(hits, row, ply, following)
    return ply != DAMAGED


cdef bint put_every_arrival(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil:
    cdef Move following = NO_MOVE
    cdef Replay game
    cdef int ply = 0 if open_replay(&game, blob) else <int>DAMAGED
    while ply >= 0:
        ply = next_arrival(&game, <const WantedPosition*>wanted, &following)
        if ply >= 0:
            put_line_hit(hits, row, ply, following)
    return ply != DAMAGED
