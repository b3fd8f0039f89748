# Once a game has been read: settling the units and sides of its clocks and evaluations, and warning of what stays open.

cdef inline Setting setting_of(const Reader* reader) noexcept nogil:
    """From the known tags alone."""
    cdef Setting setting
    setting.time_control = tag_text(reader, TIME_CONTROL_TAG)
    setting.site = tag_text(reader, SITE_TAG)
    setting.event = tag_text(reader, EVENT_TAG)
    setting.has_time_control = reader.header.known[<int>TIME_CONTROL_TAG] != NULL
    setting.has_fide_id = setting.is_relayed = setting.has_program = False
    setting.is_berserk[WHITE] = setting.is_berserk[BLACK] = False
    return setting


cdef Setting whole_setting_of(const Reader* reader) noexcept nogil:
    cdef Setting setting = setting_of(reader)
    cdef const HeaderLine* line
    cdef int index
    for index in range(reader.header.size):
        line = &reader.header.lines[index]
        if line.kind != STRAY_LINE:
            note_tag(&setting, line.kind, line.tag.name, line.tag.value)
    return setting


cdef Setting setting_for_increments(const Reader* reader) noexcept nogil:
    """The two big servers' games need less than the whole."""
    cdef Setting setting = setting_of(reader)
    cdef int index
    if is_chess_com_game(setting.site):
        return setting
    if not is_lichess_game(setting.site):
        return whole_setting_of(reader)
    for index in range(reader.header.size):
        if reader.header.lines[index].kind == OTHER_TAG:
            note_berserk_tag(&setting, reader.header.lines[index].tag.name, reader.header.lines[index].tag.value)
    return setting


cdef inline void warn_of_control(Reader* reader) noexcept nogil:
    cdef Span text = tag_text(reader, TIME_CONTROL_TAG)
    cdef const char* doubt = doubt_of_control(&reader.readings.control, text)
    if unlikely(doubt != NULL):
        warn(reader, UNSETTLED, NO_PLY, text, doubt)


cdef void warn_of_unsettled(Reader* reader) noexcept nogil:
    cdef const Readings* readings = &reader.readings
    cdef int form
    warn_of_control(reader)
    for form in range(FORM_COUNT):
        if readings.unsettled >> form & 1:
            warn(reader, UNSETTLED, readings.first_plies[form], readings.first_comments[form], FORMS[form].doubt)


cdef FinalLead outcome_of(const Game* game) noexcept nogil:
    cdef int by_result = (game.result == WHITE_WINS) - (game.result == BLACK_WINS)
    return FinalLead(by_result, lead_on_board(&game.board), game.result == DRAWN, 2 - game.start.turn)


cdef void settle_forms(Reader* reader) noexcept nogil:
    cdef Readings* readings = &reader.readings
    cdef const Game* game = &reader.game
    cdef Venue venue = venue_of(tag_text(reader, SITE_TAG))
    cdef int kind
    settle_times(readings, venue)
    if readings.forms & (WHOLE_SCORES | ENGINE_SCORES):
        settle_scores(readings, is_usual_start(&game.start), game.ply if is_checkmate(&game.board) else 0)
    if readings.forms & ENGINE_SCORES:
        settle_engine_sides(readings, outcome_of(game))
    if readings.forms & WHOLE_SCORES:
        settle_command_sides(readings, outcome_of(game), venue)
    if readings.forms & DOUBTFUL_COMMANDS:
        take_out_settled_commands(reader)
    if readings.series[PROFILE_DRAFT].size <= game.ply:  # a longer one is left over from other moves
        accept_draft(readings, PROFILE, EVAL_SERIES)
    for kind in range(SERIES_COUNT):
        trim_series(&readings.series[kind])


cdef inline void settle_plain_scores(Reader* reader, Span site) noexcept nogil:
    if not is_lichess_game(site) and may_need_turning(&reader.readings, 2 - reader.game.start.turn):
        settle_side_by_clear_scores(&reader.readings, COMMAND_SCORES, outcome_of(&reader.game))


cdef void read_again_in_full(Reader* reader) noexcept nogil:
    """As an import does, but keeping no rows: for a check or a skim, which pass over comments."""
    cdef RowCounts before = count_rows(reader.rows)
    cdef bint keeps_games = reader.keeps_games
    cdef bint skims = reader.skims
    cdef int table
    reader.keeps_games, reader.skims = True, False
    read_board(reader, reader.item_place.at, False, reader.game.match.own_board)
    reader.keeps_games, reader.skims = keeps_games, skims
    for table in range(TABLE_COUNT):
        keep_table_rows(reader.rows.tables[table], before.rows[table])
        if not keeps_games and table != PROBLEMS_TABLE:  # such a reader's owner frees no other
            release_table(reader.rows.tables[table])


