# Searching a game for patterns that hold one after another, perhaps while a preset does.

cdef enum:
    ALL_WAYS = (1 << MAX_WAYS) - 1

cdef struct PatternSeries:  # `count` patterns for each way of looking at the board, from `first` on
    size_t first
    size_t count
    size_t ways
    int plies_in_a_row  # for which each must hold

cdef struct Scan:
    Pattern* each
    Counters* counters  # for each pattern
    PatternSeries patterns
    PatternSeries preset  # of one pattern; with no ways if there is none
    size_t preset_plies  # for which that must last, unless the game ends first
    size_t wings  # 2 if they are also swapped, which the second half of each series' ways does
    size_t within  # the most plies from the end of one pattern's streak to the start of the next
    uint64_t variants  # a bit for each that is searched
    bint finds_every  # and not only the first match

cdef struct Ways:  # a bit for each that is worth trying
    uint32_t of_patterns
    uint32_t of_preset

cdef struct ScannedGame:
    Replay start
    bint has_usual_start
    const Plies* in_preset  # NULL if there is none


cdef void add_lasting_plies(Plies* lasting, const Plies* held, size_t length, size_t last) noexcept nogil:
    """Add the plies of each streak that is long enough, or that goes on to the last ply."""
    cdef int first = next_ply(held, 0)
    cdef size_t end, ply
    while first != NOT_FOUND:
        end = first
        while end <= last and has_ply(held, end):
            end += 1
        for ply in range(<size_t>first, end if end - first >= length or end > last else 0):
            add_ply(lasting, ply)
        first = next_ply(held, end)


cdef bint find_preset(Plies* lasting, const Scan* scan, uint32_t ways, const ScannedGame* game) noexcept nogil:
    cdef Plies held
    cdef Streaks streaks = Streaks(1, NULL, NULL, False, False, &held, 0, 0)
    cdef size_t way, index
    clear_plies(lasting, game.start.plies)
    for way in range(scan.preset.ways):
        if ways >> way & 1:
            index = scan.preset.first + way
            clear_plies(&held, game.start.plies)
            if not find_streaks(&streaks, &scan.each[index], &scan.counters[index], &game.start, game.has_usual_start):
                return False
            add_lasting_plies(lasting, &held, scan.preset_plies, game.start.plies)
    return True


cdef void set_plies_after(Plies* after, const Plies* starts, const Scan* scan, size_t last) noexcept nogil:
    """Set the plies at which the next pattern may start, given those at which a pattern's streaks do."""
    cdef size_t length = scan.patterns.plies_in_a_row
    cdef size_t allowed_to = 0
    cdef size_t ply
    clear_plies(after, last)
    for ply in range(length, last + 1):
        if has_ply(starts, ply - length):
            allowed_to = ply + scan.within
        if ply < allowed_to:
            add_ply(after, ply)


cdef inline bint find_series(Plies* found, const Scan* scan, size_t way, const ScannedGame* game) noexcept nogil:
    """Add the plies at which the last pattern starts to hold, after all the others have."""
    cdef Plies starts, may_start
    cdef Streaks streaks = Streaks(scan.patterns.plies_in_a_row, game.in_preset, NULL, False, True, &starts, 0, 0)
    cdef size_t last = (way + 1) * scan.patterns.count - 1
    cdef size_t index
    streaks.stops_at_first = scan.within == MAX_PLIES  # then a later streak allows nothing that the first does not
    for index in range(way * scan.patterns.count, last):
        clear_plies(&starts, game.start.plies)
        if not find_streaks(&streaks, &scan.each[index], &scan.counters[index], &game.start, game.has_usual_start):
            return False
        if next_ply(&starts, 0) == NOT_FOUND:
            return True
        set_plies_after(&may_start, &starts, scan, game.start.plies)
        streaks.may_start = &may_start
    streaks.starts, streaks.stops_at_first, streaks.may_go_on = found, not scan.finds_every, False
    return find_streaks(&streaks, &scan.each[last], &scan.counters[last], &game.start, game.has_usual_start)


cdef inline Ways ways_on_wing(const Scan* scan, Ways ways, size_t wing) noexcept nogil:
    cdef size_t of_patterns = scan.patterns.ways // scan.wings
    cdef size_t of_preset = scan.preset.ways // scan.wings
    return Ways(
        ways.of_patterns & (bit(of_patterns) - 1) << wing * of_patterns,
        ways.of_preset & (bit(of_preset) - 1) << wing * of_preset,
    )


cdef inline bint scan_wing(Plies* found, const Scan* scan, Ways ways, ScannedGame* game) noexcept nogil:
    cdef Plies in_preset
    cdef size_t way
    if scan.preset.ways:
        if not find_preset(&in_preset, scan, ways.of_preset, game):
            return False
        if next_ply(&in_preset, 0) == NOT_FOUND:
            return True
        game.in_preset = &in_preset
    for way in range(scan.patterns.ways):
        if ways.of_patterns >> way & 1 and not find_series(found, scan, way, game):
            return False
    return True


cdef bint scan_game(Plies* found, const Scan* scan, Ways ways, Span blob) noexcept nogil:
    """Set the plies at which the scan matches; unless it `finds_every`, only the lowest counts.

    Return false if the game is found to be damaged. Moves of standard chess are checked only where they are played.
    """
    cdef ScannedGame game
    cdef size_t wing
    if not open_replay(&game.start, blob) or game.start.plies > MAX_PLIES:
        return False
    game.has_usual_start, game.in_preset = has_standard_start(blob), NULL
    clear_plies(found, game.start.plies)
    if not scan.variants >> game.start.board.variant & 1:
        return True
    for wing in range(scan.wings):
        if not scan_wing(found, scan, ways_on_wing(scan, ways, wing), &game):
            return False
    return True


cdef bint put_matches(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil:
    cdef const Scan* scan = <const Scan*>wanted
    cdef Plies found
    if not scan_game(&found, scan, Ways(ALL_WAYS, ALL_WAYS), blob):
        return False
    cdef int ply = next_ply(&found, 0)
    while ply != NOT_FOUND:
        put_line_hit(hits, row, ply, NO_MOVE)
        ply = next_ply(&found, ply + 1) if scan.finds_every else <int>NOT_FOUND
    return True
