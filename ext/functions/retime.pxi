# What a stored game's time control comes to under new tags, by the evidence that an import would use.

cdef struct Retiming:
    Readings readings
    Heights heights
    Move moves[MAX_PLIES]


cdef bint retime_increments(Retiming* work, const Setting* setting, Span packed_moves) noexcept nogil:
    """False if the moves are damaged."""
    cdef PackedGame game
    cdef size_t ply
    take_increment(&work.readings)
    if not has_increments_to_settle(&work.readings):
        return True
    if not unpack(&game, packed_moves) or game.plies > MAX_PLIES:
        return False
    cdef Board start = game.board
    for ply in range(game.plies):
        work.moves[ply] = next_move(&game)
        if not is_legal(&game.board, work.moves[ply]):
            return False
        play_unchecked(&game.board, work.moves[ply])
    cdef Ending ending = ending_of(&start, work.moves, game.plies, &game.board)
    cdef Played played = Played(&start, &work.moves[0], game.plies, &game.board, ending)
    settle_increments(&work.readings, setting, &played)
    return True


cdef inline Span span_of_bytes(bytes text):
    cdef Cursor start = text
    return span(start, start + len(text))


cdef Setting setting_among(list tags) except *:
    """It borrows from the list."""
    cdef Setting setting
    cdef Span name, value
    cdef bint is_usual_case
    cdef int kind
    memset(&setting, 0, sizeof(Setting))
    setting.time_control = setting.site = setting.event = span_of(b"")
    for name_bytes, value_bytes in tags:
        name, value = span_of_bytes(name_bytes), trimmed(span_of_bytes(value_bytes))
        kind = tag_kind(name, name.end, &is_usual_case)
        if size_of(value) == 1 and value.start[0] in b"?-":
            value.end = value.start
        note_tag(&setting, kind, name, value)
        if kind == TIME_CONTROL_TAG:
            setting.time_control, setting.has_time_control = value, True
        elif kind == SITE_TAG:
            setting.site = value
        elif kind == EVENT_TAG:
            setting.event = value
    return setting


def retime(list tags not None, bytes packed_moves, bytes packed_readings):
    cdef Setting setting = setting_among(tags)
    cdef Retiming* work = <Retiming*>calloc(1, sizeof(Retiming))
    cdef Column blob
    cdef const char* doubt
    if work == NULL:
        raise MemoryError()
    cdef TimeControl* control = &work.readings.control
    declare_text(&blob, b"packed_readings")
    try:
        if packed_readings is not None and not unpack_readings(&work.readings, span_of_bytes(packed_readings)):
            raise ValueError("the packed readings are damaged")
        parse_time_control(control, setting.time_control)
        if is_open_to_clocks(control, setting.site):
            settle_control_unit(control, &setting, &work.readings)
        settle_speed(control, &setting)
        if not retime_increments(work, &setting, span_of_bytes(packed_moves or b"")):
            raise ValueError("the packed moves are damaged")
        put_readings(&blob, &work.readings, &work.heights)
        check_memory(as_table(&blob, sizeof(Column)))
        columns = {
            "base_seconds": control.first.millis / 1000.0 if has_base(control) else None,
            "increment_seconds": control.first.increment / 1000.0 if control.is_read else None,
            "speed": None if control.speed == NO_SPEED else SPEEDS[control.speed],
            "packed_readings": blob.text[:blob.text_size] if blob.text_size else None,
        }
        doubt = doubt_of_control(control, setting.time_control)
        return columns, doubt.decode() if doubt else None
    finally:
        free(work)
        release(&blob)
