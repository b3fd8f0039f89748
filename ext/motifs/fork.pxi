# A fork: a man that cannot simply be taken attacks two pieces that are worth taking, and something comes of it.

cdef enum:
    FORK_MOVES = 2  # it must pay within so many more moves, which leaves time for a check in between


cdef Bitboard forked_pieces(const Board* board, Square forker, Bitboard attacked) noexcept nogil:
    """Return the attacked pieces that are dearer than the forker, or are undefended and do not attack it."""
    cdef Bitboard forked = 0
    cdef Square square
    while attacked:
        square = pop_square(&attacked)
        if worth_on(board, square) > worth_on(board, forker):
            forked |= bit(square)
        elif not is_defended_against(board, square, forker) and not attacks_square(board, square, forker):
            forked |= bit(square)
    return forked


cdef bint fork_pays(Replay* ahead, Bitboard forked, int lead) noexcept nogil:
    """Play on from a fork. Tell whether its side mates, or takes a forked piece and is left with more than `lead`."""
    cdef Color us = ahead.board.turn ^ 1
    cdef Move reply, move
    for _ in range(FORK_MOVES):
        reply, move = move_ahead(ahead, 0), move_ahead(ahead, 1)
        if not (step_ahead(ahead) and step_ahead(ahead)):
            return False
        if forked & bit(origin_of(reply)):
            forked ^= bit(origin_of(reply)) | bit(target_of(reply))
        if forked & bit(target_of(move)) and settled_balance(&ahead.board, us, target_of(move)) > lead:
            return True
        if has_ended_in_mate(ahead):
            return True
        forked &= ~bit(target_of(move))
    return False


cdef bint fork_works(const Replay* game, Move move, Bitboard attacked) noexcept nogil:
    cdef Square forker = target_of(move)
    cdef Replay ahead = game[0]
    if not step_ahead(&ahead):
        return False
    cdef Bitboard forked = forked_pieces(&ahead.board, forker, attacked)
    if not more_than_one(forked) or loss_on(&ahead.board, forker):
        return False
    if ahead.ply == ahead.plies:
        # The opponent has resigned, it seems. A rook's or queen's fork is too often parried to be taken on trust.
        return role_of(ahead.board.pieces[forker]) <= BISHOP and has_legal_move(&ahead.board)
    return fork_pays(&ahead, forked, balance_for(&game.board, game.board.turn))


cdef bint is_fork(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Role role = role_after(board, move)
    cdef Square forker = target_of(move)
    cdef Bitboard pieces = board.by_color[board.turn ^ 1] & ~board.by_role[PAWN]
    cdef Bitboard attacked = reach_of(piece_of(board.turn, role), forker) & pieces
    if likely(not more_than_one(attacked)) or role == KING:
        return False
    attacked = in_plain_sight(attacked, forker, occupied_squares(board) & ~bit(origin_of(move)))
    return unlikely(more_than_one(attacked)) and fork_works(game, move, attacked)
