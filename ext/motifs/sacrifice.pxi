# A sacrifice: a man is offered and taken, and the mover's next move does not win the material back.

cdef enum:
    LEAST_SACRIFICE = 2


cdef bint gives_up_material(const Replay* game, const Past* past, Move move, Square offered) noexcept nogil:
    cdef Color us = game.board.turn
    cdef Replay ahead = game[0]
    cdef int lead = balance_for(&game.board, us)
    cdef int gained = 0
    cdef int before = lead
    cdef int back
    for back in range(2):
        gained += points_won(past, 2 * back + 2) - points_won(past, 2 * back + 1)
        before = min(before, lead - gained)
    if not (step_ahead(&ahead) and step_ahead(&ahead)) or balance_for(&ahead.board, us) > before - LEAST_SACRIFICE:
        return False
    if not step_ahead(&ahead) or balance_for(&ahead.board, us) > before - LEAST_SACRIFICE:
        return False
    return True


cdef bint is_sacrifice(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Square offered = target_of(move_ahead(game, 1))
    cdef Piece piece = board.pieces[origin_of(move) if offered == target_of(move) else offered]
    if worth_of(role_of(piece)) - worth_on(board, target_of(move)) < LEAST_SACRIFICE:
        return False
    return gives_up_material(game, past, move, offered)
