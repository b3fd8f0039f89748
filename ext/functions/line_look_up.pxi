# Finding, in an index run, the games whose moves equal, begin or continue one game's, and that may be that game.
#
# Each of them reaches the game's positions at the same plies as it does. So its positions are looked up in turn, until
# few games still follow it. Those, and the games that end on the way, are compared with it.

cdef enum:
    FEW_FOLLOWERS = 8

cdef struct LineQuery:
    Span blob
    uint64_t result
    int64_t year  # 0 if it is not known

cdef struct LineSearch:
    Column followers  # an Entry for each game that plays on as the query does
    Column compared  # and for each that only its moves can rule out


cdef inline bint may_be_same_game(const LineQuery* query, size_t plies, uint64_t summary) noexcept nogil:
    """Tell whether a game's result and year allow it to be the query's game, which has so many plies."""
    cdef uint64_t result = bit_field(summary, RESULT_FIELD, WHITE_ELO_FIELD)
    cdef int64_t year = bit_field(summary, YEAR_FIELD, SUMMARY_END)
    cdef int64_t years_apart = max(year - query.year, query.year - year) if year and query.year else 0
    return years_apart <= (plies >= LONG_PREFIX) and (UNDECIDED in (result, query.result) or result == query.result)


cdef bint divide_hits(
    LineSearch* search, const Hits* hits, const RunView* run, const LineQuery* query, const Replay* game,
    const WantedPosition* wanted,
) noexcept nogil:
    """Replace the followers by those among the hits, and add to the compared. Return false on damage."""
    cdef Entry entries[BATCH_ENTRIES]
    cdef uint64_t first = 0
    cdef uint64_t count, index
    cdef Entry entry
    cdef Column* column
    cdef Move following = NO_MOVE
    cdef int ply = first_arrival(query.blob, wanted, &following)
    # The index has only first arrivals, and so does not say what a game does after it has repeated a position.
    cdef bint takes_any_move = <size_t>ply < game.ply or game.ply == game.plies >= MIN_PREFIX
    search.followers.text_size = 0
    while first < hit_count(hits):
        count = min(hit_count(hits) - first, <uint64_t>BATCH_ENTRIES)
        if not read_hits(entries, hits, run, first, count):
            return False
        for index in range(count):
            entry = entries[index]
            if entry.ply != ply or not (takes_any_move or entry.move in (0, move_code(following))):
                continue
            if may_be_same_game(query, game.plies, summary_of(run, entry.game)):
                column = &search.followers if entry.move and not takes_any_move else &search.compared
                put_record(column, &entry, sizeof(Entry))
        first += count
    return ply >= 0


cdef inline bint share_a_line(const Replay* one, const Replay* other) noexcept nogil:
    cdef BucketLine own = BucketLine(0, one.codes, 0, min(one.plies, other.plies), True)
    cdef BucketLine theirs = BucketLine(0, other.codes, 0, other.plies, True)
    return (own.plies >= MIN_PREFIX or one.plies == other.plies) and begins_line(&own, &theirs)


cdef bint put_games_along(
    Column* game_ids, LineSearch* search, Hits* hits, const RunView* run, const LineQuery* query
) noexcept nogil:
    """Add the ids of the games that are found. Return false if there is damage, or if `hits_lack_memory`."""
    cdef WantedPosition wanted
    cdef Replay game, other
    cdef Entry entry
    cdef size_t index
    search.compared.text_size = 0
    if not open_replay(&game, query.blob):
        return False
    while True:
        if game.ply >= min(game.plies, <size_t>MIN_PREFIX):
            wanted = WantedPosition(game.board, False, False, False)
            if not look_up(hits, run, &wanted) or not divide_hits(search, hits, run, query, &game, &wanted):
                return False
            if search.followers.text_size <= FEW_FOLLOWERS * sizeof(Entry):
                break
        if not play_next(&game):
            return False
    if search.followers.text_size:
        put_record(&search.compared, search.followers.text, search.followers.text_size)
    for index in range(search.compared.text_size // sizeof(Entry)):
        entry = (<const Entry*>search.compared.text)[index]
        if not open_replay(&other, fetch_game(run, entry.game)):
            return False
        if share_a_line(&game, &other):
            put_number(game_ids, id_of(run, entry.game))
    return True
