# Settling from whose side a game's evaluations are.
#
# White's own are the same from White's side and from the mover's, so Black's are in question. They are first negated
# if their form is from the mover's side. They are negated back only if they then mirror White's through the game, which
# true evals do not. One rule serves every form, so a settled game does not change again when its export is imported.

cdef enum:  # in centipawns
    QUIET_EVAL = 10
    CLEAR_EVAL = 150  # below this, two hopeful engines may each claim the edge
    WINNING_EVAL = 300
    CRUSHING_EVAL = 1000
    ABSURD_EVAL = 200000

cdef enum:
    MANY_PAIRS = 6  # mirrored pairs of evals that are too many for chance

cdef struct GameOutcome:  # what, beside its evals, says who was winning; each is 1 for White, -1 for Black, or 0
    int by_result
    int by_board
    bint is_drawn
    int first_black_ply

cdef struct EvalPairs:  # counts of pairs of evals: one of Black's and the nearest of White's
    int count
    int mirrored  # of opposite signs and like sizes
    int steady  # of one sign
    bint ends_mirrored
    int last_lead  # by White's eval in the last pair


cdef int lead_on_board(const Board* board) noexcept nogil:
    """Return 1 if White has mated or is a piece's worth ahead, -1 if Black has or is, and else 0."""
    if not is_orthodox(board):
        return 0
    if is_checkmate(board):
        return 1 if board.turn == BLACK else -1
    cdef int balance = balance_for(board, WHITE)
    return (balance >= 3) - (balance <= -3)


cdef inline int32_t strength_of(int32_t eval) noexcept nogil:
    """Return an eval's centipawns with no sign, up to CRUSHING_EVAL; 0 if it says nothing."""
    if eval & 1:
        return CRUSHING_EVAL if eval != MISSING and eval != mate_eval(0) else 0
    return min(abs(eval >> 1), CRUSHING_EVAL) if abs(eval >> 1) < ABSURD_EVAL else 0


cdef inline void add_pair(EvalPairs* pairs, int32_t black, int32_t white, int32_t least) noexcept nogil:
    cdef int32_t of_black = strength_of(black)
    cdef int32_t of_white = strength_of(white)
    if of_white < least:
        return
    cdef bint is_steady = (black < 0) == (white < 0)
    pairs.ends_mirrored = not is_steady and max(of_black, of_white) <= 2 * min(of_black, of_white) + 3 * QUIET_EVAL
    pairs.count += 1
    pairs.steady += is_steady
    pairs.mirrored += pairs.ends_mirrored
    pairs.last_lead = sign_of_eval(white)


cdef inline int32_t eval_beside(const Readings* readings, int ply, int direction) noexcept nogil:
    """Return the other side's next eval in that direction, if it is within three plies; else MISSING."""
    cdef int32_t eval = reading_at(readings, EVAL_SERIES, ply + direction)
    return eval if eval != MISSING else reading_at(readings, EVAL_SERIES, ply + 3 * direction)


cdef EvalPairs pair_evals(const Readings* readings, int forms, int first_black_ply, int32_t least) noexcept nogil:
    """Pair each of Black's evals of at least that strength with White's on either side, and count how they agree."""
    cdef const Series* evals = &readings.series[EVAL_SERIES]
    cdef EvalPairs pairs = EvalPairs(0, 0, 0, False, 0)
    cdef int ply
    for ply in range(first_black_ply, evals.size + 1, 2):
        if strength_of(evals.values[ply - 1]) >= least and forms >> eval_form_at(readings, ply) & 1:
            add_pair(&pairs, evals.values[ply - 1], eval_beside(readings, ply, -1), least)
            add_pair(&pairs, evals.values[ply - 1], eval_beside(readings, ply, 1), least)
    return pairs


cdef inline bint is_mirrored(EvalPairs pairs, int fewest) noexcept nogil:
    return pairs.mirrored >= fewest and 2 * pairs.mirrored >= pairs.count and 4 * pairs.steady <= pairs.count


cdef void negate_evals(Readings* readings, int forms, int first_ply) noexcept nogil:
    """Negate one side's evals that are in these forms."""
    cdef int32_t eval
    cdef int ply
    for ply in range(first_ply, readings.series[EVAL_SERIES].size + 1, 2):
        eval = eval_among(readings, forms, ply)
        if eval != MISSING:
            readings.series[EVAL_SERIES].values[ply - 1] = 2 * (eval & 1) - eval


cdef inline bint has_only_blacks_evals(const Readings* readings, int first_black_ply) noexcept nogil:
    return not first_ply_with_reading(&readings.series[EVAL_SERIES], 3 - first_black_ply)


cdef bint ends_against_outcome(const Readings* readings, int forms, GameOutcome outcome) noexcept nogil:
    """Tell whether the game's last two evals favour the side that both the result and the board say lost."""
    cdef int last = readings.series[EVAL_SERIES].size
    cdef int32_t eval
    cdef int ply
    if last < readings.plies - 2 or outcome.by_result * outcome.by_board <= 0:
        return False
    for ply in range(last - 2, last + 1, 2):
        eval = eval_among(readings, forms, ply)
        if strength_of(eval) < WINNING_EVAL or sign_of_eval(eval) == outcome.by_result:
            return False
    return True


cdef inline bint may_need_negating(const Readings* readings, int first_black_ply) noexcept nogil:
    """Tell cheaply whether plain evals could be from the wrong side. It spares most games a look at their outcome."""
    if has_only_blacks_evals(readings, first_black_ply):
        return True
    return is_mirrored(pair_evals(readings, COMMAND_EVALS, first_black_ply, CLEAR_EVAL), 3)


