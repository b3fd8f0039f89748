# Python's entry to settling a stored game's time control under new tags.

def retime(list tags not None, bytes packed_moves, bytes packed_readings):
    cdef Memory memory = allocate(sizeof(RetimeBuffers))
    cdef RetimeBuffers* work = <RetimeBuffers*>memory.data
    cdef const TimeControl* control = &work.readings.control
    cdef ClockTags clock_tags
    cdef OwnedColumn blob = OwnedColumn()
    memset(&clock_tags, 0, sizeof(ClockTags))
    clock_tags.time_control = clock_tags.site = clock_tags.event = span_of(b"")
    for name, value in tags:
        add_clock_tag(&clock_tags, span_of_bytes(name), span_of_bytes(value))
    if packed_readings is not None and not unpack_readings(&work.readings, span_of_bytes(packed_readings)):
        raise ValueError("the packed readings are damaged")
    if not retime_readings(work, &clock_tags, span_of_bytes(packed_moves or b"")):
        raise ValueError("the packed moves are damaged")
    put_readings(&blob.column, &work.readings, &work.encoder)
    columns = {
        "base_seconds": control.first.millis / 1000.0 if has_base(control) else None,
        "increment_seconds": control.first.increment / 1000.0 if control.is_read else None,
        "speed": None if control.speed == NO_SPEED else SPEEDS[control.speed],
        "packed_readings": bytes(export_records(&blob.column)) or None,
    }
    cdef const char* warning = time_control_warning(control, clock_tags.time_control)
    return columns, warning.decode() if warning else None
