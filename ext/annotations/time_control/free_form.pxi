# Parsing a TimeControl tag as people write it: 90 min + 30 sec, G/60;d5, 40/120, SD/60, 1:30:00+30, 3 days per move.
#
# It is a series of quantities, each of which is a count of moves, a period's time or an increment. Its unit and the
# words around it say which. A word that is not known might change the meaning, so then nothing is read.

cdef enum ControlWord:
    UNKNOWN_WORD = -1
    WEEKS_WORD
    DAYS_WORD
    HOURS_WORD
    MINUTES_WORD
    SECONDS_WORD
    MOVES_WORD
    GAME_WORD  # the American forms, which are in minutes
    PLUS_WORD
    INCREMENT_WORD
    DELAY_WORD
    PER_WORD
    FROM_WORD
    FILLER_WORD

cdef Phrases CONTROL_WORDS, CONTROL_SIGNS


cdef void init_control_words() noexcept nogil:
    cdef Phrases* words = &CONTROL_WORDS
    define_phrases(words, WEEKS_WORD, "week, weeks")
    define_phrases(words, DAYS_WORD, "day, days, tag, tage, jour, jours, dia, dias")
    define_phrases(words, HOURS_WORD, "h, hr, hrs, hour, hours, std, stunde, stunden, heure, heures, hora, horas")
    define_phrases(words, MINUTES_WORD, "m, mn, min, mins, minute, minutes, minuten, minuto, minutos, minuti")
    define_phrases(words, SECONDS_WORD, "s, sec, secs, second, seconds, sek, sekunden, seg, segundos, seconde")
    define_phrases(words, SECONDS_WORD, "secondes, secondi")
    define_phrases(words, MOVES_WORD, "move, moves, mv, mvs, zug, coup, coups, jugada, jugadas, mov, movimiento")
    define_phrases(words, MOVES_WORD, "mossa, mosse, lance")
    define_phrases(words, GAME_WORD, "g, game, sd")
    define_phrases(words, PLUS_WORD, "plus, with, and")
    define_phrases(words, INCREMENT_WORD, "i, inc, incr, increment, increments, incremento, inkrement, bonus, added")
    define_phrases(words, INCREMENT_WORD, "additional, fischer")
    define_phrases(words, DELAY_WORD, "d, delay, bronstein")
    define_phrases(words, PER_WORD, "per, a, each, every, pro, par, por")
    define_phrases(words, FROM_WORD, "from, starting, after, ab, desde")
    define_phrases(words, FILLER_WORD, "in, for, the, an, of, to, rest, all, remaining, first, next, then, followed")
    define_phrases(words, FILLER_WORD, "by, player, side, end, finish, ko, whole, entire, sudden, death, standard")
    define_phrases(words, FILLER_WORD, "classical, rapid, blitz, bullet, daily, correspondence")
    define_phrases(&CONTROL_SIGNS, MINUTES_WORD, utf8("', ′, ’\0"))
    define_phrases(&CONTROL_SIGNS, SECONDS_WORD, utf8("'', \", ″, ”, ’’\0"))
    define_phrases(&CONTROL_SIGNS, PLUS_WORD, "+, &")
    define_phrases(&CONTROL_SIGNS, PER_WORD, "/")


cdef enum:
    MAX_PERIODS = 4
    MAX_QUANTITY = 10000000  # these keep every sum of them far from overflow
    MAX_DAYS = 10000

cdef struct Quantity:
    int64_t thousandths  # of its unit
    int64_t unit_millis  # 0 if it has none
    bint has_two_parts  # as 1:30 has

cdef struct ControlState:  # what the words so far have given
    Period periods[MAX_PERIODS]
    bint lacks_unit[MAX_PERIODS]
    int count
    int64_t moves  # for the next period
    ControlWord lead  # what the next quantity is, if a word has said
    int increments
    bint ends_in_increment
    bint counts_minutes
    bint has_two_parts
    bint has_delay
    bint is_increment_late


cdef ControlWord read_control_word(Cursor* at, Cursor end) noexcept nogil:
    """Step over a word, or a sign that stands for one, and return its kind. After UNKNOWN_WORD, `at` is of no use."""
    if is_letter(peek(at[0], end)):
        return <ControlWord>read_words(at, end, &CONTROL_WORDS)
    accept(at, end, b"\\")  # an escaped quote
    if peek(at[0], end) in b" \t.,;:()":
        at[0] += 1
        return FILLER_WORD
    return <ControlWord>read_phrase(at, end, &CONTROL_SIGNS)