cdef bint pairs_fit_outcome(const Readings* readings, int forms, GameOutcome outcome, EvalPairs pairs) noexcept nogil:
    """Tell whether a few mirrored pairs fit the game's outcome. They must, since blunders in a row mirror too."""
    cdef int support = pairs.last_lead * (outcome.by_result + outcome.by_board)
    if not pairs.ends_mirrored or support <= 0:
        return False
    if support == 2 and readings.forms & forms:
        if is_mirrored(pair_evals(readings, forms, outcome.first_black_ply, WINNING_EVAL), 1) and not pairs.steady:
            return True
    if forms == ENGINE_EVALS:
        return is_mirrored(pairs, 2)
    if support < 2 and not readings.forms & forms:  # plain evals are White's by definition
        return pairs.mirrored >= MANY_PAIRS and pairs.mirrored == pairs.count
    # After a blunder the mover stands worse, so evals that favour each mover in turn cannot be blunders.
    return is_mirrored(pairs, 3) and (support == 2 or pairs.last_lead > 0 or pairs.mirrored >= MANY_PAIRS)


cdef bint ends_clearly(const Readings* readings, EvalPairs pairs) noexcept nogil:
    """Tell whether the mirrored pairs last to the game's end. If they stop short, they say nothing of who won."""
    cdef int last = readings.series[EVAL_SERIES].size
    if not pairs.ends_mirrored or last < readings.plies - 1:
        return False
    return strength_of(reading_at(readings, EVAL_SERIES, last)) >= CLEAR_EVAL


cdef bint are_many_mirrored(const Readings* readings, int forms, GameOutcome outcome, EvalPairs pairs) noexcept nogil:
    """Tell whether too many pairs mirror for chance. Plain evals are White's by definition, so they take more."""
    cdef int fewest = MANY_PAIRS if readings.forms & forms else 2 * MANY_PAIRS
    if outcome.is_drawn and pairs.last_lead > 0:  # each engine may have thought itself better to the end
        pairs = pair_evals(readings, forms, outcome.first_black_ply, WINNING_EVAL)
    return is_mirrored(pairs, fewest)


cdef bint settle_side_by_clear_evals(Readings* readings, int forms, GameOutcome outcome) noexcept nogil:
    """Negate the evals that are from the wrong side. Return false if no clear evals show which side they are from."""
    cdef EvalPairs pairs = pair_evals(readings, forms, outcome.first_black_ply, CLEAR_EVAL)
    cdef int support = pairs.last_lead * (outcome.by_result + outcome.by_board)
    if has_only_blacks_evals(readings, outcome.first_black_ply):
        if ends_against_outcome(readings, forms, outcome):
            negate_evals(readings, forms, outcome.first_black_ply)
            return True
        return False
    if support == -2 and forms != ENGINE_EVALS and is_mirrored(pairs, MANY_PAIRS) and ends_clearly(readings, pairs):
        negate_evals(readings, forms, 3 - outcome.first_black_ply)  # each is from the side that is to move next
    elif pairs_fit_outcome(readings, forms, outcome, pairs) or are_many_mirrored(readings, forms, outcome, pairs):
        negate_evals(readings, forms, outcome.first_black_ply)
    else:
        return 2 * pairs.steady > pairs.count
    return True


cdef void leave_blacks_evals_unsettled(Readings* readings, int forms, int first_black_ply) noexcept nogil:
    cdef int32_t eval
    cdef int ply
    for ply in range(first_black_ply, readings.series[EVAL_SERIES].size + 1, 2):
        eval = eval_among(readings, forms, ply)
        if eval != MISSING and eval != 0:
            leave_eval_unsettled(readings, ply)


cdef void settle_engine_sides(Readings* readings, GameOutcome outcome) noexcept nogil:
    cdef EvalPairs quiet
    negate_evals(readings, ENGINE_EVALS, outcome.first_black_ply)
    if settle_side_by_clear_evals(readings, ENGINE_EVALS, outcome):
        return
    if readings.hints & (HAS_PLUS_SIGN | LACKS_PLUS_SIGN) != LACKS_PLUS_SIGN:
        return
    # With no plus sign it is no match runner's form, and has no side of its own. So smaller evals must do.
    quiet = pair_evals(readings, ENGINE_EVALS, outcome.first_black_ply, QUIET_EVAL)
    if 3 * quiet.steady < quiet.count:
        negate_evals(readings, ENGINE_EVALS, outcome.first_black_ply)
    elif 3 * quiet.steady <= 2 * quiet.count:
        leave_blacks_evals_unsettled(readings, ENGINE_EVALS, outcome.first_black_ply)


cdef void settle_command_sides(Readings* readings, GameOutcome outcome, SiteKind site_kind) noexcept nogil:
    if site_kind == CHESS_GUI:
        negate_evals(readings, WHOLE_EVALS, outcome.first_black_ply)
    if settle_side_by_clear_evals(readings, COMMAND_EVALS, outcome) or site_kind == CHESS_GUI:
        return
    # Small evals that mirror each other are ChessGUI's, or those of two hopeful engines under ChessBase.
    cdef EvalPairs quiet = pair_evals(readings, WHOLE_EVALS, outcome.first_black_ply, QUIET_EVAL)
    if quiet.mirrored >= 5 and 5 * quiet.steady <= 2 * quiet.count:
        leave_blacks_evals_unsettled(readings, WHOLE_EVALS, outcome.first_black_ply)
