# A discovered attack: a man steps off a line, and the one behind it gives check, or wins material along that line.

cdef bint wins_along_opened_line(const Replay* game, const Past* past, Move move, Move capture) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Square victim = target_of(capture)
    cdef Replay ahead = game[0]
    if kind_of(move) == CASTLING or target_of(move) in (origin_of(capture), victim):
        return False
    if target_of(move_ahead(game, 1)) == victim:  # then the capture only takes back
        return False
    if not step_ahead(&ahead) or not attacks_square(&ahead.board, origin_of(capture), victim):
        return False
    # Lines to pawns open all the time. It takes a check to make a tactic of that.
    if role_of(ahead.board.pieces[victim]) == PAWN and not is_in_check(&ahead.board, us ^ 1):
        return False
    cdef int taken_back = min(points_won(past, 1), worth_on(&game.board, target_of(move)))  # which is no gain
    return step_ahead(&ahead) and capture_wins(&ahead, balance_for(&game.board, us) + taken_back)


cdef bint is_discovered_attack(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Move capture = move_ahead(game, 2)
    if is_discovered_check(game, move):
        return True
    if likely(not BETWEEN[origin_of(capture)][target_of(capture)] & bit(origin_of(move))):
        return False
    if not board.by_color[board.turn ^ 1] & bit(target_of(capture)):
        return False
    return wins_along_opened_line(game, past, move, capture)
