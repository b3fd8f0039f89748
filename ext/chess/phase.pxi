# Opening, middlegame or endgame, by the rule that Lichess uses.

cdef enum Phase:
    OPENING
    MIDDLEGAME
    ENDGAME

cdef enum:
    # The most queens, rooks, bishops and knights, of both sides together, with which each phase starts.
    MIDDLEGAME_PIECES = 10
    ENDGAME_PIECES = 6
    MAX_OPENING_MIXEDNESS = 150


cdef int block_mixedness(int white, int black, int rank) noexcept nogil:
    """Score two by two squares by each side's men in them, and their lower rank, from 1 to 7."""
    if white == 0:
        if black == 2:
            return 8 - rank if rank < 6 else 0
        if black > 2:
            return 10 - rank if rank < 7 else 0
        return 1 + rank if black else 0
    if black == 0:
        if white == 2:
            return rank if rank > 2 else 0
        if white > 2:
            return 2 + rank if rank > 1 else 0
        return 9 - rank
    if white == 1:
        return 5 + <int>abs(4 - rank) if black == 1 else 9 + black - rank
    return 1 + white + rank if black == 1 else 7


cdef int mixedness(const Board* board) noexcept nogil:
    """Return how far the two armies have come to grips."""
    cdef Bitboard block
    cdef int total = 0
    cdef int file, rank
    for rank in range(7):
        for file in range(7):
            block = 0x0303ULL << square_at(file, rank)
            total += block_mixedness(
                popcount(block & board.by_color[WHITE]), popcount(block & board.by_color[BLACK]), rank + 1
            )
    return total


cdef Phase phase_after(Phase earlier, const Board* board) noexcept nogil:
    """Return the phase of a game that has come to this position. A game never goes back to an earlier one."""
    cdef int pieces = popcount(occupied_squares(board) & ~(board.by_role[PAWN] | board.by_role[KING]))
    if pieces <= ENDGAME_PIECES:
        return ENDGAME
    if earlier != OPENING:
        return earlier
    cdef int at_home = min(
        popcount(board.by_color[WHITE] & home_rank(WHITE)), popcount(board.by_color[BLACK] & home_rank(BLACK))
    )
    if pieces <= MIDDLEGAME_PIECES or at_home < 4 or mixedness(board) > MAX_OPENING_MIXEDNESS:
        return MIDDLEGAME
    return OPENING
