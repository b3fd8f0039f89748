# A stored game's time control, under new tags.

def retime(list tags not None, bytes packed_moves, bytes packed_readings):
    cdef Memory memory = allocate(sizeof(Retiming))
    cdef Retiming* work = <Retiming*>memory.data
    cdef const TimeControl* control = &work.readings.control
    cdef Setting setting
    cdef Column blob
    memset(&setting, 0, sizeof(Setting))
    setting.time_control = setting.site = setting.event = span_of(b"")
    for name, value in tags:
        add_setting_tag(&setting, span_of_bytes(name), span_of_bytes(value))
    if packed_readings is not None and not unpack_readings(&work.readings, span_of_bytes(packed_readings)):
        raise ValueError("the packed readings are damaged")
    if not retime_readings(work, &setting, span_of_bytes(packed_moves or b"")):
        raise ValueError("the packed moves are damaged")
    declare_text(&blob, b"packed_readings")
    put_readings(&blob, &work.readings, &work.heights)
    columns = {
        "base_seconds": control.first.millis / 1000.0 if has_base(control) else None,
        "increment_seconds": control.first.increment / 1000.0 if control.is_read else None,
        "speed": None if control.speed == NO_SPEED else SPEEDS[control.speed],
        "packed_readings": bytes(export_records(&blob)) or None,
    }
    cdef const char* doubt = doubt_of_control(control, setting.time_control)
    return columns, doubt.decode() if doubt else None
