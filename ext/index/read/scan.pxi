# Scanning a run's games. Its summaries rule most of them out unread, and answer a search by material alone.

cdef enum:
    PREFETCHED_GAMES = 8

cdef struct Screen:  # what a game's summaries must show, if a pattern is ever to hold
    MaterialRange material
    LastCounts at_the_end
    PawnDemands pawns

cdef struct RunScan:
    const Scan* scan
    const Screen* screens  # for each of the scan's patterns, in the same order
    bint is_only_material  # and of standard chess
    Span games_file  # of the view's one part; not needed for material alone


cdef void set_up_screen(Screen* screen, const Pattern* pattern) noexcept nogil:
    screen.material = material_range(pattern)
    screen.at_the_end = most_at_the_end(&screen.material)
    set_up_pawn_demands(&screen.pawns, pattern)


cdef inline int screened_ply(
    const Screen* screen, const RunView* run, uint64_t game, Span log, int plies_in_a_row
) noexcept nogil:
    """Return the first ply at which a game of standard chess has the material, or NOT_FOUND if it is ruled out."""
    cdef uint32_t summary = material_summary_of(run, game)
    if not comes_down_to(summary, screen.at_the_end):
        return NOT_FOUND
    cdef int departures = bit_field(summary, DEPARTURES_FIELD, MATERIAL_SUMMARY_END)
    if not may_meet_demands(&screen.pawns, pawn_order_of(run, game), departures):
        return NOT_FOUND
    return first_ply_with(log, &screen.material, plies_in_a_row)


cdef inline Span packed_moves_in(Span file, uint64_t location) noexcept nogil:
    cdef Cursor size = bytes_within(file, location, sizeof(uint32_t))
    cdef Cursor start = bytes_within(file, location + sizeof(uint32_t), word_at(size, 0)) if size else NULL
    return span(start, start + word_at(size, 0) if start else NULL)


cdef inline uint32_t screen_ways(
    const RunScan* search, const PatternSeries* series, const RunView* run, uint64_t game, Span log, int* earliest
) noexcept nogil:
    """Return a bit for each way in which a game may match, and lower `earliest` to the first ply of its material."""
    cdef const Screen* screens = search.screens + series.first
    cdef uint32_t ways = 0
    cdef size_t way, index
    cdef int ply
    for way in range(series.ways):
        ply = 0
        for index in range(way * series.count, (way + 1) * series.count):
            if ply != NOT_FOUND:
                ply = screened_ply(&screens[index], run, game, log, series.plies_in_a_row)
        if ply != NOT_FOUND:
            ways |= 1 << way
            earliest[0] = min(earliest[0], ply)
    return ways


cdef bint put_hits_of_game(
    Column* arrivals, const RunScan* search, const RunView* run, const GameFilter* game_filter, uint64_t game, Span log
) noexcept nogil:
    """Return false if the game is damaged. Only a game of standard chess has a log, and is screened."""
    cdef const Scan* scan = search.scan
    cdef Ways ways = Ways(ALL_WAYS, ALL_WAYS)
    cdef int ply = MAX_PLIES
    cdef Plies found
    if not passes_filter(game_filter, run, game) or (size_of(log) > 0) != (scan.variants >> STANDARD & 1):
        return True
    if not search.is_only_material and game + PREFETCHED_GAMES < run.end_game:
        prefetch(<const void*>(<size_t>search.games_file.start + location_of(run, game + PREFETCHED_GAMES)))
    if size_of(log):
        if scan.preset.ways:
            ways.of_preset = screen_ways(search, &scan.preset, run, game, log, &ply)
        ways.of_patterns = screen_ways(search, &scan.patterns, run, game, log, &ply) if ways.of_preset else 0
        if not ways.of_patterns:
            return True
    if search.is_only_material:
        put_arrival(arrivals, arrival_of(run, game, ply, 0))
        return True
    if not scan_game(&found, scan, ways, packed_moves_in(search.games_file, location_of(run, game))):
        return False
    ply = next_ply(&found, 0)
    while ply != NOT_FOUND:
        put_arrival(arrivals, arrival_of(run, game, ply, 0))
        ply = next_ply(&found, ply + 1) if scan.finds_every else <int>NOT_FOUND
    return True


cdef LastCounts most_in_either_way(const RunScan* search) noexcept nogil:
    cdef const Scan* scan = search.scan
    cdef LastCounts most = search.screens[scan.patterns.count - 1].at_the_end
    if not scan.variants >> STANDARD & 1:  # a variant may bring men back
        return LastCounts(64, 64, 64)
    if scan.patterns.ways > 1:
        most.white_pawns = most.black_pawns = max(most.white_pawns, most.black_pawns)
    return most


cdef bint put_scan_hits(
    Column* arrivals, const RunScan* search, const RunView* run, const GameFilter* game_filter
) noexcept nogil:
    """Add each game's matches, and return false if the run or a game is damaged."""
    cdef Cursor logs = run.data + run.layout.material_logs
    cdef Cursor summaries = run.data + run.layout.material_summaries
    cdef LastCounts most = most_in_either_way(search)
    cdef uint64_t end = start_of_part(run, run.first_part).log
    cdef uint64_t game, start
    for game in range(run.first_game, run.end_game):
        start, end = end, end + log_size(word_at(summaries, game))
        if not comes_down_to(word_at(summaries, game), most):
            continue
        if end > run.footer.log_bytes:
            return False
        if not put_hits_of_game(arrivals, search, run, game_filter, game, span(logs + start, logs + end)):
            return False
    return True
