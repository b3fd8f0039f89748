# Searching a game for patterns that hold one after another.

cdef struct Scan:
    Pattern* patterns  # `count` of them for each way
    size_t count
    int ways  # 2 if the patterns are also tried with the colours swapped
    int plies_in_a_row  # for which each must hold
    uint64_t variants  # a bit for each that is searched


cdef inline int first_match(const Scan* scan, int way, Replay* game, bint checks_moves) noexcept nogil:
    """Return the ply at which the last pattern starts to hold, NOT_FOUND or DAMAGED.

    Only standard chess can go unchecked. Then the game's own board is left at the start.
    """
    cdef const Pattern* pattern = scan.patterns + way * scan.count
    cdef const Pattern* last = pattern + scan.count - 1
    cdef int plies_in_a_row = scan.plies_in_a_row
    cdef Color turn = game.board.turn
    cdef int streak = 0
    cdef Placement placement
    cdef size_t ply
    cdef Move move
    copy_placement(&placement, &game.board)
    for ply in range(game.plies + 1):
        move = move_at(game, ply)
        streak = streak + 1 if pattern_holds(pattern, &placement, turn, move) else 0
        if unlikely(streak == plies_in_a_row):
            if pattern == last:
                return ply + 1 - streak
            pattern += 1
            streak = 0
        if checks_moves and not play_next(game):
            break
        if checks_moves and not is_orthodox(&game.board):
            copy_placement(&placement, &game.board)
        else:
            move_placement(&placement, move, turn)
        turn ^= 1
    return DAMAGED if game.is_damaged else NOT_FOUND


cdef int scan_game(const Scan* scan, Span blob, bint is_trusted) noexcept nogil:
    """Return the first ply at which the scan matches in either way, NOT_FOUND or DAMAGED."""
    cdef int earliest = NOT_FOUND
    cdef Replay game
    cdef int way, ply
    for way in range(scan.ways):
        if not open_replay(&game, blob):
            return DAMAGED
        if not scan.variants >> game.board.variant & 1:
            break
        if is_trusted and is_orthodox(&game.board):
            ply = first_match(scan, way, &game, False)
        else:
            ply = first_match(scan, way, &game, True)
        if ply == DAMAGED:
            return DAMAGED
        if ply != NOT_FOUND and (earliest == NOT_FOUND or ply < earliest):
            earliest = ply
    return earliest
