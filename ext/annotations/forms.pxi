# The forms in which producers write clocks and evaluations. docs/clocks.md has this table, with examples.
#
# A plain form means one thing. Any other is recorded as it was written, and settled once its game has been read.

cdef enum MateUnit:
    UNKNOWN_MATE_UNIT
    MATE_IN_MOVES
    MATE_IN_PLIES

cdef struct FormRow:
    int series  # where it is recorded
    bint is_from_movers_side  # unless the game shows otherwise
    MateUnit mate_unit  # likewise
    const char* doubt  # the warning, where the game does not settle it

cdef FormRow FORMS[<int>FORM_COUNT]


cdef void init_forms() noexcept nogil:
    FORMS[:] = [
        FormRow(EVAL_SERIES, False, MATE_IN_MOVES, b""),
        FormRow(
            SHORT_CLOCK_DRAFT, False, UNKNOWN_MATE_UNIT,
            b"nothing shows whether such clocks start with hours or minutes, so they stay text; a TimeControl tag would",
        ),
        FormRow(
            BARE_TIME_DRAFT, False, UNKNOWN_MATE_UNIT,
            b"these times do not run down from the TimeControl as a clock would, so they stay text",
        ),
        FormRow(
            TIMESTAMP_DRAFT, False, UNKNOWN_MATE_UNIT,
            b"nothing shows that these timestamps are tenths of a second spent, so they stay text",
        ),
        FormRow(
            ENGINE_TIME_DRAFT, False, UNKNOWN_MATE_UNIT,
            b"as seconds, the engines' times come to far more than the TimeControl allows, so they stay text",
        ),
        FormRow(PROFILE_DRAFT, False, MATE_IN_PLIES, b""),
        FormRow(
            EVAL_SERIES, False, UNKNOWN_MATE_UNIT,
            b"the game does not show the unit or the side of some evaluations like this one, so they stay text",
        ),
        FormRow(
            EVAL_SERIES, False, UNKNOWN_MATE_UNIT,
            b"the game does not show the unit or the side of some evaluations like this one, so they stay text",
        ),
        FormRow(EVAL_SERIES, True, MATE_IN_PLIES, b"nothing shows from whose side Black's scores are, so they stay text"),
        FormRow(EVAL_SERIES, True, MATE_IN_MOVES, b"nothing shows from whose side Black's scores are, so they stay text"),
    ]


cdef enum:  # sets of forms, a bit for each
    WHOLE_SCORES = 1 << WHOLE_SCORE | 1 << CENTIPAWN_SCORE
    COMMAND_SCORES = 1 << PLAIN_FORM | WHOLE_SCORES
    ENGINE_SCORES = 1 << RUNNER_SCORE | 1 << INTERFACE_SCORE
    DOUBTFUL_COMMANDS = 1 << SHORT_CLOCK | 1 << TIMESTAMP | WHOLE_SCORES

cdef enum:  # what the writing of any one comment shows about the game's others
    HAS_PLUS_SIGN = 1
    LACKS_PLUS_SIGN = 2
    HAS_DECIMAL_COMMA = 4
    HAS_TWO_PART_TIME = 8


cdef inline bint record_form(Readings* readings, Form form, int ply, int64_t value) noexcept nogil:
    """As `record_reading`, for a form that is not plain."""
    if not record_reading(readings, FORMS[<int>form].series, ply, value):
        return False
    readings.forms |= 1 << form
    if FORMS[<int>form].series == EVAL_SERIES:
        record_reading(readings, SCORE_FORM_DRAFT, ply, form)
    return True


cdef void note_first_comment(Readings* readings, int forms, int ply, Span text) noexcept nogil:
    """A warning of one of these forms will point here."""
    cdef int form
    for form in range(FORM_COUNT):
        if forms >> form & 1:
            readings.first_comments[form], readings.first_plies[form] = text, ply


cdef inline Form score_form_at(const Readings* readings, int ply) noexcept nogil:
    cdef int32_t form = reading_at(readings, SCORE_FORM_DRAFT, ply)
    return PLAIN_FORM if form == MISSING else <Form>form


cdef inline int32_t score_among(const Readings* readings, int forms, int ply) noexcept nogil:
    """The ply's evaluation, if it was written in one of the forms; else MISSING."""
    return reading_at(readings, EVAL_SERIES, ply) if forms >> score_form_at(readings, ply) & 1 else <int32_t>MISSING


cdef void leave_score_unsettled(Readings* readings, int ply) noexcept nogil:
    readings.unsettled |= 1 << score_form_at(readings, ply)
    set_reading(readings, EVAL_SERIES, ply, MISSING)
    set_reading(readings, DEPTH_SERIES, ply, MISSING)


cdef void accept_draft(Readings* readings, Form form, int kind) noexcept nogil:
    """Fill a series' gaps from a form's draft. The draft keeps just the values that were taken."""
    cdef Series* draft = &readings.series[FORMS[<int>form].series]
    cdef int index
    for index in range(draft.size):
        if reading_at(readings, kind, index + 1) == MISSING:
            set_reading(readings, kind, index + 1, draft.values[index])
        else:
            draft.values[index] = MISSING


cdef void refuse_draft(Readings* readings, Form form, int kind) noexcept nogil:
    """That is worth a warning only if the series has a gap that the draft would have filled."""
    cdef Series* draft = &readings.series[FORMS[<int>form].series]
    cdef int index
    for index in range(draft.size):
        if draft.values[index] != MISSING and reading_at(readings, kind, index + 1) == MISSING:
            readings.unsettled |= 1 << form
    draft.size = 0
