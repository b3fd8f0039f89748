# Holding a search to some of a run's games: those that are listed, and whose summaries lie within bounds.

cdef enum:
    ALL_RESULTS = 0b1111

cdef struct Bound:  # on one field of a summary, in its place in the word
    uint64_t mask
    uint64_t least
    uint64_t spread

cdef struct GameFilter:
    const uint8_t* listed  # a bit for each game; NULL if all are
    uint32_t results  # a bit for each
    int bound_count
    Bound bounds[3]


cdef void add_bound(GameFilter* game_filter, int start, int end, int64_t least, int64_t most) noexcept nogil:
    cdef int64_t highest = bit(end - start) - 1
    least, most = max(least, 0), min(most, highest)
    if least > most:
        game_filter.results = 0
    elif least > 0 or most < highest:
        game_filter.bounds[game_filter.bound_count] = Bound(highest << start, least << start, (most - least) << start)
        game_filter.bound_count += 1


cdef inline bint is_within(Bound bound, uint64_t summary) noexcept nogil:
    return (summary & bound.mask) - bound.least <= bound.spread


cdef inline bint has_wanted_id_and_result(
    const GameFilter* game_filter, const RunView* run, uint64_t game
) noexcept nogil:
    cdef bint is_listed = game_filter.listed == NULL or game_filter.listed[game >> 3] >> (game & 7) & 1
    if game_filter.results == ALL_RESULTS:
        return is_listed
    return is_listed & game_filter.results >> bit_field(summary_of(run, game), RESULT_FIELD, WHITE_ELO_FIELD)


cdef inline bint passes_filter(const GameFilter* game_filter, const RunView* run, uint64_t game) noexcept nogil:
    cdef bint has_passed = has_wanted_id_and_result(game_filter, run, game)
    cdef int index
    for index in range(game_filter.bound_count):
        has_passed &= is_within(game_filter.bounds[index], summary_of(run, game))
    return has_passed


cdef size_t filter_entries(
    const GameFilter* game_filter, const RunView* run, Entry* entries, size_t size
) noexcept nogil:
    """Put first those that pass, and count them. Which do cannot be predicted, so that takes no branch."""
    cdef Cursor summaries = run.data + run.layout.summaries
    cdef size_t index, kept, game
    cdef Bound bound
    cdef int number
    if game_filter.listed or game_filter.results != ALL_RESULTS:
        kept = 0
        for index in range(size):
            entries[kept] = entries[index]
            kept += has_wanted_id_and_result(game_filter, run, entries[index].game)
        size = kept
    for number in range(game_filter.bound_count):
        bound = game_filter.bounds[number]
        kept = 0
        for index in range(size):
            game = entries[index].game  # before the store, or it would wait to learn where that went
            entries[kept] = entries[index]
            kept += is_within(bound, load64(summaries + game * sizeof(uint64_t)))
        size = kept
    return size


cdef inline bint lists_any(const GameFilter* game_filter, uint64_t first, uint64_t last) noexcept nogil:
    """Tell whether the filter lists a game in the range. It may also say so for a game just outside the range."""
    cdef uint8_t found = 0
    cdef uint64_t index
    for index in range(first >> 3, (last >> 3) + 1):
        found |= game_filter.listed[index]
    return found != 0


cdef void list_ids(uint8_t* listed, const RunView* run, const int64_t* game_ids, size_t count) noexcept nogil:
    """Set the bit of each game with one of these rising ids. Those that the run lacks are passed over."""
    cdef uint64_t game = run.first_game
    cdef size_t index
    for index in range(count):
        if not run.footer.id_offsets:
            game = game_ids[index] - run.footer.first_game_id
        while run.footer.id_offsets and game < run.footer.games and id_of(run, game) < game_ids[index]:
            game += 1
        if game < run.footer.games and id_of(run, game) == game_ids[index]:
            listed[game >> 3] |= 1 << (game & 7)


cdef void put_games_of(Column* game_ids, const RunView* run, Color color, uint32_t player) noexcept nogil:
    cdef Cursor players = run.data + run.layout.players[color]
    cdef uint64_t first, game, end
    cdef uint32_t matches
    # Counted 64 games at a time, which compiles to vector instructions.
    for first in range(run.first_game, run.end_game, 64):
        end = min(first + 64, <uint64_t>run.end_game)
        matches = 0
        for game in range(first, end):
            matches += word_at(players, game) == player
        for game in range(first, end if matches else first):
            if word_at(players, game) == player:
                put_number(game_ids, id_of(run, game))


cdef inline uint32_t player_key(Span name, int64_t fide_id) noexcept nogil:
    cdef uint64_t key = mix64(fide_id, 0 if fide_id else size_of(name))
    cdef uint64_t tail = 0
    if fide_id:
        return key
    while size_of(name) > 8:
        key = mix64(key, load64(name.start))
        name.start += 8
    memcpy(&tail, name.start, size_of(name))
    return mix64(key, tail)
