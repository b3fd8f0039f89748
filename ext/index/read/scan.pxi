# Scanning a run's games. Its summaries rule most of them out unread, and answer a search by material alone.

cdef enum:
    PREFETCHED_GAMES = 8

cdef struct Screen:  # what a game's summaries must show, if a pattern is ever to hold
    MaterialRange material
    LastCounts at_the_end
    PawnDemands pawns

cdef struct RunScan:
    const Scan* scan
    const Screen* screens  # for each of the scan's patterns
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


cdef inline int scan_indexed_game(const RunScan* search, const RunView* run, uint64_t game, Span log) noexcept nogil:
    """Do as `scan_game`. Only a game of standard chess has a log."""
    cdef const Scan* scan = search.scan
    cdef bint is_screened = size_of(log) > 0
    cdef int earliest = NOT_FOUND
    cdef size_t index
    cdef int way, ply
    if is_screened != (scan.variants >> STANDARD & 1):
        return NOT_FOUND
    for way in range(scan.ways):
        ply = 0
        for index in range(way * scan.count, (way + 1) * scan.count if is_screened else 0):
            if ply != NOT_FOUND:
                ply = screened_ply(&search.screens[index], run, game, log, scan.plies_in_a_row)
        if ply != NOT_FOUND and not search.is_only_material:
            ply = scan_one_way(scan, way, packed_moves_in(search.games_file, location_of(run, game)))
        earliest = earlier_ply(earliest, ply)
    return earliest


cdef bint put_hit_if_any(
    Column* arrivals, const RunScan* search, const RunView* run, const GameFilter* game_filter, uint64_t game, Span log
) noexcept nogil:
    """Return false if the game is damaged."""
    if not passes_filter(game_filter, run, game):
        return True
    if not search.is_only_material and game + PREFETCHED_GAMES < run.end_game:
        prefetch(<const void*>(<size_t>search.games_file.start + location_of(run, game + PREFETCHED_GAMES)))
    cdef int ply = scan_indexed_game(search, run, game, log)
    if ply >= 0:
        put_arrival(arrivals, arrival_of(run, game, ply, 0))
    return ply != DAMAGED


cdef LastCounts most_in_either_way(const RunScan* search) noexcept nogil:
    cdef const Scan* scan = search.scan
    cdef LastCounts most = search.screens[scan.count - 1].at_the_end
    if not scan.variants >> STANDARD & 1:  # a variant may bring men back
        return LastCounts(64, 64, 64)
    if scan.ways == 2:
        most.white_pawns = most.black_pawns = max(most.white_pawns, most.black_pawns)
    return most


cdef bint put_scan_hits(
    Column* arrivals, const RunScan* search, const RunView* run, const GameFilter* game_filter
) noexcept nogil:
    """Add each game's first match, and return false if the run or a game is damaged."""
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
        if not put_hit_if_any(arrivals, search, run, game_filter, game, span(logs + start, logs + end)):
            return False
    return True
