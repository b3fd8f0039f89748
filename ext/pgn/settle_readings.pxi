# Settling the units and sides of a parsed game's clocks and evaluations, and warning of those that stay unsettled.

cdef inline ClockTags known_clock_tags(const Parser* parser) noexcept nogil:
    """Return the clock tags that the header has indexed, without looking through its other tags."""
    cdef ClockTags tags
    tags.time_control = tag_text(parser, TIME_CONTROL_TAG)
    tags.site = tag_text(parser, SITE_TAG)
    tags.event = tag_text(parser, EVENT_TAG)
    tags.has_time_control = parser.header.known[<int>TIME_CONTROL_TAG] != NULL
    tags.has_fide_id = tags.is_broadcast = tags.has_program = False
    tags.is_berserk[WHITE] = tags.is_berserk[BLACK] = False
    return tags


cdef ClockTags all_clock_tags(const Parser* parser) noexcept nogil:
    cdef ClockTags tags = known_clock_tags(parser)
    cdef const HeaderLine* line
    cdef int index
    for index in range(parser.header.size):
        line = &parser.header.lines[index]
        if line.kind != STRAY_LINE:
            note_tag(&tags, line.kind, line.tag.name, line.tag.value)
    return tags


cdef ClockTags clock_tags_for_increments(const Parser* parser) noexcept nogil:
    """Return the clock tags that increments depend on. Games from Lichess and chess.com need only a few."""
    cdef ClockTags tags = known_clock_tags(parser)
    cdef int index
    if is_chess_com_game(tags.site):
        return tags
    if not is_lichess_game(tags.site):
        return all_clock_tags(parser)
    for index in range(parser.header.size):
        if is_other_or_added(parser.header.lines[index].kind):
            note_berserk_tag(&tags, parser.header.lines[index].tag.name, parser.header.lines[index].tag.value)
    return tags


cdef inline void warn_of_control(Parser* parser) noexcept nogil:
    cdef Span text = tag_text(parser, TIME_CONTROL_TAG)
    cdef const char* warning = time_control_warning(&parser.readings.control, text)
    if unlikely(warning != NULL):
        warn(parser, UNSETTLED, NO_PLY, text, b"%s", warning)


cdef void warn_of_unsettled(Parser* parser) noexcept nogil:
    cdef const Readings* readings = &parser.readings
    cdef int form
    warn_of_control(parser)
    for form in range(FORM_COUNT):
        if readings.unsettled >> form & 1:
            warn(parser, UNSETTLED, readings.first_plies[form], readings.first_texts[form], b"%s", FORMS[form].warning)


cdef GameOutcome outcome_of(const Game* game) noexcept nogil:
    cdef int by_result = (game.result == WHITE_WINS) - (game.result == BLACK_WINS)
    return GameOutcome(by_result, lead_on_board(&game.board), game.result == DRAWN, 2 - game.start.turn)


cdef void settle_forms(Parser* parser) noexcept nogil:
    """Settle the readings that were written in ambiguous forms."""
    cdef Readings* readings = &parser.readings
    cdef const Game* game = &parser.game
    cdef SiteKind site_kind = site_kind_of(tag_text(parser, SITE_TAG))
    cdef int kind
    settle_times(readings, site_kind)
    if readings.forms & (WHOLE_EVALS | ENGINE_EVALS):
        settle_evals(readings, is_usual_start(&game.start), game.ply if is_checkmate(&game.board) else 0)
    if readings.forms & ENGINE_EVALS:
        settle_engine_sides(readings, outcome_of(game))
    if readings.forms & WHOLE_EVALS:
        settle_command_sides(readings, outcome_of(game), site_kind)
    if readings.forms & AMBIGUOUS_COMMANDS:
        take_out_settled_commands(parser)
    if readings.series[RAW_PROFILE].size <= game.ply:  # a longer one is left over from other moves
        settle_raw_series(readings, PROFILE, EVAL_SERIES, True)
    for kind in range(SERIES_COUNT):
        trim_series(&readings.series[kind])