cdef int64_t read_unit(Cursor* at, Cursor end) noexcept nogil:
    """Step over a unit of time and return its milliseconds; 0 if none comes next."""
    cdef Cursor after = skip_blanks(at[0], end)
    cdef ControlWord word = read_control_word(&after, end)
    cdef bint is_lone_d = word == DELAY_WORD and after == at[0] + 1 and after == end
    if not WEEKS_WORD <= word <= SECONDS_WORD and not is_lone_d:
        return 0
    at[0] = after
    if word <= DAYS_WORD or is_lone_d:
        return 7 * <int64_t>DAY_MILLIS if word == WEEKS_WORD else <int64_t>DAY_MILLIS
    return HOUR_MILLIS if word == HOURS_WORD else MINUTE_MILLIS if word == MINUTES_WORD else 1000


cdef inline bint starts_sixtieths(Cursor at, Cursor end) noexcept nogil:
    """Tell whether the :30 of 1:30 comes next, and not a colon before another period."""
    if end - at < 3 or at[0] != c':' or not c'0' <= at[1] <= c'5' or not is_digit(at[2]):
        return False
    return not is_digit(peek(at + 3, end)) and peek(at + 3, end) != c'/'


cdef Quantity read_quantity(Cursor* at, Cursor end) noexcept nogil:
    """Step over 90, 90 min, 1h30, 1 hour 30 minutes or 1:30:00. Its thousandths are below 0 if it is too long."""
    cdef Quantity quantity = Quantity(read_thousandths(at, end), 0, False)
    cdef int colons = 0
    cdef Cursor after
    cdef int64_t minutes, unit
    while quantity.thousandths >= 0 and colons < 2 and starts_sixtieths(at[0], end):
        at[0] += 1
        quantity.thousandths = 60 * quantity.thousandths + read_thousandths(at, end)
        colons += 1
    quantity.unit_millis = read_unit(at, end)
    if colons == 1 and quantity.unit_millis > 1000:  # 1:30 h
        quantity.unit_millis //= 60
    elif colons == 2 or (colons == 1 and quantity.thousandths > 1000 * MAX_MINUTES):
        quantity.unit_millis = 1000
    elif quantity.unit_millis == HOUR_MILLIS:
        after = at[0]
        accept(&after, end, b".")
        after = skip_blanks(after, end)
        minutes = read_number(&after, end, 2)
        unit = read_unit(&after, end)
        if minutes >= 0 and (unit == MINUTE_MILLIS or (unit == 0 and is_digit(at[0][0]))):
            quantity = Quantity(60 * quantity.thousandths + 1000 * minutes, MINUTE_MILLIS, False)
            at[0] = after
    quantity.has_two_parts = colons == 1
    return quantity


