# Settling from whose side a game's evaluations are.
#
# White's own are the same from White's side and from the mover's, so Black's are in question. Each is first turned as
# its form has it. They are turned back only if they then mirror White's through the game, which true scores do not.
# One rule serves every form, so what was settled once is not turned again when its export is imported.

cdef enum:  # in centipawns
    QUIET_SCORE = 10
    CLEAR_SCORE = 150  # below this, two hopeful engines may each claim the edge
    WINNING_SCORE = 300
    CRUSHING_SCORE = 1000
    ABSURD_SCORE = 200000

cdef enum:
    LONG_RUN = 6  # in pairs of scores

cdef struct FinalLead:  # what, beside its scores, says who was winning; each is 1 for White, -1 for Black, or 0
    int by_result
    int by_board
    bint is_drawn
    int first_black_ply

cdef struct ScoreRun:  # of pairs of scores: one of Black's and the nearest of White's
    int pairs
    int mirrored  # of opposite signs and like sizes
    int steady  # of one sign
    bint ends_mirrored
    int last_lead  # by White's score in the last pair


cdef int lead_on_board(const Board* board) noexcept nogil:
    """By a mate, or by a piece's worth of material."""
    cdef int[5] values = [1, 3, 3, 5, 9]
    cdef int balance = 0
    cdef int role
    if not is_orthodox(board):
        return 0
    if is_checkmate(board):
        return 1 if board.turn == BLACK else -1
    for role in range(PAWN, KING):
        balance += values[role - PAWN] * popcount(squares_of(board, WHITE, role))
        balance -= values[role - PAWN] * popcount(squares_of(board, BLACK, role))
    return (balance >= 3) - (balance <= -3)


cdef inline int32_t strength_of(int32_t score) noexcept nogil:
    """Its centipawns with no sign, up to CRUSHING_SCORE; 0 if it says nothing."""
    if score & 1:
        return CRUSHING_SCORE if score != MISSING and score != mate_score(0) else 0
    return min(abs(score >> 1), CRUSHING_SCORE) if abs(score >> 1) < ABSURD_SCORE else 0


cdef inline void add_pair(ScoreRun* run, int32_t black, int32_t white, int32_t least) noexcept nogil:
    cdef int32_t of_black = strength_of(black)
    cdef int32_t of_white = strength_of(white)
    if of_white < least:
        return
    cdef bint is_steady = (black < 0) == (white < 0)
    run.ends_mirrored = not is_steady and max(of_black, of_white) <= 2 * min(of_black, of_white) + 3 * QUIET_SCORE
    run.pairs += 1
    run.steady += is_steady
    run.mirrored += run.ends_mirrored
    run.last_lead = sign_of_score(white)


cdef inline int32_t score_beside(const Readings* readings, int ply, int direction) noexcept nogil:
    """The other side's next score that way, if it is near."""
    cdef int32_t score = reading_at(readings, EVAL_SERIES, ply + direction)
    return score if score != MISSING else reading_at(readings, EVAL_SERIES, ply + 3 * direction)


cdef ScoreRun run_of(const Readings* readings, int forms, int first_black_ply, int32_t least) noexcept nogil:
    """Among the scores of at least that strength."""
    cdef const Series* scores = &readings.series[EVAL_SERIES]
    cdef ScoreRun run = ScoreRun(0, 0, 0, False, 0)
    cdef int ply
    for ply in range(first_black_ply, scores.size + 1, 2):
        if strength_of(scores.values[ply - 1]) >= least and forms >> score_form_at(readings, ply) & 1:
            add_pair(&run, scores.values[ply - 1], score_beside(readings, ply, -1), least)
            add_pair(&run, scores.values[ply - 1], score_beside(readings, ply, 1), least)
    return run


cdef inline bint is_mirrored(ScoreRun run, int fewest) noexcept nogil:
    return run.mirrored >= fewest and 2 * run.mirrored >= run.pairs and 4 * run.steady <= run.pairs


cdef void turn_scores(Readings* readings, int forms, int first_ply) noexcept nogil:
    """Give one side's scores the other sign."""
    cdef int32_t score
    cdef int ply
    for ply in range(first_ply, readings.series[EVAL_SERIES].size + 1, 2):
        score = score_among(readings, forms, ply)
        if score != MISSING:
            readings.series[EVAL_SERIES].values[ply - 1] = 2 * (score & 1) - score


cdef inline bint has_only_blacks_scores(const Readings* readings, int first_black_ply) noexcept nogil:
    return not first_ply_with_reading(&readings.series[EVAL_SERIES], 3 - first_black_ply)


cdef bint ends_against_outcome(const Readings* readings, int forms, FinalLead outcome) noexcept nogil:
    """Whether the last two scores, at the game's end, name as the winner the side that the result and board do not."""
    cdef int last = readings.series[EVAL_SERIES].size
    cdef int32_t score
    cdef int ply
    if last < readings.plies - 2 or outcome.by_result * outcome.by_board <= 0:
        return False
    for ply in range(last - 2, last + 1, 2):
        score = score_among(readings, forms, ply)
        if strength_of(score) < WINNING_SCORE or sign_of_score(score) == outcome.by_result:
            return False
    return True


