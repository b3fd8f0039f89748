# Searching a game for patterns that hold one after another.

cdef struct Scan:
    Pattern* patterns  # `count` of them for each way
    Counters* counters  # for each pattern
    size_t count
    int ways  # 2 if the patterns are also tried with the colours swapped
    int plies_in_a_row  # for which each must hold
    uint64_t variants  # a bit for each that is searched


cdef int find_streak(const Pattern* pattern, Replay* game, int plies_in_a_row) noexcept nogil:
    """Play on until the pattern has held for long enough, and return the ply at which it began to, or NOT_FOUND."""
    cdef int streak = 0
    while True:
        streak = streak + 1 if pattern_holds(pattern, &game.board, move_at(game, game.ply)) else 0
        if streak == plies_in_a_row:
            return game.ply + 1 - streak
        if not play_next(game):
            return NOT_FOUND


cdef inline int first_match(const Scan* scan, int way, Replay* game) noexcept nogil:
    """Return the ply at which the last pattern starts to hold, NOT_FOUND or DAMAGED. Each move is checked."""
    cdef int ply = NOT_FOUND
    cdef size_t index
    for index in range(scan.count):
        if index and not play_next(game):
            ply = NOT_FOUND
            break
        ply = find_streak(&scan.patterns[way * scan.count + index], game, scan.plies_in_a_row)
        if ply == NOT_FOUND:
            break
    return <int>DAMAGED if game.is_damaged else ply


cdef inline bint holds_beyond_counters(const Pattern* pattern, size_t counted, Replay* game, size_t ply) noexcept nogil:
    """Test the rest of a pattern at a ply. Of the game's board, only the men have moved since its start."""
    if pattern.turn == (game.board.turn ^ ply ^ 1) & 1:
        return False
    if pattern.move.kinds and not move_fits(&pattern.move, game.board.pieces, move_at(game, ply)):
        return False
    if counted < pattern.count:
        refresh_bitboards(&game.board)
    return terms_hold(pattern, counted, &game.board)


cdef int count_to_streak(
    const Pattern* pattern, const Counters* counters, Counts counts, Replay* game, int plies_in_a_row
) noexcept nogil:
    """Do as `find_streak`, moving only the men, and giving up once the pattern is out of reach."""
    cdef Counts least = counters.least
    cdef uint64_t most = counters.most_of_terms
    cdef Cursor codes = game.codes
    cdef size_t plies = game.plies
    cdef size_t ply = game.ply
    cdef size_t since = ply
    cdef size_t streak_end = ply
    while True:
        if unlikely(guards_within(counts.terms, least.terms, most) == GUARD_BITS):
            if holds_beyond_counters(pattern, counters.terms, game, ply):
                since, streak_end = (since if streak_end == ply else ply), ply + 1
                if streak_end - since == <size_t>plies_in_a_row:
                    game.ply = ply
                    return since
        if unlikely(ply == plies) or unlikely(guards_at_least(counts.supplies, least.supplies) != GUARD_BITS):
            return NOT_FOUND
        counts = count_move(counters, counts, game.board.pieces, CODED_MOVES[code_at(codes, ply)])
        ply += 1


cdef inline int first_counted_match(const Scan* scan, int way, Replay* game, bint has_usual_start) noexcept nogil:
    """Do as `first_match` for a game of standard chess, without checking its moves."""
    cdef const Pattern* pattern = &scan.patterns[way * scan.count]
    cdef const Counters* counters = &scan.counters[way * scan.count]
    cdef Counts counts = counters.at_usual_start if has_usual_start else counts_on_board(counters, game.board.pieces)
    cdef int ply = count_to_streak(pattern, counters, counts, game, scan.plies_in_a_row)
    cdef size_t index
    for index in range(1, scan.count):
        if ply == NOT_FOUND or game.ply == game.plies:
            return NOT_FOUND
        counts = counts_on_board(&counters[index], game.board.pieces)
        counts = count_move(&counters[index], counts, game.board.pieces, move_at(game, game.ply))
        game.ply += 1
        ply = count_to_streak(&pattern[index], &counters[index], counts, game, scan.plies_in_a_row)
    return ply


cdef int scan_one_way(const Scan* scan, int way, Span blob) noexcept nogil:
    cdef Replay game
    if not open_replay(&game, blob):
        return DAMAGED
    if not scan.variants >> game.board.variant & 1:
        return NOT_FOUND
    if is_orthodox(&game.board):
        return first_counted_match(scan, way, &game, has_standard_start(blob))
    return first_match(scan, way, &game)


cdef inline int earlier_ply(int ply, int other) noexcept nogil:
    """Of two results of a search by replay, return DAMAGED if either is, and else the earlier that is found."""
    return other if ply == NOT_FOUND or other != NOT_FOUND and other < ply else ply


cdef int scan_game(const Scan* scan, Span blob) noexcept nogil:
    """Return the first ply at which the scan matches in either way, NOT_FOUND or DAMAGED."""
    cdef int ply = NOT_FOUND
    cdef int way
    for way in range(scan.ways):
        ply = earlier_ply(ply, scan_one_way(scan, way, blob))
    return ply