cdef inline int64_t millis_of(Quantity quantity) noexcept nogil:
    return quantity.thousandths * (quantity.unit_millis // 1000 if quantity.unit_millis else 1)


cdef bint is_count_of_moves(ControlState* state, Cursor* at, Cursor end) noexcept nogil:
    """Tell whether the bare number before `at` counts moves: 40 moves, 40/90, 1 in 3 days, or the 40 of 90 min/40."""
    cdef Cursor after = skip_blanks(at[0], end)
    cdef Cursor word = after
    if read_control_word(&word, end) == MOVES_WORD:
        at[0] = word
        return True
    if (accept(&after, end, b"/") or accept(&after, end, b"in ")) and is_digit(peek(skip_blanks(after, end), end)):
        at[0] = after
        return True
    return state.lead == PER_WORD and state.count and not state.moves


cdef bint take_count_of_moves(ControlState* state, int64_t moves, Cursor at, Cursor end) noexcept nogil:
    """Give the count to the time that follows at once, or else to the one before. Return false if that has one."""
    at = skip_blanks(at, end)
    accept(&at, end, b"in") or accept(&at, end, b"/")
    if is_digit(peek(skip_blanks(at, end), end)) and state.lead != PER_WORD:
        if not state.count or state.periods[state.count - 1].moves:
            state.moves = moves
            return True
    if not state.count:
        state.moves = moves
    elif state.periods[state.count - 1].moves:
        return False
    else:
        state.periods[state.count - 1].moves = moves
    return True


cdef bint is_increment(const ControlState* state, Quantity quantity) noexcept nogil:
    if not state.count or state.moves:
        return False
    if state.lead == INCREMENT_WORD or state.lead == DELAY_WORD:
        return True
    if quantity.unit_millis > 1000:  # 90 min + 30 min has two periods, if the first can end
        return state.lead == PLUS_WORD and not state.periods[state.count - 1].moves and not state.increments
    return state.lead == PLUS_WORD or (quantity.unit_millis == 1000 and millis_of(quantity) <= MINUTE_MILLIS)


cdef bint take_quantity(ControlState* state, Cursor* at, Cursor end) noexcept nogil:
    """Step over a quantity and add it as moves, a period or an increment. Return false if it fits none."""
    cdef Quantity quantity = read_quantity(at, end)
    if not 0 <= quantity.thousandths <= 1000 * <int64_t>MAX_QUANTITY:
        return False
    if millis_of(quantity) // DAY_MILLIS > MAX_DAYS:
        return False
    if state.lead == FROM_WORD:
        state.is_increment_late |= quantity.thousandths > 1000
        return not quantity.unit_millis
    if not quantity.unit_millis and is_count_of_moves(state, at, end):
        return quantity.thousandths >= 1000 and take_count_of_moves(state, quantity.thousandths // 1000, at[0], end)
    state.ends_in_increment = is_increment(state, quantity)
    if state.ends_in_increment:
        if state.periods[state.count - 1].increment:
            return False
        if 1000 < quantity.unit_millis < DAY_MILLIS and millis_of(quantity) >= 5 * MINUTE_MILLIS:
            if state.periods[0].millis < DAY_MILLIS:  # a period, or a slip for seconds
                return False
        state.periods[state.count - 1].increment = millis_of(quantity)
        state.increments += 1
        return True
    if state.count == MAX_PERIODS or (state.count and not state.periods[state.count - 1].moves):
        return False
    state.periods[state.count] = Period(state.moves, millis_of(quantity), 0)
    state.lacks_unit[state.count] = not quantity.unit_millis
    state.has_two_parts |= quantity.has_two_parts
    state.count += 1
    state.moves = 0
    return True


cdef bint take_control_word(ControlState* state, ControlWord word) noexcept nogil:
    if word == MOVES_WORD and state.lead == PER_WORD:
        if state.count == 1 and not state.ends_in_increment:
            state.periods[0].moves = 1
        state.lead = FILLER_WORD
    elif word == GAME_WORD:
        state.counts_minutes = True
        state.lead = GAME_WORD
    elif word == PER_WORD:
        # The stroke of G/60 and of inc/30 means nothing, and neither does the article of "with a 5 second delay".
        state.lead = PER_WORD if state.lead == FILLER_WORD else state.lead
    elif PLUS_WORD <= word <= FROM_WORD:
        state.has_delay |= word == DELAY_WORD
        state.lead = word
    return word >= MOVES_WORD


cdef void settle_period_units(TimeControl* control, ControlState* state) noexcept nogil:
    cdef Period first = state.periods[0]
    cdef int64_t scale = 1
    cdef int index
    control.unit = STATED_UNIT
    if state.lacks_unit[0] and first.millis <= 1000 * MAX_MINUTES:
        if state.counts_minutes:
            scale = 3600 if first.moves >= 20 and first.millis <= 3000 else 60  # 40/2, SD/1 is in hours
        elif state.has_two_parts:
            control.unit = SECONDS_OR_MINUTES
        elif may_be_minutes(first):
            control.unit = LIKELY_SECONDS
    elif not state.lacks_unit[0] and state.counts_minutes:
        scale = 60
    for index in range(state.count):
        state.periods[index].millis *= scale if state.lacks_unit[index] else 1


cdef bint parse_control_in_words(TimeControl* control, Span text) noexcept nogil:
    cdef ControlState state
    cdef Cursor at = text.start
    cdef int index
    memset(&state, 0, sizeof(ControlState))
    state.lead = FILLER_WORD
    while at < text.end:
        if is_digit(at[0]):
            if not take_quantity(&state, &at, text.end):
                return False
            state.lead = FILLER_WORD
        elif accept(&at, text.end, b"|"):  # chess.com's 3|2
            state.counts_minutes = True
            state.lead = INCREMENT_WORD
        elif not take_control_word(&state, read_control_word(&at, text.end)):
            return False
    if not state.count or state.moves or state.lead == PLUS_WORD:
        return False
    settle_period_units(control, &state)
    for index in range(state.count):
        if state.has_delay:  # it is never added to the clock
            state.periods[index].increment = 0
        elif state.increments == 1 and state.ends_in_increment and not state.is_increment_late:
            # One that is named once, at the end, holds from the first move.
            state.periods[index].increment = state.periods[state.count - 1].increment
    control.first = state.periods[0]
    control.later_millis = 0
    control.refill_moves = control.first.moves
    control.clocks_tell_elapsed = not state.has_delay and not state.is_increment_late
    for index in range(1, state.count):
        add_later_period(control, state.periods[index])
    return True


cdef inline void parse_time_control(TimeControl* control, Span text) noexcept nogil:
    control.is_read = size_of(text) and (parse_standard_control(control, text) or parse_control_in_words(control, text))
    if not control.is_read:
        control.unit = STATED_UNIT
