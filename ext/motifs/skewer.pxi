# A skewer: a piece is attacked along a line and steps aside, and a cheaper man behind it is taken.

cdef bint wins_man_behind(const Replay* game, Move move, Square front, Move capture) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Square attacker = origin_of(capture)
    cdef Square behind = target_of(capture)
    cdef Replay ahead = game[0]
    if not step_ahead(&ahead) or not ahead.board.by_color[us ^ 1] & bit(behind):
        return False
    if worth_on(&ahead.board, front) <= worth_on(&ahead.board, behind):
        return False
    if not is_worth_taking(&ahead.board, front, attacker):
        return False
    if not step_ahead(&ahead) or not step_ahead(&ahead):
        return False
    return settled_balance(&ahead.board, us, behind) - balance_for(&game.board, us) >= 2


cdef bint is_skewer(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef Square front = origin_of(move_ahead(game, 1))
    cdef Move capture = move_ahead(game, 2)
    if likely(not BETWEEN[origin_of(capture)][target_of(capture)] & bit(front)):
        return False
    return wins_man_behind(game, move, front, capture)
