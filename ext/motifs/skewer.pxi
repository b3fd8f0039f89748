# A skewer: a piece is attacked along a line and steps aside, and a cheaper piece behind it is won.

cdef bint wins_piece_behind(const Replay* game, Square front, Move capture) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Square behind = target_of(capture)
    cdef Replay ahead = game[0]
    cdef const Board* board = &ahead.board
    if not step_ahead(&ahead) or not attacks_square(board, origin_of(capture), front):
        return False
    if worth_on(board, front) <= worth_on(board, behind) or not is_worth_taking(board, front, origin_of(capture)):
        return False
    return step_ahead(&ahead) and capture_wins(&ahead, balance_for(&game.board, us))


cdef bint is_skewer(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Square front = origin_of(move_ahead(game, 1))
    cdef Move capture = move_ahead(game, 2)
    cdef Bitboard pieces = board.by_color[board.turn ^ 1] & ~board.by_role[PAWN] & ~bit(target_of(move))
    if likely(not BETWEEN[origin_of(capture)][target_of(capture)] & bit(front)):
        return False
    return pieces & bit(target_of(capture)) and wins_piece_behind(game, front, capture)