cdef void read_again_in_full(Parser* parser) noexcept nogil:
    """Parse the game again for its readings, which a check or a skim passes over. No rows are kept."""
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
    """Return the first opening brace between `start` and the game's result, or NULL."""
    cdef Cursor end = parser.game.marker.start
    return <Cursor>memchr(start, c'{', end - start) if size_of(parser.game.marker) and end > start else <Cursor>NULL


cdef bint opens_with_ambiguous_form(const Parser* parser) noexcept nogil:
    """Tell whether the game's first reading has an ambiguous form. To look at them all would slow a check."""
    cdef Cursor end = parser.game.marker.start
    cdef Cursor at = first_brace(parser, parser.game.movetext)
    cdef int comments = 0
    cdef ReadingKind found
    while at and comments < MAX_CHECKED_COMMENTS:
        found = classify_comment(skip_space(at + 1, end), end)
        if found != NO_READING:
            return found == AMBIGUOUS_READING
        at = first_brace(parser, at + 1)
        comments += 1
    return False


cdef inline bint is_from_big_server(const Parser* parser) noexcept nogil:
    cdef const HeaderLine* site = parser.header.known[<int>SITE_TAG]
    return site != NULL and (is_lichess_game(site.tag.value) or is_chess_com_game(site.tag.value))


cdef void check_readings(Parser* parser) noexcept nogil:
    """Give the warnings that an import would, parsing the comments only if they could cause one."""
    cdef Readings* readings = &parser.readings
    cdef ClockTags tags
    cdef bint may_warn = False
    if parser.header.known[<int>TIME_CONTROL_TAG]:
        parse_time_control(&readings.control, tag_text(parser, TIME_CONTROL_TAG))
        if has_ambiguous_unit(&readings.control, tag_text(parser, SITE_TAG)):
            tags = all_clock_tags(parser)
            may_warn = may_stay_unsettled(&readings.control, &tags)
    # The big servers' comments have nothing that is left unsettled.
    if not may_warn and parser.game.may_have_comments and not is_from_big_server(parser):
        may_warn = opens_with_ambiguous_form(parser)
    if may_warn and parser.game.movetext:
        read_again_in_full(parser)
        warn_of_unsettled(parser)
    elif parser.header.known[<int>TIME_CONTROL_TAG]:
        warn_of_control(parser)


cdef void settle_kept_readings(Parser* parser) noexcept nogil:
    """Settle the time control and the readings of a game that will be stored."""
    cdef Readings* readings = &parser.readings
    cdef TimeControl* control = &readings.control
    cdef ClockTags tags = known_clock_tags(parser)
    readings.plies = parser.game.ply
    parse_time_control(control, tags.time_control)
    if unlikely(has_ambiguous_unit(control, tags.site)):
        if parser.skims and not parser.game.movetext and first_brace(parser, parser.item_place.at):
            read_again_in_full(parser)
            return
        tags = all_clock_tags(parser)
        settle_control_unit(control, &tags, readings)
    settle_speed(control, &tags)
    if unlikely(control.speed == CORRESPONDENCE) and control.is_read and site_kind_of(tags.site) == CHESS_COM:
        settle_daily_clocks(readings)
    if unlikely(readings.forms):
        settle_forms(parser)
    if readings.series[EVAL_SERIES].size and not readings.forms & WHOLE_EVALS and not is_lichess_game(tags.site):
        if may_need_negating(readings, 2 - parser.game.start.turn):
            settle_side_by_clear_evals(readings, COMMAND_EVALS, outcome_of(&parser.game))
    if unlikely(readings.unsettled or not has_base(control) and size_of(tags.time_control)):
        warn_of_unsettled(parser)


cdef inline bint is_usual_lichess_game(const Parser* parser) noexcept nogil:
    """Tell whether the game is from Lichess and has a control such as 180+2, which leaves nothing to warn of."""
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
    cdef ClockTags tags
    cdef bint ended_itself
    take_increment(&parser.readings)
    if has_increments_to_settle(&parser.readings):
        tags = clock_tags_for_increments(parser)
        ended_itself = ends_automatically(&game.start, parser.moves, game.ply, &game.board, ending)
        settle_increments(&parser.readings, &tags, game.start.turn, ended_itself)