cdef inline bint may_need_turning(const Readings* readings, int first_black_ply) noexcept nogil:
    """A cheap test for plain scores, which spares most games a look at their outcome."""
    if has_only_blacks_scores(readings, first_black_ply):
        return True
    return is_mirrored(run_of(readings, COMMAND_SCORES, first_black_ply, CLEAR_SCORE), 3)


cdef bint is_short_run_supported(const Readings* readings, int forms, FinalLead outcome, ScoreRun run) noexcept nogil:
    """A few blunders in a row mirror each other too, so a short run must fit the outcome."""
    cdef int support = run.last_lead * (outcome.by_result + outcome.by_board)
    if not run.ends_mirrored or support <= 0:
        return False
    if support == 2 and readings.forms & forms:
        if is_mirrored(run_of(readings, forms, outcome.first_black_ply, WINNING_SCORE), 1) and not run.steady:
            return True
    if forms == ENGINE_SCORES:
        return is_mirrored(run, 2)
    if support < 2 and not readings.forms & forms:  # plain scores are White's by definition
        return run.mirrored >= LONG_RUN and run.mirrored == run.pairs
    # After a blunder the mover stands worse, so scores that favour each mover in turn cannot be blunders.
    return is_mirrored(run, 3) and (support == 2 or run.last_lead > 0 or run.mirrored >= LONG_RUN)


cdef bint ends_clearly(const Readings* readings, ScoreRun run) noexcept nogil:
    """Whether the run lasts to the game's end. One that stops short says nothing of who won."""
    cdef int last = readings.series[EVAL_SERIES].size
    if not run.ends_mirrored or last < readings.plies - 1:
        return False
    return strength_of(reading_at(readings, EVAL_SERIES, last)) >= CLEAR_SCORE


cdef bint is_long_run(const Readings* readings, int forms, FinalLead outcome, ScoreRun run) noexcept nogil:
    """Too long for chance. Plain scores are White's by definition, and take more to overrule."""
    cdef int fewest = LONG_RUN if readings.forms & forms else 2 * LONG_RUN
    if outcome.is_drawn and run.last_lead > 0:  # each engine may have thought itself better to the end
        run = run_of(readings, forms, outcome.first_black_ply, WINNING_SCORE)
    return is_mirrored(run, fewest)


cdef bint settle_side_by_clear_scores(Readings* readings, int forms, FinalLead outcome) noexcept nogil:
    """False if there are none that show it."""
    cdef ScoreRun run = run_of(readings, forms, outcome.first_black_ply, CLEAR_SCORE)
    cdef int support = run.last_lead * (outcome.by_result + outcome.by_board)
    if has_only_blacks_scores(readings, outcome.first_black_ply):
        if ends_against_outcome(readings, forms, outcome):
            turn_scores(readings, forms, outcome.first_black_ply)
            return True
        return False
    if support == -2 and forms != ENGINE_SCORES and is_mirrored(run, LONG_RUN) and ends_clearly(readings, run):
        turn_scores(readings, forms, 3 - outcome.first_black_ply)  # each is from the side that is to move next
    elif is_short_run_supported(readings, forms, outcome, run) or is_long_run(readings, forms, outcome, run):
        turn_scores(readings, forms, outcome.first_black_ply)
    else:
        return 2 * run.steady > run.pairs
    return True


cdef void leave_blacks_scores_unsettled(Readings* readings, int forms, int first_black_ply) noexcept nogil:
    cdef int32_t score
    cdef int ply
    for ply in range(first_black_ply, readings.series[EVAL_SERIES].size + 1, 2):
        score = score_among(readings, forms, ply)
        if score != MISSING and score != 0:
            leave_score_unsettled(readings, ply)


cdef void settle_engine_sides(Readings* readings, FinalLead outcome) noexcept nogil:
    cdef ScoreRun quiet
    turn_scores(readings, ENGINE_SCORES, outcome.first_black_ply)
    if settle_side_by_clear_scores(readings, ENGINE_SCORES, outcome):
        return
    if readings.hints & (HAS_PLUS_SIGN | LACKS_PLUS_SIGN) != LACKS_PLUS_SIGN:
        return
    # With no plus sign it is no match runner's form, and has no side of its own. So smaller scores must do.
    quiet = run_of(readings, ENGINE_SCORES, outcome.first_black_ply, QUIET_SCORE)
    if 3 * quiet.steady < quiet.pairs:
        turn_scores(readings, ENGINE_SCORES, outcome.first_black_ply)
    elif 3 * quiet.steady <= 2 * quiet.pairs:
        leave_blacks_scores_unsettled(readings, ENGINE_SCORES, outcome.first_black_ply)


cdef void settle_command_sides(Readings* readings, FinalLead outcome, Venue venue) noexcept nogil:
    if venue == CHESS_GUI:
        turn_scores(readings, WHOLE_SCORES, outcome.first_black_ply)
    if settle_side_by_clear_scores(readings, COMMAND_SCORES, outcome) or venue == CHESS_GUI:
        return
    # Small scores that mirror each other are ChessGUI's, or those of two hopeful engines under ChessBase.
    cdef ScoreRun quiet = run_of(readings, WHOLE_SCORES, outcome.first_black_ply, QUIET_SCORE)
    if quiet.mirrored >= 5 and 5 * quiet.steady <= 2 * quiet.pairs:
        leave_blacks_scores_unsettled(readings, WHOLE_SCORES, outcome.first_black_ply)
