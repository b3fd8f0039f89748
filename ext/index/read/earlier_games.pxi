# Asking a run whether a position had been reached before some day, which tells what was new in a game.

cdef enum:
    ENTRIES_AT_ONCE = 64

cdef struct Calendar:  # the last day of its year on which each of some games could have been played
    size_t count
    const int64_t* game_ids  # rising
    const int64_t* last_days

cdef struct Day:
    int64_t year
    int64_t day  # of the year


cdef inline bint is_before(const Calendar* calendar, Arrival arrival, Day day) noexcept nogil:
    """The calendar must have the games of the day's own year. A game with no year is before none."""
    cdef int64_t year = bit_field(arrival.summary, YEAR_FIELD, SUMMARY_END)
    if year != day.year:
        return 0 < year < day.year
    cdef size_t row = first_at_least(calendar.game_ids, calendar.count, arrival.game_id)
    return row < calendar.count and calendar.game_ids[row] == arrival.game_id and calendar.last_days[row] < day.day


cdef int find_earlier(
    Hits* hits, const RunView* run, const Calendar* calendar, const Board* board, Day day, Tallies* tallies
) noexcept nogil:
    """Return 1 if a game reached the position before the day, else 0; or DAMAGED. Any `tallies` get all such games."""
    cdef WantedPosition wanted = WantedPosition(board[0], False, False, False)
    cdef Entry entries[ENTRIES_AT_ONCE]
    cdef Arrival arrival
    cdef uint64_t first = 0
    cdef size_t count, index
    cdef int found = 0
    if not look_up(hits, run, &wanted):
        return DAMAGED
    while first < hit_count(hits):
        count = min(<uint64_t>ENTRIES_AT_ONCE, hit_count(hits) - first)
        if not read_hits(entries, hits, run, first, count):
            return DAMAGED
        for index in range(count):
            arrival = arrival_of(run, entries[index].game, entries[index].ply, entries[index].move)
            if is_before(calendar, arrival, day):
                if tallies == NULL:
                    return 1
                found = 1
                tally_game(tallies, arrival.move, arrival.game_id, 0)
        first += count
    return found


cdef inline bint open_at_ply(Replay* game, Span blob, size_t ply) noexcept nogil:
    """Play to a ply with the board's keys kept up, and tell whether the game has it."""
    open_replay(game, blob)
    while not game.is_damaged and game.ply < ply and play_next(game):
        pass
    return not game.is_damaged and game.ply == ply


cdef int64_t first_new_ply(
    Hits* hits, const RunView* run, const Calendar* calendar, Span blob, size_t first, Day day
) noexcept nogil:
    """Return the first ply from `first` on that no earlier game of the run has, or one past the end; or DAMAGED."""
    cdef Replay game
    cdef int found = open_at_ply(&game, blob, first)
    while found:
        found = find_earlier(hits, run, calendar, &game.board, day, NULL)
        if found != 1:
            return game.ply if found == 0 else <int64_t>DAMAGED
        found = play_next(&game)
    return <int64_t>DAMAGED if game.is_damaged else game.plies + 1


cdef struct MoveCounts:
    Column row
    Column san
    Column games


cdef bint put_earlier_moves(
    MoveCounts* counts, Hits* hits, const RunView* run, const Calendar* calendar, Tallies* tallies, const Board* board,
    Day day, size_t row,
) noexcept nogil:
    """Add a row for each move that earlier games played from a position. Return false if there is damage."""
    cdef Board after
    cdef Move move
    cdef uint8_t* out
    cdef size_t index
    clear_tallies(tallies)
    if find_earlier(hits, run, calendar, board, day, tallies) == DAMAGED:
        return False
    for index in range(tallies.count):
        after, move = board[0], CODED_MOVES[tallies.each[index].move]
        out = begin_text(&counts.san, SAN_SIZE)
        if out and move != NO_MOVE and is_legal(&after, move):
            end_text(&counts.san, play_and_write_san(out, &after, move))
            put_number(&counts.row, row)
            put_number(&counts.games, tallies.each[index].results[0])
    return True
