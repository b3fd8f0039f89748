# Settling the units of a game's evaluations: pawns or centipawns, and mates in moves or in plies.

cdef enum:  # in centipawns
    CHESSBASE_MATE = 32767  # less the distance
    PROFILE_MATE = 30000  # less the plies
    XBOARD_MATE = 100000  # and the moves
    LONGEST_MATE = 500
    LEAST_CODED_SCORE = 29000  # from here up, a whole number stands for some mate or tablebase win


cdef inline int32_t mate_score(int32_t distance) noexcept nogil:
    return 2 * distance + 1


cdef inline int32_t sign_of_score(int32_t score) noexcept nogil:
    return -1 if score < 0 else 1


cdef inline bint is_mate_score(int32_t score) noexcept nogil:
    return score != MISSING and score & 1


cdef inline int32_t with_mate_in_moves(int32_t score) noexcept nogil:
    return mate_score(sign_of_score(score) * ((abs(score >> 1) + 1) // 2))


cdef int32_t profile_score(int number) noexcept nogil:
    """A number of [%evp] as EVAL_SERIES keeps it, or MISSING."""
    cdef int32_t plies = PROFILE_MATE - abs(number)
    if 0 < plies <= LONGEST_MATE:
        return with_mate_in_moves(mate_score(sign_of_score(number) * plies))
    return 2 * number if abs(number) < LEAST_CODED_SCORE else <int32_t>MISSING


cdef int votes_for_pawns(const Readings* readings, Form form) noexcept nogil:
    """Less those for centipawns: each whole number is nearer in one unit to a plain evaluation beside it."""
    cdef int64_t whole, plain
    cdef int votes = 0
    cdef int ply, beside
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        whole = score_among(readings, 1 << form, ply)
        for beside in range(ply - 1, ply + 2, 2):
            plain = score_among(readings, 1 << PLAIN_FORM, beside)
            if whole == MISSING or whole == 0 or plain & 1:  # MISSING is odd, as a mate is
                continue
            whole, plain = max(whole, -whole), max(plain, -plain)
            votes += 1 if 75 * whole <= plain <= 133 * whole else -(whole >= 20 and plain <= 10 * whole)
    return votes


cdef Scale scale_of_whole_scores(const Readings* readings, bint has_usual_start) noexcept nogil:
    """Of those with no depth. AS_WRITTEN is centipawns, and SCALED is pawns, as the command is defined."""
    cdef int count = 0
    cdef int32_t greatest = 0
    cdef bint has_plain = False
    cdef bint is_big_too_soon = False
    cdef int32_t score
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        has_plain |= not score_among(readings, 1 << PLAIN_FORM, ply) & 1
        score = score_among(readings, 1 << WHOLE_SCORE, ply)
        if score != MISSING:
            count += 1
            greatest = max(greatest, abs(score >> 1))
            is_big_too_soon |= has_usual_start and ply <= 3 and abs(score >> 1) >= 10
    if has_plain:
        return AS_WRITTEN if votes_for_pawns(readings, WHOLE_SCORE) < 0 else SCALED
    if greatest < 10:
        return SCALED
    # A writer of pawns would have had a fraction among so many.
    if is_big_too_soon or greatest >= 200 or count >= 6 or readings.forms >> CENTIPAWN_SCORE & 1:
        return AS_WRITTEN
    return NOT_SHOWN


cdef void scale_whole_scores(Readings* readings, Form form, Scale scale) noexcept nogil:
    cdef int32_t score, size
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        score = score_among(readings, 1 << form, ply)
        if score == MISSING or score == 0 and form == WHOLE_SCORE:
            continue
        size = abs(score >> 1)
        if scale == NOT_SHOWN:
            leave_score_unsettled(readings, ply)
        elif 0 < CHESSBASE_MATE - size <= LONGEST_MATE:
            set_reading(readings, EVAL_SERIES, ply, mate_score(sign_of_score(score) * (CHESSBASE_MATE - size)))
        elif size >= LEAST_CODED_SCORE:
            leave_score_unsettled(readings, ply)
        elif scale == SCALED:
            set_reading(readings, EVAL_SERIES, ply, 100 * score)


cdef void settle_whole_scores(Readings* readings, bint has_usual_start) noexcept nogil:
    cdef Scale scale
    if readings.forms >> WHOLE_SCORE & 1:
        scale_whole_scores(readings, WHOLE_SCORE, scale_of_whole_scores(readings, has_usual_start))
    if readings.forms >> CENTIPAWN_SCORE & 1:
        scale = SCALED if votes_for_pawns(readings, CENTIPAWN_SCORE) > 0 else AS_WRITTEN
        scale_whole_scores(readings, CENTIPAWN_SCORE, NOT_SHOWN if readings.hints & HAS_DECIMAL_COMMA else scale)


cdef int votes_for_plies(const Readings* readings, Form form, int mating_ply) noexcept nogil:
    """Less those for moves: how a side's distance falls from move to move, and how far off the mate really was."""
    cdef int own_move = FORMS[<int>form].is_from_movers_side  # an engine counts the move that it plays
    cdef int32_t score, later, distance, plies
    cdef int votes = 0
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        score = score_among(readings, 1 << form, ply)
        if not is_mate_score(score):
            continue
        distance, later = abs(score >> 1), score_among(readings, 1 << form, ply + 2)
        if is_mate_score(later):
            votes += (distance - abs(later >> 1) == 2) - (distance - abs(later >> 1) == 1)
        if mating_ply:
            plies = mating_ply - ply + own_move
            votes += (distance == plies) - (distance == (plies + 1) // 2)
    return votes


cdef void settle_mates(Readings* readings, Form form, int mating_ply) noexcept nogil:
    """`mating_ply` is 0 unless the game ends in mate."""
    cdef MateUnit unit = FORMS[<int>form].mate_unit
    cdef int margin = 1 if unit == UNKNOWN_MATE_UNIT else 2
    cdef int votes = votes_for_plies(readings, form, mating_ply)
    cdef int32_t score, beyond
    cdef int ply
    if abs(votes) >= margin:
        unit = MATE_IN_PLIES if votes > 0 else MATE_IN_MOVES
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        score = score_among(readings, 1 << form, ply)
        if score == MISSING:
            continue
        beyond = abs(score >> 1) - XBOARD_MATE
        if not score & 1:
            if 0 < beyond <= LONGEST_MATE and FORMS[<int>form].is_from_movers_side:
                set_reading(readings, EVAL_SERIES, ply, mate_score(sign_of_score(score) * beyond))
        elif unit == MATE_IN_PLIES:
            set_reading(readings, EVAL_SERIES, ply, with_mate_in_moves(score))
        elif unit == UNKNOWN_MATE_UNIT and abs(score >> 1) > 1:
            leave_score_unsettled(readings, ply)


cdef void settle_scores(Readings* readings, bint has_usual_start, int mating_ply) noexcept nogil:
    cdef int32_t last = score_among(readings, WHOLE_SCORES, mating_ply)
    cdef int form
    if last == 2 * CHESSBASE_MATE or last == -2 * CHESSBASE_MATE:  # elsewhere it means no score
        set_reading(readings, EVAL_SERIES, mating_ply, mate_score(0))
    settle_whole_scores(readings, has_usual_start)
    for form in range(WHOLE_SCORE, FORM_COUNT):
        if readings.forms >> form & 1:
            settle_mates(readings, <Form>form, mating_ply)
