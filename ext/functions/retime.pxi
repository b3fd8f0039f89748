# What a stored game's time control comes to under new tags, by the evidence that an import would use.

cdef struct Retiming:
    Readings readings
    Heights heights
    Move moves[MAX_PLIES]


cdef void add_setting_tag(Setting* setting, Span name, Span value) noexcept nogil:
    """Take note of one of the game's tags. The setting borrows its value."""
    cdef bint is_usual_case
    cdef int kind = tag_kind(name, name.end, &is_usual_case)
    value = trimmed(value)
    if size_of(value) == 1 and value.start[0] in b"?-":
        value.end = value.start
    note_tag(setting, kind, name, value)
    if kind == TIME_CONTROL_TAG:
        setting.time_control, setting.has_time_control = value, True
    elif kind == SITE_TAG:
        setting.site = value
    elif kind == EVENT_TAG:
        setting.event = value


cdef bint retime_readings(Retiming* work, const Setting* setting, Span packed_moves) noexcept nogil:
    """Settle the time control and the increments of `work.readings` again. Return false if the moves are damaged."""
    cdef TimeControl* control = &work.readings.control
    cdef Replay game
    parse_time_control(control, setting.time_control)
    if is_open_to_clocks(control, setting.site):
        settle_control_unit(control, setting, &work.readings)
    settle_speed(control, setting)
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
    cdef Played played = Played(&start, &work.moves[0], game.plies, &game.board, ending)
    settle_increments(&work.readings, setting, &played)
    return True
