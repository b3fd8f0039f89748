# Finding where one pattern holds in a game, for some plies in a row.

cdef struct Streaks:
    # What is wanted. A set that is NULL allows any ply.
    size_t length
    const Plies* may_hold
    const Plies* may_start
    bint stops_at_first
    bint may_go_on  # a streak that has had an allowed start needs no other
    # Gets each ply from which the pattern holds for that long.
    Plies* starts
    # The streak so far.
    size_t since
    size_t end


cdef inline bint may_hold_at(const Streaks* streaks, size_t ply) noexcept nogil:
    return streaks.may_hold == NULL or has_ply(streaks.may_hold, ply)


cdef inline bint extend_streak(Streaks* streaks, size_t ply) noexcept nogil:
    """Note that the pattern holds at a ply, and tell whether the search is over."""
    streaks.since, streaks.end = (streaks.since if streaks.end == ply else ply), ply + 1
    if streaks.end - streaks.since < streaks.length:
        return False
    cdef size_t start = streaks.end - streaks.length
    if streaks.may_start and not has_ply(streaks.may_start, start):
        if not (streaks.may_go_on and start > streaks.since and has_ply(streaks.starts, start - 1)):
            return False
    add_ply(streaks.starts, start)
    return streaks.stops_at_first


cdef bint play_for_streaks(Streaks* streaks, const Pattern* pattern, const Replay* start) noexcept nogil:
    """Test each position of a game of any variant. Return false if it is damaged."""
    cdef GameSoFar so_far
    cdef size_t ply
    begin_game_so_far(&so_far, start)
    for ply in range(start.plies + 1):
        if not play_on_to(&so_far, ply):
            return False
        if may_hold_at(streaks, ply) and pattern_holds(pattern, &so_far) and extend_streak(streaks, ply):
            break
    return True


cdef inline bint holds_beyond_counters(
    const Pattern* pattern, size_t counted, Board* men, GameSoFar* so_far, size_t ply
) noexcept nogil:
    """Test the rest of a pattern at a ply. On `men`, only they have moved. The game is played only if it must be."""
    if pattern.turn == (men.turn ^ ply ^ 1) & 1:
        return False
    if pattern.move.kinds and not move_fits(&pattern.move, men.pieces, move_at(&so_far.game, ply)):
        return False
    if pattern.clause_count:
        return (
            play_on_to(so_far, ply)
            and terms_hold(pattern, counted, &so_far.game.board)
            and clauses_hold(pattern, so_far)
        )
    if counted < pattern.term_count:
        refresh_bitboards(men)
    return terms_hold(pattern, counted, men)


cdef bint count_for_streaks(
    Streaks* streaks, const Pattern* pattern, const Counters* counters, const Replay* start, bint has_usual_start
) noexcept nogil:
    """Do as `play_for_streaks` in standard chess, moving only the men, and giving up once there is no hope."""
    cdef Counts counts = counters.at_usual_start if has_usual_start else counts_on_board(counters, start.board.pieces)
    cdef Counts least = counters.least
    cdef uint64_t most = counters.most_of_terms
    cdef Cursor codes = start.codes
    cdef size_t plies = start.plies
    cdef size_t ply = 0
    cdef Board men = start.board
    cdef GameSoFar so_far
    begin_game_so_far(&so_far, start)
    while True:
        if unlikely(guards_within(counts.terms, least.terms, most) == GUARD_BITS) and may_hold_at(streaks, ply):
            if holds_beyond_counters(pattern, counters.terms, &men, &so_far, ply) and extend_streak(streaks, ply):
                return True
            if so_far.game.is_damaged:
                return False
        if unlikely(ply == plies) or unlikely(guards_at_least(counts.supplies, least.supplies) != GUARD_BITS):
            return True
        counts = count_move(counters, counts, men.pieces, CODED_MOVES[code_at(codes, ply)])
        ply += 1


cdef inline bint find_streaks(
    Streaks* streaks, const Pattern* pattern, const Counters* counters, const Replay* start, bint has_usual_start
) noexcept nogil:
    """Add to the starts of the streaks. Return false if the game is found to be damaged."""
    streaks.since = streaks.end = 0
    if not is_orthodox(&start.board):
        return play_for_streaks(streaks, pattern, start)
    if pattern.needs_no_moves_left and not may_end_without_moves(start):
        return True
    if pattern.clause_count and counters.terms == 0:  # the counts would rule nothing out
        return play_for_streaks(streaks, pattern, start)
    return count_for_streaks(streaks, pattern, counters, start, has_usual_start)
