# Once a game has been read: settling the units and sides of its clocks and evaluations, and warning of what stays open.

cdef inline Setting setting_of(const Parser* parser) noexcept nogil:
    """From the known tags alone."""
    cdef Setting setting
    setting.time_control = tag_text(parser, TIME_CONTROL_TAG)
    setting.site = tag_text(parser, SITE_TAG)
    setting.event = tag_text(parser, EVENT_TAG)
    setting.has_time_control = parser.header.known[<int>TIME_CONTROL_TAG] != NULL
    setting.has_fide_id = setting.is_relayed = setting.has_program = False
    setting.is_berserk[WHITE] = setting.is_berserk[BLACK] = False
    return setting


cdef Setting whole_setting_of(const Parser* parser) noexcept nogil:
    cdef Setting setting = setting_of(parser)
    cdef const HeaderLine* line
    cdef int index
    for index in range(parser.header.size):
        line = &parser.header.lines[index]
        if line.kind != STRAY_LINE:
            note_tag(&setting, line.kind, line.tag.name, line.tag.value)
    return setting


cdef Setting setting_for_increments(const Parser* parser) noexcept nogil:
    """The two big servers' games need less than the whole."""
    cdef Setting setting = setting_of(parser)
    cdef int index
    if is_chess_com_game(setting.site):
        return setting
    if not is_lichess_game(setting.site):
        return whole_setting_of(parser)
    for index in range(parser.header.size):
        if parser.header.lines[index].kind == OTHER_TAG:
            note_berserk_tag(&setting, parser.header.lines[index].tag.name, parser.header.lines[index].tag.value)
    return setting


cdef inline void warn_of_control(Parser* parser) noexcept nogil:
    cdef Span text = tag_text(parser, TIME_CONTROL_TAG)
    cdef const char* doubt = doubt_of_control(&parser.readings.control, text)
    if unlikely(doubt != NULL):
        warn(parser, UNSETTLED, NO_PLY, text, doubt)


cdef void warn_of_unsettled(Parser* parser) noexcept nogil:
    cdef const Readings* readings = &parser.readings
    cdef int form
    warn_of_control(parser)
    for form in range(FORM_COUNT):
        if readings.unsettled >> form & 1:
            warn(parser, UNSETTLED, readings.first_plies[form], readings.first_comments[form], FORMS[form].doubt)


cdef FinalLead outcome_of(const Game* game) noexcept nogil:
    cdef int by_result = (game.result == WHITE_WINS) - (game.result == BLACK_WINS)
    return FinalLead(by_result, lead_on_board(&game.board), game.result == DRAWN, 2 - game.start.turn)


cdef void settle_forms(Parser* parser) noexcept nogil:
    cdef Readings* readings = &parser.readings
    cdef const Game* game = &parser.game
    cdef Venue venue = venue_of(tag_text(parser, SITE_TAG))
    cdef int kind
    settle_times(readings, venue)
    if readings.forms & (WHOLE_SCORES | ENGINE_SCORES):
        settle_scores(readings, is_usual_start(&game.start), game.ply if is_checkmate(&game.board) else 0)
    if readings.forms & ENGINE_SCORES:
        settle_engine_sides(readings, outcome_of(game))
    if readings.forms & WHOLE_SCORES:
        settle_command_sides(readings, outcome_of(game), venue)
    if readings.forms & DOUBTFUL_COMMANDS:
        take_out_settled_commands(parser)
    if readings.series[PROFILE_DRAFT].size <= game.ply:  # a longer one is left over from other moves
        accept_draft(readings, PROFILE, EVAL_SERIES)
    for kind in range(SERIES_COUNT):
        trim_series(&readings.series[kind])


cdef inline void settle_plain_scores(Parser* parser, Span site) noexcept nogil:
    if not is_lichess_game(site) and may_need_turning(&parser.readings, 2 - parser.game.start.turn):
        settle_side_by_clear_scores(&parser.readings, COMMAND_SCORES, outcome_of(&parser.game))


cdef void read_again_in_full(Parser* parser) noexcept nogil:
    """As an import does, but keeping no rows: for a check or a skim, which pass over comments."""
    cdef RowCounts before = count_rows(parser.rows)
    cdef bint keeps_games = parser.keeps_games
    cdef bint skims = parser.skims
    cdef int table
    parser.keeps_games, parser.skims = True, False
    read_board(parser, parser.item_place.at, False, parser.game.match.own_board)
    parser.keeps_games, parser.skims = keeps_games, skims
    for table in range(TABLE_COUNT):
        keep_table_rows(parser.rows.tables[table], before.rows[table])
        if not keeps_games and table != PROBLEMS_TABLE:  # such a parser's owner frees no other
            release_table(parser.rows.tables[table])


