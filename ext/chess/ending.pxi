# What the last position of a game says about how it ended.

cdef enum Ending:
    NO_ENDING = -1
    CHECKMATE
    STALEMATE
    INSUFFICIENT_MATERIAL
    REPETITION
    FIFTY_MOVES

cdef const char* ENDING_NAMES = b"checkmate stalemate insufficient_material repetition fifty_moves"


cdef inline bint is_checkmate(const Board* board) noexcept nogil:
    return is_in_check(board, board.turn) and not has_legal_move(board)


cdef bint is_insufficient_material(const Board* board) noexcept nogil:
    """Whether neither side could ever mate: one knight alone, or only bishops of one shade."""
    cdef Bitboard army = occupied_squares(board) & ~board.by_role[KING]
    if army == board.by_role[BISHOP]:
        return not army & LIGHT_SQUARES or not army & ~LIGHT_SQUARES
    return army == board.by_role[KNIGHT] and not more_than_one(army)


cdef bint is_third_occurrence(
    const Board* start, const Move* moves, int plies, const Board* last
) noexcept nogil:
    # Two returns to a position take four reversible plies even when both sides pass.
    if last.halfmoves < 4:
        return False
    cdef Board board = start[0]
    cdef uint64_t key = search_key(last)
    cdef int earlier = 0
    cdef int ply
    for ply in range(plies):
        earlier += search_key(&board) == key
        play_unchecked(&board, moves[ply])
    return earlier >= 2


cdef Ending ending_of(const Board* start, const Move* moves, int plies, const Board* last) noexcept nogil:
    if not has_legal_move(last):
        return CHECKMATE if is_in_check(last, last.turn) else STALEMATE
    if is_insufficient_material(last):
        return INSUFFICIENT_MATERIAL
    if is_third_occurrence(start, moves, plies, last):
        return REPETITION
    return FIFTY_MOVES if last.halfmoves >= 100 else NO_ENDING
