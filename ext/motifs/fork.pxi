# A fork: a man attacks two pieces that are worth taking, and cannot simply be taken itself.

cdef Bitboard forked_pieces(const Board* board, Square forker) noexcept nogil:
    """Return the pieces of the side to move that a man attacks, and that are dearer than it or undefended."""
    cdef Bitboard targets = attacks_of(board.pieces[forker], forker, occupied_squares(board))
    cdef Bitboard forked = 0
    cdef Square target
    targets &= board.by_color[board.turn] & ~board.by_role[PAWN]
    if not more_than_one(targets):
        return 0
    while targets:
        target = pop_square(&targets)
        if worth_on(board, target) > worth_on(board, forker):
            forked |= bit(target)
        elif not is_defended_against(board, target, forker):
            if not attacks_of(board.pieces[target], target, occupied_squares(board)) & bit(forker):
                forked |= bit(target)
    return forked


cdef bint fork_works(const Replay* game, Square forker) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Replay ahead = game[0]
    cdef Move move
    cdef int turn
    if not step_ahead(&ahead):
        return False
    cdef Bitboard forked = forked_pieces(&ahead.board, forker)
    if not more_than_one(forked) or loss_on(&ahead.board, forker):
        return False
    if ahead.ply == ahead.plies:
        return captured_by(&game.board, move_ahead(game, 0)) <= PAWN and has_legal_move(&ahead.board)
    for turn in range(2):
        move = move_ahead(&ahead, 0)
        if not step_ahead(&ahead):
            return False
        if forked & bit(origin_of(move)):
            forked ^= bit(origin_of(move)) | bit(target_of(move))
        move = move_ahead(&ahead, 0)
        if not step_ahead(&ahead):
            return False
        if forked & bit(target_of(move)):
            if settled_balance(&ahead.board, us, target_of(move)) - balance_for(&game.board, us) > 0:
                return True
            forked ^= bit(target_of(move))
    return False


cdef bint is_fork(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Role role = promotion_of(move) or role_of(board.pieces[origin_of(move)])
    cdef Square target = target_of(move)
    cdef Bitboard reach = PAWN_ATTACKS[board.turn][target] if role == PAWN else EMPTY_BOARD_ATTACKS[role][target]
    if role == KING or not more_than_one(reach & board.by_color[board.turn ^ 1] & ~board.by_role[PAWN]):
        return False
    return fork_works(game, target)
