# A discovered attack: a man steps off a line, and the one behind it gives check or wins material along that line.

cdef bint wins_along_opened_line(const Replay* game, Move move, Move capture) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Square victim = target_of(capture)
    cdef Replay ahead = game[0]
    if kind_of(move) == CASTLING or origin_of(capture) == target_of(move) or target_of(move_ahead(game, 1)) == victim:
        return False
    if not step_ahead(&ahead) or BETWEEN[origin_of(capture)][victim] & occupied_squares(&ahead.board):
        return False
    if not ahead.board.by_color[us ^ 1] & bit(victim) or not step_ahead(&ahead):
        return False
    if not ahead.board.pieces[victim] or not step_ahead(&ahead):
        return False
    return settled_balance(&ahead.board, us, victim) - balance_for(&game.board, us) > 0


cdef bint is_discovered_attack(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef Move capture = move_ahead(game, 2)
    if is_discovered_check(game, move):
        return True
    if likely(not BETWEEN[origin_of(capture)][target_of(capture)] & bit(origin_of(move))):
        return False
    return game.board.by_color[game.board.turn ^ 1] & bit(target_of(capture)) and wins_along_opened_line(game, move, capture)
