# Settling a stored game's time control again under new tags, by the evidence that an import would use.

cdef struct RetimeBuffers:
    Readings readings
    SeriesEncoder encoder
    Move moves[MAX_PLIES]


cdef void add_clock_tag(ClockTags* tags, Span name, Span value) noexcept nogil:
    """Take note of one of the game's tags. `tags` borrows its value."""
    cdef bint is_usual_case
    cdef int kind = tag_kind(name, name.end, &is_usual_case)
    value = known_text(value)
    note_tag(tags, kind, name, value)
    if kind == TIME_CONTROL_TAG:
        tags.time_control, tags.has_time_control = value, True
    elif kind == SITE_TAG:
        tags.site = value
    elif kind == EVENT_TAG:
        tags.event = value


cdef bint retime_readings(RetimeBuffers* work, const ClockTags* tags, Span packed_moves) noexcept nogil:
    """Settle the time control and the increments of `work.readings` again. Return false if the moves are damaged."""
    cdef TimeControl* control = &work.readings.control
    cdef Replay game
    parse_time_control(control, tags.time_control)
    if has_ambiguous_unit(control, tags.site):
        settle_control_unit(control, tags, &work.readings)
    settle_speed(control, tags)
    take_increment(&work.readings)
    if not has_increments_to_settle(&work.readings):
        return True
    if not open_replay(&game, packed_moves) or game.plies > MAX_PLIES:
        return False
    cdef Board start = game.board
    while play_next(&game):
        work.moves[game.ply - 1] = move_at(&game, game.ply - 1)
    if game.is_damaged:
        return False
    cdef Ending ending = ending_of(&start, work.moves, game.plies, &game.board)
    cdef bint ended_itself = ends_automatically(&start, work.moves, game.plies, &game.board, ending)
    work.readings.plies = game.plies
    settle_increments(&work.readings, tags, start.turn, ended_itself)
    return True
