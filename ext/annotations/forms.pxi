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
    const char* warning  # given if the game does not settle the form

cdef FormRow FORMS[<int>FORM_COUNT]


cdef void init_forms() noexcept nogil:
    cdef const char* of_side = b"nothing shows from whose side Black's scores are, so they stay text"
    cdef const char* of_unit = (
        b"the game does not show the unit or the side of some evaluations like this one, so they stay text"
    )
    FORMS[:] = [  # in the order of Form
        FormRow(EVAL_SERIES, False, MATE_IN_MOVES, b""),
        FormRow(
            RAW_SHORT_CLOCKS, False, UNKNOWN_MATE_UNIT,
            b"nothing shows whether such clocks start with hours or minutes, so they stay text; "
            b"a TimeControl tag would",
        ),
        FormRow(
            RAW_BARE_TIMES, False, UNKNOWN_MATE_UNIT,
            b"these times do not run down from the TimeControl as a clock would, so they stay text",
        ),
        FormRow(
            RAW_TIMESTAMPS, False, UNKNOWN_MATE_UNIT,
            b"nothing shows that these timestamps are tenths of a second spent, so they stay text",
        ),
        FormRow(
            RAW_ENGINE_TIMES, False, UNKNOWN_MATE_UNIT,
            b"as seconds, the engines' times come to far more than the TimeControl allows, so they stay text",
        ),
        FormRow(RAW_PROFILE, False, MATE_IN_PLIES, b""),
        FormRow(EVAL_SERIES, False, UNKNOWN_MATE_UNIT, of_unit),
        FormRow(EVAL_SERIES, False, UNKNOWN_MATE_UNIT, of_unit),
        FormRow(EVAL_SERIES, True, MATE_IN_PLIES, of_side),
        FormRow(EVAL_SERIES, True, MATE_IN_MOVES, of_side),
    ]


cdef enum:  # sets of forms, a bit for each
    WHOLE_EVALS = 1 << WHOLE_EVAL | 1 << CENTIPAWN_EVAL
    COMMAND_EVALS = 1 << PLAIN_FORM | WHOLE_EVALS
    ENGINE_EVALS = 1 << RUNNER_EVAL | 1 << INTERFACE_EVAL
    AMBIGUOUS_COMMANDS = 1 << SHORT_CLOCK | 1 << TIMESTAMP | WHOLE_EVALS

cdef enum:  # what the writing of any one comment shows about the game's others
    HAS_PLUS_SIGN = 1
    LACKS_PLUS_SIGN = 2
    HAS_DECIMAL_COMMA = 4
    HAS_TWO_PART_TIME = 8


cdef inline bint record_form(Readings* readings, Form form, int ply, int64_t value) noexcept nogil:
    """Record a value in a form that is not plain, on the terms of `record_reading`."""
    if not record_reading(readings, FORMS[<int>form].series, ply, value):
        return False
    readings.forms |= 1 << form
    if FORMS[<int>form].series == EVAL_SERIES:
        record_reading(readings, EVAL_FORM_SERIES, ply, form)
    return True


cdef void note_first_comment(Readings* readings, int forms, int ply, Span text) noexcept nogil:
    """Remember the comment in which these forms first came, for a warning to point at."""
    cdef int form
    for form in range(FORM_COUNT):
        if forms >> form & 1:
            readings.first_texts[form], readings.first_plies[form] = text, ply


cdef inline Form eval_form_at(const Readings* readings, int ply) noexcept nogil:
    cdef int32_t form = reading_at(readings, EVAL_FORM_SERIES, ply)
    return PLAIN_FORM if form == MISSING else <Form>form


cdef inline int32_t eval_among(const Readings* readings, int forms, int ply) noexcept nogil:
    """Return the ply's evaluation, if it was written in one of the forms; else MISSING."""
    return reading_at(readings, EVAL_SERIES, ply) if forms >> eval_form_at(readings, ply) & 1 else <int32_t>MISSING


cdef void leave_eval_unsettled(Readings* readings, int ply) noexcept nogil:
    readings.unsettled |= 1 << eval_form_at(readings, ply)
    set_reading(readings, EVAL_SERIES, ply, MISSING)
    set_reading(readings, DEPTH_SERIES, ply, MISSING)


cdef void settle_raw_series(Readings* readings, Form form, int kind, bint is_accepted) noexcept nogil:
    """Fill a series' gaps from a form's raw series, which keeps just the values that were taken.

    A form that is not accepted fills none. It is left unsettled, for a warning, only if it could have filled one.
    """
    cdef Series* raw = &readings.series[FORMS[<int>form].series]
    cdef int index
    for index in range(raw.size):
        if reading_at(readings, kind, index + 1) != MISSING:
            raw.values[index] = MISSING
        elif is_accepted:
            set_reading(readings, kind, index + 1, raw.values[index])
        elif raw.values[index] != MISSING:
            readings.unsettled |= 1 << form
    raw.size = raw.size if is_accepted else 0