cdef inline Cursor first_brace(const Parser* parser, Cursor start) noexcept nogil:
    """Between `start` and the game's result, or NULL."""
    cdef Cursor end = parser.game.marker.start
    return <Cursor>memchr(start, c'{', end - start) if size_of(parser.game.marker) and end > start else <Cursor>NULL


cdef bint opens_with_doubtful_form(const Parser* parser) noexcept nogil:
    """Judges by the game's first few comments, since a check could not keep its speed if it read them all."""
    cdef Cursor end = parser.game.marker.start
    cdef Cursor at = first_brace(parser, parser.game.movetext)
    cdef int comments = 0
    cdef Glance glance
    while at and comments < MAX_GLANCES:
        glance = glance_at_comment(skip_space(at + 1, end), end)
        if glance != NO_READING:
            return glance == DOUBTFUL_READING
        at = first_brace(parser, at + 1)
        comments += 1
    return False


cdef inline bint is_from_big_server(const Parser* parser) noexcept nogil:
    cdef const HeaderLine* site = parser.header.known[<int>SITE_TAG]
    return site != NULL and (is_lichess_game(site.tag.value) or is_chess_com_game(site.tag.value))


cdef void check_readings(Parser* parser) noexcept nogil:
    """Give the warnings that an import would."""
    cdef Readings* readings = &parser.readings
    cdef Setting setting
    cdef bint may_warn = False
    if parser.header.known[<int>TIME_CONTROL_TAG]:
        parse_time_control(&readings.control, tag_text(parser, TIME_CONTROL_TAG))
        if is_open_to_clocks(&readings.control, tag_text(parser, SITE_TAG)):
            setting = whole_setting_of(parser)
            may_warn = may_stay_unsettled(&readings.control, &setting)
    # The big servers' comments have nothing that is left unsettled.
    if not may_warn and parser.game.may_have_comments and not is_from_big_server(parser):
        may_warn = opens_with_doubtful_form(parser)
    if may_warn and parser.game.movetext:
        read_again_in_full(parser)
        warn_of_unsettled(parser)
    elif parser.header.known[<int>TIME_CONTROL_TAG]:
        warn_of_control(parser)


cdef void settle_kept_readings(Parser* parser) noexcept nogil:
    cdef Readings* readings = &parser.readings
    cdef TimeControl* control = &readings.control
    cdef Setting setting = setting_of(parser)
    readings.plies = parser.game.ply
    parse_time_control(control, setting.time_control)
    if unlikely(is_open_to_clocks(control, setting.site)):
        if parser.skims and not parser.game.movetext and first_brace(parser, parser.item_place.at):
            read_again_in_full(parser)
            return
        setting = whole_setting_of(parser)
        settle_control_unit(control, &setting, readings)
    settle_speed(control, &setting)
    if unlikely(control.speed == CORRESPONDENCE) and control.is_read and venue_of(setting.site) == CHESS_COM:
        settle_daily_clocks(readings)
    if unlikely(readings.forms):
        settle_forms(parser)
    if readings.series[EVAL_SERIES].size and not readings.forms & WHOLE_SCORES:
        settle_plain_scores(parser, setting.site)
    if unlikely(readings.unsettled or not has_base(control) and size_of(setting.time_control)):
        warn_of_unsettled(parser)


cdef inline bint is_usual_lichess_game(const Parser* parser) noexcept nogil:
    """With a control such as 180+2, which leaves nothing to warn of."""
    cdef const HeaderLine* site = parser.header.known[<int>SITE_TAG]
    cdef const HeaderLine* control = parser.header.known[<int>TIME_CONTROL_TAG]
    if site == NULL or control == NULL or not is_lichess_game(site.tag.value):
        return False
    cdef Span text = control.tag.value
    if read_number(&text.start, text.end, 5) < 0 or not accept(&text.start, text.end, b"+"):
        return False
    return read_number(&text.start, text.end, 3) >= 0 and text.start == text.end


cdef inline void settle_readings(Parser* parser) noexcept nogil:
    if parser.keeps_games:
        settle_kept_readings(parser)
    elif not is_usual_lichess_game(parser):
        check_readings(parser)


cdef inline void settle_game_increments(Parser* parser, Ending ending) noexcept nogil:
    cdef const Game* game = &parser.game
    cdef Setting setting
    cdef Played played
    take_increment(&parser.readings)
    if has_increments_to_settle(&parser.readings):
        setting = setting_for_increments(parser)
        played = Played(&game.start, &parser.moves[0], game.ply, &game.board, ending)
        settle_increments(&parser.readings, &setting, &played)
