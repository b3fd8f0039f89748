# Settling the units of a game's evaluations: pawns or centipawns, and mates in moves or in plies.

cdef enum:  # in centipawns
    CHESSBASE_MATE = 32767  # less the distance
    PROFILE_MATE = 30000  # less the plies
    XBOARD_MATE = 100000  # and the moves
    MAX_MATE_DISTANCE = 500
    MIN_CODED_EVAL = 29000  # from here up, a whole number stands for some mate or tablebase win


cdef inline int32_t mate_eval(int32_t distance) noexcept nogil:
    return 2 * distance + 1


cdef inline int32_t sign_of_eval(int32_t eval) noexcept nogil:
    return -1 if eval < 0 else 1


cdef inline bint is_mate_eval(int32_t eval) noexcept nogil:
    return eval != MISSING and eval & 1


cdef inline int32_t with_mate_in_moves(int32_t eval) noexcept nogil:
    return mate_eval(sign_of_eval(eval) * ((abs(eval >> 1) + 1) // 2))


cdef int32_t profile_eval(int number) noexcept nogil:
    """Return a number of [%evp] as EVAL_SERIES keeps it, or MISSING."""
    cdef int32_t plies = PROFILE_MATE - abs(number)
    if 0 < plies <= MAX_MATE_DISTANCE:
        return with_mate_in_moves(mate_eval(sign_of_eval(number) * plies))
    return 2 * number if abs(number) < MIN_CODED_EVAL else <int32_t>MISSING


cdef int votes_for_pawns(const Readings* readings, Form form) noexcept nogil:
    """Return the votes for pawns less those for centipawns. A whole number votes by the plain evals beside it."""
    cdef int64_t whole, plain
    cdef int votes = 0
    cdef int ply, beside
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        whole = eval_among(readings, 1 << form, ply)
        for beside in range(ply - 1, ply + 2, 2):
            plain = eval_among(readings, 1 << PLAIN_FORM, beside)
            if whole == MISSING or whole == 0 or plain & 1:  # MISSING is odd, as a mate is
                continue
            whole, plain = max(whole, -whole), max(plain, -plain)
            votes += 1 if 75 * whole <= plain <= 133 * whole else -(whole >= 20 and plain <= 10 * whole)
    return votes


cdef Scale scale_of_whole_evals(const Readings* readings, bint has_usual_start) noexcept nogil:
    """Return the unit of whole evals with no depth: AS_WRITTEN for centipawns, or SCALED for the command's pawns."""
    cdef int count = 0
    cdef int32_t greatest = 0
    cdef bint has_plain = False
    cdef bint is_big_too_soon = False
    cdef int32_t eval
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        has_plain |= not eval_among(readings, 1 << PLAIN_FORM, ply) & 1
        eval = eval_among(readings, 1 << WHOLE_EVAL, ply)
        if eval != MISSING:
            count += 1
            greatest = max(greatest, abs(eval >> 1))
            is_big_too_soon |= has_usual_start and ply <= 3 and abs(eval >> 1) >= 10
    if has_plain:
        return AS_WRITTEN if votes_for_pawns(readings, WHOLE_EVAL) < 0 else SCALED
    if greatest < 10:
        return SCALED
    # A writer of pawns would have had a fraction among so many.
    if is_big_too_soon or greatest >= 200 or count >= 6 or readings.forms >> CENTIPAWN_EVAL & 1:
        return AS_WRITTEN
    return NOT_SHOWN


cdef void scale_whole_evals(Readings* readings, Form form, Scale scale) noexcept nogil:
    cdef int32_t eval, size
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        eval = eval_among(readings, 1 << form, ply)
        if eval == MISSING or eval == 0 and form == WHOLE_EVAL:
            continue
        size = abs(eval >> 1)
        if scale == NOT_SHOWN:
            leave_eval_unsettled(readings, ply)
        elif 0 < CHESSBASE_MATE - size <= MAX_MATE_DISTANCE:
            set_reading(readings, EVAL_SERIES, ply, mate_eval(sign_of_eval(eval) * (CHESSBASE_MATE - size)))
        elif size >= MIN_CODED_EVAL:
            leave_eval_unsettled(readings, ply)
        elif scale == SCALED:
            set_reading(readings, EVAL_SERIES, ply, 100 * eval)


cdef int votes_for_plies(const Readings* readings, Form form, int mating_ply) noexcept nogil:
    """Return the votes for mates in plies less those for moves.

    They come from how a side's distance falls from move to move, and from how far off the mate really was.
    """
    cdef int own_move = FORMS[<int>form].is_from_movers_side  # an engine counts the move that it plays
    cdef int32_t eval, later, distance, plies
    cdef int votes = 0
    cdef int ply
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        eval = eval_among(readings, 1 << form, ply)
        if not is_mate_eval(eval):
            continue
        distance, later = abs(eval >> 1), eval_among(readings, 1 << form, ply + 2)
        if is_mate_eval(later):
            votes += (distance - abs(later >> 1) == 2) - (distance - abs(later >> 1) == 1)
        if mating_ply:
            plies = mating_ply - ply + own_move
            votes += (distance == plies) - (distance == (plies + 1) // 2)
    return votes


cdef void settle_mates(Readings* readings, Form form, int mating_ply) noexcept nogil:
    """Convert a form's mate distances to moves. `mating_ply` is 0 unless the game ends in mate."""
    cdef MateUnit unit = FORMS[<int>form].mate_unit
    cdef int margin = 1 if unit == UNKNOWN_MATE_UNIT else 2
    cdef int votes = votes_for_plies(readings, form, mating_ply)
    cdef int32_t eval, beyond
    cdef int ply
    if abs(votes) >= margin:
        unit = MATE_IN_PLIES if votes > 0 else MATE_IN_MOVES
    for ply in range(1, readings.series[EVAL_SERIES].size + 1):
        eval = eval_among(readings, 1 << form, ply)
        if eval == MISSING:
            continue
        beyond = abs(eval >> 1) - XBOARD_MATE
        if not eval & 1:
            if 0 < beyond <= MAX_MATE_DISTANCE and FORMS[<int>form].is_from_movers_side:
                set_reading(readings, EVAL_SERIES, ply, mate_eval(sign_of_eval(eval) * beyond))
        elif unit == MATE_IN_PLIES:
            set_reading(readings, EVAL_SERIES, ply, with_mate_in_moves(eval))
        elif unit == UNKNOWN_MATE_UNIT and abs(eval >> 1) > 1:
            leave_eval_unsettled(readings, ply)


cdef void settle_evals(Readings* readings, bint has_usual_start, int mating_ply) noexcept nogil:
    cdef int32_t last = eval_among(readings, WHOLE_EVALS, mating_ply)
    cdef Scale scale
    cdef int form
    if last == 2 * CHESSBASE_MATE or last == -2 * CHESSBASE_MATE:  # elsewhere it means no eval
        set_reading(readings, EVAL_SERIES, mating_ply, mate_eval(0))
    if readings.forms >> WHOLE_EVAL & 1:
        scale_whole_evals(readings, WHOLE_EVAL, scale_of_whole_evals(readings, has_usual_start))
    if readings.forms >> CENTIPAWN_EVAL & 1:
        scale = SCALED if votes_for_pawns(readings, CENTIPAWN_EVAL) > 0 else AS_WRITTEN
        scale_whole_evals(readings, CENTIPAWN_EVAL, NOT_SHOWN if readings.hints & HAS_DECIMAL_COMMA else scale)
    for form in range(WHOLE_EVAL, FORM_COUNT):
        if readings.forms >> form & 1:
            settle_mates(readings, <Form>form, mating_ply)
