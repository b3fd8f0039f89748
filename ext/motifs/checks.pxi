# Discovered and double checks.

cdef inline bint may_uncover_king(const Board* board, Move move) noexcept nogil:
    """Tell, without playing it, whether a move might open a line to the enemy king."""
    cdef Square king = king_square(board, board.turn ^ 1)
    cdef Bitboard sliders = sliders_in_line(board, king) & board.by_color[board.turn]
    return unlikely(BEYOND[king][origin_of(move)] & sliders != 0) or unlikely(kind_of(move) == EN_PASSANT)


cdef Bitboard checkers_after(const Replay* game) noexcept nogil:
    cdef Replay ahead = game[0]
    if not step_ahead(&ahead):
        return 0
    return attackers_of(&ahead.board, king_square(&ahead.board, ahead.board.turn), game.board.turn)


cdef inline bint is_discovered_check(const Replay* game, Move move) noexcept nogil:
    """Tell whether a move checks only with a man that has not moved."""
    if not may_uncover_king(&game.board, move) or kind_of(move) == CASTLING:
        return False
    cdef Bitboard checkers = checkers_after(game)
    return checkers != 0 and not checkers & bit(target_of(move))


cdef bint is_double_check(const Replay* game, const Past* past, Move move) noexcept nogil:
    return may_uncover_king(&game.board, move) and more_than_one(checkers_after(game))