cdef inline Cursor first_brace(const Reader* reader, Cursor start) noexcept nogil:
    """Between `start` and the game's result, or NULL."""
    cdef Cursor end = reader.game.marker.start
    return <Cursor>memchr(start, c'{', end - start) if size_of(reader.game.marker) and end > start else <Cursor>NULL


cdef bint opens_with_doubtful_form(const Reader* reader) noexcept nogil:
    """Judges by the game's first few comments, since a check could not keep its speed if it read them all."""
    cdef Cursor end = reader.game.marker.start
    cdef Cursor at = first_brace(reader, reader.game.movetext)
    cdef int comments = 0
    cdef Glance glance
    while at and comments < MAX_GLANCES:
        glance = glance_at_comment(skip_space(at + 1, end), end)
        if glance != NO_READING:
            return glance == DOUBTFUL_READING
        at = first_brace(reader, at + 1)
        comments += 1
    return False


cdef inline bint is_from_big_server(const Reader* reader) noexcept nogil:
    cdef const HeaderLine* site = reader.header.known[<int>SITE_TAG]
    return site != NULL and (is_lichess_game(site.tag.value) or is_chess_com_game(site.tag.value))


cdef void check_readings(Reader* reader) noexcept nogil:
    """Give the warnings that an import would."""
    cdef Readings* readings = &reader.readings
    cdef Setting setting
    cdef bint may_warn = False
    if reader.header.known[<int>TIME_CONTROL_TAG]:
        parse_time_control(&readings.control, tag_text(reader, TIME_CONTROL_TAG))
        if is_open_to_clocks(&readings.control, tag_text(reader, SITE_TAG)):
            setting = whole_setting_of(reader)
            may_warn = may_stay_unsettled(&readings.control, &setting)
    # The big servers' comments have nothing that is left unsettled.
    if not may_warn and reader.game.may_have_comments and not is_from_big_server(reader):
        may_warn = opens_with_doubtful_form(reader)
    if may_warn and reader.game.movetext:
        read_again_in_full(reader)
        warn_of_unsettled(reader)
    elif reader.header.known[<int>TIME_CONTROL_TAG]:
        warn_of_control(reader)


cdef void settle_kept_readings(Reader* reader) noexcept nogil:
    cdef Readings* readings = &reader.readings
    cdef TimeControl* control = &readings.control
    cdef Setting setting = setting_of(reader)
    readings.plies = reader.game.ply
    parse_time_control(control, setting.time_control)
    if unlikely(is_open_to_clocks(control, setting.site)):
        if reader.skims and not reader.game.movetext and first_brace(reader, reader.item_place.at):
            read_again_in_full(reader)
            return
        setting = whole_setting_of(reader)
        settle_control_unit(control, &setting, readings)
    settle_speed(control, &setting)
    if unlikely(control.speed == CORRESPONDENCE) and control.is_read and venue_of(setting.site) == CHESS_COM:
        settle_daily_clocks(readings)
    if unlikely(readings.forms):
        settle_forms(reader)
    if readings.series[EVAL_SERIES].size and not readings.forms & WHOLE_SCORES:
        settle_plain_scores(reader, setting.site)
    if unlikely(readings.unsettled or not has_base(control) and size_of(setting.time_control)):
        warn_of_unsettled(reader)


cdef inline bint is_usual_lichess_game(const Reader* reader) noexcept nogil:
    """With a control such as 180+2, which leaves nothing to warn of."""
    cdef const HeaderLine* site = reader.header.known[<int>SITE_TAG]
    cdef const HeaderLine* control = reader.header.known[<int>TIME_CONTROL_TAG]
    if site == NULL or control == NULL or not is_lichess_game(site.tag.value):
        return False
    cdef Span text = control.tag.value
    if read_number(&text.start, text.end, 5) < 0 or not accept(&text.start, text.end, b"+"):
        return False
    return read_number(&text.start, text.end, 3) >= 0 and text.start == text.end


cdef inline void settle_readings(Reader* reader) noexcept nogil:
    if reader.keeps_games:
        settle_kept_readings(reader)
    elif not is_usual_lichess_game(reader):
        check_readings(reader)


cdef inline void settle_game_increments(Reader* reader, Ending ending) noexcept nogil:
    cdef const Game* game = &reader.game
    cdef Setting setting
    cdef Played played
    take_increment(&reader.readings)
    if has_increments_to_settle(&reader.readings):
        setting = setting_for_increments(reader)
        played = Played(&game.start, &reader.moves[0], game.ply, &game.board, ending)
        settle_increments(&reader.readings, &setting, &played)
