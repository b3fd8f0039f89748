# The moves played from one position, each with the sums that an explorer shows.

cdef enum:
    TOP_GAMES = 3
    RANK_ID_BITS = 44

cdef struct Arrival:  # of a game at a position
    int64_t game_id
    uint64_t summary
    int32_t ply
    uint32_t move  # the code of the next one, or 0

cdef struct SideTally:  # over the games in which one side has a rating
    uint64_t games
    uint64_t rating_sum
    # Over those of them that have a result, for the other side's performance.
    uint64_t finished
    uint64_t finished_rating_sum
    uint64_t half_points_lost

cdef struct Tally:
    uint64_t part  # of the run that stores it
    uint64_t results[4]  # by Result
    SideTally sides[2]  # by Color
    uint64_t top[TOP_GAMES]  # falling: the sum of a game's ratings, above the complement of its id
    uint32_t last_year
    uint32_t move

cdef struct Tallies:
    size_t count
    uint16_t slots[MOVE_CODES]  # by move code: one more than its place in `each`
    Tally each[MOVE_CODES]


cdef inline Tally* tally_for(Tallies* tallies, uint32_t move) noexcept nogil:
    move &= MOVE_CODES - 1
    if unlikely(tallies.slots[move] == 0):
        memset(&tallies.each[tallies.count], 0, sizeof(Tally))
        tallies.each[tallies.count].move = move
        tallies.count += 1
        tallies.slots[move] = tallies.count
    return &tallies.each[tallies.slots[move] - 1]


cdef inline void clear_tallies(Tallies* tallies) noexcept nogil:
    while tallies.count:
        tallies.count -= 1
        tallies.slots[tallies.each[tallies.count].move] = 0


cdef inline void rank_game(Tally* tally, uint64_t rank) noexcept nogil:
    cdef int place
    if unlikely(rank > tally.top[TOP_GAMES - 1]):
        for place in range(TOP_GAMES):
            if rank > tally.top[place]:
                tally.top[place], rank = rank, tally.top[place]


cdef inline void tally_side(SideTally* side, Color us, uint64_t rating, uint64_t result) noexcept nogil:
    cdef uint64_t counts = (rating != 0) & (result != UNDECIDED)
    side.games += rating != 0
    side.rating_sum += rating
    side.finished += counts
    side.finished_rating_sum += counts * rating
    side.half_points_lost += counts * (2 * (result == us ^ 1) + (result == DRAWN))


cdef inline void add_side(SideTally* side, const SideTally* other) noexcept nogil:
    side.games += other.games
    side.rating_sum += other.rating_sum
    side.finished += other.finished
    side.finished_rating_sum += other.finished_rating_sum
    side.half_points_lost += other.half_points_lost


cdef inline void tally_game(Tallies* tallies, uint32_t move, int64_t game_id, uint64_t summary) noexcept nogil:
    cdef Tally* tally = tally_for(tallies, move)
    cdef uint64_t white_elo = bit_field(summary, WHITE_ELO_FIELD, BLACK_ELO_FIELD)
    cdef uint64_t black_elo = bit_field(summary, BLACK_ELO_FIELD, YEAR_FIELD)
    cdef uint64_t rating_sum = white_elo + black_elo
    cdef uint64_t result = bit_field(summary, RESULT_FIELD, WHITE_ELO_FIELD)
    tally.results[result] += 1
    tally_side(&tally.sides[WHITE], WHITE, white_elo, result)
    tally_side(&tally.sides[BLACK], BLACK, black_elo, result)
    tally.last_year = max(tally.last_year, <uint32_t>bit_field(summary, YEAR_FIELD, SUMMARY_END))
    if unlikely(rating_sum >= tally.top[TOP_GAMES - 1] >> RANK_ID_BITS):
        rank_game(tally, rating_sum << RANK_ID_BITS | ~game_id & (bit(RANK_ID_BITS) - 1))


cdef void add_tally(Tallies* tallies, const Tally* other) noexcept nogil:
    cdef Tally* tally = tally_for(tallies, other.move)
    cdef int index
    for index in range(4):
        tally.results[index] += other.results[index]
    for index in range(2):
        add_side(&tally.sides[index], &other.sides[index])
    tally.last_year = max(tally.last_year, other.last_year)
    for index in range(TOP_GAMES):
        rank_game(tally, other.top[index])


cdef inline void put_arrival(Column* arrivals, Arrival arrival) noexcept nogil:
    """Append to a column whose records are Arrivals."""
    put_record(arrivals, &arrival, sizeof(Arrival))
